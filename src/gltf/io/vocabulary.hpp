#pragma once

#include "gltf/io/notes.hpp"

#include <string_view>

namespace stillframe::gltf {

[[nodiscard]] bool is_supported_extension(std::string_view name);

/// Notes each extension that is not supported, whether or not the file declares it, and each
/// property that glTF does not have, such as a misspelt one.
void note_unknown_words(const Json& root, Notes& notes);

} // namespace stillframe::gltf
