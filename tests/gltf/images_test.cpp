#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

Result<Pixels> decoded(std::string_view picture) {
    return textured_file(picture).load().map([](const gltf::Asset& asset) {
        return asset.model->desc().parts.at(0).material.textures()[0].texture->desc().rgba;
    });
}

/// A damaged copy may load only if it has lost no pixel.
testing::AssertionResult is_refused_or_gives(const std::string& picture, const Pixels& whole) {
    const Result<Pixels> pixels = decoded(picture);
    if (!pixels) {
        return fails(pixels, ErrorCode::MalformedFile, "images[0]: ");
    }
    return *pixels == whole ? testing::AssertionSuccess()
                            : testing::AssertionFailure() << "it loads with other pixels";
}

/// libjpeg warns of these bytes, which must not hide a later warning.
std::string with_stray_bytes(std::string jpeg) {
    return jpeg.insert(jpeg.find("\xff\xdb"), "abc");
}

std::vector<std::string> jpegs_and_pngs() {
    return {with_stray_bytes(jpeg_picture(noise())),
            with_stray_bytes(jpeg_picture(noise(), {.progressive = true})),
            with_stray_bytes(jpeg_picture(noise(), {.restart_interval = 1})),
            with_stray_bytes(jpeg_picture(noise(), {JpegColors::Cmyk})),
            png_picture(noise()),
            png_picture(noise(), true)};
}

TEST(GltfImages, ACutImageNeverLoadsWithOtherPixels) {
    std::vector<std::string> pictures = jpegs_and_pngs();
    pictures.insert(pictures.end(), {webp_picture(noise()), webp_picture(noise(), true)});
    for (const std::string& picture : pictures) {
        const Pixels whole = ok(decoded(picture));
        for (std::size_t length = 4; length < picture.size(); ++length) {
            ASSERT_TRUE(is_refused_or_gives(picture.substr(0, length), whole))
                << "picture " << &picture - pictures.data() << " cut to " << length;
        }
    }
}

TEST(GltfImages, AnImageWhoseTailWasNeverFilledInNeverLoadsWithOtherPixels) {
    const std::vector<std::string> pictures = jpegs_and_pngs();
    for (const std::string& picture : pictures) {
        const Pixels whole = ok(decoded(picture));
        for (std::size_t length = 4; length < picture.size(); ++length) {
            const std::string zeros(picture.size() - length, '\0');
            ASSERT_TRUE(is_refused_or_gives(picture.substr(0, length) + zeros, whole))
                << "picture " << &picture - pictures.data() << " filled to " << length;
        }
    }
}

TEST(GltfImages, ACutJpegIsRefusedEvenWithAnEndMarker) {
    const std::string picture = with_stray_bytes(jpeg_picture(noise()));
    EXPECT_TRUE(fails(decoded(picture.substr(0, picture.size() - 200) + "\xff\xd9"),
                      ErrorCode::MalformedFile, "premature end"));
}

TEST(GltfImages, BytesAfterTheEndOfAnImageAreIgnored) {
    for (const std::string& picture : {png_picture(), jpeg_picture(), webp_picture()}) {
        EXPECT_EQ(ok(decoded(picture + "a signature")), ok(decoded(picture)));
    }
}

TEST(GltfImages, EveryFormOfJpegGivesItsColors) {
    using enum JpegColors;
    for (const JpegColors colors : {YCbCr, Rgb, Grey, Cmyk, Ycck}) {
        for (const JpegForm& form : {JpegForm{colors}, JpegForm{colors, true},
                                     JpegForm{.colors = colors, .luma_columns = 3}}) {
            Pixels wanted = red_over_blue();
            for (std::size_t at = 0; colors == Grey && at < wanted.size(); at += 4) {
                std::fill_n(&wanted[at], 3, wanted[at] == 255 ? 76 : 29);
            }
            const Pixels pixels = ok(decoded(jpeg_picture(red_over_blue(), form)));
            for (std::size_t at = 0; at < wanted.size(); ++at) {
                ASSERT_NEAR(pixels.at(at), wanted[at], 2) << static_cast<int>(colors);
            }
        }
    }
}

TEST(GltfImages, AJpegWithAGreatManyScansIsRefused) {
    std::string picture = jpeg_picture(red_over_blue(), {.progressive = true});
    // Its first scan, again and again, is a progression that libjpeg finds no fault with once the
    // scan sends all of its bits.
    const std::size_t start = picture.find("\xff\xda");
    picture[start + 13] = 0;
    const std::string scan = picture.substr(start, picture.find("\xff\xc4", start) - start);
    picture.resize(start);
    for (int copy = 0; copy < 100; ++copy) {
        picture += scan;
    }
    EXPECT_TRUE(decoded(picture + "\xff\xd9"));
    EXPECT_TRUE(fails(decoded(picture + scan + "\xff\xd9"), ErrorCode::MalformedFile, "100 scans"));
}

} // namespace
} // namespace stillframe::test
