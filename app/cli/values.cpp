#include "cli/values.hpp"

#include "stage/color.hpp"

#include <cmath>

namespace stillframe::app {
namespace {

constexpr std::uint32_t longest_side = 16'384;
constexpr double farthest_position = 1e15;

/// `form` shows the user how they are written, as in "X,Y,Z".
template <int Count, class T>
Result<glm::vec<Count, T>> parse_numbers(std::string_view text, std::string_view form,
                                         std::string_view separators, T least, T most) {
    glm::vec<Count, T> numbers{};
    std::string_view rest = text;
    for (int i = 0; i < Count; ++i) {
        rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
        const std::size_t end = i + 1 < Count ? rest.find_first_of(separators) : rest.size();
        const Result<T> number = parse_number(rest.substr(0, end), least, most);
        if (!number || end == std::string_view::npos) {
            return fail(ErrorCode::InvalidArgument, "expected {}, each from {} to {}, not \"{}\"",
                        form, least, most, text);
        }
        numbers[i] = *number;
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    return numbers;
}

} // namespace

Result<> check_position(const glm::dvec3& point) {
    constexpr double room = 1e6;
    if (std::abs(point.x) + std::abs(point.y) + std::abs(point.z) <= farthest_position - room) {
        return {};
    }
    return fail(
        ErrorCode::OutOfRange,
        "{:g},{:g},{:g} is too far out: the sizes of X, Y and Z must add up to less than {:g}",
        point.x, point.y, point.z, farthest_position);
}

Result<Extent> parse_size(std::string_view text) {
    return parse_numbers<2>(text, "WxH", "xX", 1U, longest_side).map([](glm::uvec2 sides) {
        return Extent{sides.x, sides.y};
    });
}

Result<glm::dvec3> parse_point(std::string_view text) {
    return parse_numbers<3>(text, "X,Y,Z", ",", -farthest_position, farthest_position)
        .and_then([](const glm::dvec3& point) {
            return check_position(point).map([&] { return point; });
        });
}

Result<std::filesystem::path> parse_folder(std::string_view text) {
    if (std::error_code ignored; !std::filesystem::is_directory(text, ignored)) {
        return fail(ErrorCode::InvalidArgument, "there is no folder \"{}\"", text);
    }
    return text;
}

Result<glm::uvec2> parse_pixel(std::string_view text) {
    return parse_numbers<2>(text, "X,Y", ",", 0U, longest_side - 1);
}

Result<PictureStyle> parse_background(std::string_view text, PictureStyle style) {
    if (text == "transparent") {
        style.background = Background::Transparent;
        return style;
    }
    const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
    const char* const first = std::to_address(digits.begin());
    const char* const last = first + digits.size();
    std::uint32_t rgb = 0;
    if (digits.size() != 6 || std::from_chars(first, last, rgb, 16).ptr != last) {
        return fail(ErrorCode::InvalidArgument, "expected transparent or #RRGGBB, not \"{}\"",
                    text);
    }
    style.background = Background::Color;
    style.background_color = linear_color(rgb);
    return style;
}

} // namespace stillframe::app
