// Not an example: it checks that the others' pictures show what they are meant to. With an argument
// it checks the tutorial's.

#include <stb_image.h>

#include <array>
#include <iostream>
#include <memory>
#include <vector>

namespace {

using Color = std::array<int, 3>;

struct Patch {
    int pixels = 0;
    double middle = 0.0; ///< In pixels from the strip's left edge.
};

/// The pixels of some colours in one of a picture's upright strips.
Patch find(const char* file, int strip, int strips, bool (*is_wanted)(Color)) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
        stbi_load(file, &width, &height, nullptr, 3), stbi_image_free);
    Patch patch;
    for (int y = 0; rgb && y < height; ++y) {
        for (int x = 0; x < width / strips; ++x) {
            const stbi_uc* pixel = rgb.get() + 3 * (y * width + strip * (width / strips) + x);
            if (is_wanted({pixel[0], pixel[1], pixel[2]})) {
                patch.middle += (x - patch.middle) / ++patch.pixels;
            }
        }
    }
    return patch;
}

bool is_red(Color c) {
    return c[0] > 2 * c[1] && c[0] > 2 * c[2];
}
bool is_green(Color c) {
    return c[1] > c[0] + 25 && c[1] > c[2] + 25;
}
bool is_blue(Color c) {
    return c[2] > 2 * c[0] && c[2] > c[1] + 40;
}
bool is_orange(Color c) {
    return c[0] > 240 && c[0] > c[2] + 60;
}
bool is_shaded_floor(Color c) {
    return c[0] < 130 && c[2] >= c[1] && c[1] >= c[0] && !is_blue(c);
}

using Claims = std::vector<std::pair<const char*, bool>>;

Claims tutorial_claims() {
    return {
        {"the cube is in the middle", find("cube.png", 1, 3, is_red).pixels > 12'000},
        {"it casts a shadow", find("cube.png", 0, 1, is_shaded_floor).pixels > 1000},
        {"the knight has stripes", find("stripes.png", 1, 3, is_green).pixels > 1000},
        {"nothing else has", find("stripes.png", 0, 4, is_green).pixels == 0},
    };
}

Claims shader_claims() {
    const auto burnt = [](int ball, bool (*color)(Color)) {
        return find("dissolve.png", ball, 3, color).pixels;
    };
    const auto swing = [](bool (*color)(Color)) {
        return find("wind.png", 1, 2, color).middle - find("wind.png", 0, 2, color).middle;
    };
    return {
        {"each ball has less left",
         burnt(0, is_blue) > burnt(1, is_blue) && burnt(1, is_blue) > 2 * burnt(2, is_blue)},
        {"only burning balls glow", burnt(0, is_orange) == 0 && burnt(2, is_orange) > 200},
        {"the tree bends", swing(is_green) > 15},
        {"its shadow follows", swing(is_shaded_floor) > 10},
        {"the chosen ball has a line", find("outline.png", 1, 2, is_orange).pixels > 600},
        {"the other has none", find("outline.png", 0, 3, is_orange).pixels == 0},
        {"the monitor shows the red ball", find("monitor.png", 1, 2, is_red).pixels > 3000},
    };
}

} // namespace

int main(int argc, char** /*argv*/) {
    int status = 0;
    for (const auto& [claim, holds] : argc > 1 ? tutorial_claims() : shader_claims()) {
        std::cout << (holds ? "yes: " : "NO: ") << claim << '\n';
        status |= holds ? 0 : 1;
    }
    return status;
}
