#pragma once

// Poses worked out one number at a time, from the channels that the clips were made of.

#include "animation/random_model.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe::test {

/// One channel at one time, straight from the formulas of the glTF specification.
inline glm::vec4 plain_sample(const Channel& channel, float time) {
    const bool spline = channel.interpolation == Interpolation::CubicSpline;
    const std::size_t width = channel.property == Property::Rotation ? 4 : 3;
    const auto at = [&](std::size_t key, std::size_t part = 1) {
        const float* v = &channel.values[(spline ? key * 3 + part : key) * width];
        return glm::vec4{v[0], v[1], v[2], width == 4 ? v[3] : 0.0F};
    };
    const std::size_t next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
    if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::Step) {
        return at(next == 0 ? 0 : next - 1);
    }
    const float span = channel.times[next] - channel.times[next - 1];
    const float t = (time - channel.times[next - 1]) / span;
    const glm::vec4 a = at(next - 1);
    const glm::vec4 b = at(next);
    if (spline) {
        return (2 * t * t * t - 3 * t * t + 1) * a +
               span * (t * t * t - 2 * t * t + t) * at(next - 1, 2) +
               (-2 * t * t * t + 3 * t * t) * b + span * (t * t * t - t * t) * at(next, 0);
    }
    if (width == 3) {
        return glm::mix(a, b, t);
    }
    const glm::quat q = glm::slerp(glm::quat{a.w, glm::vec3(a)}, glm::quat{b.w, glm::vec3(b)}, t);
    return {q.x, q.y, q.z, q.w};
}

inline glm::quat plain_rotation(const glm::vec4& xyzw) {
    return glm::normalize(glm::quat{xyzw.w, glm::vec3(xyzw)});
}

inline glm::quat plain_mix(const glm::quat& from, const glm::quat& to, float share) {
    return glm::normalize(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share));
}

struct PlainPose {
    std::vector<Joint> joints;
    std::vector<float> weights;

    void lay(const RandomModel& random, const ClipLayer& layer) {
        if (layer.playback.clip == no_index) {
            return;
        }
        for (const Channel& channel : random.clips[layer.playback.clip].channels) {
            const glm::vec4 value =
                plain_sample(channel, std::max(static_cast<float>(layer.playback.time), 0.0F));
            const glm::vec4 start = plain_sample(channel, 0.0F);
            const auto lay_numbers = [&](float* numbers, float share) {
                for (glm::length_t i = 0; i < 3; ++i) {
                    numbers[i] += share * (value[i] - (layer.additive ? start[i] : numbers[i]));
                }
            };
            if (channel.property == Property::MorphWeights) {
                lay_numbers(&weights[channel.target], layer.weight);
                continue;
            }
            const float share = layer.weight * layer.mask.weight(channel.target);
            Joint& joint = joints[channel.target];
            if (channel.property == Property::Translation) {
                lay_numbers(&joint.translation.x, share);
            } else if (channel.property == Property::Scale) {
                lay_numbers(&joint.scale.x, share);
            } else if (layer.additive) {
                const glm::quat turn = glm::inverse(plain_rotation(start)) * plain_rotation(value);
                joint.rotation *= plain_mix({1, 0, 0, 0}, turn, share);
            } else {
                joint.rotation = plain_mix(joint.rotation, plain_rotation(value), share);
            }
        }
    }

    void edit(const JointOverride& given) {
        Joint& joint = joints[given.joint];
        Joint goal = joint;
        if (given.additive) {
            goal.translation += given.translation.value_or(glm::vec3{0.0F});
            goal.rotation *= given.rotation.value_or(glm::quat{1, 0, 0, 0});
            goal.scale *= given.scale.value_or(glm::vec3{1.0F});
        } else {
            goal.translation = given.translation.value_or(joint.translation);
            goal.rotation = given.rotation.value_or(joint.rotation);
            goal.scale = given.scale.value_or(joint.scale);
        }
        mix(joint, goal, given.weight);
    }

    static void mix(Joint& joint, const Joint& goal, float share) {
        joint.translation = glm::mix(joint.translation, goal.translation, share);
        joint.rotation = plain_mix(joint.rotation, goal.rotation, share);
        joint.scale = glm::mix(joint.scale, goal.scale, share);
    }

    /// From each joint's space to the model's.
    [[nodiscard]] std::vector<glm::mat4> matrices() const {
        std::vector<glm::mat4> placed;
        for (const Joint& joint : joints) {
            glm::mat4 local = glm::scale(glm::mat4_cast(joint.rotation), joint.scale);
            local[3] = {joint.translation, 1.0F};
            placed.push_back(joint.parent == no_index ? local : placed[joint.parent] * local);
        }
        return placed;
    }
};

/// For an animation with no root joint, whose clips clamp.
inline PlainPose plain_pose(const RandomModel& random, const Animation& animation) {
    PlainPose pose{random.model->desc().joints, random.model->desc().morph_weights};
    PlainPose other = pose;
    pose.lay(random, {animation.playing});
    other.lay(random, {animation.fading_in});
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
        PlainPose::mix(pose.joints[i], other.joints[i], animation.fade);
    }
    for (std::size_t i = 0; i < pose.weights.size(); ++i) {
        pose.weights[i] = glm::mix(pose.weights[i], other.weights[i], animation.fade);
    }
    for (const ClipLayer& layer : animation.layers) {
        pose.lay(random, layer);
    }
    for (const JointOverride& given : animation.overrides) {
        pose.edit(given);
    }
    return pose;
}

} // namespace stillframe::test
