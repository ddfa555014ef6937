#include <stillframe/base/bounds.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "support/dice.hpp"
#include "support/results.hpp"

#include <gtest/gtest.h>

namespace stillframe::test {
namespace {

TEST(Affines, AreInvertedAndDecomposedEvenWhenMirroredOrFlat) {
    Dice dice(2);
    for (int i = 0; i < 500; ++i) {
        const auto size = [&] { return dice.one_in(5) ? 0.0F : dice.between(-4, 4); };
        const Transform given{
            {1e5, dice.between(-9, 9), 3}, dice.rotation(), {size(), size(), size()}};
        const Affine affine(given);
        const Affine again(affine.decomposed());
        const glm::dvec3 point{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};
        ASSERT_LT(glm::distance(again.apply(point), affine.apply(point)), 1e-5);
        if (const float volume = given.scale.x * given.scale.y * given.scale.z; volume == 0.0F) {
            ASSERT_TRUE(fails(affine.inverse(), ErrorCode::InvalidArgument, "flattens"));
        } else if (std::abs(volume) > 1.0F) {
            ASSERT_LT(glm::distance(ok(affine.inverse()).apply(affine.apply(point)), point), 1e-4);
        }
    }
}

TEST(Bounds, HoldTheirPointsUnderShear) {
    Dice dice(1);
    for (int i = 0; i < 500; ++i) {
        const Affine sheared = Affine(dice.transform(5)) * Affine(dice.transform(5));
        const Sphere sphere{dice.within(3), 2.0};
        const glm::dvec3 point =
            sphere.center + glm::normalize(glm::dvec3(dice.within(1))) * 1.9999;
        const Sphere moved = sphere.transformed(sheared);
        EXPECT_LE(glm::distance(sheared.apply(point), moved.center), moved.radius);
        EXPECT_TRUE(sphere.box().transformed(sheared).contains(sheared.apply(point)));
    }
}

TEST(Bounds, TwoSpheresMergeIntoTheSmallestAroundBoth) {
    Sphere sphere;
    sphere.add({{-2, 0, 0}, 1});
    sphere.add({{3, 0, 0}, 2});
    EXPECT_EQ(sphere, (Sphere{{1, 0, 0}, 4}));
    sphere.add({{0, 1, 0}, 1});
    EXPECT_EQ(sphere, (Sphere{{1, 0, 0}, 4}));
    sphere.add(Sphere::around(Box::unbounded()));
    sphere.add({{9, 0, 0}, 1});
    EXPECT_EQ(sphere.radius, Box::infinity);
}

TEST(LookAt, FacesItsTargetEvenStraightUpOrDown) {
    for (const glm::dvec3 way :
         {glm::dvec3{0, 1, 0}, glm::dvec3{0, -1, 0}, glm::dvec3{0.6, 0, 0.8}}) {
        const Affine placed(look_at({1, 2, 3}, glm::dvec3{1, 2, 3} + way));
        EXPECT_LT(glm::distance(glm::dvec3(-placed.linear[2]), way), 1e-6);
    }
    EXPECT_FALSE(is_finite(look_at({1, 1, 1}, {1, 1, 1}).rotation));
}

TEST(Matrix3x4, SubtractsItsOriginBeforeRounding) {
    const Affine far_out(Transform{.position = {1e7 + 0.001, 0, 0}});
    EXPECT_NEAR(Matrix3x4::from(far_out, {1e7, 0, 0}).translation().x, 0.001F, 1e-8F);
}

TEST(Messages, EscapeTheControlCodesInAName) {
    EXPECT_EQ(in_quotes("café\x1b[2J\n"), R"("café\x1b[2J\n")");
}

} // namespace
} // namespace stillframe::test
