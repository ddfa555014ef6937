#include "resource/models/rig.hpp"

#include "base/finite.hpp"
#include "base/lanes.hpp"
#include "base/round_up.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe::detail {
namespace {

/// Where a joint is found in the palettes: that entry times `bind`.
struct Binding {
    std::uint32_t entry = no_index;
    glm::dmat4 bind{1.0};
};

glm::dmat4 widened(const Affine& affine) {
    glm::dmat4 matrix{glm::dmat3(affine.linear)};
    matrix[3] = {affine.position, 1.0};
    return matrix;
}

std::vector<Binding> bindings_of(const ModelDesc& desc) {
    std::vector<Binding> bindings(desc.joints.size());
    std::uint32_t entry = 0;
    for (const Skin& skin : desc.skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i, ++entry) {
            const glm::dmat4 m = widened(skin.inverse_binds[i].affine());
            const double volume = glm::length(m[0]) * glm::length(m[1]) * glm::length(m[2]);
            Binding& binding = bindings[skin.joints[i]];
            if (binding.entry == no_index && std::abs(glm::determinant(m)) > 1e-4 * volume) {
                binding = {entry, glm::inverse(m)};
            }
        }
    }
    return bindings;
}

std::vector<JointMount> mounts_of(const ModelDesc& desc) {
    const std::vector bindings = bindings_of(desc);
    std::vector<JointMount> mounts;
    const auto add = [&](std::uint32_t owner, bool is_light, const Mount& mount) {
        if (mount.joint != no_index) {
            const Binding& binding = bindings[mount.joint];
            const Matrix3x4 from_palette =
                Matrix3x4::from(Affine(binding.bind * widened(mount.offset)));
            mounts.push_back({owner, is_light, mount.joint, Matrix3x4::from(mount.offset),
                              is_finite(from_palette) ? binding.entry : no_index, from_palette});
        }
    };
    // A skinned part has no mount by now.
    for (std::uint32_t i = 0; i < desc.parts.size(); ++i) {
        add(i, false, desc.parts[i].mount);
    }
    for (std::uint32_t i = 0; i < desc.lights.size(); ++i) {
        add(i, true, desc.lights[i].mount);
    }
    return mounts;
}

std::vector<PaletteJoint> palette_joints_of(const ModelDesc& desc) {
    std::vector bindings = bindings_of(desc);
    std::vector<PaletteJoint> joints;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        if (const Joint& joint = desc.joints[i]; bindings[i].entry == no_index) {
            const Binding above = joint.parent == no_index ? Binding{} : bindings[joint.parent];
            const Affine local(Transform{joint.translation, joint.rotation, joint.scale});
            bindings[i] = {above.entry, above.bind * widened(local)};
        }
        joints.push_back({bindings[i].entry, Matrix3x4::from(Affine(bindings[i].bind))});
    }
    return joints;
}

std::uint64_t skeleton_of(const ModelDesc& desc) {
    std::uint64_t hash = desc.joints.size();
    for (const Joint& joint : desc.joints) {
        for (const std::uint64_t part :
             {std::uint64_t{std::hash<std::string>{}(joint.name)}, std::uint64_t{joint.parent}}) {
            hash = (hash ^ hash >> 29 ^ part) * 0x9e3779b97f4a7c15;
        }
    }
    return hash;
}

std::size_t blocks_for(std::size_t lanes) {
    return round_up(lanes, std::size_t{block_lanes}) / block_lanes;
}

void write_rest_pose(const ModelDesc& desc, Rig& rig) {
    rig.rest.resize(rig.weight_row() + blocks_for(desc.morph_weights.size()));
    const auto put = [&](std::size_t index, float value) {
        rig.rest[index / block_lanes].lanes[index % block_lanes] = value;
    };
    const Joint identity;
    for (std::size_t index = 0; index < rig.joint_blocks * block_lanes; ++index) {
        const Joint& joint = index < desc.joints.size() ? desc.joints[index] : identity;
        const auto put_all = [&](Property property, const auto& value) {
            for (glm::length_t i = 0; i < value.length(); ++i) {
                put(rig.index_of(property, index, i), value[i]);
            }
        };
        put_all(Property::Translation, joint.translation);
        put_all(Property::Rotation, joint.rotation);
        put_all(Property::Scale, joint.scale);
    }
    for (std::size_t i = 0; i < desc.morph_weights.size(); ++i) {
        put(rig.index_of(Property::MorphWeights, i), desc.morph_weights[i]);
    }
}

/// How far one lane of a constant track is from the rest pose, in its farthest component.
float distance_from_rest(const Track& track, const TrackBlock& block, std::uint32_t lane,
                         const Rig& rig) {
    float distance = 0.0F;
    for (std::size_t i = 0; i < track.components(); ++i) {
        const std::size_t at = rig.index_of(track.property, block.block * block_lanes + lane, i);
        distance = std::max(distance, std::abs(track.values[block.column + lane + i * track.width] -
                                               rig.rest[at / block_lanes].lanes[at % block_lanes]));
    }
    return distance;
}

/// For a constant track.
bool is_at_rest(const Track& track, const Rig& rig) {
    for (const TrackBlock& block : track.blocks) {
        for (const std::uint32_t lane : EachLane(block.driven)) {
            if (distance_from_rest(track, block, lane, rig) != 0.0F) {
                return false;
            }
        }
    }
    return true;
}

void mark_moved_joints(const ClipKeys& keys, const Rig& rig, std::vector<bool>& moved) {
    // Exporters key joints that never move, with values that rounding has taken off the rest pose.
    constexpr float rounding = 1e-6F;
    for (std::size_t i = 0; i < keys.tracks.size(); ++i) {
        const Track& track = keys.tracks[i];
        if (track.property == Property::MorphWeights) {
            continue;
        }
        for (const TrackBlock& block : track.blocks) {
            for (const std::uint32_t lane : EachLane(block.driven)) {
                if (i >= keys.constant_tracks ||
                    distance_from_rest(track, block, lane, rig) > rounding) {
                    moved[block.block * block_lanes + lane] = true;
                }
            }
        }
    }
}

std::vector<std::uint32_t> find_highest_moved(const Rig& rig) {
    std::vector<bool> moved(rig.parents.size());
    for (const RigClip& clip : rig.clips) {
        mark_moved_joints(*clip.keys, rig, moved);
    }
    std::vector<std::uint32_t> highest(rig.parents.size());
    for (std::uint32_t joint = 0; joint < highest.size(); ++joint) {
        const std::uint32_t parent = rig.parents[joint];
        highest[joint] = parent != no_index && moved[highest[parent]] ? highest[parent] : joint;
    }
    return highest;
}

RigClip fit_clip(const ClipKeys& keys, const Rig& rig) {
    RigClip clip{&keys};
    for (std::size_t i = 0; i < keys.constant_tracks; ++i) {
        clip.held_tracks |= (is_at_rest(keys.tracks[i], rig) ? 0U : 1U) << i;
    }
    return clip;
}

void plan_steps(Rig& rig) {
    const std::span parents = rig.parents;
    std::vector<std::uint32_t> depths(parents.size());
    std::vector<std::uint32_t> order(parents.size());
    for (std::uint32_t joint = 0; joint < parents.size(); ++joint) {
        depths[joint] = parents[joint] == no_index ? 0 : depths[parents[joint]] + 1;
        order[joint] = joint;
    }
    std::ranges::sort(order, {},
                      [&](std::uint32_t joint) { return std::pair{depths[joint], joint}; });

    rig.joint_slots.resize(parents.size());
    for (std::size_t next = 0; next < order.size();) {
        const std::uint32_t first = order[next++];
        const bool paired = next < order.size() && parents[order[next]] != first;
        const std::array joints{first, paired ? order[next++] : first};
        JointStep& step = rig.steps.emplace_back();
        for (std::size_t side = 0; side < 2; ++side) {
            const std::size_t joint = joints[side];
            const std::uint32_t parent = parents[joint];
            step.parents[side] = parent == no_index ? Rig::identity_slot : rig.joint_slots[parent];
            step.locals[side] = slot_of(joint / block_lanes * 4 + joint % 4, joint / 4 % 2);
            rig.joint_slots[joint] = slot_of(rig.steps.size(), side);
        }
    }
}

} // namespace

void JointProducts::add(Slot joint, const Matrix3x4& factor) {
    joints.resize(round_up(count + 1, std::size_t{2}));
    factors.resize(joints.size() / 2);
    joints[count] = joint;
    put_matrix(factors.data(), slot_of(count / 2, count % 2), factor);
    ++count;
}

Rig::Rig(const ModelDesc& desc)
    : joint_blocks(blocks_for(desc.joints.size())), skeleton(skeleton_of(desc)),
      palette_joints(palette_joints_of(desc)), mounts(mounts_of(desc)) {
    write_rest_pose(desc, *this);
    for (const ClipRef& clip : desc.clips) {
        clips.push_back(fit_clip(clip->keys(), *this));
    }
    for (const Joint& joint : desc.joints) {
        parents.push_back(joint.parent);
    }
    highest_moved = find_highest_moved(*this);
    plan_steps(*this);

    for (const Skin& skin : desc.skins) {
        skin_starts.push_back(palette_size);
        palette_size += static_cast<std::uint32_t>(skin.joints.size());
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            palette_products.add(joint_slots[skin.joints[i]], skin.inverse_binds[i]);
        }
    }
    for (const JointMount& mount : mounts) {
        mount_products.add(joint_slots[mount.joint], mount.offset);
        ++mount_count;
    }
}

} // namespace stillframe::detail
