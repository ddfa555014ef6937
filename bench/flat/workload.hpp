#pragma once

// The flat scenes, and what the game does to them in each frame, in terms that belong to no engine.

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace stillframe::bench {

inline constexpr std::uint32_t mesh_count = 16;
inline constexpr float half_extent = 0.5F; ///< Of every mesh's box.

/// Of every mesh: a cube whose corner `c` has the bits of `c` for its x, y and z.
inline constexpr std::array<std::uint16_t, 36> cube_indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                                            0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                                            0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};

[[nodiscard]] inline glm::vec3 cube_corner(int c) {
    return (2.0F * glm::vec3{c & 1, (c >> 1) & 1, c >> 2} - 1.0F) * half_extent;
}

namespace lens {
inline constexpr double vertical_fov = 1.0471975511965976;
inline constexpr double near_plane = 0.1;
inline constexpr double far_plane = 250.0;
inline constexpr Extent size{1280, 720};
inline constexpr double aspect = double{size.width} / size.height;
inline constexpr float shadow_distance = 150.0F;
} // namespace lens

struct Bone {
    std::uint32_t parent = no_index;
    glm::vec3 offset{0.0F};        ///< From its parent, in the bind pose.
    glm::vec3 bind_position{0.0F}; ///< From the character's origin.
};

struct BoneKey {
    glm::vec3 translation;
    glm::quat rotation;
};

struct Motion {
    std::vector<float> times;
    std::vector<std::vector<BoneKey>> keys; ///< For each bone, one for each time.
};

struct Skeleton {
    std::vector<Bone> bones;
    std::vector<Motion> motions;
};

struct Object {
    Transform transform;
    std::uint32_t material = 0;
    std::uint32_t mesh = 0;
    std::uint32_t parent = no_index; ///< An earlier object.
    std::uint32_t motion = 0;        ///< In a crowd, which of its skeleton's it plays.
};

/// The object on a site is destroyed, and another is made there.
struct Replacement {
    std::uint32_t site = 0;
    Object object;
};

/// One frame's edits.
struct Changes {
    Transform camera;
    std::vector<Transform> moves; ///< For each of the workload's movers.
    std::vector<Replacement> replacements;
    std::vector<double> motion_times; ///< For each object of a crowd.
    std::vector<glm::vec4> colors;    ///< For each material, where they change.
};

struct Workload {
    std::vector<Object> objects;
    std::vector<std::uint32_t> movers;
    std::vector<Skeleton> skeletons; ///< With any, every object is a character.
    std::uint32_t material_count = 64;
    bool still = false;
    /// Adds a camera that faces backward, four shadow cascades and three detail levels.
    bool many_views = false;
    bool fixed_step = false; ///< Each frame is one step, shown halfway.
    std::function<Changes(std::uint32_t frame)> changes;

    [[nodiscard]] std::size_t skeleton_of(std::uint32_t mesh) const {
        return mesh % skeletons.size();
    }
};

enum class Peers : std::uint8_t {
    None,
    SceneGraphs, ///< Ogre-Next and OpenSceneGraph.
    All,         ///< Filament too.
};

struct Recipe {
    std::string name;
    std::uint32_t object_count = 0;
    Workload (*make)(std::uint32_t object_count) = nullptr;
    Peers peers = Peers::SceneGraphs;
};

[[nodiscard]] const std::vector<Recipe>& recipes();

/// Where the second camera of `Workload::many_views` stands.
[[nodiscard]] Transform facing_backward(Transform camera);

} // namespace stillframe::bench
