#include "gltf/loaded.hpp"

#include <stillframe/resource/pbr.hpp>

namespace stillframe::test {
namespace {

Material material_of(const FileBuilder& file) {
    return model_of(file).parts.at(0).material;
}

template <class T>
T value_of(const Material& material, std::string_view name) {
    return std::get<T>(ok(material.get(name)));
}

glm::dvec3 pixel_of(const TextureDesc& texture, std::size_t row) {
    const std::size_t at = 4 * row * texture.size.width;
    return {texture.rgba.at(at), texture.rgba.at(at + 1), texture.rgba.at(at + 2)};
}

TEST(GltfMaterials, WithNoMaterialAPrimitiveIsWhiteRoughMetal) {
    const Material material = material_of(triangle_file());
    EXPECT_EQ(value_of<glm::vec4>(material, "base_color"), glm::vec4(1.0F));
    EXPECT_EQ(value_of<float>(material, "metallic"), 1.0F);
    EXPECT_EQ(value_of<float>(material, "roughness"), 1.0F);
}

TEST(GltfMaterials, FactorsAndTheirExtensionsAreRead) {
    FileBuilder file = textured_file();
    file.set("/materials/0", R"({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0.25,
                                 "roughnessFactor": 0.5},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.125,
        "doubleSided": true,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8},
                       "KHR_materials_unlit": {}}})");
    const Material material = material_of(file);
    EXPECT_EQ(value_of<glm::vec4>(material, "base_color"), glm::vec4(0.5F, 0.25F, 1, 0.75F));
    EXPECT_EQ(value_of<float>(material, "metallic"), 0.25F);
    EXPECT_EQ(value_of<float>(material, "roughness"), 0.5F);
    EXPECT_EQ(value_of<glm::vec3>(material, "emissive"), glm::vec3(8, 4, 0));
    EXPECT_EQ(value_of<float>(material, "alpha_cutoff"), 0.125F);
    EXPECT_EQ(value_of<std::int32_t>(material, "unlit"), 1);
    EXPECT_EQ(material.surface(), (Surface{AlphaMode::Mask, true}));
}

TEST(GltfMaterials, PngJpegAndWebpDecodeTopRowFirstWhateverTheirStatedType) {
    for (const std::string& picture : {png_picture(), jpeg_picture(), webp_picture()}) {
        FileBuilder file = textured_file(picture);
        file.set_text("/images/0/mimeType", "image/png");
        const TextureDesc texture = material_of(file).textures()[0].texture->desc();
        EXPECT_EQ(texture.size, (Extent{16, 16}));
        EXPECT_TRUE(is_near(pixel_of(texture, 0), {255, 0, 0}, 3));
        EXPECT_TRUE(is_near(pixel_of(texture, 15), {0, 0, 255}, 3));
        EXPECT_EQ(texture.rgba.back(), 255);
    }
}

TEST(GltfMaterials, AJpegWithStrayBytesBetweenItsSegmentsDecodes) {
    std::string picture = jpeg_picture();
    picture.insert(picture.find("\xff\xdb"), "..");
    const TextureDesc texture = material_of(textured_file(picture)).textures()[0].texture->desc();
    EXPECT_TRUE(is_near(pixel_of(texture, 15), {0, 0, 255}, 3));
}

TEST(GltfMaterials, TheWebpSourceIsPreferredAndItsFallbackIsNotRead) {
    FileBuilder file = textured_file(webp_picture());
    file.set_text("/images/1/uri", "absent.png")
        .set("/textures/0", R"({"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}})");
    EXPECT_EQ(material_of(file).textures().size(), 1U);
}

TEST(GltfMaterials, AnImageIsDecodedOnceForEachColourSpace) {
    FileBuilder file = textured_file(png_picture());
    file.set("/images/1/bufferView", 2)
        .set("/textures/1/source", 1)
        .set("/materials/0/normalTexture/index", 0)
        .set("/materials/0/occlusionTexture/index", 1)
        .set("/materials/0/emissiveTexture/index", 1);
    const Material material = material_of(file);
    const auto bindings = material.textures();
    ASSERT_EQ(bindings.size(), 4U);
    EXPECT_EQ(bindings[0].texture->desc().color_space, ColorSpace::Srgb);
    EXPECT_EQ(bindings[1].texture->desc().color_space, ColorSpace::Linear);
    EXPECT_EQ(bindings[0].texture, bindings[3].texture);
    EXPECT_EQ(bindings[1].texture, bindings[2].texture);
}

TEST(GltfMaterials, EverySamplerModeIsRead) {
    FileBuilder file = textured_file(png_picture());
    const auto sampler = [&](std::string_view json) {
        file.set("/textures/0/sampler", 0).set("/samplers/0", json);
        return material_of(file).textures()[0].sampler;
    };
    constexpr Filter nearest = Filter::Nearest;
    EXPECT_EQ(sampler("{}"), Sampler{});
    EXPECT_EQ(sampler(R"({"magFilter": 9728, "wrapS": 33071, "wrapT": 33648})"),
              (Sampler{.magnify = nearest, .wrap_u = Wrap::Clamp, .wrap_v = Wrap::Mirror}));
    EXPECT_EQ(sampler(R"({"minFilter": 9728})"),
              (Sampler{.minify = nearest, .mip = MipFilter::None}));
    EXPECT_EQ(sampler(R"({"minFilter": 9729})"), Sampler{.mip = MipFilter::None});
    EXPECT_EQ(sampler(R"({"minFilter": 9984})"),
              (Sampler{.minify = nearest, .mip = MipFilter::Nearest}));
    EXPECT_EQ(sampler(R"({"minFilter": 9985})"), Sampler{.mip = MipFilter::Nearest});
    EXPECT_EQ(sampler(R"({"minFilter": 9986})"), Sampler{.minify = nearest});
    EXPECT_EQ(sampler(R"({"minFilter": 9987})"), Sampler{});
}

TEST(GltfMaterials, ATextureTransformMayChooseAnotherUvSet) {
    FileBuilder file = textured_file(png_picture());
    file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
             R"({"offset": [4, 5], "scale": [2, 3], "texCoord": 1})");
    const Material material = material_of(file);
    EXPECT_EQ(value_of<glm::vec4>(material, "base_color_texture_matrix"), glm::vec4(2, 0, 0, 3));
    EXPECT_EQ(glm::vec3(value_of<glm::vec4>(material, "base_color_texture_offset")),
              glm::vec3(4, 5, 1));
}

} // namespace
} // namespace stillframe::test
