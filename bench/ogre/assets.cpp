#include "assets.hpp"

#include <OgreAnimation.h>
#include <OgreKeyFrame.h>
#include <OgreMeshManager2.h>
#include <OgreOldBone.h>
#include <OgreOldSkeletonManager.h>
#include <OgreSkeleton.h>
#include <OgreSubMesh2.h>
#include <Vao/OgreVaoManager.h>

namespace stillframe::bench {
namespace {

const Ogre::String& resource_group() {
    return Ogre::ResourceGroupManager::DEFAULT_RESOURCE_GROUP_NAME;
}

void add_motion(Ogre::v1::Skeleton& made, const Skeleton& skeleton, std::size_t number) {
    const Motion& motion = skeleton.motions[number];
    auto* animation = made.createAnimation(std::to_string(number), motion.times.back());
    for (unsigned short j = 0; j < made.getNumBones(); ++j) {
        auto* track = animation->createOldNodeTrack(j, made.getBone(j));
        for (std::size_t k = 0; k < motion.times.size(); ++k) {
            // Ogre's keys are relative to the bind pose.
            auto* key = track->createNodeKeyFrame(motion.times[k]);
            key->setTranslate(to_ogre(motion.keys[j][k].translation - skeleton.bones[j].offset));
            key->setRotation(to_ogre(motion.keys[j][k].rotation));
        }
    }
}

Ogre::v1::SkeletonPtr ogre_skeleton(const Skeleton& skeleton, const std::string& name) {
    auto made = Ogre::v1::OldSkeletonManager::getSingleton().create(name, resource_group(), true);
    for (const Bone& bone : skeleton.bones) {
        Ogre::v1::OldBone* added = made->createBone(std::to_string(made->getNumBones()));
        added->setPosition(to_ogre(bone.offset));
        if (bone.parent != no_index) {
            made->getBone(static_cast<unsigned short>(bone.parent))->addChild(added);
        }
    }
    made->setBindingPose();
    for (std::size_t number = 0; number < skeleton.motions.size(); ++number) {
        add_motion(*made, skeleton, number);
    }
    return made;
}

/// Nothing reads the vertices.
Ogre::VertexArrayObject* blank_geometry(Ogre::VaoManager& buffers) {
    const Ogre::VertexElement2Vec layout{{Ogre::VET_FLOAT3, Ogre::VES_POSITION}};
    auto* vertices = buffers.createVertexBuffer(layout, 8, Ogre::BT_DEFAULT, nullptr, false);
    auto* indices = buffers.createIndexBuffer(Ogre::IndexBufferPacked::IT_16BIT, 36,
                                              Ogre::BT_DEFAULT, nullptr, false);
    return buffers.createVertexArrayObject({vertices}, indices, Ogre::OT_TRIANGLE_LIST);
}

} // namespace

std::vector<Ogre::MeshPtr> ogre_meshes(const Workload& workload, Ogre::VaoManager& buffers) {
    std::vector<Ogre::v1::SkeletonPtr> skeletons;
    skeletons.reserve(workload.skeletons.size());
    for (const Skeleton& skeleton : workload.skeletons) {
        skeletons.push_back(ogre_skeleton(skeleton, "skeleton" + std::to_string(skeletons.size())));
    }
    std::vector<Ogre::MeshPtr> meshes;
    for (std::uint32_t number = 0; number < mesh_count; ++number) {
        const Ogre::MeshPtr& mesh =
            meshes.emplace_back(Ogre::MeshManager::getSingleton().createManual(
                std::to_string(number), resource_group()));
        Ogre::SubMesh* part = mesh->createSubMesh();
        part->mVao[Ogre::VpNormal].push_back(blank_geometry(buffers));
        part->mVao[Ogre::VpShadow] = part->mVao[Ogre::VpNormal];
        mesh->_setBounds(Ogre::Aabb(Ogre::Vector3::ZERO, Ogre::Vector3(half_extent)), false);
        mesh->_setBoundingSphereRadius(Ogre::Vector3(half_extent).length());
        if (!skeletons.empty()) {
            Ogre::v1::SkeletonPtr& skeleton = skeletons[workload.skeleton_of(number)];
            mesh->_notifySkeleton(skeleton);
            for (unsigned short bone = 0; bone < skeleton->getNumBones(); ++bone) {
                part->mBlendIndexToBoneIndexMap.push_back(bone);
            }
        }
    }
    return meshes;
}

} // namespace stillframe::bench
