#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace stillframe::vulkan {

/// A hash of all that has been added, in that order. It means nothing to another build.
class Digest {
public:
    void add_word(std::uint64_t word) {
        value_ = (value_ ^ word) * 0xD6E8'FEB8'6659'FD93U;
        value_ ^= value_ >> 32;
    }
    void add_bytes(std::span<const std::byte> bytes) {
        add_word(std::hash<std::string_view>{}(
            {reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    }
    /// The value must have no padding.
    template <class T>
    void add(const T& value) {
        add_bytes(std::as_bytes(std::span(&value, 1)));
    }

    /// It is never zero.
    [[nodiscard]] std::uint64_t value() const { return value_ | 1; }

private:
    std::uint64_t value_ = 0x9E37'79B9'7F4A'7C15U;
};

} // namespace stillframe::vulkan
