#include "resource/models/description_checks.hpp"

#include "base/fail.hpp"
#include "base/finite.hpp"

#include <numbers>

namespace stillframe {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;
constexpr std::uint32_t max_cascades = 8;
constexpr std::uint32_t min_shadow_resolution = 32;
constexpr std::uint32_t max_shadow_resolution = 16384;

/// A quantity that must be finite and cannot be negative.
Result<> check_amount(std::string_view name, const glm::vec3& amount) {
    if (!is_finite(amount)) {
        return fail(ErrorCode::NotFinite, "{} is NaN or infinity", name);
    }
    if (std::min({amount.x, amount.y, amount.z}) < 0.0F) {
        return fail(ErrorCode::InvalidArgument, "{} is negative", name);
    }
    return {};
}

Result<> check_amount(std::string_view name, float amount) {
    return check_amount(name, glm::vec3{amount});
}

Result<> check_depths(float near_plane, float far_plane) {
    if (!(near_plane > 0.0F && near_plane < far_plane)) {
        return fail(ErrorCode::DegenerateCamera,
                    "the near plane is at {} and the far at {}: they need 0 < near < far",
                    near_plane, far_plane);
    }
    return {};
}

Result<> check_lens(const Perspective& lens) {
    if (!(lens.vertical_fov > 0.0F && lens.vertical_fov < half_turn)) {
        return fail(ErrorCode::DegenerateCamera,
                    "the field of view is {} radians: it must be between 0 and π",
                    lens.vertical_fov);
    }
    return check_depths(lens.near_plane, lens.far_plane);
}

Result<> check_lens(const Pinhole& lens) {
    if (!(lens.fx > 0.0F && lens.fy > 0.0F) || !is_finite(lens.fx) || !is_finite(lens.fy)) {
        return fail(ErrorCode::DegenerateCamera,
                    "fx is {} and fy is {}: they must be finite and above zero", lens.fx, lens.fy);
    }
    if (!is_finite(lens.cx) || !is_finite(lens.cy)) {
        return fail(ErrorCode::DegenerateCamera, "cx is {} and cy is {}: they must be finite",
                    lens.cx, lens.cy);
    }
    return check_depths(lens.near_plane, lens.far_plane);
}

Result<> check_lens(const Orthographic& lens) {
    if (!(lens.height > 0.0F) || !is_finite(lens.height)) {
        return fail(ErrorCode::DegenerateCamera,
                    "the view is {} m high: it must be finite and above zero", lens.height);
    }
    if (!(lens.near_plane < lens.far_plane) || !is_finite(lens.far_plane - lens.near_plane)) {
        return fail(
            ErrorCode::DegenerateCamera,
            "the near plane is at {} and the far at {}: they must be finite, with near < far",
            lens.near_plane, lens.far_plane);
    }
    return {};
}

Result<> check_lens(const CustomProjection& lens) {
    if (!is_finite(lens.matrix) || glm::determinant(glm::dmat4(lens.matrix)) == 0.0) {
        return fail(ErrorCode::DegenerateCamera,
                    "the projection matrix must be finite and have an inverse");
    }
    return {};
}

} // namespace

Result<> check_projection(const Projection& projection, Extent size) {
    if (size.width == 0 || size.height == 0) {
        return fail(ErrorCode::DegenerateCamera, "the view is {}×{}: it needs at least one pixel",
                    size.width, size.height);
    }
    return std::visit([](const auto& lens) { return check_lens(lens); }, projection);
}

Result<> check_camera(const Camera& camera) {
    STILLFRAME_TRY(check_projection(camera.projection, camera.size));
    if (camera.cascades.count > max_cascades) {
        return fail(ErrorCode::LimitExceeded, "the camera has {} cascades, and the limit is {}",
                    camera.cascades.count, max_cascades);
    }
    STILLFRAME_TRY(check_amount("the cascades' distance", camera.cascades.distance));
    if (!(camera.cascades.first_distance > 0.0F)) {
        return fail(ErrorCode::InvalidArgument,
                    "the first cascade's distance is {}: it must be above zero",
                    camera.cascades.first_distance);
    }
    STILLFRAME_TRY(check_amount("the background colour", camera.style.background_color));
    STILLFRAME_TRY(check_amount("the exposure", camera.style.post.exposure));
    STILLFRAME_TRY(check_amount("the saturation", camera.style.post.saturation));
    STILLFRAME_TRY(check_amount("the bloom", camera.style.post.bloom));
    return check_amount("the vignette", camera.style.post.vignette);
}

Result<> check_light(const Light& light) {
    STILLFRAME_TRY(check_amount("the light's colour", light.color));
    STILLFRAME_TRY(check_amount("the light's intensity", light.intensity));
    STILLFRAME_TRY(check_amount("the light's housing size", light.housing_size));
    if (!(light.range > 0.0F)) {
        return fail(ErrorCode::InvalidArgument, "the light's range is {}: it must be above zero",
                    light.range);
    }
    // The allowance is for files that write a right angle with few digits.
    const bool cones_fit = light.inner_cone >= 0.0F && light.inner_cone <= light.outer_cone &&
                           light.outer_cone > 0.0F && light.outer_cone <= half_turn / 2 + 1e-3F;
    if (light.kind == LightKind::Spot && !cones_fit) {
        return fail(ErrorCode::InvalidArgument,
                    "the light's cones are {} and {} radians: they need 0 ≤ inner ≤ outer ≤ π/2, "
                    "with outer above zero",
                    light.inner_cone, light.outer_cone);
    }
    if (light.shadow_resolution < min_shadow_resolution ||
        light.shadow_resolution > max_shadow_resolution) {
        return fail(ErrorCode::InvalidArgument,
                    "the light's shadow resolution is {}: it must be from {} to {}",
                    light.shadow_resolution, min_shadow_resolution, max_shadow_resolution);
    }
    return {};
}

Result<> check_sky(const Sky& sky) {
    STILLFRAME_TRY(check_amount("the sky's zenith", sky.zenith));
    STILLFRAME_TRY(check_amount("the sky's horizon", sky.horizon));
    STILLFRAME_TRY(check_amount("the sky's ground", sky.ground));
    STILLFRAME_TRY(check_amount("the sky's intensity", sky.intensity));
    if (!std::isnormal(glm::dot(sky.rotation, sky.rotation))) {
        return fail(ErrorCode::InvalidArgument, "the sky's rotation is zero, NaN or infinite");
    }
    return check_amount("the sky's haze", sky.haze);
}

} // namespace stillframe
