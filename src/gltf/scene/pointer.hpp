#pragma once

#include "gltf/io/json.hpp"

#include <cstdint>
#include <string_view>

namespace stillframe::gltf {

/// What an animation's channel drives, by KHR_animation_pointer.
struct Pointer {
    enum class Kind : std::uint8_t { Other, Node, Material, Light, Camera };

    /// `target` is the channel's. An index that names nothing is refused.
    Pointer(const Json& target, const Json& root);

    [[nodiscard]] bool is_visibility() const {
        return kind == Kind::Node && within == "/extensions/KHR_node_visibility/visible";
    }

    std::string_view text; ///< Empty if the channel has no pointer.
    Kind kind = Kind::Other;
    std::uint32_t index = 0;
    std::string_view within; ///< The rest of the text, from the slash after the index.
};

/// Takes the digits off the front of `text`. With none, the result is `no_index`.
[[nodiscard]] std::uint32_t take_index(std::string_view& text);

} // namespace stillframe::gltf
