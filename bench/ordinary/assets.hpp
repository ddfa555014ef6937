#pragma once

// The models of the ordinary scenes. Each is generated from a key, or else read from a file.

#include <stillframe/resource/model.hpp>

#include <filesystem>
#include <vector>

namespace stillframe::bench {

struct Asset {
    ModelRef model;
    float scale = 1.0F; ///< Brings it to the size that the scene needs.
    // A peer makes its own model, from the file or else from these keys and `model`.
    std::filesystem::path file;
    std::vector<ClipDesc> clips;
};

/// Scaled so that its longest side has that length in metres. Zero leaves it as it is.
[[nodiscard]] Asset load_asset(const std::filesystem::path& file, double length);

/// A rounded mesh of `4 * rings * (rings - 1)` triangles that fills a box.
[[nodiscard]] MeshDesc lump(const glm::vec3& center, const glm::vec3& size, std::uint32_t rings);
[[nodiscard]] Material paint(std::uint32_t key, AlphaMode alpha = AlphaMode::Opaque);

/// A body on the ground, about `width` metres wide, with any other parts mounted on it.
[[nodiscard]] Asset make_building(std::uint32_t key, std::uint32_t parts, float width);
/// A body and four wheels.
[[nodiscard]] Asset make_car(std::uint32_t key);
/// One part with three coarser levels.
[[nodiscard]] Asset make_tree(std::uint32_t key);
/// One small part, centred on the origin.
[[nodiscard]] Asset make_pebble(std::uint32_t key, AlphaMode alpha);
[[nodiscard]] Asset make_ground(float side);
/// Rigid parts on a square grid, over 64 meshes and 16 materials.
[[nodiscard]] Asset make_level(std::uint32_t key, std::uint32_t parts);

/// Where each run of a knight's joints begins.
namespace joint {
constexpr std::uint32_t root = 1; ///< Under the armature, which is joint 0 and never moves.
constexpr std::uint32_t hips = 2;
constexpr std::uint32_t chest = 4;
constexpr std::uint32_t head = 5;
constexpr std::uint32_t left_arm = 6;
constexpr std::uint32_t left_grip = 10;
constexpr std::uint32_t right_arm = 11;
constexpr std::uint32_t right_grip = 15;
constexpr std::uint32_t left_leg = 16;
constexpr std::uint32_t right_leg = 20;
constexpr std::uint32_t controls = 24;
} // namespace joint

/// Built as a game's character is exported: 42 joints, of which 18 are controls that nothing reads;
/// six skinned parts and nine rigid ones; and 76 clips at 30 Hz that key every property of every
/// joint, most of them with a constant.
[[nodiscard]] Asset make_knight(std::uint32_t key);
/// The knight's 24 working joints, with one skinned part and one clip.
[[nodiscard]] Asset make_walker(std::uint32_t key);

} // namespace stillframe::bench
