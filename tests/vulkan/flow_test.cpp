// Optical flow. Most of these take each pixel's point of the world back along a known motion, and
// project it through the earlier camera.

#include "slow_device.hpp"
#include "vulkan/resources/motion_history.hpp"

#include <shove.glsl.hpp>

#include <cmath>
#include <functional>

namespace stillframe::test {
namespace {

using Rewind = std::function<glm::dvec3(const glm::dvec3&)>;

glm::dvec3 unmoved(const glm::dvec3& point) {
    return point;
}

/// A camera at z = 5, in which a metre at z = 0 is 16 pixels.
struct FlowStudio : Studio {
    FlowStudio() {
        lens.projection = Pinhole{80, 80, 31.5F, 31.5F};
        lens.style.shading = Shading::BaseColor;
    }

    vulkan::Readback step(const FrameRequest& request = {}) { return draw(frame(request)); }
    vulkan::Readback draw(const Snapshot& sealed) const {
        ok(renderer->draw(sealed, {{.camera = camera, .read = channels}}));
        ok(renderer->wait_idle());
        return renderer->take_readbacks().at(0);
    }
    void move(ObjectId object, const glm::dvec3& position) {
        ok(scene.set_transform(object, {position}));
    }

    vulkan::Channels channels{.depth = true, .flow = true};
    vulkan::Renderer* renderer = &shared_renderer();
};

/// In the pixel in which a point of the world is seen.
glm::vec4 flow_at(const vulkan::Readback& seen, const glm::dvec3& point) {
    const glm::dvec3 image = glm::dmat3(seen.intrinsics) * ok(seen.pose.inverse()).apply(point);
    const glm::uvec2 pixel = glm::round(glm::dvec2(image) / image.z);
    const std::size_t index = pixel.y * seen.size.width + pixel.x;
    EXPECT_NEAR(seen.depth[index], image.z, 0.01) << "nothing is there";
    return {seen.flow[index], 0, 0};
}

testing::AssertionResult flows(const vulkan::Readback& seen, const glm::dvec3& point, float right,
                               float down) {
    return near(flow_at(seen, point), {right, down, 0, 0}, 1e-3F);
}

bool is_unknown(const glm::vec2& flow) {
    return std::isnan(flow.x) && std::isnan(flow.y);
}

bool is_still(const vulkan::Readback& seen) {
    return std::ranges::count(seen.flow, glm::vec2(0.0F)) ==
           std::ptrdiff_t{seen.size.width} * seen.size.height;
}

/// In pixels, over the whole picture. The background is taken to be a still sky.
double worst_error(const vulkan::Readback& then, const vulkan::Readback& now,
                   const Rewind& rewind = unmoved) {
    const Affine to_earlier = ok(then.pose.inverse());
    double worst = 0.0;
    std::size_t surfaces = 0;
    for (std::uint32_t i = 0; i < now.flow.size(); ++i) {
        const glm::uvec2 pixel{i % now.size.width, i / now.size.width};
        glm::dvec3 seen = to_earlier.linear * now.pose.linear * glm::inverse(now.intrinsics) *
                          glm::vec3(pixel, 1);
        if (std::isfinite(now.depth[i])) {
            seen = to_earlier.apply(rewind(point_under(now, pixel)));
            ++surfaces;
        }
        const glm::dvec3 image = glm::dmat3(then.intrinsics) * seen;
        const double error =
            glm::distance(glm::dvec2(pixel) - glm::dvec2(now.flow[i]), glm::dvec2(image) / image.z);
        worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
    }
    EXPECT_GT(surfaces, 100U);
    return worst;
}

/// Vertices are snapped to as little as a sixteenth of a pixel.
constexpr double pixel_tolerance = 0.02;

TEST(Flow, IsHowFarASurfaceHasMovedRightAndDownSinceTheLastFrameThatWasDrawn) {
    FlowStudio studio;
    const ObjectId mover = studio.add(quad(), unlit(red));
    studio.add(quad(), unlit(red), {{-1.4, 1.4, 0}});
    const vulkan::Readback first = studio.step({.time = 1});
    EXPECT_TRUE(is_still(first));
    EXPECT_EQ(first.flow_since, std::nullopt);

    studio.move(mover, {0.25, -0.5, 0});
    const Snapshot second = studio.frame({.time = 2});
    for (int again = 0; again < 2; ++again) {
        const vulkan::Readback seen = studio.draw(second);
        EXPECT_TRUE(flows(seen, {0.25, -0.5, 0}, 4, 8));
        EXPECT_EQ(std::ranges::count(seen.flow, glm::vec2(0.0F)), 64 * 64 - 16 * 16);
        EXPECT_EQ(seen.flow_since, 1.0);
    }

    studio.move(mover, {1, 1, 0});
    const Snapshot dropped = studio.frame({.time = 3});
    studio.move(mover, {-0.5, -0.5, 0});
    EXPECT_FALSE(studio.renderer->draw(studio.frame({.time = 4}),
                                       {{.camera = studio.camera, .read = studio.channels}, {}}));
    const vulkan::Readback after_gap = studio.step({.time = 5});
    EXPECT_TRUE(flows(after_gap, {-0.5, -0.5, 0}, -12, 0));
    EXPECT_EQ(after_gap.flow_since, 2.0);

    // A frame that asks for no flow has still been shown.
    studio.move(mover, {0, -0.5, 0});
    ok(studio.renderer->render(studio.frame({.time = 6})));
    EXPECT_TRUE(is_still(studio.step({.time = 7})));
}

TEST(Flow, FollowsACameraThatMovesTurnsAndZoomsFarFromTheOrigin) {
    FlowStudio studio;
    const glm::dvec3 site{4e6, 1e6, -2e6};
    studio.add(quad(), unlit(red),
               {site + glm::dvec3(0, -1, 0), turned(-70, {1, 0, 0}), {4, 4, 1}});
    studio.add(quad(), unlit(red), {site + glm::dvec3(2.8, 1, 0)});
    studio.move(studio.camera, site + glm::dvec3(0, 0, 5));
    const vulkan::Readback then = studio.step();

    studio.lens.projection = Pinhole{90, 75, 22, 35};
    ok(studio.scene.set_transform(
        studio.camera,
        look_at(site + glm::dvec3(0.5, 0.2, 4.8), site + glm::dvec3(0.7, 0, 0), {0.1, 1, 0})));
    const vulkan::Readback now = studio.step();
    EXPECT_LT(worst_error(then, now), pixel_tolerance);
    EXPECT_LT(flow_at(now, site + glm::dvec3(2.6, 1, 0)).x, -10.0F) << "it has come into view";
    EXPECT_TRUE(is_still(studio.step()));
}

TEST(Flow, OfTheBackgroundIsThatOfTheSky) {
    FlowStudio studio;
    studio.lens.projection = Pinhole{80, 80, 32, 32};
    studio.step();
    studio.move(studio.camera, {1, 2, 3});
    EXPECT_TRUE(is_still(studio.step()));
    ok(studio.scene.set_sky({.rotation = turned(5, {0, 1, 0})}));
    const float to_the_left = 80 * std::tan(glm::radians(5.0F));
    EXPECT_TRUE(near({studio.step().flow[32 * 64 + 32], 0, 0}, {-to_the_left, 0, 0, 0}));

    // What it sees now was behind it.
    ok(studio.scene.set_transform(studio.camera, {.rotation = turned(180, {0, 1, 0})}));
    const vulkan::Readback turned_round = studio.step();
    EXPECT_TRUE(std::ranges::all_of(turned_round.flow, is_unknown));
}

TEST(Flow, FollowsWhatTurnsGrowsAndComesNearer) {
    FlowStudio studio;
    const Transform from{{0.3, 0, -1}, turned(20, {0, 1, 0}), glm::vec3(1.5F)};
    const Transform to{{0, 0.2, 0.5}, turned(35, {0, 0.6F, 0.8F}), {2, 1.5F, 1}};
    const ObjectId object = studio.add(quad(), unlit(red), from);
    const vulkan::Readback then = studio.step();
    ok(studio.scene.set_transform(object, to));
    const Affine back = Affine(from) * ok(Affine(to).inverse());
    EXPECT_LT(worst_error(then, studio.step(), [&](const auto& p) { return back.apply(p); }),
              pixel_tolerance);
}

/// Its top edge goes with the second joint, and the target pulls its right edge to the right.
MeshDesc pliant_quad() {
    MeshDesc mesh = quad();
    mesh.influences = 1;
    mesh.joints = {0, 0, 1, 1};
    mesh.weights.assign(4, 1.0F);
    mesh.morph_targets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 0, 0}}}};
    return mesh;
}

/// Its clip moves one joint 1 m a second to the right. A skinned part follows that at y = 1, and a
/// rigid one at y = -1. A third stays at the origin.
ModelRef sliding_model() {
    const Material paint = ok(make_material(unlit(red)));
    const MeshRef rigid = ok(Mesh::create(quad()));
    const Matrix3x4 raised = Matrix3x4::from(Affine(Transform{{0, 1, 0}}));
    return ok(Model::create(
        {.parts = {{.mesh = ok(Mesh::create(pliant_quad())), .material = paint, .skin = 0},
                   {.mesh = rigid, .material = paint, .mount = {0, Affine(Transform{{0, -1, 0}})}},
                   {.mesh = rigid, .material = paint}},
         .joints = {{}},
         .skins = {{{0, 0}, {raised, raised}}},
         .clips = {
             ok(Clip::create({"slide", {{.times = {0, 2}, .values = {0, 0, 0, 2, 0, 0}}}}))}}));
}

TEST(Flow, FollowsEachPartOfEachCharacterWhileTheDeviceIsBehind) {
    SlowDevice device({.samples = 1, .upload = UploadPolicy::Reuse});
    FlowStudio studio;
    const ModelRef model = sliding_model();
    const ObjectId slow = ok(studio.scene.spawn(model, {{-1.5, 0, 0}}));
    const ObjectId fast = ok(studio.scene.spawn(model));
    for (int step = 0; step < 6; ++step) {
        ok(studio.scene.set_animation(slow, {.playing = {0, step / 16.0}}));
        ok(studio.scene.set_animation(fast, {.playing = {0, step / 4.0}}));
        ok(device->draw(studio.frame(), {{.camera = studio.camera, .read = studio.channels}}));
    }
    const vulkan::Readback last = device.finish().at(5);
    for (const double y : {-1.0, 1.0}) {
        EXPECT_TRUE(flows(last, {-1.2, y, 0}, 1, 0));
        EXPECT_TRUE(flows(last, {1.25, y, 0}, 4, 0));
    }
    EXPECT_EQ(flow_at(last, {0, 0, 0}), glm::vec4(0.0F));
}

TEST(Flow, FollowsSkinsAndMorphTargets) {
    FlowStudio studio;
    const ObjectId object = studio.add(pliant_quad(), unlit(red));
    const auto pose = [&](float lean, float weight) {
        std::array<Matrix3x4, 2> palette;
        palette[1].rows[0].w = lean;
        ok(studio.scene.set_palette(object, palette, {glm::dvec3(-3), glm::dvec3(3)}));
        ok(studio.scene.set_morph_weights(object, {&weight, 1}));
        return studio.step();
    };
    const auto rewind = [](double lean, double weight, double old_lean, double old_weight) {
        return [=](const glm::dvec3& p) {
            const double across = (p.x + 0.5 - lean * (p.y + 0.5)) / (1 + weight);
            return glm::dvec3(across * (1 + old_weight) + old_lean * (p.y + 0.5) - 0.5, p.y, 0);
        };
    };
    const vulkan::Readback at_rest = studio.step();
    const vulkan::Readback skinned = pose(0.5F, 0);
    EXPECT_LT(worst_error(at_rest, skinned, rewind(0.5, 0, 0, 0)), pixel_tolerance);
    const vulkan::Readback morphed = pose(0.5F, 0.75F);
    EXPECT_LT(worst_error(skinned, morphed, rewind(0.5, 0.75, 0.5, 0)), pixel_tolerance);
    const vulkan::Readback both = pose(-0.25F, 0.25F);
    EXPECT_LT(worst_error(morphed, both, rewind(-0.25, 0.25, 0.5, 0.75)), pixel_tolerance);
    EXPECT_TRUE(is_still(studio.step()));
}

TEST(Flow, FollowsADisplacementAndABillboard) {
    FlowStudio studio;
    const ObjectId shoved = studio.add(ok(Mesh::create(quad())),
                                       Material(ok(vulkan::make_layout(shaders::shove_glsl))));
    ok(studio.scene.set_values(shoved, {-1, 0, 0, 0}));
    studio.step({.time = 0.5});
    ok(studio.scene.set_values(shoved, {-0.75F, 0, 0, 0}));
    EXPECT_TRUE(flows(studio.step({.time = 1}), {0.25, 0, 0}, 12, 0));

    // It turns with a camera that goes round it, and so looks the same.
    ok(studio.scene.destroy(shoved));
    studio.add(quad(), unlit(red, {.billboard = true}));
    studio.step();
    ok(studio.scene.set_transform(studio.camera, look_at({3, 0, 4}, {0, 0, 0})));
    EXPECT_TRUE(flows(studio.step(), {0.32, 0.4, -0.24}, 0, 0));
}

TEST(Flow, IsZeroAcrossATeleportAReusedSlotAndACut) {
    FlowStudio studio;
    const ObjectId carrier = ok(studio.scene.create({}));
    const ObjectId rider = studio.add(quad(), unlit(red), {{-1, 1, 0}});
    ok(studio.scene.set_parent(rider, carrier));
    const ObjectId doomed = studio.add(quad(), unlit(red), {{-1, -1, 0}});
    studio.add(quad(), unlit(red), {{1, 1, 0}});
    studio.step();

    // The jump is in a frame that is dropped, and the camera moves meanwhile.
    ok(studio.scene.teleport(carrier, {{0, -0.5, 0}}));
    ok(studio.scene.destroy(doomed));
    static_cast<void>(studio.frame());
    const ObjectId heir = studio.add(quad(), unlit(red), {{1, -1, 0}});
    ASSERT_EQ(heir.index, doomed.index);
    studio.move(studio.camera, {0.25, 0, 5});
    const vulkan::Readback jumped = studio.step();
    EXPECT_EQ(flow_at(jumped, {-1, 0.5, 0}), glm::vec4(0.0F));
    EXPECT_EQ(flow_at(jumped, {1, -1, 0}), glm::vec4(0.0F));
    EXPECT_TRUE(flows(jumped, {1, 1, 0}, -4, 0));

    studio.move(heir, {0.5, -1, 0});
    EXPECT_TRUE(flows(studio.step(), {0.5, -1, 0}, -8, 0));

    // What is meant to be still has a path all the same, unless it is told to teleport.
    ok(studio.scene.set_mobility(heir, Mobility::Still));
    ok(studio.scene.set_mobility(carrier, Mobility::Still));
    studio.step();
    studio.move(heir, {1, -1, 0});
    studio.move(carrier, {0, -0.25, 0});
    const vulkan::Readback nudged = studio.step();
    EXPECT_TRUE(flows(nudged, {1, -1, 0}, 8, 0));
    EXPECT_TRUE(flows(nudged, {-1, 0.75, 0}, 0, -4));
    ok(studio.scene.teleport(carrier, {{0, -0.5, 0}}));
    EXPECT_TRUE(is_still(studio.step()));

    studio.move(rider, {-1, 0, 0});
    ok(studio.scene.teleport(studio.camera, look_at({1, 0, 5}, {0, 0, 0})));
    const vulkan::Readback cut = studio.step();
    EXPECT_TRUE(is_still(cut));
    EXPECT_EQ(cut.flow_since, std::nullopt);

    studio.move(rider, {-1, 1, 0});
    studio.lens.size = {48, 64};
    EXPECT_TRUE(is_still(studio.step()));
}

TEST(Flow, KnowsWhereSomethingOutOfViewWasOnceItHasBeenAskedFor) {
    for (const bool starts_whole : {false, true}) {
        FlowStudio studio;
        const ObjectId first = studio.add(quad(), unlit(red), {{-4, 0, 0}});
        const ObjectId second = studio.add(quad(), unlit(red), {{5, 0, 0}});
        studio.step({.whole_scene = starts_whole});
        studio.move(first, {-1, 0, 0});
        const vulkan::Readback seen = studio.step();
        if (starts_whole) {
            EXPECT_TRUE(flows(seen, {-1, 0, 0}, 48, 0));
        } else {
            EXPECT_TRUE(is_unknown(flow_at(seen, {-1, 0, 0})));
            EXPECT_EQ(std::ranges::count_if(seen.flow, is_unknown), 16 * 16);
        }

        studio.move(second, {1, 0, 0});
        studio.add(quad(), unlit(red), {{0, 1.25, 0}});
        const vulkan::Readback later = studio.step();
        EXPECT_TRUE(flows(later, {1, 0, 0}, -64, 0));
        EXPECT_TRUE(is_unknown(flow_at(later, {0, 1.25, 0}))) << "it was nowhere";
    }
}

TEST(Flow, DoesNotTakeWhatMovedOutOfViewAndCameToRestToHaveStoodStill) {
    FlowStudio studio;
    const ObjectId object = studio.add(quad(), unlit(red), {{-40, 0, 0}});
    const Snapshot first = studio.frame();
    studio.move(object, {0, 0, 0});
    for (int i = 0; i < 200; ++i) {
        static_cast<void>(studio.frame());
    }
    const Snapshot last = studio.frame();
    ASSERT_TRUE(last.blocks().back().version) << "it rests";
    studio.draw(first);
    EXPECT_TRUE(is_unknown(flow_at(studio.draw(last), {0, 0, 0})));
}

TEST(Flow, RunsBackwardsIfFramesAreDrawnInReverse) {
    FlowStudio studio;
    const ObjectId object = studio.add(quad(), unlit(red));
    const Snapshot first = studio.frame();
    studio.move(object, {0.5, 0, 0});
    studio.step();
    EXPECT_TRUE(flows(studio.draw(first), {0, 0, 0}, -8, 0));
}

TEST(Flow, FollowsTheVerticesOfAReplacedMeshIfItHasTheSameTriangles) {
    FlowStudio studio;
    const auto widened = [](float width) {
        MeshDesc mesh = quad();
        for (glm::vec3& position : mesh.positions) {
            position.x *= width;
        }
        return ok(Mesh::create(mesh));
    };
    const auto narrowing = [](double share, double rise) {
        return [=](const glm::dvec3& p) { return glm::dvec3(p.x * share, p.y - rise, 0); };
    };
    const MeshId mesh = ok(studio.scene.add_mesh(widened(1)));
    const Material paint = ok(make_material(unlit(red)));
    const ObjectId object = ok(studio.scene.create(
        {.appearance = {.mesh = mesh, .material = ok(studio.scene.add_material(paint))}}));
    const vulkan::Readback square = studio.step();

    ok(studio.scene.replace_mesh(mesh, widened(2)));
    const vulkan::Readback wide = studio.step();
    EXPECT_LT(worst_error(square, wide, narrowing(0.5, 0)), pixel_tolerance);

    const auto show_model_of = [&](const MeshRef& shape) {
        ok(studio.scene.set_appearance(
            object, {ok(Model::create({.parts = {{.mesh = shape, .material = paint}}}))}));
        return studio.step();
    };
    studio.move(object, {0, 0.5, 0});
    EXPECT_LT(worst_error(wide, show_model_of(widened(2.5F)), narrowing(0.8, 0.5)),
              pixel_tolerance);

    MeshDesc recut = quad();
    recut.indices = {1, 2, 3, 1, 3, 0};
    EXPECT_TRUE(is_unknown(flow_at(show_model_of(ok(Mesh::create(recut))), {0, 0.5, 0})));
    EXPECT_TRUE(is_still(studio.step()));
}

TEST(Flow, EachCameraHasItsOwnPast) {
    FlowStudio studio;
    const ObjectId object = studio.add(quad(), unlit(red));
    const CameraId slow = ok(studio.scene.add_camera(studio.lens, {{0, 0, 5}}));
    const auto draw_both = [&] {
        ok(studio.renderer->draw(studio.frame(),
                                 {{.camera = studio.camera, .read = studio.channels},
                                  {.camera = slow, .read = studio.channels}}));
        ok(studio.renderer->wait_idle());
        return studio.renderer->take_readbacks();
    };
    draw_both();
    studio.move(object, {0.5, 0, 0});
    studio.step();
    studio.move(object, {0.75, 0, 0});
    const std::vector<vulkan::Readback> seen = draw_both();
    EXPECT_TRUE(flows(seen.at(0), {0.75, 0, 0}, 4, 0));
    EXPECT_TRUE(flows(seen.at(1), {0.75, 0, 0}, 12, 0));
}

struct FlowHistory : testing::Test {
    bool show(const Snapshot& frame, const vulkan::Outputs& outputs = {}) {
        const bool staged = history.stage(frame, outputs);
        history.commit(frame);
        return staged;
    }
    bool show(Studio& studio, bool flow) {
        return show(studio.frame(), {{.camera = studio.camera, .read = {.flow = flow}}});
    }
    /// What is kept of the studio's camera. It expires when the history lets go of it.
    std::weak_ptr<const void> kept(Studio& studio) const {
        const Snapshot next = studio.frame();
        const vulkan::ShownFrame* shown = history.before(next, *next.find_view(studio.camera));
        return shown != nullptr ? shown->instances : nullptr;
    }

    vulkan::MotionHistory history;
};

TEST_F(FlowHistory, KeepsCamerasThatHaveAskedUntilTheirSceneAndItsSnapshotsHaveGone) {
    std::array<Studio, 2> studios;
    EXPECT_FALSE(show(studios[0], false));
    EXPECT_TRUE(show(studios[0], true));
    EXPECT_TRUE(kept(studios[1]).expired());
    show(studios[1], true);
    const std::weak_ptr first = kept(studios[0]);

    std::optional<Snapshot> waiting = studios[0].frame();
    ok(studios[0].scene.clear());
    show(studios[1], true);
    EXPECT_FALSE(first.expired());
    waiting.reset();
    show(studios[1], true);
    EXPECT_TRUE(first.expired());
    EXPECT_FALSE(kept(studios[1]).expired());
}

TEST_F(FlowHistory, KeepsADisabledCameraAndForgetsADestroyedOne) {
    Studio studio;
    const Snapshot before_it_was_made = studio.frame();
    studio.camera = ok(studio.scene.add_camera(studio.lens));
    show(studio, true);
    const std::weak_ptr shown = kept(studio);

    studio.lens.enabled = false;
    show(studio.frame());
    show(before_it_was_made);
    EXPECT_FALSE(shown.expired());
    ok(studio.scene.destroy(studio.camera));
    show(ok(studio.preparer.prepare(studio.scene)));
    EXPECT_TRUE(shown.expired());
}

TEST_F(FlowHistory, MakesFramesHoldTheWholeSceneOnlyWhileItFollowsACamera) {
    Studio studio;
    const auto is_whole = [&] {
        return ok(studio.preparer.prepare(studio.scene)).views().size() >
               (studio.scene.contains(studio.camera) ? 1U : 0U);
    };
    show(studio, false);
    EXPECT_FALSE(is_whole());
    show(studio, true);
    EXPECT_TRUE(is_whole());
    history = {};
    EXPECT_FALSE(is_whole());

    show(studio, true);
    ok(studio.scene.destroy(studio.camera));
    show(ok(studio.preparer.prepare(studio.scene)));
    EXPECT_FALSE(is_whole());
}

TEST(Flow, HasNoPerspectiveInAnOrthographicView) {
    FlowStudio studio;
    studio.lens.projection = Orthographic{.height = 4};
    studio.add(quad(), unlit(red), {{0, 0, -20}});
    studio.step();
    studio.move(studio.camera, {0.5, 0.25, 3});
    const vulkan::Readback seen = studio.step();
    EXPECT_TRUE(near({seen.flow[36 * 64 + 24], 0, 0}, {-8, 4, 0, 0}, 1e-3F));
    EXPECT_EQ(seen.flow[0], glm::vec2(0.0F));
}

TEST(Flow, ComesFromThePassThatDrawsThePictureWhereTheDeviceAllows) {
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    FlowStudio studio;
    studio.renderer = &renderer;
    const ObjectId solid = studio.add(quad(), unlit(red), {{-1, 0, 0}});
    const ObjectId pane =
        studio.add(quad(), unlit({0, 0, 1, 0.5F}, {AlphaMode::Blend}), {{9, 0, 0}});
    studio.channels = {.color = true, .depth = true, .labels = true, .flow = true};
    ok(renderer.warm_up(studio.frame({.whole_scene = true}),
                        {{.camera = studio.camera, .read = studio.channels}}));
    studio.step();
    studio.move(solid, {-1, 0.5, 0});
    EXPECT_TRUE(flows(studio.step(), {-1, 0.5, 0}, 0, -8));
    EXPECT_EQ(renderer.figures().draws, 1U);

    // Blended surfaces and picks are found afterwards.
    studio.move(pane, {1, 0, 0});
    const auto expect_both_followed = [&](double y) {
        studio.step();
        studio.move(solid, {-1, y - 0.5, 0});
        studio.move(pane, {1, y, 0});
        ok(studio.preparer.request_pick(studio.scene, studio.camera, {48, 28}));
        const vulkan::Readback seen = studio.step();
        EXPECT_TRUE(flows(seen, {1, y, 0}, 0, -4));
        EXPECT_EQ(studio.preparer.take_picks(studio.scene).at(0).object, pane);
        return seen;
    };
    EXPECT_TRUE(flows(expect_both_followed(0.25), {-1, -0.25, 0}, 0, 12));
    EXPECT_EQ(renderer.figures().pipelines_in_frames, 0U);

    // This is one image more than some devices can draw into at once.
    studio.channels.normals = true;
    EXPECT_TRUE(flows(expect_both_followed(0.5), {-1, 0, 0}, 0, -4));
}

} // namespace
} // namespace stillframe::test
