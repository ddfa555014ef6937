#pragma once

// The vector code of extraction.

#include <stillframe/frame/contents.hpp>

#include "extract/volume.hpp"
#include "scene/spatial_index.hpp"

namespace stillframe {

/// What an instance is sorted by: its key in the scene's `DrawOrder`, and whether it is mirrored.
struct Bucket {
    std::uint32_t bits = 0;

    [[nodiscard]] static Bucket of(std::uint32_t key, bool mirrored) {
        return {key << 1 | (mirrored ? 1U : 0U)};
    }
    [[nodiscard]] std::uint32_t key() const { return bits >> 1; }
    [[nodiscard]] bool mirrored() const { return (bits & 1U) != 0; }
};

/// Where the next instance goes.
struct InstanceCursor {
    Matrix3x4* transform;
    Instance* instance;
    Bucket* bucket;

    [[nodiscard]] InstanceCursor after(std::size_t count) const {
        return {transform + count, instance + count, bucket + count};
    }
};

/// The lanes that are not wholly outside any of `planes`. Empty lanes may be among them.
[[nodiscard]] Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes);

/// Which of a volume's planes a box lies wholly outside, and which it is not wholly inside.
struct BoxTest {
    Volume::PlaneSet outside = 0;
    Volume::PlaneSet cutting = 0;
};
[[nodiscard]] BoxTest test_box(const SpatialIndex::Bounds& box, const Volume& volume);

inline constexpr float least_distance = 1e-12F;

/// For each lane, `scale` over the distance from `eye` to its centre, less `nearer`.
void inverse_distances(const Page& page, const glm::vec3& eye, float nearer, float scale,
                       Page::PerLane<float>& out);

/// Writes one instance for each of these lanes, which must be plain.
void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, const InstanceCursor& cursor);

} // namespace stillframe
