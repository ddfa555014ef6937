// Random edits, made both to a scene and to a plain list, with every frame held to the list.
//
// A failure prints the shortest script that was found to fail too. To see the edits before a crash,
// set STILLFRAME_PRINT_EDITS. To search for longer, run the last test with --gtest_repeat and
// --gtest_shuffle, which gives each round a new seed.

#include "extract/model/playthrough.hpp"
#include "support/simd_targets.hpp"

namespace stillframe::test {
namespace {

constexpr Features every_feature{true, true, true, true, true, true, true};

/// Plays about that many scripts, shared out among the SIMD targets.
Coverage play_scripts(const Features& features, std::uint32_t first_seed, std::size_t scripts) {
    const std::size_t targets = hwy::SupportedAndGeneratedTargets().size();
    Coverage coverage;
    std::uint32_t seed = first_seed;
    on_every_simd_target([&] {
        for (std::size_t i = 0; i * targets < scripts && !testing::Test::HasFailure();
             ++i, ++seed) {
            const Script script = random_script(features, seed);
            if (const std::optional<std::string> failure = play(script, coverage)) {
                ADD_FAILURE() << "script " << seed << ": "
                              << play(shrink(script), coverage).value_or(*failure);
            }
        }
    });
    return coverage;
}

TEST(FramesMatchTheReference, ForLoneMeshes) {
    const Coverage met = play_scripts({}, 100, 9);
    EXPECT_GT(std::min({met.culled, met.blended, met.mirrored}), 100U);
}

TEST(FramesMatchTheReference, ForModels) {
    EXPECT_GT(play_scripts({.models = true}, 200, 9).of_large_models, 100U);
}

TEST(FramesMatchTheReference, ForPoses) {
    const Coverage met = play_scripts({.poses = true}, 300, 9);
    EXPECT_GT(std::min(met.skinned, met.morphed), 100U);
}

TEST(FramesMatchTheReference, UnderParents) {
    EXPECT_GT(play_scripts({.parents = true}, 400, 9).children, 100U);
}

TEST(FramesMatchTheReference, BetweenSteps) {
    const Features features{.poses = true, .parents = true, .steps = true};
    EXPECT_GT(play_scripts(features, 500, 9).between_steps, 100U);
}

TEST(FramesMatchTheReference, WithDetailLevelsAndShadows) {
    const Coverage met = play_scripts({.models = true, .detail = true, .shadows = true}, 600, 9);
    EXPECT_GT(std::min({met.coarser, met.in_cascades, met.in_local_shadows}), 100U);
}

TEST(FramesMatchTheReference, WhileOcclusionTestsAreAnswered) {
    const Coverage met = play_scripts({.models = true, .parents = true, .occlusion = true}, 700, 9);
    EXPECT_GT(std::min(met.deferred, met.occluded), 50U);
}

TEST(FramesMatchTheReference, WithEverythingAtOnce) {
    const Coverage met = play_scripts(every_feature, 800, 12);
    EXPECT_GT(met.entries, 10'000U);
    EXPECT_GT(std::min(met.ray_hits, met.overlaps), 20U);
}

TEST(FramesMatchTheReference, InScriptsThatAreNewInEachRun) {
    const int seed = testing::UnitTest::GetInstance()->random_seed();
    SCOPED_TRACE(fmt::format("to repeat this, pass --gtest_random_seed={}", seed));
    play_scripts(every_feature, 1000 * std::uint32_t(seed), 3);
}

} // namespace
} // namespace stillframe::test
