#include "town/gait.hpp"

#include "town/sculpt.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::app {
namespace {

constexpr std::size_t body_joint_count = 13;

// Shares of the cycle, from the moment that a foot lands.
constexpr float heel_lifts = 0.36F;
constexpr float toe_lifts = 0.58F;

struct Footing {
    glm::vec2 ankle; ///< Ahead of the hips, and above the ground.
    float pitch;     ///< Toe down.
};

/// A planted foot goes back exactly as fast as the ground does, and peels off about its toe.
Footing planted(float phase) {
    constexpr float landing = 0.27F;
    const float pitch =
        0.75F * std::pow(std::max(phase - heel_lifts, 0.0F) / (toe_lifts - heel_lifts), 2.0F);
    const glm::vec2 toe{landing + body::toe_reach - body::stride * phase, 0};
    const glm::vec3 to_ankle = glm::angleAxis(pitch, glm::vec3{1, 0, 0}) *
                               glm::vec3{0, body::ankle_height, -body::toe_reach};
    return {toe + glm::vec2{to_ankle.z, to_ankle.y}, pitch};
}

Footing footing(float phase) {
    if (phase <= toe_lifts) {
        return planted(phase);
    }
    const float swing = (phase - toe_lifts) / (1 - toe_lifts);
    const float eased = glm::smoothstep(0.0F, 1.0F, swing);
    const float arc = std::sin(2 * quarter_turn * swing);
    const Footing from = planted(toe_lifts);
    return {glm::mix(from.ankle, planted(0).ankle, eased) + glm::vec2{0, 0.04F * arc},
            from.pitch * (1 - eased) - 0.3F * arc * swing};
}

float pelvis_height(float phase) {
    return body::hip_height - 0.028F - 0.022F * std::cos(2 * full_turn * phase);
}

/// Each joint's rotation at one moment of the cycle.
std::array<glm::quat, body_joint_count> walk_pose(float phase) {
    const auto pitched = [](float angle) { return glm::angleAxis(angle, glm::vec3{1, 0, 0}); };
    const float twist = 0.09F * std::cos(full_turn * phase);
    std::array<glm::quat, body_joint_count> pose{};
    pose[body::pelvis] = pitched(0);
    pose[body::chest] = yaw_rotation(twist) * pitched(0.04F);
    pose[body::head] = yaw_rotation(-twist);
    for (const body::Side& side : {body::left, body::right}) {
        const float own_phase = glm::fract(side.x > 0 ? phase : phase + 0.5F);
        const auto [ankle, pitch] = footing(own_phase);
        // Thigh and shin are as long as each other, so with the reach they make an isosceles
        // triangle.
        const glm::vec2 reach = ankle - glm::vec2{0, pelvis_height(phase)};
        const float leg = body::hip_height - body::ankle_height;
        const float bend = std::acos(std::min(glm::length(reach) / leg, 1.0F));
        const float forward = std::atan2(reach.x, -reach.y);
        pose[side.thigh] = pitched(-forward - bend);
        pose[side.shin] = pitched(2 * bend);
        pose[side.foot] = pitched(pitch + forward - bend);

        const float back = std::cos(full_turn * own_phase);
        pose[side.arm] = pitched(0.33F * back) * glm::angleAxis(0.08F * side.x, glm::vec3{0, 0, 1});
        pose[side.forearm] = pitched(0.16F * back - 0.3F);
    }
    return pose;
}

ClipDesc walk_clip() {
    constexpr int keys = 48;
    ClipDesc clip{.name = "Walk"};
    for (std::uint32_t joint = 0; joint < body_joint_count; ++joint) {
        clip.channels.push_back({.property = Property::Rotation, .target = joint});
    }
    clip.channels.push_back({.property = Property::Translation, .target = body::pelvis});
    for (int key = 0; key <= keys; ++key) {
        const float phase = static_cast<float>(key) / keys;
        const auto pose = walk_pose(phase);
        for (Channel& channel : clip.channels) {
            channel.times.push_back(phase);
            if (channel.property == Property::Rotation) {
                const glm::quat& turn = pose[channel.target];
                channel.values.insert(channel.values.end(), {turn.x, turn.y, turn.z, turn.w});
            } else {
                channel.values.insert(channel.values.end(), {0, pelvis_height(phase), 0});
            }
        }
    }
    return clip;
}

} // namespace

Result<ModelDesc> walking_skeleton() {
    ModelDesc desc{.name = "walker", .skins = {Skin{}}};
    Skin& skin = desc.skins[0];
    const auto add = [&](std::string name, std::uint32_t parent, const glm::vec3& position) {
        const glm::vec3 back =
            parent == no_index ? glm::vec3{0} : skin.inverse_binds[parent].translation();
        skin.joints.push_back(static_cast<std::uint32_t>(desc.joints.size()));
        skin.inverse_binds.push_back(Matrix3x4::from(Affine(Transform{.position = -position})));
        desc.joints.push_back({std::move(name), parent, position + back});
    };
    add("pelvis", no_index, {0, body::hip_height, 0});
    add("chest", body::pelvis, {0, body::waist_height, 0});
    add("head", body::chest, {0, body::neck_height, 0});
    for (const body::Side& side : {body::left, body::right}) {
        const std::string hand = side.x > 0 ? "left " : "right ";
        const float hip = body::hip_offset * side.x;
        const float shoulder = body::shoulder_offset * side.x;
        add(hand + "thigh", body::pelvis, {hip, body::hip_height, 0});
        add(hand + "shin", side.thigh, {hip, body::knee_height, 0});
        add(hand + "foot", side.shin, {hip, body::ankle_height, 0});
        add(hand + "arm", body::chest, {shoulder, body::shoulder_height, 0});
        add(hand + "forearm", side.arm, {shoulder, body::elbow_height, 0});
    }
    return Clip::create(walk_clip()).map([&](ClipRef walk) {
        desc.clips.push_back(std::move(walk));
        return std::move(desc);
    });
}

} // namespace stillframe::app
