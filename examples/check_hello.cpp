// Not an example: it checks that hello's picture of a magenta model is well framed and lit.

#include <stillframe/base/bounds.hpp>

#include <stb_image.h>

#include <iostream>

int main(int argc, char** argv) {
    int width = 0;
    int height = 0;
    stbi_uc* const rgb = argc == 2 ? stbi_load(argv[1], &width, &height, nullptr, 3) : nullptr;
    if (rgb == nullptr) {
        std::cerr << "There is no picture\n";
        return 1;
    }
    stillframe::Box model; // Across and down as shares of the picture, and then brightness.
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const stbi_uc* const pixel = rgb + 3 * (y * width + x);
            if (pixel[0] > 2 * pixel[1] && pixel[2] > 2 * pixel[1]) {
                model.add({(x + 0.5) / width, (y + 0.5) / height, pixel[0] / 255.0});
            }
        }
    }
    stbi_image_free(rgb);

    const bool whole =
        glm::min(model.min.x, model.min.y) > 0.01 && glm::max(model.max.x, model.max.y) < 0.99;
    const bool large = model.size().y > 0.45;
    const bool lit = model.max.z > 0.85 && model.size().z > 0.25;
    std::cout << std::boolalpha << "whole: " << whole << ", large: " << large << ", lit: " << lit
              << '\n';
    return whole && large && lit ? 0 : 1;
}
