#include "town/town.hpp"

#include "support/results.hpp"
#include "town/guests.hpp"
#include "town/people.hpp"

#include <stillframe/extract/preparer.hpp>

#include <algorithm>

namespace stillframe::app {
namespace {

using test::ok;

Character someone() {
    Workshop workshop;
    return make_people(workshop, Random(1)).front();
}

TEST(Town, HasTwentyThousandObjectsAndTwoHundredWalkersByDefault) {
    Scene scene;
    const Town town = ok(Town::build(scene));
    EXPECT_GE(ok(Preparer().prepare(scene)).figures().source_objects, 20'000U);
    EXPECT_EQ(town.crowd().objects().size(), TownSettings{}.walkers);
    EXPECT_GE(TownSettings{}.walkers, 200U);
}

TEST(Town, AWalkerIsSeveralSkinnedPartsOnOnePaletteAndARigidOne) {
    const Character walker = someone();
    const ModelDesc& desc = walker.model->desc();
    EXPECT_EQ(desc.skins.size(), 1U);
    EXPECT_EQ(std::ranges::count(desc.parts, 0U, &Part::skin), 3);
    EXPECT_NE(desc.parts.back().mount.joint, no_index);
}

TEST(Town, AFootStaysWhereItsFootstepLands) {
    const Character walker = someone();
    Scene scene;
    Crowd crowd(Plan(1, Random(1)), {500, 20, 0}, {walker}, 1, Random(2));
    ok(crowd.spawn(scene));
    const auto ankle = [&](bool left, double time) {
        ok(crowd.pose(scene, time));
        const Pose pose = ok(evaluate_pose(*walker.model, crowd.animations()[0]));
        const Affine place = ok(scene.world_transform(crowd.objects()[0]));
        return place.apply(pose.joints[left ? body::left.foot : body::right.foot].translation());
    };
    const std::vector<Footstep> steps = crowd.footsteps(0, 2);
    ASSERT_GE(steps.size(), 3U);
    for (const Footstep& step : steps) {
        const glm::dvec3 landed = ankle(step.left, step.time);
        EXPECT_LT(glm::distance(landed, step.position), 0.12);
        EXPECT_LT(glm::distance(landed, ankle(step.left, step.time + 0.25)), 0.003);
        EXPECT_GT(glm::distance(landed, ankle(step.left, step.time + 0.95)), 0.5);
    }
}

TEST(Town, FootstepsDoNotDependOnHowTimeIsDivided) {
    const Crowd crowd(Plan(2, Random(1)), {0, 0, 0}, {someone()}, 30, Random(2));
    std::vector<Footstep> pieced;
    for (int frame = -30; frame < 30; ++frame) {
        std::ranges::copy(crowd.footsteps(frame / 30.0, (frame + 1) / 30.0),
                          std::back_inserter(pieced));
    }
    EXPECT_GT(pieced.size(), 100U);
    EXPECT_TRUE(
        std::ranges::equal(pieced, crowd.footsteps(-1, 1), {}, &Footstep::time, &Footstep::time));
}

TEST(Town, TheCutsPathCutsEveryTenFramesAndIsOtherwiseSmooth) {
    Scene scene;
    const Town town = ok(Town::build(scene, {.blocks = 2, .walkers = 0}));
    for (int frame = 1; frame < 400; ++frame) {
        const Shot before = town.shot(Path::Cuts, (frame - 1) / 24.0, 2.4);
        const Shot after = town.shot(Path::Cuts, frame / 24.0, 2.4);
        EXPECT_EQ(after.take, frame / 10);
        if (after.take == before.take) {
            EXPECT_LT(glm::distance(before.transform.position, after.transform.position), 0.1);
        }
    }
}

TEST(Guests, AWalkersClipIsFoundByNameAndItsStrideIsMeasured) {
    ModelDesc desc = someone().model->desc();
    const Channel nod{.times = {0, 3}, .values = {0, 1, 0, 0, 1, 0}};
    desc.clips.insert(desc.clips.begin(), ok(Clip::create({"Idle", {nod}})));
    desc.joints[body::pelvis].scale = glm::vec3{0.5F};
    const Character guest = ok(fit_walker(ok(Model::create(desc))));
    EXPECT_EQ(guest.clip, 1U);
    EXPECT_NEAR(guest.stride, body::stride * 0.5 * guest.fit.scale.x, 0.03);
    const Box box = ok(posed_bounds(*guest.model, {{guest.clip}})).transformed(Affine(guest.fit));
    EXPECT_NEAR(box.min.y, 0, 1e-4);
    EXPECT_NEAR(box.max.y, 1.8, 1e-4);
}

TEST(Guests, ABuildingFillsItsLotWhateverItsUnitsAndOrigin) {
    Workshop workshop;
    Sculpt block;
    block.box({4000, -300, 100}, {6000, 2700, 1100});
    const Piece piece = ok(fit_building(workshop.model("block", block))).front();
    const Box box = ok(posed_bounds(*piece.model)).transformed(Affine(piece.transform));
    EXPECT_LT(glm::distance(box.min, {-6, 0, -6}), 0.1);
    EXPECT_LT(glm::distance(box.max, {6, 18, 0}), 0.1);
    EXPECT_TRUE(
        test::fails(fit_building(ok(Model::create({}))), ErrorCode::InvalidArgument, "nothing"));
}

} // namespace
} // namespace stillframe::app
