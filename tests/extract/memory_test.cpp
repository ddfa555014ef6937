#include "support/allocations.hpp"
#include "support/dice.hpp"
#include "support/stage.hpp"

namespace stillframe::test {
namespace {

std::vector<ObjectId> add_cubes(Stage& stage, std::size_t count) {
    std::vector<ObjectId> ids(count);
    ok(stage.scene.create(std::vector(count, stage.cube_at({0, 0, -10})), ids));
    return ids;
}

TEST(Memory, AWarmedUpFrameAllocatesNothing) {
    Dice dice(6);
    Stage stage;
    MeshDesc heavy = cube_desc(40);
    heavy.coarser = {{cube_mesh(), 30}};
    ok(stage.scene.replace_mesh(stage.cube, ok(Mesh::create(heavy))));
    const ModelRef figure = figure_model(12, 3);
    stage.add_sun({1, -2, 0});
    ok(stage.scene.add_light({.kind = LightKind::Point, .range = 9}, {{0, 0, -10}}));
    const MaterialId glass =
        ok(stage.scene.add_material(Material(pbr_layout(), {AlphaMode::Blend})));
    ok(stage.scene.add_decal({glass}, {{0, 0, -10}}));
    std::vector<ObjectId> walkers;
    for (int i = 0; i < 2000; ++i) {
        const ObjectId id = stage.add_cube(dice.within(60), Mobility(i % 2));
        ok(i % 50 == 0 ? stage.scene.set_material(id, 0, glass) : Result<>{});
        if (i % 20 == 0) {
            walkers.push_back(ok(stage.scene.spawn(figure, {dice.within(40)})));
        }
    }
    const std::array lines{DebugLine{}};
    const std::vector<std::uint64_t> none_passed(1024);
    std::optional<Snapshot> held;
    int step = 0;
    const auto frame = [&] {
        ok(stage.scene.begin_step());
        ok(stage.scene.set_transform(stage.camera,
                                     {.rotation = glm::angleAxis(0.002F * float(++step), y_axis)}));
        ok(stage.scene.set_parameter(glass, "metallic", dice.between(0, 1)));
        for (const ObjectId id : walkers) {
            ok(stage.scene.set_animation(id, {{1, step * 0.01}}));
        }
        held = stage.seal({.blend = 0.5F, .debug_lines = lines});
        held->reply().occlusion(0, none_passed);
    };
    for (int i = 0; i < 10; ++i) {
        frame();
    }
    for (int i = 0; i < 80; ++i) {
        ASSERT_EQ(allocations_during(frame), 0U) << "in frame " << step;
    }
    EXPECT_GT(held->views()[0].deferred.count, 0U);
}

TEST(Memory, AWarmedUpFrameWithAPickAllocatesNothing) {
    Stage stage;
    add_cubes(stage, 1000);
    for (int i = 0; i < 30; ++i) {
        if (i % 2 == 0) {
            ok(stage.preparer.request_pick(stage.scene, stage.camera, {0, 0}));
        }
        const std::size_t allocations =
            allocations_during([&] { stage.seal().reply().pick(0, {}); });
        EXPECT_EQ(stage.preparer.take_picks(stage.scene).size(), i % 2 == 0 ? 1U : 0U);
        ASSERT_TRUE(i < 10 || allocations == 0) << allocations << " in frame " << i;
    }
}

TEST(Memory, AFrameCanGrowTwoThousandFoldAndBeSteadyAtOnce) {
    Stage stage;
    add_cubes(stage, 100);
    stage.seal();
    add_cubes(stage, 199'900);
    // A cell holds at least 128 of these. It is one allocation, and its cluster and block are two.
    EXPECT_LT(allocations_during([&] { EXPECT_EQ(stage.seal().instances().size(), 200'000U); }),
              3 * 200'000U / 128 + 200);
    EXPECT_EQ(allocations_during([&] { stage.seal(); }), 0U);
}

TEST(Memory, ShrinksByItselfAfterASpike) {
    Stage stage;
    const std::vector ids = add_cubes(stage, 500'000);
    {
        const std::array held{stage.seal(), stage.seal()};
    }
    const std::size_t at_peak = stage.preparer.retained_bytes();
    EXPECT_GT(at_peak, 2 * 500'000U * sizeof(Matrix3x4));
    ok(stage.scene.destroy(std::span(ids).subspan(1000)));
    for (int i = 0; i < 100; ++i) {
        stage.seal();
    }
    EXPECT_LT(stage.preparer.retained_bytes(), at_peak / 200);
}

TEST(Memory, IsKeptForTrafficThatStopsAndStarts) {
    Stage stage;
    const std::vector ids = add_cubes(stage, 3000);
    const std::vector<Transform> places(ids.size(), {{0, 0, -20}});
    std::optional<Snapshot> held;
    const auto drive_and_park = [&] {
        for (int frame = 0; frame < 320; ++frame) {
            ok(frame < 10 ? stage.scene.set_transforms(ids, places) : Result<>{});
            held = stage.seal();
        }
    };
    for (int i = 0; i < 3; ++i) {
        drive_and_park();
    }
    EXPECT_EQ(allocations_during(drive_and_park), 0U);
}

TEST(Memory, IsFlatWhileMeshesAreReplacedEveryFrame) {
    Stage stage;
    std::vector<MeshId> meshes;
    for (int i = 0; i < 32; ++i) {
        meshes.push_back(stage.cube = ok(stage.scene.add_mesh(cube_mesh())));
        stage.add_cube({0, 0, -5 - i}, Mobility(i % 2));
    }
    std::size_t early = 0;
    std::weak_ptr<const Mesh> previous;
    for (std::uint64_t frame = 0; frame < 5000; ++frame) {
        for (const MeshId mesh : meshes) {
            ok(stage.scene.replace_mesh(
                mesh, ok(Mesh::from_host({.handle = frame, .bounds = {{0, 0, 0}, {1, 1, 1}}}))));
        }
        ASSERT_TRUE(previous.expired());
        previous = stage.seal().meshes()[0];
        early = frame == 100 ? stage.preparer.retained_bytes() : early;
    }
    EXPECT_EQ(stage.preparer.retained_bytes(), early);
}

} // namespace
} // namespace stillframe::test
