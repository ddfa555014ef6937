#pragma once

#include "gltf/io/accessors.hpp"
#include "gltf/io/notes.hpp"
#include "gltf/scene/pointer_targets.hpp"

#include <map>
#include <vector>

namespace stillframe::gltf {

/// One node's share of a model's morph weights.
struct WeightRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

using WeightRuns = std::map<std::uint32_t, WeightRun>;

/// A file's animations, reduced to the channels that move something in the scene.
class Clips {
public:
    Clips(const Json& root, Accessors& accessors, Hierarchy& hierarchy, PointerTargets& targets,
          Budget& budget, Notes& notes)
        : root_(root), accessors_(accessors), hierarchy_(hierarchy), targets_(targets),
          budget_(budget), notes_(notes) {}

    /// Checks and pays for them all, once the skins are planned. Animated nodes become joints.
    void plan(const WeightRuns& weight_runs);
    /// Call it after `Hierarchy::fold` and `PointerTargets::set_parts`.
    [[nodiscard]] std::vector<ClipRef> decode() const;

private:
    struct ChannelPlan {
        Property property = Property::Translation;
        Interpolation interpolation = Interpolation::Linear;
        std::uint32_t target = 0; ///< A node, the first of its weights, or what a pointer names.
        Accessor* times = nullptr;
        Accessor* values = nullptr;
        std::uint64_t floats_per_key = 0;
        std::string_view parameter; ///< The end of its pointer.
    };

    struct ClipPlan {
        Json json;
        std::vector<ChannelPlan> channels;
        std::vector<Accessor*> other_times; ///< Of the channels that may be left out.
    };

    void plan_channel(ClipPlan& clip, const Json& channel, const WeightRuns& weight_runs);
    /// These two return whether the channel is kept.
    bool plan_pose(ChannelPlan& plan, const Json& channel, const Json& sampler,
                   const Pointer& pointer, const WeightRuns& weight_runs);
    bool plan_parameter(ChannelPlan& plan, const Json& channel, const Json& sampler,
                        const Pointer& pointer);
    void plan_keys(ChannelPlan& plan, const Json& sampler, std::uint32_t width);
    [[nodiscard]] Channel decode_channel(const ChannelPlan& plan) const;

    Json root_;
    Accessors& accessors_;
    Hierarchy& hierarchy_;
    PointerTargets& targets_;
    Budget& budget_;
    Notes& notes_;
    std::vector<ClipPlan> plans_;
};

} // namespace stillframe::gltf
