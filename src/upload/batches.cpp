#include "base/fail.hpp"
#include "base/round_up.hpp"
#include "upload/ring_state.hpp"

#include <algorithm>
#include <limits>

namespace stillframe::detail {
namespace {

Result<std::uint32_t> count_joints(const PaletteBatch& palettes) {
    if (palettes.joint_bytes == 0 || palettes.joints.size() % palettes.joint_bytes != 0) {
        return fail(ErrorCode::InvalidArgument,
                    "{} bytes of palettes are not a whole number of joints of {} bytes",
                    palettes.joints.size(), palettes.joint_bytes);
    }
    const std::size_t joints = palettes.joints.size() / palettes.joint_bytes;
    if (joints > std::numeric_limits<std::uint32_t>::max()) {
        return fail(ErrorCode::LimitExceeded, "{} joints cannot be numbered in 32 bits", joints);
    }
    for (const PaletteRun& run : palettes.runs) {
        if (std::uint64_t{run.first_joint} + run.joint_count > joints) {
            return fail(ErrorCode::OutOfRange,
                        "a palette of {} joints from joint {} runs past the batch's {}",
                        run.joint_count, run.first_joint, joints);
        }
    }
    return static_cast<std::uint32_t>(joints);
}

void copy_into(const Lease& lease, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, lease.page().bytes().subspan(lease.offset()).begin());
}

} // namespace

Result<PaletteSlice> Ring::upload(QueueState& recording, std::span<const BatchPart> parts,
                                  std::span<Lease> slices, const PaletteBatch& palettes) {
    if (slices.size() != parts.size()) {
        return fail(ErrorCode::InvalidArgument, "a batch of {} parts needs as many slices, not {}",
                    parts.size(), slices.size());
    }
    const Result<std::uint32_t> joints = count_joints(palettes);
    STILLFRAME_TRY(joints);
    STILLFRAME_TRY(check_request(palettes.joints.size(), palettes.alignment));

    // The other parts go first: if they have to wait, the palettes may then find room.
    const bool apart = settings_.policy == UploadPolicy::Reuse && *joints > 0;
    const BatchPart last =
        apart ? BatchPart{{}, 1} : BatchPart{palettes.joints, palettes.alignment};
    Result<Lease> together = upload_together(recording, parts, slices, last);
    STILLFRAME_TRY(together);
    if (apart) {
        return upload_apart(recording, palettes);
    }
    together->joint_count_ = *joints;
    return PaletteSlice{*together};
}

// Gives the slice of `last`.
Result<Lease> Ring::upload_together(QueueState& recording, std::span<const BatchPart> parts,
                                    std::span<Lease> slices, const BatchPart& last) {
    std::size_t size = 0;
    std::size_t alignment = last.alignment;
    for (const BatchPart& part : parts) {
        STILLFRAME_TRY(check_request(size + part.bytes.size(), part.alignment));
        size = round_up(size, part.alignment) + part.bytes.size();
        alignment = std::max(alignment, part.alignment);
    }
    size = round_up(size, last.alignment) + last.bytes.size();

    Result<Lease> slice = lease(recording, size, alignment);
    STILLFRAME_TRY(slice);
    slice->size_ = 0;
    const auto append = [&](const BatchPart& part) {
        slice->offset_ = round_up(slice->offset_ + slice->size_, part.alignment);
        slice->size_ = part.bytes.size();
        slice->alignment_ = part.alignment;
        copy_into(*slice, part.bytes);
        return *slice;
    };
    for (std::size_t index = 0; index < parts.size(); ++index) {
        slices[index] = append(parts[index]);
    }
    return append(last);
}

Result<PaletteSlice> Ring::upload_apart(QueueState& recording, const PaletteBatch& palettes) {
    const std::size_t size = palettes.joints.size();
    const Result<Grant> tried = try_lease(recording, Lane::Palettes, size, palettes.alignment);
    STILLFRAME_TRY(tried);
    const Grant& grant = *tried;
    if (!grant) {
        if (std::optional<PaletteSlice> earlier =
                reuse_palettes(recording, palettes, grant.error().slot)) {
            return *earlier;
        }
        STILLFRAME_TRY(wait_until_free(grant.error().slot));
    }
    Result<Lease> fresh =
        grant ? *grant
              : place(recording, Lane::Palettes, grant.error().slot, size, palettes.alignment);
    STILLFRAME_TRY(fresh);
    fresh->joint_count_ = static_cast<std::uint32_t>(size / palettes.joint_bytes);
    copy_into(*fresh, palettes.joints);
    recording.palettes.add(*fresh, palettes);
    return PaletteSlice{*fresh};
}

std::optional<PaletteSlice>
Ring::reuse_palettes(QueueState& recording, const PaletteBatch& palettes, std::uint32_t refused) {
    // Extending the very slot that the cursor is waiting for would freeze the poses for good.
    if (last_palettes_.slot() == refused) {
        return std::nullopt;
    }
    const Lease* earlier = last_palettes_.find(palettes, recording.first_joints);
    if (earlier == nullptr) {
        return std::nullopt;
    }
    Lease again = *earlier;
    again.reused_ = true;
    again.alignment_ = palettes.alignment;
    sign(again, recording, again.slot_);
    join_readers(recording, again.slot_);
    ++figures_.palettes_reused;
    return PaletteSlice{again, recording.first_joints};
}

} // namespace stillframe::detail
