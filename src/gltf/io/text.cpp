#include "gltf/io/text.hpp"

#include <stillframe/gltf/load.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

namespace stillframe::gltf {
namespace {

struct Character {
    std::uint32_t code = 0;
    std::size_t length = 1;
    bool valid = false;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    const Character lone_byte{lead, 1, length == 0};
    if (length < 2 || length > 4 || length > text.size()) {
        return lone_byte;
    }
    std::uint32_t code = lead & (0x7fU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) {
            return lone_byte;
        }
        code = (code << 6) | (next & 0x3f);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? lone_byte
                                                                : Character{code, length, true};
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const Character character = first_character(text);
        visit(character, text.substr(0, character.length));
        text.remove_prefix(character.length);
    }
}

bool breaks_or_turns_a_line(std::uint32_t code) {
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

constexpr std::uint8_t not_base64 = 0xff;
constexpr std::uint8_t base64_filler = 0xfe;
constexpr auto base64_digits = [] {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> digits{};
    digits.fill(not_base64);
    for (std::size_t value = 0; value < alphabet.size(); ++value) {
        digits[alphabet[value]] = static_cast<std::uint8_t>(value);
    }
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    for (const char filler : std::string_view("= \t\r\n")) {
        digits[filler] = base64_filler;
    }
    return digits;
}();

} // namespace

std::string printable(std::string_view text) {
    std::string line;
    for_each_character(text, [&](Character character, std::string_view bytes) {
        const std::uint32_t code = character.code;
        if (!character.valid || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
            line += fmt::format("\\x{:02x}", code);
        } else if (breaks_or_turns_a_line(code)) {
            line += fmt::format("\\u{:04x}", code);
        } else {
            line += bytes;
        }
    });
    return line;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 300;
    return fmt::format("\"{}{}\"", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    });
    return lower;
}

bool is_utf8(std::string_view text) {
    bool valid = true;
    for_each_character(text, [&](Character each, std::string_view) { valid &= each.valid; });
    return valid;
}

std::string to_utf8(std::string_view text) {
    std::string utf8;
    for_each_character(text, [&](Character character, std::string_view bytes) {
        if (character.valid) {
            utf8 += bytes;
        } else {
            utf8 += static_cast<char>(0xc0 | (character.code >> 6));
            utf8 += static_cast<char>(0x80 | (character.code & 0x3f));
        }
    });
    return utf8;
}

std::string percent_decoded(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    while (!text.empty()) {
        std::uint8_t byte = 0;
        const bool escape = text.front() == '%' && text.size() >= 3 &&
                            std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
        plain += escape ? static_cast<char>(byte) : text.front();
        text.remove_prefix(escape ? 3 : 1);
    }
    return plain;
}

std::optional<std::vector<std::byte>> base64_decoded(std::string_view text) {
    std::vector<std::byte> bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const char letter : text) {
        const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(letter)];
        if (digit == not_base64) {
            return std::nullopt;
        }
        if (digit == base64_filler) {
            continue;
        }
        bits = (bits << 6) | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes.push_back(static_cast<std::byte>((bits >> bit_count) & 0xff));
        }
    }
    return bytes;
}

} // namespace stillframe::gltf
