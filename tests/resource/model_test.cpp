#include "support/stage.hpp"

namespace stillframe::test {
namespace {

template <class Spoil>
Result<ModelRef> figure_but(const Spoil& spoil) {
    ModelDesc desc = figure_desc(3, 2);
    spoil(desc);
    return Model::create(std::move(desc));
}

TEST(Model, NamesWhatIsWrongWithIt) {
    EXPECT_TRUE(fails(figure_but([](ModelDesc& m) { m.joints[1].parent = 2; }),
                      ErrorCode::OutOfRange, "model \"figure\": joint 1"));
    EXPECT_TRUE(fails(figure_but([](ModelDesc& m) { m.skins[1] = {{0}, {{}}}; }),
                      ErrorCode::OutOfRange, "part 1: its mesh reads joint 2"));
    EXPECT_TRUE(fails(figure_but([](ModelDesc& m) { m.skins[0].joints[0] = 3; }),
                      ErrorCode::OutOfRange, "skin 0"));
    EXPECT_TRUE(fails(figure_but([](ModelDesc& m) { m.parts[0].mesh = nullptr; }),
                      ErrorCode::InvalidArgument, "no mesh"));
    EXPECT_TRUE(fails(figure_but([](ModelDesc& m) { m.joints[2].scale.x = NAN; }),
                      ErrorCode::NotFinite, "joint 2"));
    const ClipRef stray =
        ok(Clip::create({.channels = {{.target = 9, .times = {0}, .values = {0, 0, 0}}}}));
    EXPECT_TRUE(fails(figure_but([&](ModelDesc& m) { m.clips.push_back(stray); }),
                      ErrorCode::OutOfRange, "clip 2: it names joint 9"));
}

TEST(Model, SharesASkinOnlyWhereJointsAndBindsAreTheSame) {
    EXPECT_EQ(figure_model(3, 2)->desc().skins.size(), 1U);
    EXPECT_EQ(ok(figure_but([](ModelDesc& m) { m.skins[1].inverse_binds[0].rows[0].w = 1; }))
                  ->desc()
                  .skins.size(),
              2U);
    EXPECT_EQ(
        ok(figure_but([](ModelDesc& m) { m.skins[1].joints = {2, 1, 0}; }))->desc().skins.size(),
        2U);
}

TEST(Model, FindsClipsByName) {
    EXPECT_EQ(ok(figure_model()->find_clip("turn")), 1U);
    EXPECT_TRUE(fails(figure_model()->find_clip("fly"), ErrorCode::UnknownName, "fly"));
}

TEST(Clip, NamesWhatIsWrongWithIt) {
    const auto clip_of = [](const Channel& channel) { return Clip::create({"bad", {channel}}); };
    EXPECT_TRUE(
        fails(clip_of({}), ErrorCode::InvalidArgument, "clip \"bad\", channel 0: it has no keys"));
    EXPECT_TRUE(fails(clip_of({.times = {1, 0}, .values = {0, 0, 0, 0, 0, 0}}),
                      ErrorCode::InvalidArgument, "fall"));
    EXPECT_TRUE(
        fails(clip_of({.times = {0}, .values = {0, 0}}), ErrorCode::InvalidArgument, "2 values"));
    EXPECT_TRUE(fails(clip_of({.times = {0}, .values = {0, NAN, 0}}), ErrorCode::NotFinite));
    EXPECT_TRUE(
        fails(clip_of({.property = Property::Rotation, .times = {0}, .values = {0, 0, 0, 0}}),
              ErrorCode::InvalidArgument, "not a rotation"));
}

} // namespace
} // namespace stillframe::test
