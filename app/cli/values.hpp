#pragma once

// Reads the values of options. Each error says what was expected, and quotes what was given.

#include "common/fail.hpp"

#include <stillframe/resource/camera.hpp>

#include <charconv>
#include <filesystem>
#include <memory>
#include <string_view>

namespace stillframe::app {

/// The whole of `text`, from `least` to `most`.
template <class T>
[[nodiscard]] Result<T> parse_number(std::string_view text, T least, T most) {
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    const char* const first = std::to_address(digits.begin());
    const char* const last = first + digits.size();
    T value{};
    const auto [end, error] = std::from_chars(first, last, value);
    if (error == std::errc{} && end == last && value >= least && value <= most) {
        return value;
    }
    return fail(ErrorCode::InvalidArgument, "expected a {}number from {} to {}, not \"{}\"",
                std::is_integral_v<T> ? "whole " : "", least, most, text);
}

/// Refuses a point that a scene cannot hold, or that leaves no room for the town around it.
[[nodiscard]] Result<> check_position(const glm::dvec3& point);

[[nodiscard]] Result<Extent> parse_size(std::string_view text);
[[nodiscard]] Result<glm::dvec3> parse_point(std::string_view text);
/// One that exists.
[[nodiscard]] Result<std::filesystem::path> parse_folder(std::string_view text);
[[nodiscard]] Result<glm::uvec2> parse_pixel(std::string_view text);
/// `style` with that background.
[[nodiscard]] Result<PictureStyle> parse_background(std::string_view text, PictureStyle style);

} // namespace stillframe::app
