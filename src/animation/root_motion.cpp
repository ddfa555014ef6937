#include <stillframe/animation/playback.hpp>

#include "animation/playback/clip_time.hpp"
#include "animation/poses/pose_kernels.hpp"
#include "animation/poses/pose_state.hpp"
#include "base/fail.hpp"
#include "base/finite.hpp"
#include "base/rotation.hpp"

#include <glm/gtc/quaternion.hpp>

#include <complex>
#include <optional>

namespace stillframe {
namespace {

/// A rigid motion of the ground. A point is `z + ix`, so that a positive angle is one about +Y.
struct GroundMotion {
    double angle = 0.0;
    std::complex<double> shift;

    [[nodiscard]] GroundMotion inverse() const {
        return {-angle, -shift * std::polar(1.0, -angle)};
    }
    /// `inner` first, then `outer`.
    friend GroundMotion operator*(const GroundMotion& outer, const GroundMotion& inner) {
        return {outer.angle + inner.angle,
                outer.shift + inner.shift * std::polar(1.0, outer.angle)};
    }
    /// The shifts make a geometric series. `times` is whole, and may be negative.
    [[nodiscard]] GroundMotion repeated(double times) const {
        const double half = std::arg(std::polar(1.0, angle)) / 2;
        const double length = half == 0.0 ? times : std::sin(half * times) / std::sin(half);
        return {2 * half * times, shift * length * std::polar(1.0, half * (times - 1))};
    }
};

/// What single clips do to a root joint, through its ancestors down to a given joint, which may
/// be the root itself. Those below that are left at rest.
class RootPath {
public:
    RootPath(const Model& model, const RootJoint& root, const Affine& space, std::uint32_t lowest)
        : model_(model), root_(root), space_(space), lowest_(lowest) {}

    /// The angle is that of the shorter way round.
    [[nodiscard]] GroundMotion between(const Playback& from, const Playback& to) const {
        const float duration = model_.desc().clips[to.clip]->duration();
        const auto place_of = [&](double time) {
            return to.ending == Ending::Loop && duration > 0.0F
                       ? laps_of(time, Ending::Loop, duration)
                       : Laps{0.0, std::clamp<double>(time, 0.0, duration)};
        };
        const Laps start = place_of(from.time);
        const Laps end = place_of(to.time);
        GroundMotion motion = at(to.clip, start.seconds).inverse();
        if (const double laps = end.whole - start.whole; laps != 0.0) {
            motion = motion * (at(to.clip, duration) * at(to.clip, 0.0).inverse()).repeated(laps);
        }
        motion = motion * at(to.clip, end.seconds);
        return {std::arg(std::polar(1.0, motion.angle)), motion.shift};
    }

    /// Whether the clip drives that property of the lowest joint.
    [[nodiscard]] bool is_driven(std::uint32_t clip, Property property) const {
        return std::ranges::any_of(tracks_of(clip), [&](const detail::Track& track) {
            return track.property == property && block_in(track, lowest_) != nullptr;
        });
    }

private:
    [[nodiscard]] std::span<const detail::Track> tracks_of(std::uint32_t clip) const {
        return model_.rig().clips[clip].keys->tracks;
    }

    [[nodiscard]] static const detail::TrackBlock* block_in(const detail::Track& track,
                                                            std::uint32_t joint) {
        const auto found = std::ranges::find(track.blocks, joint / detail::block_lanes,
                                             &detail::TrackBlock::block);
        const bool drives =
            found != track.blocks.end() && (found->driven >> joint % detail::block_lanes & 1U) != 0;
        return drives ? &*found : nullptr;
    }

    /// It samples the joint's block alone, as if that were the first of a pose.
    [[nodiscard]] LocalJoint sample(std::uint32_t clip, double time, std::uint32_t joint) const {
        const LocalJoint rest = LocalJoint::read(model_.rig().rest.data(), joint);
        if (joint > lowest_) {
            return rest;
        }
        const std::uint32_t lane = joint % detail::block_lanes;
        std::array<detail::BlockRow, detail::Rig::joint_rows> rows;
        rest.write(rows.data(), lane);
        for (const detail::Track& track : tracks_of(clip)) {
            const bool moves = track.property != Property::MorphWeights;
            if (const detail::TrackBlock* block = moves ? block_in(track, joint) : nullptr) {
                const detail::TrackBlock first{0, block->driven, block->column};
                detail::Track part = track;
                part.blocks = {&first, 1};
                sample_tracks({&part, 1}, {.time = static_cast<float>(time)}, rows.data(),
                              model_.rig());
            }
        }
        return LocalJoint::read(rows.data(), lane);
    }

    /// What takes the pose that is held in place to the clip's own.
    [[nodiscard]] GroundMotion at(std::uint32_t clip, double time) const {
        const JointPlace place = root_.place(
            model_.rig(), [&](std::uint32_t joint) { return sample(clip, time, joint); });
        const auto on_ground = [&](const glm::vec3& translation) {
            const glm::dvec3 point = space_.apply(translation);
            return std::complex{point.z, point.x};
        };
        double angle = 0.0;
        if (root_.turns) {
            const glm::dquat turn{root_.heading(place.rotation)};
            const double sine =
                glm::dot({turn.x, turn.y, turn.z}, glm::normalize(glm::dvec3(root_.up)));
            angle = 2 * std::atan2(is_mirrored(space_.linear) ? -sine : sine, turn.w);
        }
        return {angle, on_ground(place.position) -
                           on_ground(root_.rest.position) * std::polar(1.0, angle)};
    }

    const Model& model_;
    const RootJoint& root_;
    const Affine& space_; ///< Around `root_.top`.
    std::uint32_t lowest_;
};

/// Calls `visit` with each playback of that clip that adds to a pose, or with each that blends.
template <class Visit>
void for_each_playback(const Animation& animation, std::uint32_t clip, bool additive,
                       const Visit& visit) {
    for (const Playback* playback : {&animation.playing, &animation.fading_in}) {
        if (playback->clip == clip && !additive) {
            visit(*playback);
        }
    }
    for (const ClipLayer& layer : animation.layers) {
        if (layer.playback.clip == clip && layer.additive == additive) {
            visit(layer.playback);
        }
    }
}

/// Where `from` had one of `to`'s playbacks, or null. A clip may have changed its role, and may
/// play more than once. Its playbacks then keep their order, unless one has come or gone, and in
/// that case the nearest in time is taken.
const Playback* earlier_playback(const Animation& from, const Animation& to, const Playback& now,
                                 bool additive) {
    std::size_t place = 0;
    std::size_t count = 0;
    for_each_playback(to, now.clip, additive, [&](const Playback& one) {
        place = &one == &now ? count : place;
        ++count;
    });
    const Playback* in_order = nullptr;
    const Playback* nearest = nullptr;
    std::size_t earlier_count = 0;
    for_each_playback(from, now.clip, additive, [&](const Playback& one) {
        in_order = earlier_count++ == place ? &one : in_order;
        if (nearest == nullptr ||
            std::abs(one.time - now.time) < std::abs(nearest->time - now.time)) {
            nearest = &one;
        }
    });
    return earlier_count == count ? in_order : nearest;
}

/// The share of the motion that comes from one joint: what `path` has, and `above` lacks. Layers
/// and masks act on each joint apart, so each share has weights of its own.
GroundMotion motion_from_joint(const Animation& from, const Animation& to, std::uint32_t joint,
                               const RootPath& path, const std::optional<RootPath>& above) {
    GroundMotion sum;
    const auto add = [&](const Playback& now, double weight, bool additive = false) {
        const bool counts = now.clip != no_index && weight > 0.0;
        if (const Playback* before = counts ? earlier_playback(from, to, now, additive) : nullptr) {
            const GroundMotion with = path.between(*before, now);
            const GroundMotion without = above ? above->between(*before, now) : GroundMotion{};
            sum.angle += (with.angle - without.angle) * weight;
            sum.shift += (with.shift - without.shift) * weight;
        }
    };
    add(to.playing, 1.0 - to.fade);
    add(to.fading_in, to.fade);
    for (const ClipLayer& layer : to.layers) {
        const double weight = layer.weight * layer.mask.weight(joint);
        if (const std::uint32_t clip = layer.playback.clip; clip != no_index && !layer.additive) {
            sum.angle *= path.is_driven(clip, Property::Rotation) ? 1.0 - weight : 1.0;
            sum.shift *= path.is_driven(clip, Property::Translation) ? 1.0 - weight : 1.0;
        }
        add(layer.playback, weight, layer.additive);
    }
    return sum;
}

} // namespace

Result<Transform> root_motion(const Model& model, const Animation& from, const Animation& to) {
    STILLFRAME_TRY(check_animation(model, from));
    STILLFRAME_TRY(check_animation(model, to));
    if (to.root_joint == no_index) {
        return fail(ErrorCode::InvalidArgument,
                    "the animation has no root joint, and so no root motion: set root_joint");
    }
    const RootJoint root = RootJoint::of(model, to.root_joint, to.root_turns);
    const Affine space = rest_space_around(model, root.top);
    const std::vector<std::uint32_t>& parents = model.rig().parents;
    GroundMotion sum;
    for (std::uint32_t joint = root.joint; joint != parents[root.top]; joint = parents[joint]) {
        std::optional<RootPath> above;
        if (joint != root.top) {
            above.emplace(model, root, space, parents[joint]);
        }
        const GroundMotion share =
            motion_from_joint(from, to, joint, RootPath(model, root, space, joint), above);
        sum = {sum.angle + share.angle, sum.shift + share.shift};
    }
    const Transform motion{{sum.shift.imag(), 0.0, sum.shift.real()},
                           glm::angleAxis(static_cast<float>(sum.angle), glm::vec3{0, 1, 0})};
    if (!is_finite(motion.position) || !is_finite(motion.rotation)) {
        return fail(ErrorCode::NotFinite, "the times are too far apart for a finite root motion");
    }
    return motion;
}

} // namespace stillframe
