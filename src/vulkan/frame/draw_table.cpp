#include "vulkan/frame/draw_table.hpp"

#include <algorithm>

namespace stillframe::vulkan {

void DrawTable::upload_gated(FrameUpload& upload) {
    uploaded_gated = upload.table(std::as_bytes(std::span(gated)), "deferred draws");
}

void DrawTable::upload_indices(FrameUpload& upload) {
    if (indices.empty()) {
        return;
    }
    const std::span bytes = std::as_bytes(std::span(indices));
    const FrameUpload::Room room = upload.room(bytes.size());
    std::ranges::copy(bytes, room.bytes.data());
    // The buffer is bound from its start, since lavapipe 22 ignores an offset in an indirect call.
    index_buffer = room.range.buffer;
    const auto first = static_cast<std::uint32_t>(room.range.offset / sizeof(std::uint32_t));
    for (const Batch& batch : batches) {
        for (std::uint32_t i = 0; batch.state.is_filtered && i < batch.count; ++i) {
            commands[batch.first + i].firstIndex += first;
        }
    }
}

void DrawTable::upload_commands(FrameUpload& upload, std::size_t allowance) {
    const std::size_t most =
        (allowance - std::min(allowance, gated.size() * sizeof(GatedDraw))) / sizeof(Command);
    std::uint32_t count = 0;
    for (Batch& batch : batches) {
        // For each call, lavapipe 22 copies 33 kB of its state.
        if (!batch.gated && batch.count > 1 &&
            (batch.state.is_filtered || count + batch.count <= most)) {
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
