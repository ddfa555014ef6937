#pragma once

#include <stillframe/upload/ring.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace stillframe {

/// One character's joints among a frame's palettes.
struct PaletteRun {
    /// The same for this palette in every frame, and for no other. For a snapshot's `Palette` that
    /// takes the scene generation, the object, the model and the skin.
    std::array<std::uint64_t, 4> name{};
    std::uint32_t first_joint = 0;
    std::uint32_t joint_count = 0;
};

/// A frame's palettes, and whose they are.
struct PaletteBatch {
    std::span<const std::byte> joints;
    std::span<const PaletteRun> runs; ///< Palettes that are given none are never reused.
    std::size_t joint_bytes = 48;
    std::size_t alignment = 16; ///< A power of two.
};

/// Where the device will find a frame's palettes.
struct PaletteSlice {
    Lease lease;
    /// Empty, unless the lease is `reused`: an earlier frame may have laid its palettes out in
    /// another order, so this gives each run's first joint within the lease. It is good until the
    /// cache's next upload.
    std::span<const std::uint32_t> first_joints;
};

/// Where palettes go under `UploadPolicy::Reuse`: a ring of their own, beside the one for all else.
/// When it refuses, the last submitted palettes stand in for the new ones. Use it from one thread
/// at a time.
///
///     auto poses = cache.ring().begin(fence);
///     auto slice = cache.upload(*poses, {joints, runs});
///     // Flush poses->written(), and submit the work.
///     cache.submit(*poses);
class PaletteCache {
public:
    /// As `UploadRing::create`. The settings' policy is ignored.
    [[nodiscard]] static Result<PaletteCache> create(UploadBackend& backend,
                                                     UploadSettings settings = {});

    /// Its own ring. Tell it all that you tell the other: each recording, the device's progress and
    /// its loss.
    [[nodiscard]] UploadRing& ring() { return ring_; }

    /// Uploads the palettes through a recording of `ring`. If the next slot is busy, it returns the
    /// last submitted palettes instead, or waits if one of the runs is not among those.
    [[nodiscard]] Result<PaletteSlice> upload(Recording& recording, const PaletteBatch& palettes);
    /// Call this in place of `Recording::submit`.
    [[nodiscard]] Result<> submit(Recording& recording);
    /// Call this when you upload newer palettes some other way, so that the older ones here are not
    /// reused.
    void forget() { last_.clear(); }

    /// The other ring's figures, with the refusals, waits and pages of this one added.
    [[nodiscard]] UploadFigures figures(UploadFigures other = {}) const;

private:
    /// What one recording sent. It keeps its room for the next.
    struct Record {
        /// One call of `upload`, with its range of `runs`.
        struct Upload {
            Lease lease;
            std::size_t joint_bytes = 0;
            std::size_t first_run = 0;
            std::size_t run_count = 0;
            bool sorted = false; ///< Sorted on first use, since most are never searched.
        };

        void clear() {
            uploads.clear();
            runs.clear();
        }

        std::vector<Upload> uploads;
        std::vector<PaletteRun> runs;
    };
    struct OpenRecord {
        std::uint32_t queue = 0;
        Record record;
    };

    explicit PaletteCache(UploadRing ring) : ring_(std::move(ring)) {}

    [[nodiscard]] Record& record_of(const Recording& recording);
    [[nodiscard]] std::optional<Lease> stand_in(Recording& recording, const PaletteBatch& wanted,
                                                std::uint32_t refused_slot);

    UploadRing ring_;
    std::vector<OpenRecord> open_;
    Record last_;
    std::vector<std::uint32_t> first_joints_;
    std::uint64_t reused_ = 0;
};

} // namespace stillframe
