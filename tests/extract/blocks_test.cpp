// What passes from frame to frame in shared blocks, and what each frame writes for itself.

#include "support/dice.hpp"
#include "support/stage.hpp"

#include <map>
#include <set>
#include <thread>

namespace stillframe::test {
namespace {

struct Found {
    Version block;
    InstancePlacement placement;
    glm::vec4 tint{1.0F};
    glm::vec4 values{0.0F};
};

/// By object, what the first camera draws of it.
std::map<ObjectId, Found> drawn_by_blocks(const Snapshot& frame) {
    std::map<ObjectId, Found> drawn;
    for (const Draw& draw : frame[frame.views()[0].opaque]) {
        for (const std::uint32_t entry : frame.entries().subspan(draw.first, draw.count)) {
            const InstanceBlock& block = frame.blocks()[entry / InstanceBlock::capacity];
            const std::uint32_t at = entry % InstanceBlock::capacity;
            drawn[block.instances[at].object] = {
                block.version, block.placements[at],
                block.tints.empty() ? glm::vec4{1} : block.tints[at],
                block.values.empty() ? glm::vec4{0} : block.values[at]};
        }
    }
    return drawn;
}

std::set<Version> versions_in(const Snapshot& frame) {
    std::set<Version> versions;
    for (const InstanceBlock& block : frame.blocks()) {
        versions.insert(block.version);
    }
    return versions;
}

/// 3,000 cubes, all in view.
class Field : public testing::Test {
protected:
    Field() {
        stage.preparer.set_settings({.occlusion = OcclusionMode::Off});
        for (int i = 0; i < 3000; ++i) {
            ids.push_back(stage.add_cube({i % 60 - 30, i / 60 - 25, -200}, Mobility(i % 2)));
        }
    }

    std::size_t new_blocks_after(const Result<>& edit) {
        ok(edit);
        const std::set before = std::exchange(versions, versions_in(stage.seal()));
        return std::ranges::count_if(versions,
                                     [&](Version each) { return !before.contains(each); });
    }

    Stage stage;
    std::vector<ObjectId> ids;
    std::set<Version> versions;
};

TEST_F(Field, CostsAFrameOnlyItsEntriesWhileJustTheCameraMoves) {
    ASSERT_GT(new_blocks_after({}), 10U);
    for (int i = 1; i < 100; ++i) {
        ASSERT_EQ(new_blocks_after(stage.scene.set_transform(stage.camera, {{0.1 * i, 0, 0}})), 0U);
    }
    const FrameFigures figures = stage.seal().figures();
    EXPECT_EQ(figures.draw_entries, 3000U);
    EXPECT_EQ(figures.payload.transforms, 0U);
    EXPECT_LT(figures.payload.total(), 5 * figures.draw_entries + 2000);
}

TEST_F(Field, GetsOneNewBlockForAnEditOfOneObjectAndNoneForAColour) {
    Scene& scene = stage.scene;
    new_blocks_after({});
    EXPECT_EQ(new_blocks_after(scene.set_parameter(stage.white, "metallic", 1.0F)), 0U);
    EXPECT_EQ(new_blocks_after(scene.set_tint(ids[1], {1, 0, 0, 1})), 1U);
    EXPECT_EQ(new_blocks_after(scene.set_tint(ids[1], {1, 0, 0, 1})), 0U);
    EXPECT_EQ(new_blocks_after(scene.set_settings(ids[2], {.user_data = 7})), 1U);
    EXPECT_EQ(new_blocks_after(scene.set_material(ids[3], 0, ok(scene.add_material({})))), 1U);
    EXPECT_EQ(new_blocks_after(scene.destroy(ids[4])), 1U);
}

TEST_F(Field, IsSortedTheSameWhetherOrNotItsBlocksHaveBeenKept) {
    const MaterialId other = ok(stage.scene.add_material({}));
    for (std::size_t i = 0; i < ids.size(); i += 3) {
        ok(stage.scene.set_material(ids[i], 0, other));
    }
    ok(stage.scene.set_transform(stage.camera, {{0, 0, -165}}));
    const Snapshot first = stage.seal();
    for (int i = 0; i < 5; ++i) {
        EXPECT_TRUE(std::ranges::equal(stage.seal().entries(), first.entries()));
    }
}

TEST_F(Field, IsTheSameAfterAnyFewEditsAsIfItsBlocksWereBuiltAfresh) {
    Dice dice(2);
    Scene& scene = stage.scene;
    const PreparerSettings settings{.detail_hysteresis = 0, .occlusion = OcclusionMode::Off};
    stage.preparer.set_settings(settings);
    stage.add_sun();
    MeshDesc detailed = cube_desc(2);
    detailed.coarser = {{cube_mesh(), 1000}};
    const Part part{.mesh = ok(Mesh::create(detailed))};
    const std::array looks{stage.cube_at({}).appearance,
                           Appearance{ok(Model::create({.parts = {part}}))},
                           Appearance{ok(Model::create({.parts = {part, part, part}}))}};
    const auto edit = [&](ObjectId& id) {
        switch (dice.below(4)) {
        case 0:
            ok(scene.destroy(id));
            id = ok(scene.create(
                {.appearance = looks[dice.below(3)],
                 .transform = {dice.within(25) * glm::vec3{1, 1, 0} - glm::vec3{0, 0, 200},
                               dice.rotation(), dice.scale()},
                 .mobility = Mobility::Still}));
            return Result<>{};
        case 1:
            return scene.set_appearance(id, looks[dice.below(3)]);
        case 2:
            return scene.set_settings(id, {.layers = 1U << dice.below(2),
                                           .visible = !dice.one_in(3),
                                           .casts_shadows = !dice.one_in(3)});
        default:
            return scene.set_tint(id, glm::vec4{dice.within(1), 1});
        }
    };
    ok(scene.set_camera(stage.camera, {.layers = 1, .cascades = {.count = 1, .distance = 300}}));

    std::optional<Snapshot> held;
    FrameContents held_contents;
    for (int frame = 0; frame < 25; ++frame) {
        for (int i = 0; i < 40; ++i) {
            ok(edit(ids[dice.below(ids.size())]));
        }
        const Snapshot patched = stage.seal();
        const FrameContents contents = contents_of(patched);
        const Snapshot afresh = ok(Preparer(settings).prepare(scene));
        ASSERT_TRUE(std::ranges::equal(patched.tints(), afresh.tints())) << "in frame " << frame;
        for (const auto& [name, bytes] : contents_of(afresh)) {
            // A patched block keeps a column that its last user has left.
            ASSERT_TRUE(name == "blocks" || bytes == contents.at(name)) << name << ", " << frame;
        }
        ASSERT_TRUE(!held || have_same(contents_of(*held), held_contents));
        held = frame % 2 == 0 ? std::optional(patched) : std::nullopt;
        held_contents = contents;
    }
}

TEST_F(Field, LetsAnObjectWakeAndComeToRestAgainWithoutShiftingIt) {
    Dice dice(1);
    const ObjectId id = ids[0];
    EXPECT_TRUE(drawn_by_blocks(stage.seal())[id].block);
    ok(stage.scene.set_transform(id, {{0.1, 0.2, -9}, dice.rotation(), dice.scale()}));
    const Found awake = drawn_by_blocks(stage.seal())[id];
    EXPECT_FALSE(awake.block);
    for (int i = 0; i < 128; ++i) {
        stage.seal();
    }
    const Found resting = drawn_by_blocks(stage.seal())[id];
    EXPECT_TRUE(resting.block);
    EXPECT_EQ(resting.placement.position, awake.placement.position);
    EXPECT_EQ(resting.placement.linear, awake.placement.linear);
    EXPECT_EQ(resting.placement.continuity, awake.placement.continuity);
}

TEST_F(Field, KeepsAnInstancesContinuityAlongAPathAndBreaksItAtAJump) {
    Scene& scene = stage.scene;
    const ObjectId id = ids[0];
    const ObjectId parent = ok(scene.create({}));
    std::uint32_t continuity = drawn_by_blocks(stage.seal())[id].placement.continuity;
    const auto breaks = [&](const Result<>& edit) {
        ok(edit);
        const std::uint32_t now = drawn_by_blocks(stage.seal()).at(id).placement.continuity;
        return std::exchange(continuity, now) != now;
    };
    EXPECT_FALSE(breaks(scene.set_transform(id, {{0, 0, -50}})));
    EXPECT_FALSE(breaks(scene.set_settings(id, {.layers = 3})));
    EXPECT_TRUE(breaks(scene.teleport(id, {{1, 0, -50}})));
    EXPECT_TRUE(breaks(scene.set_parent(id, parent)));
    EXPECT_FALSE(breaks(scene.set_transform(parent, {{1, 0, 0}})));
    EXPECT_TRUE(breaks(scene.teleport(parent, {})));
    EXPECT_TRUE(breaks(scene.set_appearance(id, {figure_model()})));
}

TEST_F(Field, CarriesTintsAndValuesInOneDrawForObjectsOfEveryKind) {
    Scene& scene = stage.scene;
    EXPECT_TRUE(stage.seal().tints().empty());
    ids.push_back(ok(scene.spawn(figure_model(2, 2), {{0, 0, -30}})));
    ok(scene.set_transform(ids[0], {{0, 0, -20}}));
    const std::array edited{ids[0], ids[1], ids[1502], ids.back()};
    const std::array<glm::vec4, 4> tints{
        {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 0.5}}};
    ok(scene.set_tints(edited, tints));
    ok(scene.set_values(ids[7], {1, 2, 3, 4}));
    EXPECT_TRUE(
        fails(scene.set_tints(edited, std::array<glm::vec4, 4>{{{}, {}, {}, glm::vec4{NAN}}}),
              ErrorCode::NotFinite, "tint"));

    const Snapshot frame = stage.seal();
    EXPECT_EQ(frame.draws().size(), 3U);
    const std::map by_blocks = drawn_by_blocks(frame);
    for (const Entry& entry : entries_in(frame, frame.views()[0])) {
        const ObjectId id = entry.instance.object;
        const auto at = std::ranges::find(edited, id) - edited.begin();
        const glm::vec4 tint = at < 4 ? tints[at] : glm::vec4{1};
        const glm::vec4 values = id == ids[7] ? glm::vec4{1, 2, 3, 4} : glm::vec4{0};
        ASSERT_TRUE(frame.tints()[entry.index] == tint && by_blocks.at(id).tint == tint &&
                    ok(scene.tint(id)) == tint);
        ASSERT_TRUE(frame.values()[entry.index] == values && by_blocks.at(id).values == values &&
                    ok(scene.values(id)) == values);
    }

    ok(scene.destroy(ids[1]));
    const ObjectId next = stage.add_cube({});
    ASSERT_EQ(next.index, ids[1].index);
    EXPECT_EQ(ok(scene.tint(next)), glm::vec4{1});
}

TEST_F(Field, IsFlattenedOnceHoweverManyThreadsAskAtOnce) {
    const Snapshot frame = stage.seal();
    std::array<std::span<const Matrix3x4>, 4> seen;
    {
        std::vector<std::jthread> readers;
        readers.reserve(seen.size());
        for (std::span<const Matrix3x4>& transforms : seen) {
            readers.emplace_back([&] { transforms = frame.transforms(); });
        }
    }
    for (const std::span<const Matrix3x4> transforms : seen) {
        EXPECT_EQ(transforms.data(), frame.transforms().data());
        EXPECT_EQ(transforms.size(), 3000U);
    }
}

TEST(Blocks, HoldOnlyThePartsOfALargeModelThatAreNearTheView) {
    ModelDesc level;
    const MeshRef cube = cube_mesh();
    for (int i = 0; i < 100 * 100; ++i) {
        const Transform place{{10 * (i % 100) - 495, 0, 10 * (i / 100) - 495}};
        level.parts.push_back({.mesh = cube, .mount = {.offset = Affine(place)}});
    }
    Stage stage;
    ok(stage.scene.set_camera(stage.camera, {.projection = Perspective{.far_plane = 100}}));
    const ObjectId id = ok(stage.scene.spawn(ok(Model::create(level))));
    std::size_t entries = 0;
    for (const bool moves : {false, true}) {
        ok(moves ? stage.scene.set_transform(id, {}) : Result<>{});
        const Snapshot frame = stage.seal();
        std::size_t instances = 0;
        for (const InstanceBlock& block : frame.blocks()) {
            EXPECT_EQ(bool(block.version), !moves);
            instances += block.instances.size();
        }
        EXPECT_LT(instances, 1100U);
        EXPECT_EQ(frame.figures().retained_objects, 1U);
        EXPECT_EQ(std::exchange(entries, frame.entries().size()),
                  moves ? frame.entries().size() : 0);
    }
    EXPECT_NEAR(double(entries), 103.0, 10.0);
}

TEST(Blocks, OfALargeModelLastThroughAnEditOfOnePartAndThroughItsClips) {
    ModelDesc level = figure_desc();
    const MeshRef cube = cube_mesh();
    for (int i = 0; i < 3000; ++i) {
        const Transform place{{i % 60 - 30, i / 60 - 25, -200}};
        level.parts.push_back({.mesh = cube, .mount = {.offset = Affine(place)}});
    }
    Stage stage;
    const ObjectId id = ok(stage.scene.spawn(ok(Model::create(level)), {{0, 0, -50}}));
    ok(stage.scene.set_animation(id, {{1}}));
    std::set<Version> before = versions_in(stage.seal());
    const auto new_blocks_in = [&](const Snapshot& frame) {
        const std::set<Version> old = std::exchange(before, versions_in(frame));
        return std::ranges::count_if(before, [&](Version one) { return !old.contains(one); });
    };
    ASSERT_GT(before.size(), 10U);

    ok(stage.scene.set_animation(id, {{0, 1.0}}));
    const Snapshot carried = stage.seal();
    EXPECT_EQ(new_blocks_in(carried), 0);
    EXPECT_EQ(carried.entries().size(), 3001U);

    const Material red = ok(make_material({.base_color = {1, 0, 0, 1}}));
    ok(stage.scene.set_material(id, 1234, ok(stage.scene.add_material(red))));
    const Snapshot painted = stage.seal();
    EXPECT_EQ(new_blocks_in(painted), 1);
    EXPECT_EQ(painted.materials()[entry_of_part(painted, id, 1234).draw.material].version,
              red.version());
}

TEST(Blocks, HoldNoMoverThatIsOutOfEveryViewHoweverManyLampsCastShadows) {
    Stage stage;
    for (int i = 0; i < 20; ++i) {
        ok(stage.scene.add_light({.kind = LightKind::Point, .range = 3}, {{2 * i - 20, 0, -30}}));
    }
    const ObjectId behind = stage.add_cube({0, 0, 500});
    ok(stage.scene.set_transform(behind, {{0, 0, 501}}));
    const Snapshot frame = stage.seal();
    EXPECT_GT(frame.views().size(), 100U);
    EXPECT_TRUE(frame.blocks().empty());
}

} // namespace
} // namespace stillframe::test
