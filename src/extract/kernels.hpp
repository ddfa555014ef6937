#pragma once

// The vector code of extraction.

#include <stillframe/frame/contents.hpp>

#include "extract/volume.hpp"
#include "scene/page.hpp"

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
};

/// The lanes that are on one of `layers`, and not wholly outside any of `planes`. Lanes past the
/// page's count may be among them.
[[nodiscard]] Lanes cull_page(const Page& page, const Volume& volume, Volume::PlaneSet planes,
                              std::uint32_t layers);

/// Writes one instance for each of these lanes, which must be plain.
void write_plain_instances(const Page& page, Lanes lanes, const glm::dvec3& origin,
                           const std::uint32_t* shape_keys, InstanceCursor out);

} // namespace stillframe
