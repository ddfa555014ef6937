#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace stillframe {

/// What a pipeline of frames holds at one moment, in bytes.
struct MemoryTerms {
    std::size_t payloads = 0;  ///< The arrays of the snapshots that are alive.
    std::size_t upload = 0;    ///< Upload pages in flight.
    std::size_t resources = 0; ///< Mesh and texture versions still referenced, each counted once.
    std::size_t scratch = 0;

    /// The sum of the four terms.
    [[nodiscard]] std::size_t total() const { return payloads + upload + resources + scratch; }
    friend constexpr bool operator==(const MemoryTerms&, const MemoryTerms&) = default;
};

/// Adds up the memory that frames are holding, and remembers the peak. `add` everything that is
/// alive, and then call `sample`. It keeps nothing alive itself. Use it from one thread at a time.
class MemoryMeter {
public:
    /// Counts a snapshot, with its meshes and textures. Whatever is added twice counts once.
    void add(const Snapshot& snapshot);
    /// Counts a mesh that something other than a snapshot holds, such as a submission.
    void add(const Mesh& mesh);
    /// Counts a texture likewise.
    void add(const Texture& texture);

    /// The terms of all that was added since the last sample. The other two come from
    /// `UploadFigures::in_flight_bytes` and `Preparer::retained_bytes`.
    MemoryTerms sample(std::size_t upload_bytes, std::size_t scratch_bytes);

    /// The sample with the greatest total.
    [[nodiscard]] const MemoryTerms& high_water() const { return high_water_; }

private:
    std::vector<FrameId> frames_;
    std::vector<std::pair<Version, std::size_t>> versions_;
    std::size_t payload_bytes_ = 0;
    MemoryTerms high_water_;
};

} // namespace stillframe
