#include "vulkan/frame/frame_upload.hpp"

#include "vulkan/resources/upload_pages.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

/// Tables that are smaller than this all look alike.
constexpr std::size_t least_table_range = 4096;

} // namespace

FrameUpload::Room FrameUpload::room(std::size_t size) {
    latest_ = or_raise(recording_.lease(std::max<std::size_t>(size, 1), limits_.binding_alignment));
    bytes_ += size;
    return {latest_.page<MappedPage>().memory.range(latest_.offset(), latest_.size()),
            or_raise(recording_.bytes(latest_)).first(size)};
}

FrameUpload::Room FrameUpload::table(std::size_t size, const char* what) {
    if (size > limits_.storage_range) {
        raise(
            fail(ErrorCode::LimitExceeded,
                 "the frame's {} take {} bytes, and the device can bind {}: draw fewer cameras at "
                 "once",
                 what, size, limits_.storage_range));
    }
    const std::size_t padded =
        std::min(std::bit_ceil(std::max(size, least_table_range)), limits_.storage_range);
    const Room whole = room(padded);
    bytes_ -= padded - size;
    return {whole.range, whole.bytes.first(size)};
}

Descriptor FrameUpload::table(std::span<const std::byte> bytes, const char* what) {
    const Room made = table(bytes.size(), what);
    std::ranges::copy(bytes, made.bytes.data());
    return made.range;
}

Descriptor FrameUpload::palettes(const Snapshot& frame, std::pmr::memory_resource& arena) {
    palette_table_ = frame.palette_table();
    const std::span joints = std::as_bytes(frame.palettes());
    PaletteSlice slice;
    if (policy_ == UploadPolicy::Reuse) {
        std::pmr::vector<PaletteRun> runs(&arena);
        for (const Palette& palette : palette_table_) {
            const std::uint64_t object =
                std::uint64_t{palette.object.index} << 32 | palette.object.generation;
            runs.push_back({{frame.id().scene.value, object, palette.model.value, palette.skin},
                            palette.first_joint,
                            palette.joint_count});
        }
        slice = or_raise(cache_.upload(
            poses_, {.joints = joints, .runs = runs, .alignment = limits_.binding_alignment}));
    } else {
        cache_.forget();
        slice.lease = or_raise(recording_.upload(joints, limits_.binding_alignment));
    }
    reused_joints_ = slice.first_joints;
    bytes_ += slice.lease.reused() ? 0 : slice.lease.size();

    // It is bound as far as its page goes, which does not change with the number of joints.
    const Allocation& page = slice.lease.page<MappedPage>().memory;
    const std::size_t rest = std::min(page.size() - slice.lease.offset(), limits_.storage_range);
    return page.range(slice.lease.offset(), rest - rest % sizeof(glm::vec4));
}

std::uint32_t FrameUpload::reused_joint(std::uint32_t in_frame) const {
    const auto run =
        std::ranges::upper_bound(palette_table_, in_frame, {}, &Palette::first_joint) - 1;
    return in_frame - run->first_joint + reused_joints_[run - palette_table_.begin()];
}

void FrameUpload::flush() {
    for (Recording* recording : {&recording_, &poses_}) {
        for (const Lease& written : recording->written()) {
            written.page<MappedPage>().memory.flush(written.offset(), written.size());
        }
    }
}

void FrameUpload::submit() {
    or_raise(recording_.submit());
    or_raise(cache_.submit(poses_));
}

} // namespace stillframe::vulkan
