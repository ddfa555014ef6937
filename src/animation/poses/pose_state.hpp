#pragma once

#include "animation/bounds/animated_bounds.hpp"
#include "animation/playback/clip_steps.hpp"
#include "animation/poses/host_pose.hpp"

#include <memory>
#include <span>

namespace stillframe {

/// The moment that a frame shows. Step 0 means that the host has no fixed step.
struct StepBlend {
    std::uint32_t step = 0;
    float share = 1.0F;
};

/// What is posed: a model, or else a lone mesh.
struct PoseSubject {
    const Model* model = nullptr;
    const Mesh* mesh = nullptr;
    AnimatedBounds* bounds = nullptr; ///< The model's, and the same one in every call.
};

enum class PoseSource : std::uint8_t { Rest, Clips, HostJoints, HostPalette };

/// What a new animation has changed, besides the pose. Each may include those before it.
enum class PoseChange : std::uint8_t { None, JointReach, Bounds };

/// The pose of one object in its last two steps. A change of source is not blended.
class PoseState {
public:
    PoseState() = default;
    /// At rest.
    explicit PoseState(const PoseSubject& subject);

    /// In the object's space. It holds every pose that a frame may show, step blends included.
    [[nodiscard]] const Sphere& bounds() const { return bounds_; }
    /// The same for one of a model's joints. It does not throw.
    [[nodiscard]] JointReach reach_of(const PoseSubject& subject, std::uint32_t joint) const;
    [[nodiscard]] bool plays_clips() const { return source_ == PoseSource::Clips; }
    /// Nothing is blended in this step.
    void cut(std::uint32_t step) { cut_step_ = step; }

    // How many numbers an evaluation writes.
    [[nodiscard]] std::uint32_t palette_size(const PoseSubject& subject) const;
    [[nodiscard]] std::uint32_t weight_count(const PoseSubject& subject) const;

    // The setters take checked arguments, and return whether `bounds` changed. One that throws
    // `std::bad_alloc` has changed nothing.

    /// It must come before `set_animation`, which then does not throw, whichever other animations
    /// are reserved or set in between.
    void reserve_animation(const PoseSubject& subject, const Animation& animation) {
        // The bounds of layers depend on the step before, so they cannot be worked out yet.
        if (has_layers(animation)) [[unlikely]] {
            clips_.reserve_layers(animation);
        } else if (clips_of(animation) != clips_.repertoire().clips) {
            subject.bounds->reserve(*subject.model, clips_of(animation));
        }
    }
    PoseChange set_animation(const PoseSubject& subject, const Animation& animation,
                             std::uint32_t step) {
        const bool starts = !plays_clips();
        if (starts) {
            change_source(PoseSource::Clips);
        }
        return clips_.set(*subject.model, animation, step) || starts ? fit_to_clips(subject)
                                                                     : PoseChange::None;
    }
    bool set_morph_weights(const PoseSubject& subject, std::span<const float> weights,
                           std::uint32_t step);
    bool set_pose(const PoseSubject& subject, std::span<const Matrix3x4> joints,
                  std::uint32_t step);
    bool set_palette(const PoseSubject& subject, std::span<const Matrix3x4> palette,
                     const Box& bounds, std::uint32_t step);

    /// For a lone mesh: whether the host's palette and weights would suit its replacement.
    [[nodiscard]] Result<> check_fits(const Mesh& replacement) const;
    void refit(const Mesh& replacement) noexcept;

    // What a frame shows, for the evaluator.

    [[nodiscard]] PoseSource source() const { return source_; }
    /// Unless clips are the source, it is the rest pose.
    [[nodiscard]] AnimationMoment animation_at(StepBlend blend) const {
        return is_blended(clips_.step(), blend) ? clips_.between(blend.share) : clips_.latest();
    }
    /// If the host's joints are the source. A blend of them is made in `room`.
    [[nodiscard]] std::span<const Matrix3x4> joints_at(const Model& model, StepBlend blend,
                                                       Matrix3x4* room) const;
    /// If the host's palette is the source.
    void write_palette(StepBlend blend, std::size_t first, std::span<Matrix3x4> entries) const;
    [[nodiscard]] bool has_host_weights() const {
        return host_ && !host_->weights.latest().empty();
    }
    void write_host_weights(StepBlend blend, float* weights) const;

private:
    [[nodiscard]] bool is_blended(std::uint32_t set_in, StepBlend blend) const {
        return blend.share < 1.0F && blend.step != 0 && set_in == blend.step && set_in != cut_step_;
    }
    HostPose& host();
    void change_source(PoseSource source);
    PoseChange fit_to_clips(const PoseSubject& subject);
    bool set_bounds(const Sphere& bounds);
    bool set_bounds_with_slack(const Sphere& needed);

    // What every frame touches comes first.
    std::unique_ptr<HostPose> host_;
    std::uint32_t cut_step_ = 0;
    PoseSource source_ = PoseSource::Rest;
    ClipSteps clips_;
    Sphere bounds_;
};

// The checks of the setters' arguments.
[[nodiscard]] Result<> check_animation(const Model& model, const Animation& animation);
[[nodiscard]] Result<> check_joint_index(const Model& model, std::uint32_t joint);
[[nodiscard]] Result<> check_morph_weights(const PoseSubject& subject,
                                           std::span<const float> weights);
[[nodiscard]] Result<> check_pose(const Model& model, std::span<const Matrix3x4> joints);
[[nodiscard]] Result<> check_palette(const PoseSubject& subject, std::span<const Matrix3x4> palette,
                                     const Box& bounds);

} // namespace stillframe
