#pragma once

#include "gltf/io/notes.hpp"
#include "gltf/scene/hierarchy.hpp"

#include <vector>

namespace stillframe::gltf {

[[nodiscard]] inline Json light_list(const Json& root) {
    return root.extension("KHR_lights_punctual")["lights"];
}

// These read what hangs on the scene's nodes, once the hierarchy is folded.

/// At most `shadow_casters` of them cast shadows.
[[nodiscard]] std::vector<ModelLight> read_lights(const Json& root, const Hierarchy& hierarchy,
                                                  std::uint32_t shadow_casters, Budget& budget,
                                                  Notes& notes);

/// In the order of the file's cameras, so that an index usually means the same here as there.
[[nodiscard]] std::vector<ModelCamera> read_cameras(const Json& root, const Hierarchy& hierarchy,
                                                    Budget& budget, Notes& notes);

} // namespace stillframe::gltf
