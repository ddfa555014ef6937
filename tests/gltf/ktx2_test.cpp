#include "gltf/loaded.hpp"

namespace stillframe::test {
namespace {

constexpr bool has_libktx = READS_KTX2 != 0;

/// A UASTC file of 4 by 4 pixels, whose three levels are red, green and blue.
std::string ktx2_picture() {
    using Words = std::vector<std::uint32_t>;
    std::string file = "\xabKTX 20\xbb\r\n\x1a\n" +
                       raw(Words{0, 1, 4, 4, 0, 0, 1, 3, 0, 152, 44, 0, 0, 0, 0, 0, 0});
    for (const std::uint64_t offset : {240, 224, 208}) {
        file += raw(std::vector<std::uint64_t>{offset, 16, 16});
    }
    // The format's descriptor: sRGB UASTC, in blocks of 4 by 4 pixels and 16 bytes.
    file += raw(Words{44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0, 127 << 16, 0,
                      0, 0xffffffff});
    file.resize(208);
    for (const std::uint64_t rgba : {0xffff0000U, 0xff00ff00U, 0xff0000ffU}) {
        constexpr std::uint64_t solid_block = 0x17;
        file += raw(std::vector<std::uint64_t>{solid_block | rgba << 5, 0});
    }
    return file;
}

FileBuilder ktx2_file(std::string_view picture) {
    FileBuilder file = textured_file(picture);
    file.set("/extensionsRequired", R"(["KHR_texture_basisu"])")
        .set("/textures/0", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})");
    return file;
}

TEST(GltfKtx2, RequiredKtx2IsRefusedByNameWithAWayToConvertIt) {
    if (has_libktx) {
        GTEST_SKIP() << "This build has libktx";
    }
    FileBuilder file = textured_file();
    file.set("/extensionsRequired", R"(["KHR_texture_basisu"])");
    EXPECT_TRUE(fails(file.load(), ErrorCode::Unsupported, "KHR_texture_basisu"));
    EXPECT_TRUE(fails(file.load(), ErrorCode::Unsupported, "gltf-transform ktxdecompress"));
}

TEST(GltfKtx2, OptionalKtx2FallsBackWithOneLine) {
    if (has_libktx) {
        GTEST_SKIP() << "This build has libktx";
    }
    FileBuilder file = textured_file(png_picture());
    file.set("/extensionsUsed", R"(["KHR_texture_basisu", "KHR_texture_basisu"])")
        .set("/textures/0/extensions/KHR_texture_basisu/source", 1)
        .set_text("/images/1/uri", "absent.ktx2");
    const gltf::Asset asset = ok(file.load());
    EXPECT_EQ(asset.model->desc().parts.at(0).material.textures().size(), 1U);
    ASSERT_EQ(asset.notes.size(), 1U);
    EXPECT_NE(asset.notes[0].find("KHR_texture_basisu"), std::string::npos);
}

TEST(GltfKtx2, AFormatThatWouldLoseChannelsIsRefused) {
    EXPECT_TRUE(fails(triangle_file().load({.ktx2_format = TextureFormat::Bc4}),
                      ErrorCode::InvalidArgument, "ktx2_format"));
}

TEST(GltfKtx2, ATextureKeepsItsLevelsInTheFormatAskedFor) {
    if (!has_libktx) {
        GTEST_SKIP() << "This build has no libktx";
    }
    const auto texture_in = [](TextureFormat format) {
        return model_of(ktx2_file(ktx2_picture()), {.ktx2_format = format})
            .parts.at(0)
            .material.textures()[0]
            .texture->desc();
    };
    const TextureDesc plain = texture_in(TextureFormat::Rgba8);
    ASSERT_EQ(plain.rgba.size(), 4U * (16 + 4 + 1));
    EXPECT_EQ(Pixels(plain.rgba.begin(), plain.rgba.begin() + 4), (Pixels{255, 0, 0, 255}));
    EXPECT_EQ(Pixels(plain.rgba.end() - 8, plain.rgba.end()),
              (Pixels{0, 255, 0, 255, 0, 0, 255, 255}));
    for (const TextureFormat format :
         {TextureFormat::Bc3, TextureFormat::Bc7, TextureFormat::Etc2, TextureFormat::Astc4x4}) {
        const TextureDesc packed = texture_in(format);
        EXPECT_EQ(packed.format, format);
        EXPECT_EQ(packed.rgba.size(), 3U * 16);
    }
}

TEST(GltfKtx2, APictureThatIsCutShortIsRefused) {
    if (!has_libktx) {
        GTEST_SKIP() << "This build has no libktx";
    }
    const std::string whole = ktx2_picture();
    for (std::size_t size = 12; size < whole.size(); size += 7) {
        EXPECT_TRUE(
            fails(ktx2_file(whole.substr(0, size)).load(), ErrorCode::MalformedFile, "KTX2"))
            << size;
    }
}

} // namespace
} // namespace stillframe::test
