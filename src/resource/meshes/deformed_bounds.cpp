#include "resource/meshes/deformed_bounds.hpp"

namespace stillframe {

Box deformed_bounds(const Mesh& mesh, std::span<const float> weights,
                    std::span<const Matrix3x4> palette) {
    Box morphed{glm::dvec3{0.0}, glm::dvec3{0.0}};
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const glm::dvec3 one = mesh.morph_bounds()[target].min * double{weights[target]};
        const glm::dvec3 other = mesh.morph_bounds()[target].max * double{weights[target]};
        morphed = {morphed.min + glm::min(one, other), morphed.max + glm::max(one, other)};
    }
    const auto widened = [&](const Box& box) {
        return Box{box.min + morphed.min, box.max + morphed.max};
    };
    Box box = palette.empty() ? widened(mesh.bounds()) : Box{};
    for (std::size_t joint = 0; joint < palette.size(); ++joint) {
        if (const Box& moved = mesh.joint_bounds()[joint]; !moved.empty()) {
            box.add(widened(moved).transformed(palette[joint].affine()));
        }
    }
    return box;
}

} // namespace stillframe
