#pragma once

#include <stillframe/gltf/level.hpp>

#include <string>

namespace stillframe::test {

/// Spawns the asset in one scene and instantiates it in another, each under a root that is turned,
/// stretched and mirrored, and seals a frame of each: at rest, and then in each of the first few
/// clips. It gives the first difference in what they draw or shine, or else nothing.
[[nodiscard]] std::string level_unlike_model(const gltf::Asset& asset);

} // namespace stillframe::test
