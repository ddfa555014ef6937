#pragma once

// Bounds that are known before a pose is evaluated. They are proved and not sampled: no moment
// between two keys, and no blend, can leave them.

#include <stillframe/animation/animation.hpp>

#include "animation/bounds/pose_ranges.hpp"

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace stillframe {

/// How far a joint's space may lie from its model's origin, and how much it may stretch a vector.
struct JointReach {
    float distance = 0.0F;
    float stretch = 1.0F;
};

/// Around a mesh, with each of its morph weights anywhere in the interval.
[[nodiscard]] Sphere morphed_sphere(const Mesh& mesh, Interval weights);

/// The bounds of one model's poses. Where `weights` is given, the host sets every morph weight
/// within it, and the model's own are not used. After the first call, none throws: an answer that
/// there is no memory to keep is worked out again the next time.
class AnimatedBounds {
public:
    [[nodiscard]] Sphere at_rest(const Model& model) { return of_clips(model, {}); }

    /// Around every pose of the repertoire, whatever the times, weights and masks.
    [[nodiscard]] Sphere of_clips(const Model& model, const Repertoire& repertoire,
                                  std::optional<Interval> weights = {});
    void reserve(const Model& model, ClipPair clips) { std::ignore = of_clips(model, {clips}); }
    /// How far one joint may go in those poses.
    [[nodiscard]] JointReach reach_of(const Model& model, const Repertoire& repertoire,
                                      std::uint32_t joint);

    /// For each joint, around all that it carries, in its own space; and last, around all that no
    /// joint carries. The span is good until the next call.
    [[nodiscard]] std::span<const Sphere> joint_spheres(const Model& model,
                                                        std::optional<Interval> weights);

private:
    struct Key {
        ClipPair clips;
        std::vector<Influence> influences;
    };
    /// It orders keys and repertoires alike, so that a look-up copies nothing.
    struct Earlier {
        using is_transparent = void; // NOLINT(readability-identifier-naming)
        bool operator()(const auto& a, const auto& b) const {
            return a.clips != b.clips ? a.clips < b.clips
                                      : std::ranges::lexicographical_compare(
                                            a.influences, b.influences, std::less{});
        }
    };
    struct Solution {
        Sphere sphere;
        std::vector<JointReach> reaches;
    };

    /// With the model's own weights. It is good until the next call.
    [[nodiscard]] const Solution& solution_of(const Model& model, const Repertoire& repertoire);
    [[nodiscard]] Sphere solve(const Model& model, const Repertoire& repertoire,
                               std::optional<Interval> weights);
    void gather_joint_spheres(const Model& model, std::optional<Interval> weights);

    std::map<Key, Solution, Earlier> known_;
    Solution latest_;
    std::vector<Interval> ranges_; ///< Laid out like a local pose.
    std::vector<Interval> other_ranges_;
    std::vector<Sphere> spheres_;
};

/// Around one pose, given what `AnimatedBounds::joint_spheres` found.
[[nodiscard]] Sphere pose_sphere(std::span<const Sphere> joint_spheres,
                                 std::span<const Matrix3x4> joints);

} // namespace stillframe
