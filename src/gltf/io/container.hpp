#pragma once

#include "gltf/io/text.hpp"

#include <optional>
#include <string_view>

namespace stillframe::gltf {

/// The two halves of a file. It borrows the file's bytes.
struct Container {
    std::string_view json;
    std::optional<Bytes> binary; ///< A GLB's own buffer.
};

/// Tells glTF from GLB by the bytes, and refuses what is neither.
[[nodiscard]] Container open_container(Bytes file);

} // namespace stillframe::gltf
