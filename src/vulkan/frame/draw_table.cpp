#include "vulkan/frame/draw_table.hpp"

#include <algorithm>

namespace stillframe::vulkan {

void DrawTable::upload_gated(FrameUpload& upload) {
    uploaded_gated = upload.table(std::as_bytes(std::span(gated)), "deferred draws");
}

void DrawTable::upload_commands(FrameUpload& upload, std::size_t allowance) {
    const std::size_t most =
        (allowance - std::min(allowance, gated.size() * sizeof(GatedDraw))) / sizeof(Command);
    std::uint32_t count = 0;
    for (Batch& batch : batches) {
        if (!batch.gated && batch.count > 1 && count + batch.count <= most) {
            batch.uploaded = count;
            count += batch.count;
        }
    }
    const FrameUpload::Room room = upload.room(count * sizeof(Command));
    for (const Batch& batch : batches) {
        if (batch.uploaded != no_index) {
            std::ranges::copy(std::as_bytes(std::span(commands).subspan(batch.first, batch.count)),
                              room.bytes.data() + batch.uploaded * sizeof(Command));
        }
    }
    uploaded_commands = room.range;
}

} // namespace stillframe::vulkan
