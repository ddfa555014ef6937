// Real queries, whose results come back three frames late.

#include "slow_device.hpp"

#include <functional>

namespace stillframe::test {
namespace {

/// A run, beside the same run with occlusion off.
struct Comparison {
    std::vector<int> wrong_frames;
    std::vector<std::uint64_t> triangles; ///< As the device counted them, for each frame.
    std::vector<std::uint64_t> triangles_off;
    OcclusionCounts counts;
};

/// A camera at z = 5 faces a wall, 2 m high and 4 m wide, that stands on y = -1 at z = 0.
struct Street : PlainStudio {
    explicit Street(OcclusionMode mode, const Pbr& wall = unlit(green)) : PlainStudio({48, 48}) {
        lens.projection = Perspective{};
        preparer.set_settings({.occlusion = mode});
        add(quad(), wall, {.scale = {4, 2, 1}});
    }

    ObjectId add_prop(const Transform& transform, Mobility mobility = Mobility::Moving) {
        return ok(scene.create({.appearance = prop, .transform = transform, .mobility = mobility}));
    }

    Comparison play(SlowDevice& device, int frames, const std::function<void(int)>& edit = {});

    Appearance prop{.mesh = ok(scene.add_mesh(ok(Mesh::create(heavy_cube())))),
                    .material = ok(scene.add_material(ok(
                        make_material({.base_color = red, .surface = {.double_sided = true}}))))};
};

Comparison Street::play(SlowDevice& device, int frames, const std::function<void(int)>& edit) {
    Comparison run;
    const auto count = [&](Preparer& of, std::vector<std::uint64_t>& triangles) {
        of.drain_feedback(scene);
        if (const auto figures = of.device_figures(camera)) {
            triangles.push_back(figures->latest.triangles);
        }
    };
    Preparer off({.occlusion = OcclusionMode::Off});
    std::vector<Snapshot> references;
    for (int number = 0; number < frames; ++number) {
        if (edit) {
            edit(number);
        }
        ok(device->draw(frame(), color()));
        references.push_back(ok(off.prepare(scene)));
        device.leave_pending(2);
        count(preparer, run.triangles);
    }
    for (const std::uint64_t pending : {1, 0}) {
        device.leave_pending(pending);
        count(preparer, run.triangles);
    }
    run.counts = preparer.occlusion_counts();
    EXPECT_EQ(device.waits(), 0U);
    EXPECT_EQ(run.counts.too_old + run.counts.stale_slot + run.counts.unknown_slot, 0U);

    const std::vector<vulkan::Readback> shown = device.finish();
    for (int number = 0; number < frames; ++number) {
        ok(device->draw(references[number], color()));
        if (differing_pixels(picture_of(device.finish().at(0)), picture_of(shown.at(number))) > 0) {
            run.wrong_frames.push_back(number);
        }
        count(off, run.triangles_off);
    }
    return run;
}

// A software device runs only some of so many tests at first.
TEST(ManyTests, AllThatIsHiddenIsFoundByTheFourthFrame) {
    Street street(OcclusionMode::Exact);
    street.preparer.set_settings({.occlusion_budget = 2048});
    for (int row = 0; row < 30; ++row) {
        for (int column = 0; column < 35; ++column) {
            street.add_prop({.position = {0.1 * column - 1.7, 0.06 * row - 0.9, -3},
                             .scale = glm::vec3(0.05F)});
        }
    }
    const ObjectId late = street.add_prop({{0, 0, -2}});
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    const auto draw = [&] {
        vulkan::Picture picture = ok(renderer.render(street.frame()));
        street.preparer.drain_feedback(street.scene);
        return picture;
    };
    draw();
    EXPECT_EQ(street.preparer.occlusion_counts().applied_occluded < 100,
              vulkan::is_software(renderer));
    draw();
    draw();
    const vulkan::Picture wall_alone = draw();
    EXPECT_EQ(street.preparer.device_figures(street.camera).value().latest.triangles, 2U);
    ok(street.scene.set_transform(late, {{0, 2.5, -2}}));
    EXPECT_GT(differing_pixels(draw(), wall_alone), 9U);
}

class LateResults : public testing::Test {
protected:
    /// An edit that raises no revision leaves results to be matched by object id alone.
    enum class Matching : std::uint8_t { ByRevision, ByIdAlone };

    Comparison rebuild_tower(int when, Matching matching) {
        Street street(OcclusionMode::Latent);
        const ObjectId box = street.add_prop({{0, -0.5, -3}});
        MeshDesc tower = heavy_cube();
        for (glm::vec3& position : tower.positions) {
            position.y = 10 * position.y + 4.5F;
        }
        const MeshId tall = ok(street.scene.add_mesh(ok(Mesh::create(tower))));
        return street.play(device, when + 5, [&](int frame) {
            if (frame == when) {
                ok(matching == Matching::ByRevision
                       ? street.scene.set_appearance(
                             box, {.mesh = tall, .material = street.prop.material})
                       : street.scene.set_transform(box,
                                                    {.position = {0, 4, -3}, .scale = {1, 10, 1}}));
            }
        });
    }

    Comparison cut_to_props(int when, Matching matching) {
        Street street(OcclusionMode::Latent);
        for (int row = 0; row < 10; ++row) {
            for (int column = 0; column < 20; ++column) {
                street.add_prop({.position = {0.2 * column - 1.9, 0.2 * row - 0.9, -3},
                                 .scale = glm::vec3(0.15F)},
                                row < 5 ? Mobility::Still : Mobility::Moving);
            }
        }
        const Transform behind = look_at({0, 0, -7}, {0, 0, 0});
        return street.play(device, when + 5, [&](int frame) {
            if (frame == when) {
                ok(matching == Matching::ByRevision
                       ? street.scene.teleport(street.camera, behind)
                       : street.scene.set_transform(street.camera, behind));
            }
        });
    }

    static constexpr std::uint64_t wall_triangles = 2;
    static constexpr std::uint64_t prop_triangles = 264;
    const std::vector<int> none;
    SlowDevice device{{.samples = 1, .frames_in_flight = 3}};
};

TEST_F(LateResults, NeverHideATowerThatWasRebuiltFromAHiddenBox) {
    const Comparison early = rebuild_tower(2, Matching::ByRevision);
    EXPECT_EQ(early.wrong_frames, none);
    EXPECT_EQ(early.counts.stale_object, 2U);

    const Comparison late = rebuild_tower(6, Matching::ByRevision);
    EXPECT_EQ(late.wrong_frames, none);
    EXPECT_EQ(late.triangles.at(5), wall_triangles);
    EXPECT_EQ(late.triangles.at(6), wall_triangles + prop_triangles);
}

TEST_F(LateResults, NeverHideTwoHundredPropsThatACutBringsIntoView) {
    const Comparison early = cut_to_props(2, Matching::ByRevision);
    EXPECT_EQ(early.wrong_frames, none);
    EXPECT_GT(early.counts.wrong_camera, 200U);

    const Comparison late = cut_to_props(6, Matching::ByRevision);
    EXPECT_EQ(late.wrong_frames, none);
    EXPECT_EQ(late.triangles.at(5), wall_triangles);
    EXPECT_EQ(late.triangles.at(6), wall_triangles + 200 * prop_triangles);
}

TEST_F(LateResults, MakeTheTowerAndThePropsFlickerIfMatchedByIdAlone) {
    EXPECT_EQ(rebuild_tower(2, Matching::ByIdAlone).wrong_frames, std::vector{4});
    EXPECT_EQ(rebuild_tower(6, Matching::ByIdAlone).wrong_frames, (std::vector{6, 7, 8}));
    EXPECT_EQ(cut_to_props(2, Matching::ByIdAlone).wrong_frames, std::vector{4});
    EXPECT_EQ(cut_to_props(6, Matching::ByIdAlone).wrong_frames, (std::vector{6, 7, 8}));
}

TEST_F(LateResults, NeverReachTheStatueThatTookAHiddenCratesSlot) {
    Street street(OcclusionMode::Latent);
    const ObjectId crate = street.add_prop({{0, -0.5, -3}});
    const Comparison run = street.play(device, 7, [&](int frame) {
        if (frame == 1) {
            ok(street.scene.destroy(crate));
        } else if (frame == 2) {
            EXPECT_EQ(street.add_prop({{0, 0, 2}}).index, crate.index);
        }
    });
    EXPECT_EQ(run.wrong_frames, none);
    EXPECT_EQ(run.counts.stale_object, 1U);
    EXPECT_EQ(run.counts.applied_occluded, 0U);
}

TEST_F(LateResults, DoNotHideARoomThatTheCameraStepsIntoOrUpTo) {
    for (const OcclusionMode mode : {OcclusionMode::Latent, OcclusionMode::Exact}) {
        for (const double z : {-3.0, -2.45}) {
            Street street(mode);
            street.add_prop({{0, 0, -3}});
            const Comparison run = street.play(device, 10, [&](int frame) {
                ok(street.scene.set_transform(street.camera, {{0, 0, frame < 6 ? 5.0 : z}}));
            });
            EXPECT_EQ(run.wrong_frames, none);
            EXPECT_EQ(run.triangles.at(5), wall_triangles);
            EXPECT_GE(run.triangles.at(6), prop_triangles);
        }
    }
}

TEST_F(LateResults, HideNothingBehindGlassOrBehindTheHolesInAMask) {
    const auto masked = [](std::uint8_t alpha) {
        const TextureRef halves =
            ok(Texture::create({.size = {2, 1}, .rgba = {0, 255, 0, 255, 0, 255, 0, alpha}}));
        return Pbr{.surface = {AlphaMode::Mask},
                   .base_color_texture = {halves, {.magnify = Filter::Nearest}}};
    };
    const auto behind = [&](const Pbr& wall, double x) {
        Street street(OcclusionMode::Latent, wall);
        street.add_prop({{x, 0, -3}});
        const Comparison run = street.play(device, 6);
        EXPECT_EQ(run.wrong_frames, none);
        return run.counts.applied_occluded;
    };
    EXPECT_EQ(behind(unlit({0, 1, 0, 0.9F}, {AlphaMode::Blend}), 1.5), 0U);
    EXPECT_EQ(behind(masked(0), 1.5), 0U);
    EXPECT_EQ(behind(masked(0), -1.5), 6U);
    EXPECT_EQ(behind(masked(255), 1.5), 6U);
}

/// The camera slides past the wall, which uncovers rows of props and their shadows.
Comparison slide_past(SlowDevice& device, OcclusionMode mode) {
    Street street(mode);
    street.lens.style.shading = Shading::Lit;
    street.lens.cascades = {.count = 1, .distance = 15};
    street.set_sky(0.3F);
    street.shine({.shadow_resolution = 128}, {-3, 2, -1});
    street.add(cube(), {}, {.position = {0, -1.6, 0}, .scale = {30, 1, 30}});
    std::vector<ObjectId> props;
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 6; ++column) {
            props.push_back(street.add_prop(
                {.position = {0.8 * column - 2, -0.6, -2.0 - row}, .scale = glm::vec3(0.5F)},
                row % 2 == 0 ? Mobility::Still : Mobility::Moving));
        }
    }
    return street.play(device, 24, [&](int frame) {
        const double x = 0.4 * std::max(frame - 6, 0);
        ok(street.scene.set_transform(street.camera, look_at({x, 0, 5}, {0, 0, -3})));
        ok(street.scene.set_transform(props[8], {{-0.4, 0.2 * frame - 1, -3.5}}));
    });
}

TEST(ExactOcclusion, EqualsOcclusionOffWhileThingsAreUncoveredAndDrawsFewerTriangles) {
    // With several samples, SwiftShader takes each one's depth at its mirror image across the
    // pixel's middle. A face that is seen edge-on then shows through walls with occlusion off.
    const bool misplaces_depths = shared_renderer().device_name().starts_with("SwiftShader");
    for (const bool strict : {false, true}) {
        SlowDevice device({.samples = misplaces_depths ? 1U : 4U, .frames_in_flight = 3}, strict);
        const Comparison run = slide_past(device, OcclusionMode::Exact);
        EXPECT_EQ(run.wrong_frames, std::vector<int>());
        EXPECT_LT(run.triangles.at(6), run.triangles_off.at(6) / 4);
        EXPECT_GT(run.triangles.back(), 2 * run.triangles.at(6));
        if (!strict) {
            EXPECT_GT(slide_past(device, OcclusionMode::Latent).wrong_frames.size(), 3U);
        }
    }
}

} // namespace
} // namespace stillframe::test
