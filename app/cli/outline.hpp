#pragma once

// A file's nodes, joints and parts, as lists for people to read.

#include <stillframe/gltf/load.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace stillframe::app {

/// Its text is safe to print, and is cut short if it is very long.
struct OutlineRow {
    std::string name;
    std::string remark;
    std::uint32_t depth = 0;
};

/// A tree, depth first.
using Outline = std::vector<OutlineRow>;

[[nodiscard]] Outline outline_of_nodes(const gltf::Asset& asset);
[[nodiscard]] Outline outline_of_joints(const ModelDesc& model);
[[nodiscard]] Outline outline_of_parts(const ModelDesc& model);

} // namespace stillframe::app
