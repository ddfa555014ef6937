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

constexpr double default_pixels = 1280.0 * 720;

/// At worst, each glass part covers the last, so what lies under its bounds is copied again. The
/// count is in whole pictures of the default size.
double backdrop_copies(const Model& model, const Pose& pose, const Box& whole, double pixels) {
    constexpr double least_copy = 0.04; // What it costs to stop drawing, however little is copied.
    double copies = 0;
    for (const Part& part : model.desc().parts) {
        if (part.material.surface().transmits) {
            const glm::dvec3 size = part.mesh->bounds().transformed(pose.place(part.mount)).size();
            const double share = glm::dot(size, size) / glm::dot(whole.size(), whole.size());
            copies += least_copy + std::min(1.0, share) * pixels / default_pixels;
        }
    }
    return copies;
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
    const double pixels = std::min(static_cast<double>(size.width) * size.height, default_pixels);
    constexpr double most_pixels_drawn = 1.5e8;
    if (layers * pixels > most_pixels_drawn) {
        return fail(ErrorCode::LimitExceeded,
                    "its triangles would cover the picture about {:.0f} times over, which is too "
                    "much work for so small a file; if that is meant, pass --allow-heavy-files",
                    layers);
    }
    constexpr double most_copies = 1000;
    if (const double copies = backdrop_copies(model, *pose, *bounds, pixels);
        copies > most_copies) {
        return fail(ErrorCode::LimitExceeded,
                    "its glass may need about {:.0f} copies of the picture, which is too much work "
                    "for so small a file; if that is meant, pass --allow-heavy-files",
                    copies);
    }
    return {};
}

} // namespace stillframe::app
