#pragma once

// Bounds that are known before a pose is evaluated. They are proved and not sampled: no moment
// between two keys, and no blend, can leave them.

#include <stillframe/animation/animation.hpp>

#include <optional>
#include <span>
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

/// Works out bounds in memory that it keeps. Where `weights` is given, the host sets every morph
/// weight within it, and the model's own are not used.
class ReachSolver {
public:
    /// Around every pose of both clips, and every blend of two such poses.
    [[nodiscard]] Sphere of_clips(const Model& model, ClipPair clips,
                                  std::optional<Interval> weights = {});

    /// For each joint, around all that rides on it, in its own space; and last, all that rides on
    /// none. The span is good until the next call.
    [[nodiscard]] std::span<const Sphere> of_joints(const Model& model,
                                                    std::optional<Interval> weights = {});

private:
    void gather_riders(const Model& model, std::optional<Interval> weights);

    std::vector<Interval> ranges_; ///< Laid out like a local pose.
    std::vector<Interval> other_ranges_;
    std::vector<Sphere> spheres_;
};

/// Around one pose, given what `ReachSolver::of_joints` found.
[[nodiscard]] Sphere pose_sphere(std::span<const Sphere> riders, std::span<const Matrix3x4> joints);

} // namespace stillframe
