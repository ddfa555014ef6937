#include "cli/overdraw.hpp"

#include "common/fail.hpp"
#include "stage/studio.hpp"

#include <algorithm>

namespace stillframe::app {
namespace {

/// Estimated from an even spread of at most `samples` of its triangles.
double surface_area(const Mesh& mesh, const glm::dmat3& linear, std::size_t samples) {
    const MeshDesc& desc = mesh.desc();
    const std::size_t triangles = mesh.triangle_count();
    samples = std::min(samples, triangles);
    double area = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const auto corner = [&](std::size_t i) {
            const std::size_t first = 3 * (sample * triangles / samples);
            return linear * glm::dvec3(desc.positions[desc.indices[first + i]]);
        };
        area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2 *
                static_cast<double>(triangles) / static_cast<double>(samples);
    }
    return area;
}

} // namespace

Result<> check_overdraw(const Model& model, Extent size) {
    const auto pose = evaluate_pose(model);
    STILLFRAME_TRY(pose);
    const auto bounds = motion_bounds(model, {});
    STILLFRAME_TRY(bounds);

    const std::vector<Part>& parts = model.desc().parts;
    constexpr std::size_t sample_budget = 100'000;
    double area = 0;
    for (const Part& part : parts) {
        // A skinned part has no one scale. It cannot be instanced, so each takes room in the file.
        if (part.skin == no_index) {
            area += surface_area(*part.mesh, pose->place(part.mount).linear,
                                 1 + sample_budget / parts.size());
        }
    }
    // A framed model's diagonal is about the picture's height. A picture that is larger than the
    // default is the user's own wish, and is not held against the file.
    const double layers = area / glm::dot(bounds->size(), bounds->size());
    const double pixels = std::min(static_cast<double>(size.width) * size.height, 1280.0 * 720);
    constexpr double most_pixels_drawn = 1.5e8;
    if (layers * pixels > most_pixels_drawn) {
        return fail(ErrorCode::LimitExceeded,
                    "its triangles would cover the picture about {:.0f} times over, which is too "
                    "much work for so small a file; if that is meant, pass --allow-heavy-files",
                    layers);
    }
    return {};
}

} // namespace stillframe::app
