#pragma once

// Stillframe gives pixels, and leaves the file format to you. Include this in one file only.

#include <stillframe/vulkan/readback.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

#include <stdexcept>
#include <string>

inline void save_png(const stillframe::vulkan::Picture& picture, const std::string& file) {
    const auto [width, height] = picture.size;
    if (stbi_write_png(file.c_str(), int(width), int(height), 4, picture.rgba.data(), 0) == 0) {
        throw std::runtime_error("cannot write " + file);
    }
}
