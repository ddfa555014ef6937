#pragma once

#include "gltf/io/json.hpp"
#include "gltf/io/text.hpp"

#include <cstdint>
#include <vector>

namespace stillframe::gltf {

/// False for a stream in a version of the format that is newer than the installed decoder.
[[nodiscard]] bool can_decode_meshopt(Bytes packed);

/// The size that either meshopt extension's object decodes to. Refuses one that cannot be right.
[[nodiscard]] std::uint64_t meshopt_decoded_size(const Json& compression, Bytes packed);

[[nodiscard]] std::vector<std::byte> decode_meshopt(const Json& compression, Bytes packed);

} // namespace stillframe::gltf
