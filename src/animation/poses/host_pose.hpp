#pragma once

#include "animation/bounds/animated_bounds.hpp"

#include <optional>
#include <span>
#include <vector>

namespace stillframe {

/// Numbers that a host sets, with those that they replaced in the step when it last did.
template <class T>
class SteppedArray {
public:
    [[nodiscard]] std::span<const T> latest() const { return latest_; }
    /// What a blend starts from, which is empty if there is nothing.
    [[nodiscard]] std::span<const T> before() const {
        return before_.size() == latest_.size() ? std::span(before_) : std::span<const T>{};
    }
    [[nodiscard]] std::uint32_t step() const { return step_; }

    /// After this, `set` does not allocate.
    void reserve(std::size_t count, std::uint32_t step) {
        latest_.reserve(count);
        before_.reserve(step == 0 ? 0 : count);
    }
    void set(std::span<const T> values, std::uint32_t step) {
        if (step == 0) {
            before_.clear();
        } else if (step != step_) {
            before_.swap(latest_);
        }
        latest_.assign(values.begin(), values.end());
        step_ = step;
    }
    void clear() {
        latest_.clear();
        before_.clear();
    }

private:
    std::vector<T> latest_;
    std::vector<T> before_;
    std::uint32_t step_ = 0;
};

/// What a host has given of an object's pose. Most objects have none.
struct HostPose {
    SteppedArray<Matrix3x4> matrices; ///< Joints, or else palettes.
    std::vector<glm::quat> turns;     ///< Of each in its step, if there are matrices before.
    Sphere latest_sphere;             ///< Around all that is drawn with the latest matrices,
    Sphere sphere_before;             ///< and with those before.

    SteppedArray<float> weights; ///< If there are any, they replace those of the clips.
    /// Holds every weight that the host has set. It only widens, so the bounds seldom change.
    std::optional<Interval> weight_range;

    std::vector<Sphere> joint_spheres; ///< From `AnimatedBounds`, once the host has given joints.

    // Scratch, for each joint. A blend takes a point off the straight line between its two
    // places, and that is called straying.
    std::vector<float> strays;

    /// After this, nothing below allocates.
    void reserve_matrices(std::size_t count, std::uint32_t step);
    /// The sphere is around all that is drawn with the new matrices.
    void set_matrices(std::span<const Matrix3x4> values, const Sphere& sphere, std::uint32_t step);

    // Around the latest matrices' pose, and every blend on the way there.
    [[nodiscard]] Sphere bounds_of_joints(const Model& model);
    [[nodiscard]] Sphere bounds_of_palette(const Model* model, const Mesh* mesh) const;
    // The same for one joint.
    [[nodiscard]] JointReach reach_of_joint(const Model& model, std::uint32_t joint) const;
    [[nodiscard]] JointReach reach_in_palette(const Model& model, std::uint32_t joint) const;
};

} // namespace stillframe
