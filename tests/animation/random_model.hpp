#pragma once

#include "support/dice.hpp"
#include "support/stage.hpp"

namespace stillframe::test {

/// A model with a random tree of joints, a skinned and morphed part, a mounted one and two clips,
/// beside the channels that its clips were made from.
struct RandomModel {
    static constexpr std::uint32_t weight_count = 3;

    std::array<ClipDesc, 2> clips;
    ModelRef model;

    explicit RandomModel(Dice& dice) {
        ModelDesc desc{.skins = {{}}, .morph_weights = {0.5F, 0.0F, 1.0F}};
        desc.morph_weights.resize(dice.one_in(2) ? weight_count : 21, 0.25F);
        const std::uint32_t joints = 1 + dice.below(dice.one_in(3) ? 40 : 4);
        for (std::uint32_t i = 0; i < joints; ++i) {
            desc.joints.push_back({.parent = i == 0 || dice.one_in(8) ? no_index : dice.below(i),
                                   .translation = dice.within(1),
                                   .rotation = dice.rotation(),
                                   .scale = dice.scale()});
            desc.skins[0].joints.push_back(joints - 1 - i);
            desc.skins[0].inverse_binds.push_back(Matrix3x4::from(Affine(dice.transform(1))));
        }
        const MeshRef mesh = random_mesh(dice, joints);
        desc.parts = {{.mesh = mesh, .skin = 0, .first_weight = 0},
                      {.mesh = mesh,
                       .mount = {dice.below(joints), Affine(dice.transform(1))},
                       .first_weight = 0}};
        for (ClipDesc& clip : clips) {
            clip = random_clip(dice, joints, desc.morph_weights.size());
            desc.clips.push_back(ok(Clip::create(clip)));
        }
        model = ok(Model::create(desc));
    }

private:
    static MeshRef random_mesh(Dice& dice, std::uint32_t joints) {
        MeshDesc mesh{.influences = 5, .morph_targets = std::vector<MorphTarget>(weight_count)};
        // A speck leaves the bounds no slack that could cover for a wrong sweep of the joints.
        const float size = dice.one_in(2) ? 0.01F : 1.0F;
        for (int vertex = 0; vertex < 12; ++vertex) {
            mesh.positions.push_back(dice.within(size));
            for (MorphTarget& target : mesh.morph_targets) {
                target.positions.push_back(dice.within(2 * size));
            }
            for (std::uint32_t i = 0; i < mesh.influences; ++i) {
                mesh.joints.push_back(static_cast<std::uint16_t>(dice.below(joints)));
                mesh.weights.push_back(dice.one_in(3) ? dice.between(0, 1) : 0.0F);
            }
        }
        return ok(Mesh::create(mesh));
    }

    /// Some clips drive everything on one timeline, as baked ones do, and others are patchy.
    static ClipDesc random_clip(Dice& dice, std::uint32_t joints, std::size_t weights) {
        const bool baked = dice.one_in(2);
        const auto shared = Interpolation(dice.below(3));
        ClipDesc clip;
        const auto add = [&](Property property, std::uint32_t target) {
            if (!baked && dice.one_in(2)) {
                return;
            }
            Channel channel{property, target, baked ? shared : Interpolation(dice.below(3)),
                            baked || dice.one_in(2) ? std::vector{0.0F, 0.5F, 1.0F, 1.5F}
                                                    : std::vector{0.25F, 0.3F, 2.0F}};
            if (!baked && dice.one_in(3)) {
                channel.times.resize(1 + dice.below(20));
                std::ranges::generate(channel.times, [&] { return float(dice.below(40)) / 16; });
                std::ranges::sort(channel.times);
            }
            const bool spline = channel.interpolation == Interpolation::CubicSpline;
            for (std::size_t i = 0; i < channel.times.size() * (spline ? 3 : 1); ++i) {
                const glm::quat q = dice.rotation();
                const glm::vec3 v =
                    property == Property::Scale ? dice.within(0.4F) + 1.0F : dice.within(2);
                if (property == Property::Rotation) {
                    channel.values.insert(channel.values.end(), {q.x, q.y, q.z, q.w});
                } else {
                    channel.values.insert(channel.values.end(), {v.x, v.y, v.z});
                }
            }
            if (dice.one_in(4)) {
                // Every key is the first again. A spline's tangents still move it.
                const std::size_t key_size = channel.values.size() / channel.times.size();
                for (std::size_t i = key_size; i < channel.values.size(); ++i) {
                    channel.values[i] = channel.values[i - key_size];
                }
            }
            clip.channels.push_back(channel);
        };
        for (std::uint32_t joint = 0; joint < joints; ++joint) {
            add(Property::Translation, joint);
            add(Property::Rotation, joint);
            add(Property::Scale, joint);
        }
        for (std::uint32_t first = 0; first < weights; first += 3) {
            add(Property::MorphWeights, first);
        }
        return clip;
    }
};

inline std::vector<float> random_weights(Dice& dice, const Model& model, float most) {
    std::vector<float> weights(model.desc().morph_weights.size());
    std::ranges::generate(weights, [&] { return dice.between(-most, most); });
    return weights;
}

inline Animation random_animation(Dice& dice) {
    const auto playback = [&] {
        return Playback{dice.one_in(6) ? no_index : dice.below(2), dice.between(-0.5F, 2.5F),
                        Ending::Clamp};
    };
    return {playback(), playback(), dice.one_in(2) ? 0.0F : dice.between(0, 1)};
}

inline JointOverride random_override(Dice& dice, const Model& model) {
    JointOverride given{.joint = dice.below(model.desc().joints.size()),
                        .weight = dice.one_in(2) ? 1.0F : dice.between(0, 1),
                        .additive = dice.one_in(2)};
    given.translation = dice.one_in(2) ? std::optional(dice.within(4)) : std::nullopt;
    given.rotation = dice.one_in(2) ? std::optional(dice.rotation()) : std::nullopt;
    given.scale = dice.one_in(3) ? std::optional(dice.scale() * 2.0F) : std::nullopt;
    return given;
}

inline Animation random_layered_animation(Dice& dice, const Model& model) {
    // Over the rest pose, no slack in the bounds of other clips can cover for a layer's.
    Animation animation = dice.one_in(2) ? Animation{} : random_animation(dice);
    const auto weight = [&] { return dice.one_in(2) ? float(dice.below(2)) : dice.between(0, 1); };
    animation.layers.resize(dice.below(5));
    for (ClipLayer& layer : animation.layers) {
        std::vector<float> weights(model.desc().joints.size());
        std::ranges::generate(weights, weight);
        layer = {random_animation(dice).playing, weight(),
                 dice.one_in(2) ? JointMask{} : ok(JointMask::create(model, weights)),
                 dice.one_in(2)};
    }
    if (dice.one_in(3)) {
        animation.root_joint = dice.below(model.desc().joints.size());
        animation.root_turns = dice.one_in(2);
    }
    animation.overrides.resize(dice.below(3));
    std::ranges::generate(animation.overrides, [&] { return random_override(dice, model); });
    return animation;
}

/// The same animation a step later, with other times, weights and values.
inline Animation stepped_on(Dice& dice, Animation animation) {
    animation.playing.time += dice.between(0, 0.3F);
    animation.fading_in.time += dice.between(0, 0.3F);
    for (ClipLayer& layer : animation.layers) {
        layer.playback.time += dice.between(0, 0.3F);
        layer.weight = dice.between(0, 1);
    }
    for (JointOverride& given : animation.overrides) {
        given.weight = dice.between(0, 1);
        given.translation = given.translation ? std::optional(dice.within(0.2F)) : std::nullopt;
        given.rotation = given.rotation ? std::optional(dice.rotation()) : std::nullopt;
    }
    return animation;
}

} // namespace stillframe::test
