#include "town/lettering.hpp"

#include <array>

namespace stillframe::app {
namespace {

/// From A to Z. Each pair of digits is a point on a grid 4 wide and 6 high; a space lifts the pen.
constexpr std::array<std::string_view, 26> glyphs{"002640 1232",
                                                  "00063645443303 3342413000",
                                                  "4536160501103041",
                                                  "00063645413000",
                                                  "46060040 0333",
                                                  "460600 0333",
                                                  "45361605011030414323",
                                                  "0006 4046 0343",
                                                  "2026 1030 1636",
                                                  "4641301001",
                                                  "0006 460340",
                                                  "060040",
                                                  "0006224640",
                                                  "00064046",
                                                  "100105163645413010",
                                                  "00063645443303",
                                                  "100105163645413010 2240",
                                                  "00063645443303 2340",
                                                  "453616050413334241301001",
                                                  "2026 0646",
                                                  "060110304146",
                                                  "062046",
                                                  "0610243046",
                                                  "0046 0640",
                                                  "062346 2320",
                                                  "06460040"};

} // namespace

void sculpt_lettering(Sculpt& sculpt, std::string_view text, const glm::vec3& center,
                      float height) {
    constexpr float advance = 6.5F;
    const float unit = height / 6;
    const float width = advance * static_cast<float>(text.size() - 1) + 4;
    glm::vec3 corner = center - glm::vec3{width / 2, 3, 0} * unit;
    for (const char letter : text) {
        const std::string_view glyph = letter >= 'A' && letter <= 'Z' ? glyphs[letter - 'A'] : "";
        const auto point = [&](std::size_t at) {
            return corner + glm::vec3(glyph[at] - '0', glyph[at + 1] - '0', 0) * unit;
        };
        for (std::size_t at = 0; at + 3 < glyph.size(); at += 2) {
            if (glyph[at + 2] == ' ') {
                ++at;
                continue;
            }
            const glm::vec3 along = glm::normalize(point(at + 2) - point(at)) * unit * 0.5F;
            const glm::vec3 left{-along.y, along.x, 0};
            const glm::vec3 from = point(at) - along * 0.7F;
            const glm::vec3 to = point(at + 2) + along * 0.7F;
            sculpt.polygon({from - left, to - left, to + left, from + left});
        }
        corner.x += advance * unit;
    }
}

} // namespace stillframe::app
