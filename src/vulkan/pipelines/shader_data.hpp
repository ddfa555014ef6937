#pragma once

// What the shaders read, field for field. Positions are in world axes, relative to the view's eye.

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <array>
#include <cstdint>

namespace stillframe::vulkan {

/// What a shader is specialised for. See `Limits::branches`.
/// The low half is the constant `features`, and the high half is `variant`.
using Features = std::uint64_t;

namespace feature {
using uint = Features;
#include "vulkan/shaders/stillframe/features.glsl"

constexpr Features variant(std::uint32_t filled_slots, std::uint32_t layers) {
    return (filled_slots | Features{layers} << first_layer) << 32;
}
/// For the other bits of `variant`.
constexpr Features known(Features facts) {
    return facts << 32;
}

/// As in `inspection_formats`.
inline constexpr std::array findings{known(finds_instance), known(finds_depth), known(finds_normal),
                                     finds_flow};
/// What a pass of its own always finds.
inline constexpr Features usual_findings = findings[0] | findings[1] | findings[2];
inline constexpr Features all_findings = usual_findings | finds_flow;
} // namespace feature

/// As in compute.glsl. Every device can run 65,535 groups at once.
inline constexpr std::uint32_t compute_group_size = 64;
inline constexpr std::size_t most_invocations = std::size_t{65'535} * compute_group_size;

/// A normal or tangent that the mesh lacks is zero.
struct RigidVertex {
    glm::vec3 position;
    std::array<std::int16_t, 4> normal;
    std::array<std::int16_t, 4> tangent;
    glm::vec2 uv;
    std::array<std::uint16_t, 4> color; ///< Half floats.
};

struct SkinnedVertex {
    RigidVertex rigid;
    std::array<std::uint16_t, 4> joints;
    glm::vec4 weights;
};

/// One instance, once for each view that draws it, so that a draw's instances are a plain stream.
/// expand.comp makes those of the scene. The host writes markers: proxies, decals and debug draws.
struct InstanceRecord {
    Matrix3x4 placement;
    std::uint32_t first_joint = no_index;
    std::uint32_t first_morph_weight = no_index;
    std::array<std::uint16_t, 4> tint{}; ///< Half floats.
    glm::vec4 values{0.0F};
};

/// What gate.comp makes a `VkDrawIndexedIndirectCommand` of.
struct GatedDraw {
    static constexpr std::uint32_t most_instances = 0xffff;
    static constexpr std::uint16_t no_test = 0xffff;

    std::uint32_t geometry = 0; ///< Among the words: index count, first index and vertex offset.
    std::uint32_t first_instance = 0;
    std::uint16_t instance_count = 0;
    std::uint16_t test = no_test; ///< Among its view's.
};

/// It is in the table of vectors too.
struct DirectionalRecord {
    glm::vec3 to_light;
    float first_map;
    glm::vec3 illuminance;
    float map_count;
    std::array<float, 8> cascade_ends;
};

/// Light is already multiplied by the exposure.
struct ViewBlock {
    glm::mat4 to_clip;
    glm::mat4 from_clip;
    /// For inspection: the entry of an instance is its index in the stream, less this.
    std::uint32_t entry_offset;
    /// If `numbers_objects` is not zero, the words from here on give each entry's flat index.
    std::uint32_t flat_indices;
    std::uint32_t numbers_objects;
    float orthographic;
    glm::vec3 forward;
    float exposure;
    glm::vec3 zenith;
    float log2_clarity; ///< Of one metre of air.
    glm::vec3 horizon;
    float saturation;
    glm::vec3 ground;
    float vignette;
    glm::vec3 eye; ///< In the world, and so not exact.
    float time;
    glm::vec3 right;
    std::uint32_t earlier_view; ///< For flow, among the table's vectors.
    glm::vec3 up;
    float environment_scale; ///< Zero with no environment.
    glm::mat3x4 to_sky;
    glm::vec2 pixel_size;
    glm::vec2 shadow_texel;
    std::uint32_t first_directional; ///< Among the table's vectors.
    std::uint32_t directional_count;
    /// Among the table's words. For each cell and one more, where its list of lights starts.
    std::uint32_t light_grid;
    std::uint32_t grid_columns;
    float cells_per_pixel;
    /// How many lights reach every cell. They are listed once, just before `light_grid`.
    std::uint32_t lights_everywhere;
    /// Among the words, under `Shading::LitPerVertex`: every lamp, once.
    std::uint32_t lamp_list;
    std::uint32_t lamp_count;
    DirectionalRecord sun;       ///< The first that has shadows, or else the first of all.
    std::uint32_t whole_seconds; ///< Of the time, modulo 2³².
    float part_second;
    std::array<float, 2> padding;
};

// Records in the table of vectors. They name each other by their first vector's index, as a float.

struct ShadowRecord {
    glm::mat4 rows; ///< To the atlas's coordinates and depth, transposed.
    glm::vec4 tile; ///< The least and greatest coordinates to filter around.
    float texel;    ///< In metres, where w is 1.
    float cascade_end;
    std::array<float, 2> padding;
};

/// A camera in the frame that its flow is measured from. motion.glsl reads this and the next.
struct EarlierView {
    glm::mat3x4 to_screen; ///< The rows that gave clip x, y and w.
    glm::mat3x4 change;    ///< What they are now, less that.
    glm::mat3x4 axes;      ///< Right, up and back, in `xyz`.
    glm::vec3 eye;
    float age;                ///< In seconds.
    glm::vec4 first_instance; ///< In the stream. An `EarlierInstance` for each follows this record.
};

struct EarlierInstance {
    static constexpr float no_path = 0.0F; ///< Its flow is zero.
    static constexpr float known_path = 1.0F;
    static constexpr float deformed_path = 2.0F; ///< Its mesh had other positions.
    static constexpr float unknown_path = 3.0F;  ///< Its flow is NaN.

    Matrix3x4 rows; ///< Its translation is how far the instance has moved since, seen from the eye.
    float first_joint = 0.0F;        ///< Among the vectors.
    float first_morph_weight = 0.0F; ///< Among the words.
    float path = no_path;
    /// For a `deformed_path`: among the vectors, less the first vertex of the mesh that is drawn.
    float first_position = 0.0F;
    glm::vec4 values{0.0F};
};

struct LocalRecord {
    glm::vec3 position;
    float inverse_range_squared;
    glm::vec3 direction;
    float cone_scale;
    glm::vec3 intensity;
    float cone_offset;
    float first_map;
    float map_count;
    std::array<float, 2> padding;
};

} // namespace stillframe::vulkan
