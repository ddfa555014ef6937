#include "support/stage.hpp"

namespace stillframe::test {
namespace {

MaterialLayoutRef water_layout() {
    return ok(MaterialLayout::create({.name = "water",
                                      .parameters = {{"depth", 2.0F},
                                                     {"tint", glm::vec3{0.0F}},
                                                     {"waves", std::int32_t{3}},
                                                     {"flow", glm::vec2{0.0F}},
                                                     {"warp", glm::mat4{1.0F}}},
                                      .textures = {"foam", "ripples"}}));
}

TEST(MaterialLayout, PacksByTheRulesOfStd140) {
    const MaterialLayoutRef layout = water_layout();
    EXPECT_TRUE(std::ranges::equal(layout->offsets(), std::array{0U, 16U, 28U, 32U, 48U}));
    EXPECT_EQ(layout->block_size(), 112U);
}

TEST(MaterialLayout, RefusesARepeatedName) {
    EXPECT_TRUE(fails(MaterialLayout::create({.parameters = {{"a", 1.0F}}, .textures = {"a"}}),
                      ErrorCode::InvalidArgument, "\"a\" twice"));
}

TEST(Material, ANullLayoutIsRefused) {
    try {
        const Material material(nullptr);
        FAIL() << "it has " << material.bytes().size() << " bytes";
    } catch (const Exception& error) {
        EXPECT_EQ(error.code(), ErrorCode::InvalidArgument);
        EXPECT_TRUE(std::string_view(error.what()).starts_with("a material's layout is null"));
    }
}

TEST(Material, AnEditMakesAVersionAndLeavesCopiesAlone) {
    Material edited(water_layout());
    const Material copy = edited;
    EXPECT_EQ(copy.version(), edited.version());
    ok(edited.set("depth", 5.0F));
    EXPECT_NE(copy.version(), edited.version());
    EXPECT_EQ(std::get<float>(ok(copy.get("depth"))), 2.0F);
    EXPECT_EQ(std::get<float>(ok(edited.get("depth"))), 5.0F);
}

TEST(Material, WritingWhatIsThereMakesNoVersion) {
    Material material(water_layout());
    const TextureRef foam = Texture::from_host(7);
    ok(material.set_texture("foam", foam));
    const Version before = material.version();
    ok(material.set("depth", 2.0F));
    ok(material.set_texture("foam", foam));
    ok(material.set_texture("ripples", nullptr));
    material.set_surface({});
    EXPECT_EQ(material.version(), before);
}

TEST(Material, ABadEditIsNamedAndChangesNothing) {
    Material material(water_layout());
    const Version before = material.version();
    EXPECT_TRUE(fails(material.set("height", 1.0F), ErrorCode::UnknownName, "height"));
    EXPECT_TRUE(fails(material.set("tint", 1.0F), ErrorCode::WrongType,
                      "is a vec3, and was given a float"));
    EXPECT_TRUE(fails(material.set("depth", NAN), ErrorCode::NotFinite, "depth"));
    EXPECT_TRUE(fails(material.set(ok(water_layout()->parameter("depth")), 1.0F),
                      ErrorCode::WrongType, "layout"));
    EXPECT_TRUE(fails(material.set_texture("sand", nullptr), ErrorCode::UnknownName, "sand"));
    EXPECT_EQ(material.version(), before);
}

TEST(Material, KeepsItsTexturesInSlotOrder) {
    Material material(water_layout());
    ok(material.set_texture("ripples", Texture::from_host(1)));
    ok(material.set_texture("foam", Texture::from_host(2)));
    ok(material.set_texture("ripples", Texture::from_host(3)));
    ASSERT_EQ(material.textures().size(), 2U);
    EXPECT_EQ(material.textures()[0].texture->host_handle(), 2U);
    EXPECT_EQ(material.textures()[1].texture->host_handle(), 3U);
    ok(material.set_texture("foam", nullptr));
    ASSERT_EQ(material.textures().size(), 1U);
    EXPECT_EQ(material.textures()[0].slot, 1U);
}

TEST(Pbr, BytesAreThePublishedBlock) {
    const Material material = ok(make_material(
        {.metallic = 0.25F,
         .emissive = {1, 2, 3},
         .alpha_cutoff = 0.75F,
         .unlit = true,
         .emissive_texture = {
             .uv_set = 1, .scale = {2, 3}, .rotation = 1.5707964F, .offset = {4, 5}}}));
    PbrBlock block{};
    ASSERT_EQ(material.bytes().size(), sizeof block);
    std::memcpy(&block, material.bytes().data(), sizeof block);
    EXPECT_EQ(block.emissive, (glm::vec3{1, 2, 3}));
    EXPECT_EQ(block.metallic, 0.25F);
    EXPECT_EQ(block.alpha_cutoff, 0.75F);
    EXPECT_EQ(block.unlit, 1);
    EXPECT_LT(glm::distance(block.mappings[4].matrix, glm::vec4{0, -2, 3, 0}), 1e-6F);
    EXPECT_EQ(block.mappings[4].offset, (glm::vec4{4, 5, 1, 0}));
}

} // namespace
} // namespace stillframe::test
