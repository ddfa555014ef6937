#include "fixture.hpp"

#include <random>

namespace stillframe::test {
namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24);
    }
    glm::vec3 within(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    bool one_in(std::uint32_t count) { return engine_() % count == 0; }

private:
    std::mt19937 engine_;
};

/// Slivers, specks and a few large triangles, which share no vertex.
MeshDesc shards(Dice& dice) {
    MeshDesc mesh;
    for (int i = 0; i < 301; ++i) {
        const glm::vec3 corner = dice.within(0.5F);
        const glm::vec3 edge = dice.within(dice.one_in(20) ? 0.6F : 0.08F);
        const glm::vec3 third = dice.one_in(3) ? 0.5F * edge + dice.within(1e-3F) //
                                               : dice.within(0.08F);
        mesh.positions.insert(mesh.positions.end(), {corner, corner + edge, corner + third});
    }
    return mesh;
}

MeshDesc skinned_ball() {
    MeshDesc mesh = ball();
    mesh.influences = 2;
    for (const glm::vec3& position : mesh.positions) {
        mesh.joints.insert(mesh.joints.end(), {0, 1});
        mesh.weights.insert(mesh.weights.end(), {0.6F - position.y, 0.6F + position.y});
    }
    return mesh;
}

/// Objects of every size, some mirrored, skinned or two-sided, and some across the view's edges and
/// its near and far planes. A sun and a lamp cast their shadows.
void scatter(Studio& studio, std::uint32_t seed) {
    Dice dice(seed);
    const glm::dvec3 centre = seed % 3 == 0 ? glm::dvec3(3e6, -2e5, 1e6) : glm::dvec3(0.0);
    studio.lens.size = {61 + seed % 7, 47};
    studio.lens.cascades = {.count = 2, .distance = 9};
    if (seed % 4 != 0) {
        studio.lens.projection = Perspective{dice.between(0.3F, 1.8F), 0.7F, 8.0F};
    }
    ok(studio.scene.set_transform(
        studio.camera, look_at(centre + glm::dvec3(dice.within(2)) + glm::dvec3(0, 0, 3), centre)));
    studio.set_sky(0.2F);
    studio.shine({.shadow_resolution = 64}, glm::dvec3(dice.within(1)) + glm::dvec3(0, 2, 1));
    studio.shine({.kind = LightKind::Spot, .intensity = 20, .range = 12, .shadow_resolution = 32},
                 centre + glm::dvec3(2, 2, 3), centre);

    const std::array meshes{ok(Mesh::create(ball())), ok(Mesh::create(shards(dice))),
                            ok(Mesh::create(skinned_ball()))};
    for (std::size_t kind = 0; kind < 2 * meshes.size(); ++kind) {
        const MeshRef& mesh = meshes[kind / 2];
        const Appearance look{.mesh = ok(studio.scene.add_mesh(mesh)),
                              .material = ok(studio.scene.add_material(ok(
                                  make_material({.base_color = {0.5F + dice.within(0.4F), 1.0F},
                                                 .surface = {.double_sided = kind % 2 == 1}}))))};
        for (int i = 0; i < 5; ++i) {
            glm::vec3 scale = (1.0F + dice.within(0.6F)) * std::exp2(dice.between(-3, 1));
            scale.x *= dice.one_in(3) ? -1.0F : 1.0F;
            const ObjectId object = ok(studio.scene.create(
                {look,
                 {centre + glm::dvec3(dice.within(3)),
                  turned(dice.between(0, 360), glm::normalize(dice.within(1))), scale}}));
            if (mesh->desc().influences > 0 && i > 0) {
                const Transform bent{dice.within(0.4F), turned(dice.between(0, 90), {0, 0, 1})};
                ok(studio.scene.set_palette(object,
                                            std::array{Matrix3x4{}, Matrix3x4::from(Affine(bent))},
                                            {glm::dvec3(-2.0), glm::dvec3(2.0)}));
            }
        }
    }
}

vulkan::Readback read_all(vulkan::Renderer& renderer, const Snapshot& frame, CameraId camera) {
    ok(renderer.draw(frame, {{.camera = camera, .read = {true, true, true, true}}}));
    ok(renderer.wait_idle());
    return renderer.take_readbacks().at(0);
}

TEST(Dropping, NoPixelOfAnyChannelChangesInRandomScenes) {
    for (const std::uint32_t samples : {1U, 4U}) {
        vulkan::Renderer dropping = ok(vulkan::Renderer::create(validated({.samples = samples})));
        vulkan::Renderer keeping = ok(vulkan::Renderer::create(
            validated({.samples = samples, .drop_idle_triangles = false})));
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            SCOPED_TRACE(testing::Message() << samples << " samples, seed " << seed);
            Studio studio;
            scatter(studio, seed + 100 * samples);
            const Snapshot frame = studio.frame();
            const vulkan::Readback found = read_all(dropping, frame, studio.camera);
            const vulkan::Readback expected = read_all(keeping, frame, studio.camera);
            EXPECT_EQ(differing_pixels(picture_of(found), picture_of(expected)), 0U);
            EXPECT_TRUE(std::ranges::equal(found.depth, expected.depth));
            EXPECT_TRUE(std::ranges::equal(found.normals, expected.normals));
            EXPECT_TRUE(std::ranges::equal(found.objects, expected.objects));
            EXPECT_LT(std::ranges::count(expected.objects, no_index), std::ssize(expected.objects));
            EXPECT_EQ(dropping.figures().triangles_dropped > 10'000, vulkan::is_software(dropping));
            EXPECT_EQ(keeping.figures().triangles_dropped, 0U);
        }
    }
}

TEST(Dropping, ACardIsGivenEveryTriangle) {
    Studio studio;
    studio.add(ball(), unlit(red), {.scale = glm::vec3(0.2F)});
    vulkan::Renderer card =
        ok(vulkan::create_probed(validated({.samples = 1}), {.card = {{64 << 20}}}));
    const Snapshot frame = studio.frame();
    EXPECT_EQ((Shot{frame, ok(card.render(frame))}.at(0, 0)), red);
    EXPECT_EQ(card.figures().triangles_dropped, 0U);
}

} // namespace
} // namespace stillframe::test
