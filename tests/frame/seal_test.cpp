#include "support/stage.hpp"

#include <latch>
#include <thread>

namespace stillframe::test {
namespace {

TextureRef texture_of(std::uint8_t shade) {
    return ok(Texture::create({.size = {1, 1}, .rgba = {shade, shade, shade, 255}}));
}

MeshRef morphing_cube() {
    MeshDesc desc = cube_desc();
    desc.morph_targets.assign(3, {.positions = desc.positions});
    return ok(Mesh::create(desc));
}

glm::vec4 color_of(const Snapshot& frame, ObjectId id) {
    PbrBlock block{};
    std::memcpy(&block,
                frame.bytes_of(frame.materials()[entry_of(frame, id)->draw.material]).data(),
                sizeof block);
    return block.base_color;
}

/// A sealed frame with some of everything in it, and a deep copy to hold it to.
struct SealedScene {
    SealedScene() {
        ok(scene().replace_material(stage->white,
                                    ok(make_material({.base_color_texture = {texture}}))));
        ok(scene().set_animation(figure, {{1, 0.5}}));
        ok(scene().set_morph_weights(face, std::array{0.5F, 0.0F, 0.0F}));
        ok(scene().set_material(still, 0, spare));
        ok(scene().create({{.mesh = ok(scene().add_mesh(cube_mesh(500))), .material = spare},
                           {.position = {0, 3, -30}}}));
        next_frame(); // Its answers make later frames defer the heavy cube.
        frame = next_frame();
        sealed = contents_of(*frame);
        unread = next_frame();
    }

    Scene& scene() const { return stage->scene; }

    /// Every frame is asked for in the same way, so only an edit makes one differ from the last.
    Snapshot next_frame() const {
        const std::vector lines{DebugLine{.from = {1, 2, 3}}};
        const std::vector meshes{DebugMesh{.mesh = debug_mesh}};
        Snapshot next = stage->seal({.debug_lines = lines, .debug_meshes = meshes});
        next.reply().occlusion(0, std::vector<std::uint64_t>(next.occlusion_tests().size()));
        return next;
    }

    /// With more frames after the edit, so that storage has every chance to be reused.
    void expect_unchanged(bool edit_shows = true) const {
        for (int i = 0; stage && i < 3; ++i) {
            const Snapshot next = next_frame();
            EXPECT_FALSE(edit_shows && contents_of(next) == sealed) << "the edit did not show";
        }
        EXPECT_TRUE(have_same(contents_of(*frame), sealed));
        EXPECT_TRUE(have_same(contents_of(*unread), sealed));
    }

    std::unique_ptr<Stage> stage = std::make_unique<Stage>();
    TextureRef texture = texture_of(10);
    MeshRef debug_mesh = cube_mesh(2);
    MaterialId spare = ok(scene().add_material({}));
    ObjectId moving = stage->add_cube({1, 0, -8});
    ObjectId still = stage->add_cube({-1, 0, -8}, Mobility::Still);
    ObjectId figure = ok(scene().spawn(figure_model(4, 2), {.position = {0, 0, -12}}));
    ObjectId face = ok(scene().create(
        {{.mesh = ok(scene().add_mesh(morphing_cube())), .material = spare}, {{0, 1, -6}}}));
    LightId sun = stage->add_sun();
    DecalId decal = ok(scene().add_decal({.material = stage->white}, {.position = {0, 0, -8}}));
    std::optional<Snapshot> frame;
    /// Its twin, whose arrays nobody asks for until after the edits.
    std::optional<Snapshot> unread;
    FrameContents sealed;
};

class SealedFrame : public testing::Test, public SealedScene {};

TEST_F(SealedFrame, HoldsSomeOfEverythingAndIsRepeatedWhileNothingIsEdited) {
    for (const auto& [name, bytes] : sealed) {
        EXPECT_TRUE(name == "picks" || bytes.size() > sizeof(std::size_t)) << name;
    }
    EXPECT_GT(frame->views()[0].deferred.count, 0U);
    for (int i = 0; i < 3; ++i) {
        EXPECT_TRUE(have_same(contents_of(next_frame()), sealed));
    }
}

struct SceneEdit {
    const char* name = nullptr;
    void (*make)(SealedScene&) = nullptr;
    bool shows = true; ///< Whether later frames must differ.
};

const Transform aside{.position = {2, 0, -8}};
const std::vector raised(4, Matrix3x4::from(Affine(Transform{{0, 1, 0}})));

const std::vector<SceneEdit> edits_of_resources{
    {"replace_mesh", [](auto& s) { ok(s.scene().replace_mesh(s.stage->cube, cube_mesh(3))); }},
    {"replace_material", [](auto& s) { ok(s.scene().replace_material(s.spare, {})); }},
    {"replace_texture",
     [](auto& s) { ok(s.scene().replace_texture(std::exchange(s.texture, {}), texture_of(20))); }},
    {"set_parameter", [](auto& s) { ok(s.scene().set_parameter(s.spare, "metallic", 1.0F)); }},
    {"set_parameters",
     [](auto& s) {
         ok(s.scene().set_parameters(std::array{s.spare, s.stage->white},
                                     ok(pbr_layout()->parameter("metallic")),
                                     std::array<ParameterValue, 2>{0.25F, 0.5F}));
     }},
    {"remove_mesh", [](auto& s) { ok(s.scene().remove_mesh(s.stage->cube)); }, false},
    {"remove_material", [](auto& s) { ok(s.scene().remove_material(s.spare)); }, false},
    {"set_camera",
     [](auto& s) { ok(s.scene().set_camera(s.stage->camera, {.style = {.post = {9}}})); }},
    {"set_light", [](auto& s) { ok(s.scene().set_light(s.sun, {.color = {1, 0, 0}})); }},
    {"set_decal", [](auto& s) { ok(s.scene().set_decal(s.decal, {s.stage->white, {2, 2, 2}})); }},
    {"set_sky", [](auto& s) { ok(s.scene().set_sky({.haze = 0.5F})); }},
    {"add_camera", [](auto& s) { ok(s.scene().add_camera({})); }},
    {"add_light", [](auto& s) { ok(s.scene().add_light({.casts_shadows = false})); }},
    {"add_decal", [](auto& s) { ok(s.scene().add_decal({s.spare}, aside)); }},
    {"set_animation", [](auto& s) { ok(s.scene().set_animation(s.figure, {{0, 0.1}})); }},
    {"set_pose", [](auto& s) { ok(s.scene().set_pose(s.figure, raised)); }},
    {"set_palette", [](auto& s) { ok(s.scene().set_palette(s.figure, raised, Box::unbounded())); }},
    {"set_morph_weights",
     [](auto& s) { ok(s.scene().set_morph_weights(s.face, std::array{1.0F, 0.0F, 0.0F})); }}};

struct ObjectEdit {
    const char* name = nullptr;
    void (*make)(SealedScene&, ObjectId) = nullptr;
    bool shows = true;
};

const std::vector<ObjectEdit> edits_of_an_object{
    {"destroy", [](auto& s, auto id) { ok(s.scene().destroy(id)); }},
    {"create beside it",
     [](auto& s, auto id) {
         s.stage->add_cube(ok(s.scene().transform(id)).position, Mobility(id == s.still));
     }},
    {"set_appearance",
     [](auto& s, auto id) { ok(s.scene().set_appearance(id, {figure_model()})); }},
    {"set_material",
     [](auto& s, auto id) { ok(s.scene().set_material(id, 0, ok(s.scene().add_material({})))); }},
    {"hide", [](auto& s, auto id) { ok(s.scene().set_settings(id, {.visible = false})); }},
    {"set layers", [](auto& s, auto id) { ok(s.scene().set_settings(id, {.layers = 3})); }},
    {"set user data", [](auto& s, auto id) { ok(s.scene().set_settings(id, {.user_data = 7})); }},
    {"cast no shadow",
     [](auto& s, auto id) { ok(s.scene().set_settings(id, {.casts_shadows = false})); }},
    {"set_mobility",
     [](auto& s, auto id) { ok(s.scene().set_mobility(id, Mobility(id != s.still))); }, false},
    {"set_transform", [](auto& s, auto id) { ok(s.scene().set_transform(id, aside)); }},
    {"set_affine", [](auto& s, auto id) { ok(s.scene().set_affine(id, Affine(aside))); }},
    {"teleport", [](auto& s, auto id) { ok(s.scene().teleport(id, aside)); }},
    {"set_parent", [](auto& s, auto id) { ok(s.scene().set_parent(id, s.face)); }},
    {"move in a step", [](auto& s, auto id) {
         ok(s.scene().begin_step());
         ok(s.scene().set_transform(id, aside));
     }}};

TEST(SealedFrames, SurviveEveryEditOfAResourceAPoseOrTheSurroundings) {
    for (const auto& [name, make, shows] : edits_of_resources) {
        SCOPED_TRACE(name);
        SealedScene scene;
        make(scene);
        scene.expect_unchanged(shows);
    }
}

TEST(SealedFrames, SurviveEveryEditOfAMovingAStillOrAPosedObject) {
    for (const auto& [name, make, shows] : edits_of_an_object) {
        for (const auto& [kind, object] :
             {std::pair{"moving", &SealedScene::moving}, std::pair{"still", &SealedScene::still},
              std::pair{"posed", &SealedScene::figure}}) {
            SCOPED_TRACE(std::string(name) + ", " + kind);
            SealedScene scene;
            make(scene, scene.*object);
            scene.expect_unchanged(shows);
        }
    }
}

TEST_F(SealedFrame, KeepsItsTextureWhileLaterFramesGetTheReplacement) {
    ok(scene().replace_texture(std::exchange(texture, nullptr), texture_of(20)));
    EXPECT_EQ(next_frame().textures()[0]->desc().rgba[0], 20);
    EXPECT_EQ(frame->textures()[0]->desc().rgba[0], 10);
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
    frame.reset();
    EXPECT_FALSE(watched.expired());
    unread.reset();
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

TEST_F(SealedFrame, CanBeReadForTheFirstTimeByManyThreadsAtOnce) {
    constexpr int reader_count = 4;
    for (int round = 0; round < 20; ++round) {
        const Snapshot fresh = next_frame();
        std::latch start(reader_count);
        std::vector<std::jthread> readers(reader_count);
        for (std::jthread& reader : readers) {
            reader = std::jthread([&] {
                start.arrive_and_wait();
                const std::span transforms = fresh.transforms();
                EXPECT_TRUE(have_same(contents_of(fresh), sealed));
                EXPECT_EQ(fresh.transforms().data(), transforms.data());
            });
        }
        next_frame();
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
