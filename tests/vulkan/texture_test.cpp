#include "fixture.hpp"

#include <numbers>

namespace stillframe::test {
namespace {

constexpr Sampler blocky{.magnify = Filter::Nearest, .minify = Filter::Nearest};

/// Red and green over blue and white. The white has no alpha.
TextureRef four_colors() {
    return ok(Texture::create(
        {.size = {2, 2},
         .rgba = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0}}));
}

/// The texture covers the square from -1 to 1.
Shot textured(const PbrTexture& texture, const MeshDesc& mesh = quad(), Pbr pbr = {}) {
    Studio studio;
    studio.lens.style.shading = Shading::BaseColor;
    pbr.base_color_texture = texture;
    studio.add(mesh, pbr, {.scale = {2, 2, 1}});
    return studio.shoot();
}

TEST(Textures, TheFirstRowIsAtTheTop) {
    const Shot shot = textured({four_colors(), blocky});
    EXPECT_EQ(shot.at(-0.1, 0.1), red);
    EXPECT_EQ(shot.at(0.1, 0.1), green);
    EXPECT_EQ(shot.at(-0.1, -0.1), blue);
}

TEST(Textures, FactorTextureAndVertexColourMultiply) {
    MeshDesc mesh = quad();
    mesh.colors.assign(4, {1, 0.5F, 1, 1});
    const TextureRef half = ok(Texture::create({.size = {1, 1}, .rgba = {188, 188, 188, 255}}));
    EXPECT_TRUE(near(textured({half}, mesh, {.base_color = {1, 1, 0.2F, 1}}).at(0, 0),
                     {0.5F, 0.25F, 0.1F, 1}));
}

TEST(Textures, LinearFilteringBlendsNeighboursInLinearLight) {
    const Shot shot = textured({four_colors(), {.wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp}});
    EXPECT_TRUE(near(shot.at(0.01, 0.9), {0.469F, 0.531F, 0, 1}, 0.02F));
}

TEST(Textures, EachWrapModeHoldsOnItsOwnAxis) {
    const auto wrapped = [](Wrap across) {
        Sampler sampler = blocky;
        sampler.wrap_u = across;
        sampler.wrap_v = Wrap::Clamp;
        const Shot shot = textured({four_colors(), sampler, 0, {2, 1}, 0.0F, {0, -0.5F}});
        return std::pair(shot.at(0.25, 0.5), shot.at(0.75, 0.5));
    };
    EXPECT_EQ(wrapped(Wrap::Repeat), std::pair(red, green));
    EXPECT_EQ(wrapped(Wrap::Mirror), std::pair(green, red));
    EXPECT_EQ(wrapped(Wrap::Clamp), std::pair(green, green));
}

TEST(Textures, MipmapsAverageInLinearLightUnlessTheSamplerHasNone) {
    TextureDesc stripes{.size = {256, 256}};
    for (std::uint32_t i = 0; i < 256 * 256; ++i) {
        const std::uint8_t level = i % 4 == 3 ? 255 : 0;
        stripes.rgba.insert(stripes.rgba.end(), {level, level, level, 255});
    }
    const TextureRef texture = ok(Texture::create(stripes));
    EXPECT_TRUE(near(textured({texture}).at(0, 0), grey(0.25F)));
    // Each pixel's centre falls between a white texel and a black one.
    EXPECT_TRUE(near(textured({texture, {.mip = MipFilter::None}}).at(0, 0), grey(0.5F), 0.03F));
}

TEST(Textures, ATextureReadsTheUvSetThatItNames) {
    MeshDesc mesh = quad();
    mesh.uv_sets = {std::vector(4, glm::vec2(0.25F, 0.25F)),
                    std::vector(4, glm::vec2(0.75F, 0.25F)),
                    std::vector(4, glm::vec2(0.25F, 0.75F))};
    const TextureRef texture = four_colors();
    EXPECT_EQ(textured({texture, blocky, 0}, mesh).at(0, 0), red);
    EXPECT_EQ(textured({texture, blocky, 1}, mesh).at(0, 0), green);
    EXPECT_EQ(textured({texture, blocky, 2}, mesh).at(0, 0), blue);
}

TEST(Textures, ARotationTurnsThePictureClockwise) {
    const Shot shot = textured({four_colors(), blocky, 0, {1, 1}, std::numbers::pi_v<float> / 2});
    EXPECT_EQ(shot.at(0.5, 0.5), red);
    EXPECT_EQ(shot.at(0.5, -0.5), green);
}

TEST(Textures, AMaskCutsHolesBelowItsCutoff) {
    const Pbr masked{.base_color = {1, 1, 1, 0.6F}, .surface = {.alpha = AlphaMode::Mask}};
    const Shot shot = textured({four_colors(), blocky}, quad(), masked);
    EXPECT_EQ(shot.at(-0.5, 0.5), red);
    EXPECT_EQ(shot.at(0.5, -0.5), black);
}

TEST(Textures, ANormalMapGivesTheSameNormalWithAndWithoutTangents) {
    // It leans to the texture's right by 0.48, and to its top by 0.6.
    const Pbr bumpy{
        .surface = {.double_sided = true},
        .normal_texture = {ok(Texture::create(
            {.size = {1, 1}, .color_space = ColorSpace::Linear, .rgba = {189, 204, 209, 255}}))}};
    const std::vector<std::pair<Transform, glm::vec4>> cases{
        {{}, {0.48F, 0.6F, 0.64F, 1}},
        {{.rotation = turned(90, {0, 0, 1})}, {-0.6F, 0.48F, 0.64F, 1}},
        {{.scale = {-1, 1, 1}}, {-0.48F, 0.6F, 0.64F, 1}},
        {{.rotation = turned(180, {0, 1, 0})}, {0.48F, -0.6F, 0.64F, 1}},
    };
    for (const bool with_tangents : {false, true}) {
        for (const auto& [transform, expected] : cases) {
            MeshDesc mesh = quad();
            mesh.tangents.assign(with_tangents ? 4 : 0, {1, 0, 0, 1});
            Studio studio;
            studio.add(mesh, bumpy, transform);
            EXPECT_TRUE(near(studio.normal_at({}), expected)) << with_tangents;
        }
    }
}

TEST(Textures, DataIsReadAsItStandsWhateverItsColourSpaceAndOneImageCanBeBoth) {
    const auto shot = [](ColorSpace of_data, bool one_image) {
        const auto image = [](ColorSpace space) {
            return PbrTexture{
                ok(Texture::create({.size = {2, 1},
                                    .color_space = space,
                                    .rgba = {150, 110, 230, 255, 90, 160, 200, 255}}))};
        };
        const PbrTexture data = image(of_data);
        Studio studio;
        studio.set_sky(0.5F);
        studio.shine({}, {1, 1, 2});
        studio.add(quad(),
                   {.metallic = 0.7F,
                    .base_color_texture = one_image ? data : image(ColorSpace::Srgb),
                    .metallic_roughness_texture = data,
                    .normal_texture = data,
                    .occlusion_texture = data},
                   {.scale = {3, 3, 1}});
        return studio.shoot().picture;
    };
    const vulkan::Picture right = shot(ColorSpace::Linear, false);
    EXPECT_EQ(differing_pixels(shot(ColorSpace::Srgb, false), right), 0U);
    EXPECT_EQ(differing_pixels(shot(ColorSpace::Srgb, true), right), 0U);
    EXPECT_GT(differing_pixels(shot(ColorSpace::Linear, true), right), 1000U);
}

} // namespace
} // namespace stillframe::test
