#include "ordinary/assets.hpp"
#include "placing.hpp"

#include <algorithm>

namespace stillframe::bench {
namespace {

/// A model in the making, whose joints are unturned at rest.
class Figure {
public:
    Figure(std::uint32_t key, bool with_controls) : key_(key), material_(paint(key)) {
        add_chain(no_index, {}, {}, 2);
        add_chain(joint::root, {0, 0.8F, 0}, {0, 0.22F, 0}, 4);
        for (const float side : {1.0F, -1.0F}) {
            add_chain(joint::chest, {0.2F * side, 0.1F, 0}, {0.14F * side, -0.04F, 0}, 5);
        }
        for (const float side : {1.0F, -1.0F}) {
            add_chain(joint::hips, {0.12F * side, -0.05F, 0}, {0, -0.23F, 0.02F}, 4);
        }
        if (with_controls) {
            for (const std::uint32_t length : {6, 6, 1, 1, 1, 1, 1, 1}) {
                add_chain(joint::root, {0.2F, 0.1F, 0.3F}, {0, 0.02F, -0.05F}, length);
            }
        }
        Skin& skin = desc_.skins.emplace_back();
        for (std::uint32_t j = joint::root; j < desc_.joints.size(); ++j) {
            skin.joints.push_back(j);
            skin.inverse_binds.push_back(Matrix3x4::from({glm::mat3(1.0F), -rest_[j]}));
        }
    }

    /// Covers the joints from `first` up to `end`. Each vertex follows its joint and that joint's
    /// parent.
    void add_skinned(std::uint32_t first, std::uint32_t end) {
        MeshDesc mesh{.influences = 4};
        for (std::uint32_t j = first; j < end; ++j) {
            const MeshDesc flesh = lump(rest_[j], glm::vec3(0.3F), 6);
            const auto offset = static_cast<std::uint32_t>(mesh.positions.size());
            for (const std::uint32_t index : flesh.indices) {
                mesh.indices.push_back(offset + index);
            }
            std::ranges::copy(flesh.positions, std::back_inserter(mesh.positions));
            std::ranges::copy(flesh.normals, std::back_inserter(mesh.normals));
            const auto own = static_cast<std::uint16_t>(j - joint::root);
            const auto above = static_cast<std::uint16_t>(desc_.joints[j].parent - joint::root);
            for (std::size_t vertex = 0; vertex < flesh.positions.size(); ++vertex) {
                mesh.joints.insert(mesh.joints.end(), {own, above, 0, 0});
                mesh.weights.insert(mesh.weights.end(), {0.75F, 0.25F, 0.0F, 0.0F});
            }
        }
        desc_.parts.push_back(
            {.mesh = must(Mesh::create(std::move(mesh))), .material = material_, .skin = 0});
    }

    void add_rigid(std::uint32_t holder, const glm::vec3& size) {
        const auto own = static_cast<std::uint32_t>(key_ + desc_.parts.size());
        desc_.parts.push_back(
            {.mesh = must(Mesh::create(lump({}, size, 9))),
             .material = material_,
             .mount = {holder, Affine(turned(in_cube(own, 0.2), angle_of(own)))}});
    }

    /// `intervals` thirtieths of a second long.
    void add_clip(std::uint32_t intervals) {
        const auto clip_key = scramble(key_ + 1 + static_cast<std::uint32_t>(clips_.size()));
        ClipDesc& clip = clips_.emplace_back();
        for (std::uint32_t j = joint::root; j < desc_.joints.size(); ++j) {
            const std::uint32_t own = clip_key + j;
            const glm::vec3 rest = desc_.joints[j].translation;
            const glm::vec3 axis = glm::normalize(in_cube(own, 2) + glm::dvec3{1.5, 0, 0});
            const auto wave = [&](double share) {
                return static_cast<float>(std::sin(full_turn * share + angle_of(own)) +
                                          0.3 * std::sin(3 * full_turn * share + j));
            };
            // Few joints slide in any clip, and a clip holds some of the others in a pose.
            const bool slides = j <= joint::hips || j == joint::left_arm || j == joint::right_arm ||
                                (j >= joint::left_leg && j % 4 == 0);
            const bool bends = j != joint::root && (j < joint::controls || j % 3 == 0);
            const bool swings = bends && uniform(own, 4) < 0.75;
            clip.channels.push_back(
                channel(Property::Translation, j, intervals, slides, [&](double at) {
                    return glm::vec4{rest + (slides ? 0.03F * wave(at) : 0.0F) * axis, 0};
                }));
            clip.channels.push_back(
                channel(Property::Rotation, j, intervals, swings, [&](double at) {
                    const glm::quat turn = glm::angleAxis(bends ? 0.45F * wave(at) : 0.0F, axis);
                    return glm::vec4{turn.x, turn.y, turn.z, turn.w};
                }));
            clip.channels.push_back(channel(Property::Scale, j, intervals, false,
                                            [](double /*at*/) { return glm::vec4(1.0F); }));
        }
        desc_.clips.push_back(must(Clip::create(clip)));
    }

    [[nodiscard]] Asset finish() {
        return {.model = must(Model::create(std::move(desc_))), .clips = std::move(clips_)};
    }

private:
    void add_chain(std::uint32_t parent, glm::vec3 offset, const glm::vec3& link,
                   std::uint32_t length) {
        const auto stature = static_cast<float>(0.9 + 0.2 * uniform(key_, 5));
        for (std::uint32_t i = 0; i < length; ++i, offset = link) {
            rest_.push_back(stature * offset + (parent == no_index ? glm::vec3{} : rest_[parent]));
            desc_.joints.push_back({.parent = parent, .translation = stature * offset});
            parent = static_cast<std::uint32_t>(desc_.joints.size() - 1);
        }
    }

    /// `value` is given the share of the clip that has passed. A constant has a key at each end.
    template <class Value>
    static Channel channel(Property property, std::uint32_t target, std::uint32_t intervals,
                           bool varies, const Value& value) {
        Channel keys{.property = property, .target = target};
        for (std::uint32_t k = 0; k <= intervals; k += varies ? 1 : intervals) {
            keys.times.push_back(static_cast<float>(k / 30.0));
            const glm::vec4 numbers = value(double(k) / intervals);
            for (int c = 0; c < (property == Property::Rotation ? 4 : 3); ++c) {
                keys.values.push_back(varies || k == 0 ? numbers[c] : keys.values[c]);
            }
        }
        return keys;
    }

    std::uint32_t key_;
    Material material_;
    ModelDesc desc_;
    std::vector<glm::vec3> rest_; ///< Where each joint is in the model.
    std::vector<ClipDesc> clips_;
};

} // namespace

Asset make_knight(std::uint32_t key) {
    Figure knight(key, true);
    knight.add_skinned(joint::hips, joint::head);
    knight.add_skinned(joint::head, joint::left_arm);
    knight.add_skinned(joint::left_arm, joint::left_grip);
    knight.add_skinned(joint::right_arm, joint::right_grip);
    knight.add_skinned(joint::left_leg, joint::right_leg);
    knight.add_skinned(joint::right_leg, joint::controls);
    for (int shield = 0; shield < 5; ++shield) {
        knight.add_rigid(joint::left_grip, {0.7F, 0.8F, 0.15F});
    }
    knight.add_rigid(joint::right_grip, {0.15F, 1.2F, 0.05F});
    knight.add_rigid(joint::right_grip, {0.2F, 1.6F, 0.05F});
    knight.add_rigid(joint::head, glm::vec3(0.45F));
    knight.add_rigid(joint::chest, {0.6F, 0.9F, 0.1F});
    for (std::uint32_t clip = 0; clip < 76; ++clip) {
        knight.add_clip(20 + one_of(45, key + clip, 6));
    }
    return knight.finish();
}

Asset make_walker(std::uint32_t key) {
    Figure walker(key, false);
    walker.add_skinned(joint::hips, joint::controls);
    walker.add_clip(60);
    return walker.finish();
}

} // namespace stillframe::bench
