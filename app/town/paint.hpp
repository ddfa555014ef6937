#pragma once

#include <stillframe/base/math.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace stillframe::app {

/// The town has one material for each of these. Colour comes from the vertices.
enum class Finish : std::uint8_t {
    Plain,
    Gloss,
    Glass,
    Glow,
    // The rest are textured.
    Brick,
    Tiles,
    Paving,
    Setts,
};
inline constexpr std::size_t finish_count = 8;

/// An sRGB colour, as 0xRRGGBB.
using Rgb = std::uint32_t;

namespace colors {

inline constexpr Rgb white = 0xf4efe4;
inline constexpr Rgb stone = 0xd9cdb6;
inline constexpr Rgb iron = 0x2b3236;
inline constexpr Rgb timber = 0x9a6a40;
inline constexpr Rgb bark = 0x5e4836;
inline constexpr Rgb grass = 0x78a046;
inline constexpr Rgb water = 0x5fb0c0;
inline constexpr Rgb copper = 0x5fa893;
inline constexpr Rgb gold = 0xf0c868;
inline constexpr Rgb lamplight = 0xffd9a0;
inline constexpr Rgb terracotta = 0xb8623c;

inline constexpr std::array<Rgb, 12> stucco{0xeec170, 0xe39a6b, 0xf1e2c2, 0xd9776a,
                                            0x9dbfc9, 0xb3c49a, 0xf0d59a, 0xe8b7a5,
                                            0x7fa3bd, 0xf3ead8, 0xdfa548, 0xc9684c};
inline constexpr std::array<Rgb, 4> brick{0xcc7c5c, 0xbc6c50, 0xdca87c, 0xb8846c};
inline constexpr std::array<Rgb, 6> roofs{0xc0623c, 0xad5236, 0xcf7b4a,
                                          0x98503c, 0x5d6875, 0xb85c3e};
inline constexpr std::array<Rgb, 6> joinery{0x2f6652, 0x2d5478, 0x8c2f2c,
                                            0x3d8088, 0x5a3c2c, 0x6a8452};
inline constexpr std::array<Rgb, 6> bright{0xd8443a, 0xf2b632, 0x2f8f88,
                                           0x3a72b8, 0xe87a34, 0xe888a4};
inline constexpr std::array<Rgb, 6> leaves{0x6c9c3a, 0x8cb040, 0x558a3c,
                                           0xa6b840, 0xe0a034, 0xf0b0bc};

} // namespace colors

} // namespace stillframe::app
