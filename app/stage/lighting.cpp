#include "stage/studio.hpp"

#include "common/fail.hpp"

#include <stillframe/animation/metering.hpp>

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace stillframe::app {
namespace {

Result<> add_studio_lights(Scene& scene, const Transform& view, bool shadows) {
    const auto shining_from = [&](const glm::vec3& seen_direction) {
        return Transform{.rotation = look_at(view.rotation * seen_direction, {0, 0, 0}).rotation};
    };
    const Light key{.color = {1, 0.95F, 0.88F},
                    .intensity = 2.1F,
                    .casts_shadows = shadows,
                    .shadow_resolution = 2048};
    const Light rim{.color = {0.85F, 0.92F, 1}, .intensity = 1.1F, .casts_shadows = false};
    STILLFRAME_TRY(scene.add_light(key, shining_from({-0.62F, 0.55F, 0.6F})));
    STILLFRAME_TRY(scene.add_light(rim, shining_from({0.8F, 0.35F, -0.45F})));
    return {};
}

/// One within the span and zero outside it, with soft edges.
float soft_span(float value, float from, float to, float edge) {
    return glm::smoothstep(from - edge, from + edge, value) *
           (1 - glm::smoothstep(to - edge, to + edge, value));
}

/// The camera is at an azimuth of zero, and the azimuth grows to its right. Behind the model is a
/// plain backdrop. The camera's side is what the model mirrors, so it is a dark room with bright
/// panels. They reach the floor, since an upright face that is seen from above mirrors that.
glm::vec3 studio_radiance(float azimuth, float elevation) {
    const float height = std::sin(elevation);
    const glm::vec3 horizon{0.36F, 0.385F, 0.43F};
    const glm::vec3 backdrop = height > 0
                                   ? glm::mix(horizon, {0.8F, 0.8F, 0.83F}, height * height)
                                   : glm::mix(horizon, {0.3F, 0.32F, 0.355F}, height * height);
    const float toward_camera = std::cos(azimuth) * std::cos(elevation);
    const float shade = glm::mix(1.0F, 0.3F, glm::smoothstep(-0.45F, 0.2F, toward_camera));

    const float tall = soft_span(elevation, -0.75F, 0.7F, 0.08F) * (1 + 0.7F * elevation);
    const float key = soft_span(azimuth, -1.25F, -0.58F, 0.07F) * tall;
    const float fill = soft_span(azimuth, 0.85F, 1.3F, 0.07F) * tall;
    const float front =
        soft_span(azimuth, -0.2F, 0.45F, 0.1F) * soft_span(elevation, -0.3F, 0.35F, 0.1F);
    const float ceiling = glm::smoothstep(1.0F, 1.12F, elevation);
    return backdrop * shade + key * glm::vec3{1.35F, 1.32F, 1.26F} +
           fill * glm::vec3{0.92F, 0.96F, 1.04F} + 0.45F * front + 1.1F * ceiling;
}

Result<EnvironmentRef> make_studio() {
    constexpr float half_turn = std::numbers::pi_v<float>;
    constexpr std::uint32_t rows = 128;
    EnvironmentDesc desc{.name = "studio", .size = {2 * rows, rows}};
    for (std::uint32_t y = 0; y < rows; ++y) {
        for (std::uint32_t x = 0; x < 2 * rows; ++x) {
            const glm::vec2 angles = (glm::vec2(x, y) + 0.5F) * (half_turn / rows);
            // The camera's side is +Z, which is three quarters of the way across.
            const float azimuth = std::remainder(1.5F * half_turn - angles.x, 2 * half_turn);
            desc.radiance.push_back(studio_radiance(azimuth, half_turn / 2 - angles.y));
        }
    }
    return Environment::create(desc);
}

Result<> set_studio_sky(Scene& scene, const Transform& view, float intensity) {
    static const Result<EnvironmentRef> studio = make_studio();
    STILLFRAME_TRY(studio);
    // The camera's right is level even when it looks straight down.
    const glm::vec3 right = view.rotation * glm::vec3{1, 0, 0};
    return scene.set_sky(
        {.environment = *studio,
         .rotation = glm::angleAxis(std::atan2(-right.z, right.x), glm::vec3{0, 1, 0}),
         .intensity = intensity});
}

} // namespace

Result<ObjectId> stage_model(Scene& scene, const ModelRef& model, const Transform& view,
                             const StudioLighting& lighting) {
    if (lighting.environment) {
        STILLFRAME_TRY(scene.set_sky({.environment = lighting.environment}));
        return scene.spawn(model);
    }
    const auto metered = with_metered_lights(model, view);
    STILLFRAME_TRY(metered);
    const bool lights_itself = *metered != model;
    STILLFRAME_TRY(set_studio_sky(scene, view, lights_itself ? 0.45F : 1.0F));
    if (!lights_itself) {
        STILLFRAME_TRY(add_studio_lights(scene, view, lighting.shadows));
    }
    return scene.spawn(*metered);
}

} // namespace stillframe::app
