#pragma once

#include "flat/workload.hpp"

#include <OgreMesh2.h>
#include <OgreQuaternion.h>
#include <OgreVector3.h>

namespace stillframe::bench {

inline Ogre::Vector3 to_ogre(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

inline Ogre::Quaternion to_ogre(const glm::quat& q) {
    return {q.w, q.x, q.y, q.z};
}

/// The workload's meshes, with their skeletons. Meshes and motions are named by their numbers.
[[nodiscard]] std::vector<Ogre::MeshPtr> ogre_meshes(const Workload& workload,
                                                     Ogre::VaoManager& buffers);

} // namespace stillframe::bench
