#pragma once

// Bounds that are known before a pose is evaluated. They are proved and not sampled: no moment
// between two keys, and no blend, can leave them.

#include <stillframe/animation/animation.hpp>

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace stillframe {

/// Every value that a number may take.
struct Interval {
    float min = 0.0F;
    float max = 0.0F;

    void add(const Interval& other) {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
    friend bool operator==(const Interval&, const Interval&) = default;
};

/// The clips that an animation draws on. The rest pose counts as the clip `no_index`.
struct ClipPair {
    std::uint32_t first = no_index;
    std::uint32_t second = no_index;

    [[nodiscard]] static ClipPair of(const Animation& animation) {
        const bool alone = animation.fade == 0.0F && animation.fading_in.clip == no_index;
        return {animation.playing.clip, alone ? animation.playing.clip : animation.fading_in.clip};
    }
    friend auto operator<=>(const ClipPair&, const ClipPair&) = default;
};

/// Around a mesh, with each of its morph weights anywhere in the interval.
[[nodiscard]] Sphere morphed_sphere(const Mesh& mesh, Interval weights);

/// The bounds of one model's poses. Where `weights` is given, the host sets every morph weight
/// within it, and the model's own are not used. After the first call, only a new pair of clips
/// allocates.
class AnimatedBounds {
public:
    [[nodiscard]] Sphere at_rest(const Model& model) { return of_clips(model, {}); }

    /// Around every pose of both clips, and every blend of two such poses.
    [[nodiscard]] Sphere of_clips(const Model& model, ClipPair clips,
                                  std::optional<Interval> weights = {});
    void reserve(const Model& model, ClipPair clips) { std::ignore = of_clips(model, clips); }

    /// For each joint, around all that it carries, in its own space; and last, around all that no
    /// joint carries. The span is good until the next call.
    [[nodiscard]] std::span<const Sphere> joint_spheres(const Model& model,
                                                        std::optional<Interval> weights);

private:
    [[nodiscard]] Sphere solve(const Model& model, ClipPair clips, std::optional<Interval> weights);
    void gather_joint_spheres(const Model& model, std::optional<Interval> weights);

    std::map<ClipPair, Sphere> known_; ///< With the model's own weights.
    std::vector<Interval> ranges_;     ///< Laid out like a local pose.
    std::vector<Interval> other_ranges_;
    std::vector<Sphere> spheres_;
};

/// Around one pose, given what `AnimatedBounds::joint_spheres` found.
[[nodiscard]] Sphere pose_sphere(std::span<const Sphere> joint_spheres,
                                 std::span<const Matrix3x4> joints);

} // namespace stillframe
