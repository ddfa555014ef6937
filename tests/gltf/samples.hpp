#pragma once

#include "gltf/file_builder.hpp"
#include "gltf/pictures.hpp"

#include <map>
#include <string>

namespace stillframe::test {

inline const std::string first_primitive = "/meshes/0/primitives/0";
inline const std::string first_attributes = first_primitive + "/attributes";

/// Node 0 has mesh 0, whose accessor 0 and view 0 hold (0, 0, 0), (1, 0, 0) and (0, 1, 0).
[[nodiscard]] FileBuilder triangle_file();

/// The triangle, with image 0 as its base colour. The caller says where that image is.
[[nodiscard]] FileBuilder textured_file();
[[nodiscard]] FileBuilder textured_file(std::string_view image);

/// The triangle on joints 1 and 2, at the origin and at x = 10. Only vertex 1 follows joint 2, and
/// that by half, through JOINTS_1. A morph target lifts vertex 2 by 1 in z. Animation 0 doubles
/// joint 1's size over a second, and animation 1 takes the morph weight from 0 to 3.
[[nodiscard]] FileBuilder character_file();

/// A 100 by 100 square of 16-bit positions under a scale of 0.01, all in meshopt streams. Animation
/// 0 turns it a quarter about z, and animation 1 moves it 8 along z, each over a second.
[[nodiscard]] FileBuilder meshopt_file();

/// A grid of `side` by `side` unit squares with normals and UVs, in a Draco stream (view 0).
[[nodiscard]] FileBuilder draco_file(int side = 2, bool edgebreaker = true);

/// The triangle with its last vertex replaced by (0, 5, 0), at x = 0 and, twice the size, at x
/// = 10.
[[nodiscard]] FileBuilder sparse_instanced_file();

/// A light of each kind, and a camera of each.
[[nodiscard]] FileBuilder studio_file();

/// A grid of `side` by `side` unit squares with normals and UVs.
[[nodiscard]] FileBuilder grid_file(std::uint32_t side);
/// Each node holds the triangle, and stands 1 along x from its parent, the node before.
[[nodiscard]] FileBuilder chain_file(int nodes);

/// Whole files, by name, that between them use every feature.
[[nodiscard]] std::map<std::string, std::string> sample_files();

} // namespace stillframe::test
