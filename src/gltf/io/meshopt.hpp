#pragma once

#include "gltf/io/json.hpp"
#include "gltf/io/text.hpp"

#include <cstdint>
#include <vector>

namespace stillframe::gltf {

/// The size that an EXT_meshopt_compression object decodes to. Refuses one that cannot be right.
[[nodiscard]] std::uint64_t meshopt_decoded_size(const Json& compression, Bytes packed);

[[nodiscard]] std::vector<std::byte> decode_meshopt(const Json& compression, Bytes packed);

} // namespace stillframe::gltf
