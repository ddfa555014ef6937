#include "character.hpp"

#include <osgAnimation/StackedQuaternionElement>
#include <osgAnimation/StackedTranslateElement>
#include <osgAnimation/UpdateBone>

namespace stillframe::bench {

OsgMotion::OsgMotion(const Motion& motion) {
    for (const std::vector<BoneKey>& keys : motion.keys) {
        auto* moves = translations.emplace_back(new osgAnimation::Vec3LinearSampler)
                          ->getOrCreateKeyframeContainer();
        auto* turns = rotations.emplace_back(new osgAnimation::QuatSphericalLinearSampler)
                          ->getOrCreateKeyframeContainer();
        for (std::size_t k = 0; k < keys.size(); ++k) {
            const auto& [t, r] = keys[k];
            moves->push_back({motion.times[k], osg::Vec3(t.x, t.y, t.z)});
            turns->push_back({motion.times[k], osg::Quat(r.x, r.y, r.z, r.w)});
        }
    }
}

OsgCharacter::OsgCharacter(const Skeleton& skeleton, const OsgMotion& motion) {
    for (std::size_t j = 0; j < skeleton.bones.size(); ++j) {
        auto* translation = new osgAnimation::StackedTranslateElement;
        auto* rotation = new osgAnimation::StackedQuaternionElement;
        auto* update = new osgAnimation::UpdateBone;
        update->getStackedTransforms().push_back(translation);
        update->getStackedTransforms().push_back(rotation);

        auto* moves = new osgAnimation::Vec3LinearChannel(motion.translations[j]);
        auto* turns = new osgAnimation::QuatSphericalLinearChannel(motion.rotations[j]);
        moves->setTarget(translation->getOrCreateTarget());
        turns->setTarget(rotation->getOrCreateTarget());
        animation->addChannel(moves);
        animation->addChannel(turns);

        const auto& [parent, offset, bind] = skeleton.bones[j];
        auto* bone = bones.emplace_back(new osgAnimation::Bone);
        bone->setUpdateCallback(update);
        bone->setInvBindMatrixInSkeletonSpace(osg::Matrix::translate(-bind.x, -bind.y, -bind.z));
        osg::Group* above = root;
        if (parent != no_index) {
            above = bones[parent];
        }
        above->addChild(bone);
    }
    animation->setWeight(1.0F);
}

} // namespace stillframe::bench
