#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::gltf {

using Bytes = std::span<const std::byte>;

[[nodiscard]] inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// In quotes, and cut short if it would swamp a message.
[[nodiscard]] std::string excerpt(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);
/// Takes each byte that is not UTF-8 as Latin-1.
[[nodiscard]] std::string to_utf8(std::string_view text);

/// A `%` that starts no escape stands for itself.
[[nodiscard]] std::string percent_decoded(std::string_view text);

/// Takes either alphabet, with or without padding and line breaks.
[[nodiscard]] std::optional<std::vector<std::byte>> base64_decoded(std::string_view text);

} // namespace stillframe::gltf
