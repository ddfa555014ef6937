#pragma once

#include <stillframe/gltf/load.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace stillframe::gltf {

struct LevelPlan;

/// A scene's nodes, and what ties them to its model. A `node` here is an index into `nodes`, and
/// each list is in rising order of those.
struct Tree {
    /// The parts of one node's mesh: every primitive of the first instance, and then of the next.
    struct Drawn {
        std::uint32_t node = 0;
        std::uint32_t first_part = 0; ///< Among the model's parts, or else among `spare.parts`.
        std::uint32_t part_count = 0;
        std::uint32_t first_instance = 0;
        std::uint32_t instance_count = 0; ///< Zero if the mesh just stands where its node does.
        bool is_spare = false;
        /// Its object stands at the model's origin, since a skin ignores its node's transform.
        bool is_skinned = false;
        bool is_switched = false; ///< A clip can show or hide it.
    };

    struct Lamp {
        std::uint32_t node = 0;
        Light light; ///< As it is while its node shows, before the model's `light_scale`.
        std::uint32_t in_model = no_index; ///< Among the model's lights, if it can show there.
        bool is_switched = false;
    };

    /// A node whose object is not always placed by its `Node::transform`. The mounts say where that
    /// object and its parent are in the model.
    struct Mounted {
        std::uint32_t node = 0;
        Mount own;
        Mount parent;
        bool is_animated = false;    ///< A clip can move one of the two against the other.
        bool starts_as_node = false; ///< At rest, `Node::transform` is right.
    };

    struct Sheared {
        std::uint32_t node = 0;
        Affine placement;
    };

    std::vector<Node> nodes;
    std::vector<Drawn> drawn;
    std::vector<Matrix3x4> instances; ///< Each within its node.
    std::vector<Lamp> lamps;
    std::vector<Mounted> mounted;
    std::vector<Sheared> sheared;
    std::vector<std::uint32_t> switched_off; ///< The nodes that are off, and that no clip turns on.
    std::vector<std::uint32_t> waiting;      ///< Those that are hidden until a clip shows them.
    /// The parts that the model lacks because no clip can show them, and the skins that they name.
    ModelDesc spare;

    // The sizes of the model that was loaded.
    std::size_t part_count = 0;
    std::size_t joint_count = 0;
    std::size_t weight_count = 0;

    /// Made when it is first needed, so that a load which is only spawned does not pay for it.
    mutable std::shared_ptr<const LevelPlan> plan;
    mutable std::mutex plan_mutex;
};

} // namespace stillframe::gltf
