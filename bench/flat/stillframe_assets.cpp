#include "flat/stillframe_assets.hpp"

namespace stillframe::bench {
namespace {

MeshDesc cube(std::uint32_t mesh) {
    MeshDesc desc{.name = std::to_string(mesh),
                  .indices = {cube_indices.begin(), cube_indices.end()}};
    for (int corner = 0; corner < 8; ++corner) {
        desc.positions.push_back(cube_corner(corner));
    }
    return desc;
}

/// The cube rides on the root, and a small triangle on every bone.
MeshRef skinned_mesh(const Skeleton& skeleton, std::uint32_t mesh) {
    MeshDesc desc = cube(mesh);
    desc.joints.resize(desc.positions.size());
    for (std::size_t j = 0; j < skeleton.bones.size(); ++j) {
        for (int axis = 0; axis < 3; ++axis) {
            desc.indices.push_back(static_cast<std::uint32_t>(desc.positions.size()));
            desc.positions.push_back(skeleton.bones[j].bind_position - glm::mat3(0.02F)[axis]);
            desc.joints.push_back(static_cast<std::uint16_t>(j));
        }
    }
    desc.influences = 1;
    desc.weights.assign(desc.positions.size(), 1.0F);
    return must(Mesh::create(std::move(desc)));
}

ClipRef clip_of(const Motion& motion) {
    ClipDesc desc;
    for (std::uint32_t j = 0; j < motion.keys.size(); ++j) {
        Channel moves{.property = Property::Translation, .target = j, .times = motion.times};
        Channel turns{.property = Property::Rotation, .target = j, .times = motion.times};
        for (const auto& [t, r] : motion.keys[j]) {
            moves.values.insert(moves.values.end(), {t.x, t.y, t.z});
            turns.values.insert(turns.values.end(), {r.x, r.y, r.z, r.w});
        }
        desc.channels.push_back(std::move(moves));
        desc.channels.push_back(std::move(turns));
    }
    return must(Clip::create(desc));
}

/// All of a character but its parts.
ModelDesc rig_of(const Skeleton& skeleton) {
    ModelDesc desc;
    Skin& skin = desc.skins.emplace_back();
    for (const Bone& bone : skeleton.bones) {
        skin.joints.push_back(static_cast<std::uint32_t>(desc.joints.size()));
        skin.inverse_binds.push_back(Matrix3x4::from({glm::mat3(1.0F), -bone.bind_position}));
        desc.joints.push_back({.parent = bone.parent, .translation = bone.offset});
    }
    for (const Motion& motion : skeleton.motions) {
        desc.clips.push_back(clip_of(motion));
    }
    return desc;
}

} // namespace

MeshRef rigid_mesh(const Workload& workload, std::uint32_t mesh) {
    MeshDesc desc = cube(mesh);
    if (workload.many_views) {
        // The levels change at about 45 m and 135 m.
        for (const float below_pixels : {24.0F, 8.0F}) {
            desc.coarser.push_back({must(Mesh::create(cube(mesh))), below_pixels});
        }
    }
    return must(Mesh::create(std::move(desc)));
}

std::vector<ModelRef> character_models(const Workload& workload) {
    std::vector<ModelDesc> rigs;
    rigs.reserve(workload.skeletons.size());
    for (const Skeleton& skeleton : workload.skeletons) {
        rigs.push_back(rig_of(skeleton));
    }
    std::vector<ModelRef> models;
    for (std::uint32_t mesh = 0; mesh < mesh_count; ++mesh) {
        const std::size_t skeleton = workload.skeleton_of(mesh);
        ModelDesc desc = rigs[skeleton];
        desc.parts.push_back({.mesh = skinned_mesh(workload.skeletons[skeleton], mesh), .skin = 0});
        models.push_back(must(Model::create(std::move(desc))));
    }
    return models;
}

} // namespace stillframe::bench
