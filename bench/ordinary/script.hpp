#pragma once

// An ordinary scene, and what the game does to it, as data. All that moves depends on the step
// alone. Objects are made at step 0, and frame f sets step f + 1.

#include "ordinary/assets.hpp"

#include <stillframe/animation/animation.hpp>

#include <functional>
#include <optional>
#include <string>

namespace stillframe::bench {

/// What the command line can change in an ordinary scene, besides its scale.
struct Variation {
    std::uint32_t seed = 0;
    // Files in place of generated models.
    std::vector<std::filesystem::path> buildings;
    std::filesystem::path car;
    std::filesystem::path character;
    std::filesystem::path tree;
    std::filesystem::path level;
};

enum class Role : std::uint8_t {
    Still,     ///< Made with `Mobility::Still`.
    Spawned,   ///< Spawned, and then left alone.
    Mover,     ///< Moved in every frame.
    Character, ///< Moved and animated in every frame.
};

struct Actor {
    std::uint32_t asset = 0;
    Role role = Role::Still;
    std::uint32_t key = 0; ///< Of its random numbers.
    bool casts_shadows = true;
    Transform home; ///< Where it stands, or what its path starts from.
};

/// How the moves are given to the scene.
enum class Calls : std::uint8_t { OneByOne, Batch, Affines };

/// An object of its own, attached to a character's joint.
struct Prop {
    std::uint32_t asset = 0;
    std::uint32_t joint = 0;
    Transform grip;
};

struct Script {
    std::vector<Asset> assets;
    std::vector<Actor> actors; ///< In the order that they are made.
    std::vector<std::uint32_t>
        movers; ///< Movers and characters, in the order that they are edited.
    /// The place of an empty object that is every mover's parent.
    std::optional<Transform> parent;
    Calls calls = Calls::OneByOne;
    bool fixed_step = false;
    std::optional<Prop> prop;                 ///< Every character holds one.
    std::optional<std::uint32_t> hidden_part; ///< Of every character.
    bool tints = false; ///< Each step gives every character a new tint and new values.
    /// With any, each step also asks for every character's root motion and events.
    std::vector<float> event_times;

    Camera lens{.projection = Perspective{.far_plane = 250.0F}};
    std::optional<Light> sun;
    Transform sun_place = look_at({0.45, 0.75, 0.48}, {0, 0, 0});

    std::function<Transform(std::uint32_t step)> camera;
    /// The result's scale is ignored.
    std::function<Transform(const Actor&, std::uint32_t step)> path;
    std::function<Animation(const Actor&, std::uint32_t step)> animation;

    /// Relative to its parent.
    [[nodiscard]] Transform place(const Actor& actor, std::uint32_t step) const;
    /// In the world, as that frame shows them.
    [[nodiscard]] Affine shown_place(const Actor& actor, std::uint32_t frame) const;
    [[nodiscard]] Animation shown_animation(const Actor& actor, std::uint32_t frame) const;
    [[nodiscard]] Transform shown_camera(std::uint32_t frame) const;
};

[[nodiscard]] std::vector<std::string> script_names();
[[nodiscard]] Script make_script(const std::string& name, double scale, const Variation& variation);

} // namespace stillframe::bench
