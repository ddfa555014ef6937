#include "support/stage.hpp"

#include <thread>

namespace stillframe::test {
namespace {

TextureRef texture_of(std::uint8_t shade) {
    return ok(Texture::create({.size = {1, 1}, .rgba = {shade, shade, shade, 255}}));
}

glm::vec4 color_of(const Snapshot& frame, ObjectId id) {
    PbrBlock block{};
    std::memcpy(&block,
                frame.bytes_of(frame.materials()[entry_of(frame, id)->draw.material]).data(),
                sizeof block);
    return block.base_color;
}

/// A sealed frame with some of everything in it, and a deep copy to hold it to.
class SealedFrame : public testing::Test {
protected:
    SealedFrame() {
        Scene& scene = stage->scene;
        ok(scene.replace_material(stage->white,
                                  ok(make_material({.base_color_texture = {texture}}))));
        stage->add_sun();
        ok(scene.add_decal({.material = stage->white}, {.position = {0, 0, -8}}));
        ok(scene.set_animation(figure, {{1, 0.5}}));
        std::vector lines{DebugLine{.from = {1, 2, 3}}};
        std::vector meshes{DebugMesh{.mesh = cube_mesh(2)}};
        frame = stage->seal({.debug_lines = lines, .debug_meshes = meshes});
        sealed = contents_of(*frame);
    }

    /// With more frames after the edit, so that storage has every chance to be reused.
    void expect_unchanged() {
        for (int i = 0; stage && i < 3; ++i) {
            EXPECT_FALSE(contents_of(stage->seal()) == sealed);
        }
        EXPECT_TRUE(contents_of(*frame) == sealed);
    }

    std::unique_ptr<Stage> stage = std::make_unique<Stage>();
    TextureRef texture = texture_of(10);
    ObjectId moving = stage->add_cube({1, 0, -8});
    ObjectId still = stage->add_cube({-1, 0, -8}, Mobility::Still);
    ObjectId figure = ok(stage->scene.spawn(figure_model(4, 2), {.position = {0, 0, -12}}));
    std::optional<Snapshot> frame;
    std::vector<std::byte> sealed;
};

TEST_F(SealedFrame, SurvivesEveryKindOfEdit) {
    Scene& scene = stage->scene;
    ok(scene.set_transform(moving, {.position = {2, 0, -8}}));
    ok(scene.set_animation(figure, {{0, 0.1}}));
    ok(scene.set_parameter(stage->white, "base_color", glm::vec4{0.5F}));
    ok(scene.replace_mesh(stage->cube, cube_mesh(3)));
    ok(scene.replace_texture(std::exchange(texture, nullptr), texture_of(20)));
    ok(scene.set_camera(stage->camera, {.style = {.post = {.exposure = 9}}}));
    ok(scene.set_sky({.haze = 0.5F}));
    expect_unchanged();
    EXPECT_EQ(stage->seal().textures()[0]->desc().rgba[0], 20);
}

TEST_F(SealedFrame, SurvivesTheSceneBeingCleared) {
    texture = nullptr;
    ok(stage->scene.clear());
    expect_unchanged();
}

TEST_F(SealedFrame, SurvivesTheSceneAndThePreparerAndThenLetsGo) {
    const std::weak_ptr watched = std::exchange(texture, nullptr);
    stage = nullptr;
    expect_unchanged();
    EXPECT_FALSE(watched.expired());
    frame.reset();
    EXPECT_TRUE(watched.expired());
}

TEST_F(SealedFrame, SurvivesEverySourceArrayBeingReallocated) {
    for (int i = 0; i < 2000; ++i) {
        const Appearance own{.mesh = ok(stage->scene.add_mesh(cube_mesh())),
                             .material = ok(stage->scene.add_material({}))};
        ok(stage->scene.create({own, {.position = {0, i * 0.001, -1}}, moving, Mobility(i % 2)}));
        if (i % 20 == 0) {
            ok(stage->scene.set_animation(ok(stage->scene.spawn(figure_model())), {{1}}));
            ok(stage->scene.add_light({.kind = LightKind::Point, .casts_shadows = false}));
        }
    }
    expect_unchanged();
}

TEST_F(SealedFrame, StillNamesTheOldObjectWhenItsSlotIsRebuilt) {
    ok(stage->scene.destroy(still));
    const ObjectId successor = stage->add_cube({-2, 0, -8}, Mobility::Still);
    ASSERT_EQ(successor.index, still.index);
    expect_unchanged();
    EXPECT_TRUE(entry_of(*frame, still));
    EXPECT_FALSE(entry_of(*frame, successor));
}

TEST_F(SealedFrame, CanBeReadByOtherThreadsWhileTheSceneChanges) {
    std::vector<std::jthread> readers;
    for (int i = 0; i < 40; ++i) {
        ok(stage->scene.set_parameter(stage->white, "metallic", float(i) / 40));
        ok(stage->scene.set_animation(figure, {{1, i * 0.02}}));
        const Snapshot next = stage->seal();
        readers.emplace_back([this, next, expected = contents_of(next)] {
            EXPECT_TRUE(contents_of(next) == expected);
            EXPECT_TRUE(contents_of(*frame) == sealed);
        });
    }
}

TEST(Versions, AReplacedTileIsWhollyOldOrWhollyNew) {
    constexpr glm::vec4 red{1, 0, 0, 1};
    constexpr glm::vec4 blue{0, 0, 1, 1};
    const auto strip = [](std::size_t indices) {
        MeshDesc desc = cube_desc(200);
        desc.indices.resize(indices);
        return ok(Mesh::create(desc));
    };
    Stage stage;
    const Material shared = ok(make_material({.base_color = red}));
    ok(stage.scene.replace_material(stage.white, shared));
    const Appearance look{.mesh = ok(stage.scene.add_mesh(strip(600))),
                          .material = ok(stage.scene.add_material(shared))};
    const ObjectId tile = ok(stage.scene.create({look, {.position = {0, 0, -5}}}));
    const ObjectId other = stage.add_cube({1, 0, -5});
    const Snapshot before = stage.seal();
    ok(stage.scene.replace_mesh(look.mesh, strip(6000)));
    ok(stage.scene.set_parameter(look.material, "base_color", blue));
    const Snapshot after = stage.seal();

    EXPECT_EQ(before.meshes()[entry_of(before, tile)->draw.mesh]->desc().indices.size(), 600U);
    EXPECT_EQ(after.meshes()[entry_of(after, tile)->draw.mesh]->desc().indices.size(), 6000U);
    EXPECT_EQ(color_of(before, tile), red);
    EXPECT_EQ(color_of(after, tile), blue);
    EXPECT_EQ(color_of(after, other), red);
    EXPECT_EQ(after.figures().material_versions_created, 1U);
}

TEST(Versions, AnIdleFramesStorageHoldsNoResource) {
    Stage stage;
    stage.add_cube({0, 0, -5});
    const std::weak_ptr old = stage.seal().meshes()[0];
    ok(stage.scene.replace_mesh(stage.cube, cube_mesh()));
    EXPECT_TRUE(old.expired());
}

TEST(Identities, OfProducerSequenceAndSceneStayApart) {
    Stage stage;
    Preparer second;
    const FrameId first = stage.seal().id();
    EXPECT_EQ(first, (FrameId{stage.preparer.id(), 1, stage.scene.generation()}));
    EXPECT_EQ(ok(second.prepare(stage.scene)).id(), (FrameId{second.id(), 1, first.scene}));
    ok(stage.scene.clear());
    EXPECT_EQ(stage.seal().id(), (FrameId{first.producer, 2, stage.scene.generation()}));
    EXPECT_NE(second.id(), first.producer);
}

} // namespace
} // namespace stillframe::test
