#pragma once

#include "flat/workload.hpp"

#include <osgAnimation/Animation>
#include <osgAnimation/Bone>
#include <osgAnimation/Skeleton>

namespace stillframe::bench {

/// A motion's keys, which every character that plays it shares.
struct OsgMotion {
    explicit OsgMotion(const Motion& motion);

    std::vector<osg::ref_ptr<osgAnimation::Vec3LinearSampler>> translations;
    std::vector<osg::ref_ptr<osgAnimation::QuatSphericalLinearSampler>> rotations;
};

/// A skeleton, and the channels that drive it.
struct OsgCharacter {
    OsgCharacter(const Skeleton& skeleton, const OsgMotion& motion);

    osg::ref_ptr<osgAnimation::Skeleton> root = new osgAnimation::Skeleton;
    osg::ref_ptr<osgAnimation::Animation> animation = new osgAnimation::Animation;
    std::vector<osgAnimation::Bone*> bones;
};

} // namespace stillframe::bench
