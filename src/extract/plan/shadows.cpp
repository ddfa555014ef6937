#include "extract/plan/shadows.hpp"

#include <cmath>
#include <numbers>

namespace stillframe {
namespace {

/// A slice of a camera's view: four near corners going round, and then the four far ones.
using SliceCorners = std::array<glm::dvec3, 8>;

SliceCorners slice_of(const Lens& lens, double start, double end) {
    SliceCorners corners;
    std::ranges::copy(lens.corners_at(start), corners.begin());
    std::ranges::copy(lens.corners_at(end), corners.begin() + 4);
    return corners;
}

/// Even ratios give each cascade the same detail on screen, but spend too much on the first metre,
/// so some even spacing is mixed in.
double split_depth(const Lens& lens, double start, double end, double share) {
    const double even = std::lerp(start, end, share);
    if (!lens.is_perspective()) {
        return even;
    }
    const double floor = std::max(start, end / 200.0);
    return std::lerp(even, floor * std::pow(end / floor, share), 0.75);
}

/// Where the cascade of that number, counted from one, ends.
double cascade_end(const Lens& lens, const Cascades& cascades, double start, double end,
                   std::uint32_t number) {
    const double first = cascades.first_distance;
    if (cascades.count > 1 && first > start &&
        first < split_depth(lens, start, end, 1.0 / cascades.count)) {
        return first * std::pow(end / first, (number - 1.0) / (cascades.count - 1.0));
    }
    return split_depth(lens, start, end, double(number) / cascades.count);
}

/// The smallest that is centred on the slice's axis.
Sphere sphere_around(const SliceCorners& corners) {
    const glm::dvec3 front = (corners[0] + corners[2]) * 0.5;
    const glm::dvec3 back = (corners[4] + corners[6]) * 0.5;
    const auto square = [](const glm::dvec3& v) { return glm::dot(v, v); };
    const double widening = square(corners[4] - back) - square(corners[0] - front);
    const double share = std::clamp(0.5 + widening / (2.0 * square(back - front)), 0.0, 1.0);
    Sphere sphere{front + (back - front) * share, 0.0};
    for (const glm::dvec3& corner : corners) {
        sphere.radius = std::max(sphere.radius, glm::distance(sphere.center, corner));
    }
    return sphere;
}

/// All that can shade a slice: the slice swept towards the light, without end. It is bounded by the
/// faces that look away from the light, and by planes along the light through the slice's outline.
Volume casters_of(const SliceCorners& corners, const Viewpoint& camera, const glm::dvec3& light,
                  double margin) {
    const glm::dvec3 travel = light * camera.facing;
    const double tolerance = glm::distance(corners[0], corners[6]) * 1e-9;
    Volume volume;
    const auto try_plane = [&](const glm::dvec3& across, const glm::dvec3& through) {
        if (glm::length(across) == 0.0) {
            return;
        }
        for (const glm::dvec3& normal : {glm::normalize(across), -glm::normalize(across)}) {
            const auto is_inside = [&](const glm::dvec3& corner) {
                return glm::dot(normal, corner - through) >= -tolerance;
            };
            if (glm::dot(normal, travel) <= 1e-9 && std::ranges::all_of(corners, is_inside)) {
                volume.add_plane(camera.facing * normal,
                                 camera.to_world(through - normal * margin));
            }
        }
    };
    try_plane({0, 0, 1}, corners[0]);
    try_plane({0, 0, 1}, corners[4]);
    for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t next = (i + 1) % 4;
        const glm::dvec3 outward = corners[i + 4] - corners[i];
        const glm::dvec3 sideways = corners[next + 4] - corners[i + 4];
        try_plane(glm::cross(outward, sideways), corners[i]);
        try_plane(glm::cross(outward, travel), corners[i]);
        try_plane(glm::cross(sideways, travel), corners[i]);
        try_plane(glm::cross(sideways, travel), corners[i + 4]);
    }
    return volume;
}

} // namespace

Slice<View> plan_cascades(const FrameWork& work, Plan& plan, std::uint32_t camera,
                          const FrameLight& light) {
    const PlannedCamera& viewer = plan.cameras[camera];
    const bool oblique = viewer.lens.is_oblique();
    const double distance = viewer.cascades.distance;
    const double start = oblique ? distance * 1e-4 : viewer.lens.near_depth();
    const double end = oblique ? distance : std::min(viewer.lens.far_depth(), distance);
    if (!(start < end)) {
        return {};
    }
    const std::uint32_t side = light.light.shadow_resolution;
    const glm::dvec3 travel = glm::normalize(glm::dvec3(light.direction));
    const glm::dmat3 facing = facing_along(travel);
    const Slice<View> cascades{plan.views.count(), viewer.cascades.count};

    double from = start;
    for (std::uint32_t i = 1; i <= cascades.count; ++i) {
        const double to = cascade_end(viewer.lens, viewer.cascades, start, end, i);
        const SliceCorners corners = slice_of(viewer.lens, from, to);
        const Sphere sphere = sphere_around(corners);
        // One more texel of margin is for the snapping.
        const double texel = 2.0 * sphere.radius / (side - 2.0 * (shadow_margin_texels + 1.0));
        const auto width = static_cast<float>(texel * side);
        const double step = double{width} / side;
        const glm::dvec3 center =
            facing * (glm::round(viewer.viewpoint.to_world(sphere.center) * facing / step) * step);
        const double margin = texel * shadow_margin_texels * std::numbers::sqrt2;

        plan.add_shadow(work, {.kind = ViewKind::Cascade,
                               .camera = camera,
                               .viewpoint = {center - travel * (width * 0.5), facing},
                               .lens = {Orthographic{width, 0.0F, width}, {side, side}},
                               .size = {side, side},
                               .layers = light.light.shadow_layers,
                               .casters = casters_of(corners, viewer.viewpoint, travel, margin)})
            .cascade_end = static_cast<float>(to);
        from = std::max(start, std::min(to, to * cascade_overlap));
    }
    return cascades;
}

Slice<View> plan_local_shadow(const FrameWork& work, Plan& plan, std::uint32_t camera,
                              const FrameLight& light) {
    // Past this, one flat map stretches its texels further than six would.
    constexpr float widest_single_cone = 1.2F;
    const Light& source = light.light;
    const bool single = source.kind == LightKind::Spot && source.outer_cone <= widest_single_cone;
    const std::uint32_t side = source.shadow_resolution;
    const float room = float(side) / (float(side) - 2.0F * shadow_margin_texels);
    const float half_width = (single ? std::tan(source.outer_cone) : 1.0F) * room;
    const Lens lens(Perspective{.vertical_fov = 2.0F * std::atan(half_width),
                                .near_plane = std::min(1e-5F, source.range * 1e-3F),
                                .far_plane = source.range},
                    {side, side});

    // The faces overlap by their margins, and a cone's corners may point along any axis.
    const double reach = single ? std::sqrt(1.0 + 2.0 * half_width * half_width) : room;
    const Box lamp = std::isfinite(source.range)
                         ? Sphere{light.position, source.range * reach * 1.001}.box()
                         : Box{};

    const Slice<View> faces{plan.views.count(), single ? 1U : 6U};
    for (glm::length_t face = 0; face < glm::length_t(faces.count); ++face) {
        const glm::dvec3 axis = glm::dmat3{face % 2 == 0 ? 1.0 : -1.0}[face / 2];
        const Viewpoint viewpoint{
            light.position,
            facing_along(single ? glm::normalize(glm::dvec3(light.direction)) : axis)};
        plan.add_shadow(work, {.kind = ViewKind::LocalShadow,
                               .camera = camera,
                               .viewpoint = viewpoint,
                               .lens = lens,
                               .size = {side, side},
                               .layers = source.shadow_layers,
                               .casters = Volume::seen_through(lens, viewpoint),
                               .lamp = lamp});
    }
    return faces;
}

} // namespace stillframe
