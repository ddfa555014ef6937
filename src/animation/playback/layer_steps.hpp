#pragma once

#include "animation/playback/clip_travel.hpp"
#include "animation/playback/joint_edits.hpp"
#include "animation/playback/repertoire.hpp"

#include <vector>

namespace stillframe {

/// Whether it has anything for `LayerSteps` to hold.
[[nodiscard]] inline bool has_layers(const Animation& animation) {
    return !animation.layers.empty() || !animation.overrides.empty() ||
           animation.root_joint != no_index;
}

/// Which of an earlier list stands for an item of a later one: that in the same place if it
/// matches, and else the first that does, or `no_index`.
template <class Start, class Matches>
[[nodiscard]] std::uint32_t counterpart(const std::vector<Start>& starts, std::size_t place,
                                        const Matches& matches) {
    if (place >= starts.size() || !matches(starts[place])) {
        place = std::ranges::find_if(starts, matches) - starts.begin();
    }
    return place < starts.size() ? static_cast<std::uint32_t>(place) : no_index;
}

/// A layer at one moment.
struct LayerMoment {
    Playback playback;
    float weight = 0.0F;
    const detail::MaskWeights* mask = nullptr;
    bool additive = false;
};

/// What an animation lays over its cross-fade, in an object's last two steps: the layers, the root
/// joint and the overrides. One that has no counterpart in the step before is not blended.
class LayerSteps {
public:
    /// After this, `set` does not allocate.
    void reserve(const Animation& animation);
    /// It returns whether `influences` have changed.
    bool set(const Model& model, const Animation& animation, std::uint32_t step);
    void clear();

    [[nodiscard]] std::span<const Influence> influences() const { return influences_; }

    // A share of the way through the step in which they were last set.
    [[nodiscard]] std::size_t layer_count() const { return layers_.size(); }
    [[nodiscard]] LayerMoment layer(std::size_t index, float share) const;
    [[nodiscard]] const RootJoint& root() const { return root_; }
    [[nodiscard]] std::size_t override_count() const { return overrides_.size(); }
    [[nodiscard]] JointOverride override_at(std::size_t index, float share) const;

private:
    struct SteppedLayer {
        ClipLayer latest;
        Travel travel;
        float start_weight = 0.0F;
    };
    struct LayerStart {
        ClipStart clip;
        float weight = 0.0F;
        bool additive = false;
    };
    struct SteppedOverride {
        JointOverride latest;
        std::uint32_t start = no_index; ///< In `override_starts_`.
    };

    void begin(std::uint32_t step);
    void set_layers(const Model& model, std::span<const ClipLayer> layers);
    void set_overrides(std::span<const JointOverride> overrides);
    bool list_influences(const Model& model);

    std::vector<SteppedLayer> layers_;
    std::vector<SteppedOverride> overrides_;
    RootJoint root_;
    std::uint32_t step_ = 0;
    std::vector<Influence> influences_;
    std::vector<LayerStart> layer_starts_;
    std::vector<JointOverride> override_starts_;
};

} // namespace stillframe
