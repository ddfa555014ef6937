#pragma once

#include <stillframe/resource/material.hpp>

#include <span>

namespace stillframe {

/// A value as it is packed into a block.
inline std::span<const std::byte> bytes_of(const ParameterValue& value) {
    return std::visit(
        [](const auto& held) -> std::span<const std::byte> {
            return std::as_bytes(std::span(&held, 1));
        },
        value);
}

} // namespace stillframe
