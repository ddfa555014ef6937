#pragma once

// Every renderer in these tests runs under the validation layer with its synchronisation checks.
// Any message fails the test, and so does a missing driver or layer.

#include "support/results.hpp"
#include "vulkan/device/probes.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>
#include <stillframe/vulkan/renderer.hpp>

#include <gtest/gtest.h>

namespace glm {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name.
inline void PrintTo(const vec4& v, std::ostream* out) {
    *out << '(' << v.x << ", " << v.y << ", " << v.z << ", " << v.w << ')';
}

} // namespace glm

namespace stillframe::test {

[[nodiscard]] vulkan::RendererSettings validated(vulkan::RendererSettings settings = {});

/// The device that STILLFRAME_TEST_DEVICE asks for: `small_card`, `minimal`, or else the real one.
[[nodiscard]] vulkan::Probes tested_device();
/// A validated one, on that device.
[[nodiscard]] Result<vulkan::Renderer>
create_renderer(const vulkan::RendererSettings& settings = {});

/// With the default settings. It lasts for all the tests, since compiling shaders is slow.
[[nodiscard]] vulkan::Renderer& shared_renderer();

inline constexpr glm::vec4 black{0, 0, 0, 1};
inline constexpr glm::vec4 white{1, 1, 1, 1};
inline constexpr glm::vec4 red{1, 0, 0, 1};
inline constexpr glm::vec4 green{0, 1, 0, 1};
inline constexpr glm::vec4 blue{0, 0, 1, 1};

[[nodiscard]] inline glm::vec4 grey(float level) {
    return {level, level, level, 1.0F};
}
[[nodiscard]] inline Pbr unlit(const glm::vec4& color, Surface surface = {}) {
    return {.base_color = color, .unlit = true, .surface = surface};
}
[[nodiscard]] inline glm::quat turned(float degrees, const glm::vec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

/// A square of side 1 that faces +Z, with normals, and the top left of a texture at its top left.
[[nodiscard]] MeshDesc quad();
/// Of side 1, with no normals.
[[nodiscard]] MeshDesc cube();
/// Of diameter 1, with normals.
[[nodiscard]] MeshDesc ball();

[[nodiscard]] vulkan::Picture picture_of(const vulkan::Readback& readback);
/// In linear light, with straight alpha.
[[nodiscard]] glm::vec4 color_at(const vulkan::Picture& picture, glm::uvec2 pixel);
/// Where a camera sees a point, in pixels from its top left corner.
[[nodiscard]] glm::dvec2 screen_point(const View& view, const glm::dvec3& point);
/// The point of the world that a pixel shows, by the read-back's depth, intrinsics and pose.
[[nodiscard]] glm::dvec3 point_under(const vulkan::Readback& seen, glm::uvec2 pixel);
[[nodiscard]] std::size_t differing_pixels(const vulkan::Picture& a, const vulkan::Picture& b);
/// In any byte.
[[nodiscard]] int greatest_difference(const vulkan::Picture& a, const vulkan::Picture& b);
/// For `EXPECT_TRUE`. The default allows for 8 bits of sRGB.
[[nodiscard]] testing::AssertionResult near(const glm::vec4& found, const glm::vec4& expected,
                                            float tolerance = 0.01F);

/// A frame and its first camera's picture.
struct Shot {
    Snapshot frame;
    vulkan::Picture picture;

    /// The pixel in which a point of the world is seen.
    [[nodiscard]] glm::vec4 at(const glm::dvec3& point) const;
    [[nodiscard]] glm::vec4 at(double x, double y) const { return at({x, y, 0.0}); }
};

/// A scene with no light, a black sky and no tone mapping. Its camera stands at z = 5, and sees the
/// square from -2 to 2 in 64 × 64 pixels, with no perspective.
struct Studio {
    Studio();

    ObjectId add(const MeshDesc& mesh, const Pbr& material, const Transform& transform = {});
    ObjectId add(const MeshRef& mesh, const Material& material, const Transform& transform = {});
    /// From `from`, toward `to`.
    LightId shine(const Light& light, const glm::dvec3& from, const glm::dvec3& to = {0, 0, 0});
    void set_sky(float level);

    /// Gives the camera `lens`, and prepares a frame.
    [[nodiscard]] Snapshot frame(const FrameRequest& request = {});
    [[nodiscard]] Shot shoot(const FrameRequest& request = {});
    /// Draws a frame with the shared renderer, and waits for its read-back.
    [[nodiscard]] vulkan::Readback read(const vulkan::Channels& channels);
    /// The normal that a point of the world is shaded with.
    [[nodiscard]] glm::vec4 normal_at(const glm::dvec3& point);

    Scene scene;
    Preparer preparer;
    Camera lens;
    CameraId camera;
};

} // namespace stillframe::test
