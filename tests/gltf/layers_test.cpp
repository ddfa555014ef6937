#include "gltf/loaded.hpp"

#include <stillframe/resource/pbr.hpp>

#include <algorithm>

namespace stillframe::test {
namespace {

FileBuilder with_extensions(std::string_view json) {
    FileBuilder file = triangle_file();
    file.set(first_primitive + "/material", 0)
        .set("/materials/0/pbrMetallicRoughness/metallicFactor", 0)
        .set("/materials/0/extensions", json);
    return file;
}

/// The file loads with no notes, and its first material has just those numbers.
testing::AssertionResult loads_as(const FileBuilder& file, const Pbr& pbr) {
    const gltf::Asset asset = ok(file.load());
    const Material& got = asset.model->desc().parts.at(0).material;
    const Material wanted = ok(make_material(pbr));
    if (!asset.notes.empty() || got.layout() != wanted.layout()) {
        return testing::AssertionFailure() << got.layout()->desc().name << ", with the notes "
                                           << testing::PrintToString(asset.notes);
    }
    for (const Parameter& parameter : got.layout()->desc().parameters) {
        if (ok(got.get(parameter.name)) != ok(wanted.get(parameter.name))) {
            return testing::AssertionFailure() << parameter.name << " differs";
        }
    }
    return testing::AssertionSuccess();
}

TEST(GltfLayers, EveryFactorReachesItsLayer) {
    EXPECT_TRUE(loads_as(with_extensions(R"({
        "KHR_materials_ior": {"ior": 2.5},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.25, "clearcoatRoughnessFactor": 0.75},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 0.5, 1], "sheenRoughnessFactor": 0.125},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2,
            "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 900},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.375, "anisotropyRotation": -1},
        "KHR_materials_transmission": {"transmissionFactor": 0.875},
        "KHR_materials_volume": {"thicknessFactor": 3, "attenuationDistance": 4,
            "attenuationColor": [1, 0.5, 0.25]},
        "KHR_materials_dispersion": {"dispersion": 5}})"),
                         {.ior = 2.5F,
                          .specular = Pbr::Specular{0.5F, {2, 1, 0}},
                          .clearcoat = Pbr::Clearcoat{0.25F, 0.75F},
                          .sheen = Pbr::Sheen{{0, 0.5F, 1}, 0.125F},
                          .iridescence = Pbr::Iridescence{1, 2, 50, 900},
                          .anisotropy = Pbr::Anisotropy{0.375F, -1},
                          .transmission = Pbr::Transmission{0.875F, 3, 4, {1, 0.5F, 0.25F}, 5}}));
}

TEST(GltfLayers, OneWithNoEffectIsAbsentAndItsImagesAreNotRead) {
    FileBuilder file = with_extensions(R"({
        "KHR_materials_ior": {}, "KHR_materials_specular": {}, "KHR_materials_iridescence": {},
        "KHR_materials_clearcoat": {"clearcoatRoughnessFactor": 1, "clearcoatTexture": {"index": 0}},
        "KHR_materials_sheen": {"sheenRoughnessFactor": 1}, "KHR_materials_anisotropy": {},
        "KHR_materials_transmission": {}, "KHR_materials_volume": {"thicknessFactor": 1}})");
    file.set("/textures/0/source", 0).set_text("/images/0/uri", "absent.png");
    EXPECT_TRUE(loads_as(file, {}));
}

TEST(GltfLayers, AnIndexOfRefractionOfZeroStandsForAVastOne) {
    EXPECT_TRUE(loads_as(with_extensions(R"({"KHR_materials_ior": {"ior": 0}})"), {.ior = 1e6F}));
}

TEST(GltfLayers, SpecularGlossinessTakesThePlaceOfItsFallback) {
    FileBuilder file = with_extensions(R"({"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [1, 0.5, 0, 0.25], "specularFactor": [0, 0, 1], "glossinessFactor": 0.5}})");
    file.set("/extensionsRequired", R"(["KHR_materials_pbrSpecularGlossiness"])")
        .set("/materials/0/pbrMetallicRoughness", R"({"baseColorFactor": [0, 1, 0, 1]})");
    EXPECT_TRUE(loads_as(file, {.base_color = {1, 0.5F, 0, 0.25F},
                                .specular_glossiness = Pbr::SpecularGlossiness{{0, 0, 1}, 0.5F}}));
}

TEST(GltfLayers, TexturesPastTheSeventhAreDroppedWithANote) {
    FileBuilder file = textured_file(png_picture());
    file.set("/materials/0/extensions", R"({
        "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1],
            "sheenColorTexture": {"index": 0, "texCoord": 1},
            "sheenRoughnessTexture": {"index": 0, "texCoord": 2}},
        "KHR_materials_specular": {"specularTexture": {"index": 0, "texCoord": 3},
            "specularColorTexture": {"index": 0, "texCoord": 4}},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1,
            "clearcoatTexture": {"index": 0, "texCoord": 5},
            "clearcoatRoughnessTexture": {"index": 0, "texCoord": 6},
            "clearcoatNormalTexture": {"index": 0, "texCoord": 7}}})");
    const gltf::Asset asset = ok(file.load());
    const Material& material = asset.model->desc().parts.at(0).material;
    EXPECT_EQ(material.textures().size(), 8U);
    EXPECT_EQ(ok(material.get("transmission_slot")), ParameterValue(6));
    EXPECT_EQ(ok(material.get("sheen_roughness_slot")), ParameterValue(-1));
    ASSERT_EQ(asset.notes.size(), 1U);
    EXPECT_NE(asset.notes[0].find("sheenRoughnessTexture"), std::string::npos);
}

TEST(GltfVariants, OneIsChosenByNameOrIndexAndOtherPrimitivesKeepTheirOwn) {
    FileBuilder file = with_extensions("{}");
    file.set("/extensions/KHR_materials_variants/variants",
             R"([{"name": "Plain"}, {"name": "Polished"}])")
        .set("/materials/1/pbrMetallicRoughness/roughnessFactor", 0)
        .set(first_primitive + "/extensions/KHR_materials_variants/mappings",
             R"([{"material": 1, "variants": [1]}])");
    const auto roughness = [&](const gltf::SceneChoice& variant) {
        return std::get<float>(
            ok(model_of(file, {.variant = variant}).parts.at(0).material.get("roughness")));
    };
    EXPECT_EQ(roughness({}), 1.0F);
    EXPECT_EQ(roughness("Plain"), 1.0F);
    EXPECT_EQ(roughness("Polished"), 0.0F);
    EXPECT_EQ(roughness(1U), 0.0F);
    EXPECT_EQ(ok(file.load()).info.variants, (std::vector<std::string>{"Plain", "Polished"}));
    EXPECT_TRUE(fails(file.load({.variant = "Matt"}), ErrorCode::UnknownName, "Polished"));
    EXPECT_TRUE(fails(file.load({.variant = 2U}), ErrorCode::OutOfRange, "no variant 2"));
}

} // namespace
} // namespace stillframe::test
