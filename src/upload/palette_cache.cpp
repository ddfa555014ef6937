#include <stillframe/upload/palette_cache.hpp>

#include "base/fail.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

namespace stillframe {
namespace {

Result<> check_palettes(const PaletteBatch& palettes) {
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
    return {};
}

bool locate_runs(std::span<const PaletteRun> wanted, std::span<const PaletteRun> sorted,
                 std::vector<std::uint32_t>& first_joints) {
    first_joints.clear();
    for (const PaletteRun& run : wanted) {
        const auto found = std::ranges::equal_range(sorted, run.name, {}, &PaletteRun::name);
        // Two runs of one name could be two characters, and a guess would swap their poses.
        if (found.size() != 1 || found.front().joint_count != run.joint_count) {
            return false;
        }
        first_joints.push_back(found.front().first_joint);
    }
    return true;
}

} // namespace

Result<PaletteCache> PaletteCache::create(UploadBackend& backend, UploadSettings settings) {
    settings.policy = UploadPolicy::Wait;
    return UploadRing::create(backend, settings).map([](UploadRing ring) {
        return PaletteCache(std::move(ring));
    });
}

Result<PaletteSlice> PaletteCache::upload(Recording& recording, const PaletteBatch& palettes) {
    STILLFRAME_TRY(check_palettes(palettes));
    const Result<Grant> tried = recording.try_lease(palettes.joints.size(), palettes.alignment);
    STILLFRAME_TRY(tried);
    const Grant& grant = *tried;
    if (!grant) {
        if (const std::optional<Lease> old = stand_in(recording, palettes, grant.error().slot)) {
            ++reused_;
            return PaletteSlice{*old, first_joints_};
        }
    }
    const Result<Lease> fresh =
        grant ? *grant : recording.lease(palettes.joints.size(), palettes.alignment);
    STILLFRAME_TRY(fresh);
    if (!ring_.is_current(*fresh)) {
        return fail(ErrorCode::InvalidArgument,
                    "palettes go in a recording of the cache's own ring, and this is another's");
    }
    std::ranges::copy(palettes.joints, recording.bytes(*fresh)->begin());

    Record& record = record_of(recording);
    const std::size_t first_run = record.runs.size();
    record.runs.insert(record.runs.end(), palettes.runs.begin(), palettes.runs.end());
    record.uploads.push_back({*fresh, palettes.joint_bytes, first_run, palettes.runs.size()});
    return PaletteSlice{*fresh};
}

Result<> PaletteCache::submit(Recording& recording) {
    Record& record = record_of(recording);
    STILLFRAME_TRY(recording.submit());
    if (!record.uploads.empty()) {
        std::swap(last_, record);
        record.clear();
    }
    return {};
}

UploadFigures PaletteCache::figures(UploadFigures other) const {
    const UploadFigures own = ring_.figures();
    // The ring meets a refusal that ends in a wait twice, so they are counted by their answers.
    other.refusals += reused_ + own.wait_milliseconds.count();
    other.palettes_reused += reused_;
    other.wait_milliseconds.add(own.wait_milliseconds);
    other.overflows += own.overflows;
    other.page_bytes += own.page_bytes;
    other.peak_page_bytes += own.peak_page_bytes;
    other.in_flight_bytes += own.in_flight_bytes;
    return other;
}

PaletteCache::Record& PaletteCache::record_of(const Recording& recording) {
    const std::uint32_t queue = recording.fence().queue;
    const auto found = std::ranges::find(open_, queue, &OpenRecord::queue);
    Record& record = (found != open_.end() ? *found : open_.emplace_back(OpenRecord{queue})).record;
    // What a recording left here when it was abandoned never reached the device.
    if (!record.uploads.empty() && !ring_.is_current(record.uploads.front().lease)) {
        record.clear();
    }
    return record;
}

std::optional<Lease> PaletteCache::stand_in(Recording& recording, const PaletteBatch& wanted,
                                            std::uint32_t refused_slot) {
    // Extending the very slot that the cursor is waiting for would freeze the poses for good.
    if (wanted.runs.empty() || last_.uploads.empty() ||
        last_.uploads.front().lease.slot() == refused_slot) {
        return std::nullopt;
    }
    for (Record::Upload& upload : last_.uploads | std::views::reverse) {
        const std::span runs = std::span(last_.runs).subspan(upload.first_run, upload.run_count);
        if (!std::exchange(upload.sorted, true)) {
            std::ranges::sort(runs, {}, &PaletteRun::name);
        }
        if (upload.joint_bytes == wanted.joint_bytes &&
            upload.lease.offset() % wanted.alignment == 0 &&
            locate_runs(wanted.runs, runs, first_joints_)) {
            return recording.reuse(upload.lease);
        }
    }
    return std::nullopt;
}

} // namespace stillframe
