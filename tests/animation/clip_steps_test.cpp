#include "animation/posed.hpp"

namespace stillframe::test {
namespace {

/// The moment of a one-second clip that shows half-way through the last of these steps.
float halfway_after(std::initializer_list<double> times, Ending ending) {
    Posed figure{figure_model()};
    for (const double time : times) {
        figure.animate({{0, time, ending}});
    }
    return figure.at(0.5F).palette[0].translation().x / 25.0F;
}

constexpr float close = 1e-5F;

TEST(ClipSteps, ARestartedClipShowsItsNewTime) {
    EXPECT_NEAR(halfway_after({1.0, 0.0}, Ending::Clamp), 0.0F, close);
    EXPECT_NEAR(halfway_after({0.0, 1.0, 0.0}, Ending::Clamp), 0.0F, close);
    EXPECT_NEAR(halfway_after({7.0, 0.01}, Ending::Clamp), 0.01F, close);
    EXPECT_NEAR(halfway_after({0.08, 0.1, 0.0}, Ending::Clamp), 0.0F, close);
    EXPECT_NEAR(halfway_after({0.4, 0.0}, Ending::Loop), 0.0F, close);
    EXPECT_NEAR(halfway_after({0.78, 0.8, 0.0}, Ending::Loop), 0.0F, close);
    EXPECT_NEAR(halfway_after({5.1, 0.0}, Ending::Loop), 0.0F, close);
}

TEST(ClipSteps, ARestartedClipBlendsAgainInTheNextStep) {
    EXPECT_NEAR(halfway_after({0.98, 1.0, 0.0, 0.02}, Ending::Clamp), 0.01F, close);
}

TEST(ClipSteps, BackwardPlayIsBlended) {
    EXPECT_NEAR(halfway_after({0.6, 0.5}, Ending::Clamp), 0.55F, close);
    EXPECT_NEAR(halfway_after({0.5, 0.52, 0.5}, Ending::Clamp), 0.51F, close);
    EXPECT_NEAR(halfway_after({0.8, 0.4, 0.0}, Ending::Clamp), 0.2F, close);
    EXPECT_NEAR(halfway_after({0.01, -0.03}, Ending::Loop), 0.99F, close);
}

TEST(ClipSteps, ALoopWrapsInEitherDirection) {
    EXPECT_NEAR(halfway_after({0.99, 0.03}, Ending::Loop), 0.01F, close);
    EXPECT_NEAR(halfway_after({0.5, 0.9, 0.3}, Ending::Loop), 0.1F, close);
    EXPECT_NEAR(halfway_after({0.01, 0.97}, Ending::Loop), 0.99F, close);
    EXPECT_NEAR(halfway_after({0.4, 0.1, 0.8}, Ending::Loop), 0.95F, close);
    EXPECT_NEAR(halfway_after({-0.99, -0.03}, Ending::Loop), 0.99F, close);
}

TEST(ClipSteps, AForwardStepOfAnySizeIsBlended) {
    EXPECT_NEAR(halfway_after({0.1, 0.9}, Ending::Loop), 0.5F, close);
    EXPECT_NEAR(halfway_after({0.0, 1.0}, Ending::Loop), 0.5F, close);
    EXPECT_NEAR(halfway_after({0.01, 0.99}, Ending::Clamp), 0.5F, close);
    EXPECT_NEAR(halfway_after({3.01, 3.99}, Ending::Loop), 0.5F, close);
    EXPECT_NEAR(halfway_after({0.0, 0.02, 2.5}, Ending::Loop), 0.26F, close);
}

TEST(ClipSteps, OnlyTheLastTimeSetInAStepCounts) {
    Posed figure{figure_model()};
    figure.animate({{0, 0.2}});
    figure.animate({{1, 0.9}});
    figure.state.set_animation(figure.subject, {{0, 0.4}}, figure.step);
    EXPECT_NEAR(figure.at(0.5F).palette[0].translation().x, 7.5F, 1e-4F);
}

TEST(ClipSteps, NothingIsBlendedAfterACutOrInALaterStep) {
    Posed figure{figure_model()};
    figure.animate({{0, 0.2}});
    figure.animate({{0, 0.4}});
    figure.state.cut(figure.step);
    EXPECT_EQ(figure.at(0.0F), figure.at(1.0F));
    figure.animate({{0, 0.6}});
    EXPECT_NE(figure.at(0.0F), figure.at(1.0F));
    ++figure.step;
    EXPECT_EQ(figure.at(0.0F), figure.at(1.0F));
}

} // namespace
} // namespace stillframe::test
