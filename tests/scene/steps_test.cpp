// What a frame shows between two steps, where a step holds more than an ordinary move.

#include "support/stage.hpp"

#include <functional>

namespace stillframe::test {
namespace {

Matrix3x4 shifted_along_x(double x) {
    return Matrix3x4::from(Affine(Transform{{x, 0, 0}}));
}

TEST(Steps, AStillObjectThatJumpsAndThenStartsToMoveIsNotBlended) {
    const Transform landing{{100, 0, -500}};
    const std::vector<std::function<void(Stage&, ObjectId&)>> jumps{
        [&](Stage& stage, ObjectId& id) { ok(stage.scene.teleport(id, landing)); },
        [&](Stage& stage, ObjectId& id) { ok(stage.scene.set_transform(id, landing)); },
        [&](Stage& stage, ObjectId& id) { ok(stage.scene.set_affine(id, Affine(landing))); },
        [&](Stage& stage, ObjectId& id) { id = stage.add_cube(landing.position, Mobility::Still); },
        [&](Stage& stage, ObjectId& id) {
            ok(stage.scene.set_parent(id, ok(stage.scene.create({}))));
        }};
    for (std::size_t i = 0; i < jumps.size(); ++i) {
        Stage stage;
        ObjectId id = stage.add_cube({0, 0, -500}, Mobility::Still);
        ok(stage.scene.begin_step());
        jumps[i](stage, id);
        ok(stage.scene.set_mobility(id, Mobility::Moving));
        ok(stage.scene.set_transform(id, {{110, 0, -500}}));
        EXPECT_NEAR(entry_of_part(stage.seal({.blend = 0.5F}), id, 0).position.x, 110, 1e-3) << i;

        ok(stage.scene.begin_step());
        ok(stage.scene.set_transform(id, {{120, 0, -500}}));
        EXPECT_NEAR(entry_of_part(stage.seal({.blend = 0.5F}), id, 0).position.x, 115, 1e-3) << i;
    }
}

TEST(Steps, AMatrixThatGrowsFromNothingOrShrinksToItDoesNotTurn) {
    const std::array rotations{glm::angleAxis(3.0F, y_axis),
                               glm::angleAxis(1.1F, glm::normalize(glm::vec3{1, 2, 3}))};
    const std::array<glm::vec3, 6> flat_scales{
        {{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}, {2, 0, 0}, {0, 0, 2}}};
    for (const glm::quat& rotation : rotations) {
        const auto at_scale = [&](const glm::vec3& scale) {
            return Affine(Transform{{0, 0, -5}, rotation, scale});
        };
        for (const glm::vec3& flat : flat_scales) {
            for (const auto& [from, to] :
                 {std::pair{flat, glm::vec3{1}}, std::pair{glm::vec3{1}, flat}}) {
                Stage stage;
                const ObjectId id = stage.add_cube({});
                ok(stage.scene.set_affine(id, at_scale(from)));
                ok(stage.scene.begin_step());
                ok(stage.scene.set_affine(id, at_scale(to)));
                const Snapshot frame = stage.seal({.blend = 0.25F});
                const glm::mat3 error =
                    frame.transforms()[entry_of_part(frame, id, 0).index].affine().linear -
                    at_scale(glm::mix(from, to, 0.25F)).linear;
                EXPECT_LT(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]),
                          1e-4F)
                    << "from scale " << from.x << from.y << from.z << " to " << to.x << to.y
                    << to.z;
            }
        }
    }
}

/// A figure whose one clip carries it 100 m along +X, so that its palette tells the clip's time.
class ClipAcrossAStep {
public:
    ClipAcrossAStep(float duration, bool fading_in) : duration_(duration), fading_in_(fading_in) {
        ModelDesc desc = figure_desc();
        const Channel carry{.times = {0, duration}, .values = {0, 0, 0, 100, 0, 0}};
        desc.clips[0] = ok(Clip::create({"carry", {carry}}));
        id_ = ok(stage_.scene.spawn(ok(Model::create(desc)), {{0, 0, -500}}));
    }

    /// Both are shares of the clip's duration. The figure also rises by 2 m.
    void step(double from, double to, Ending ending) {
        play(from, ending);
        ok(stage_.scene.begin_step());
        play(to, ending);
        ok(stage_.scene.set_transform(id_, {{0, 2, -500}}));
    }

    /// How far through the clip a frame shows it.
    double share_at(float blend) {
        const Snapshot frame = stage_.seal({.blend = blend});
        const Entry entry = entry_of_part(frame, id_, 0);
        EXPECT_NEAR(entry.position.y, 2 * blend, 1e-3);
        return frame.palettes()[entry.instance.palette].translation().x / (fading_in_ ? 50 : 100);
    }

private:
    void play(double share, Ending ending) {
        const Playback carry{0, share * duration_, ending};
        ok(stage_.scene.set_animation(id_,
                                      fading_in_ ? Animation{{1}, carry, 0.5F} : Animation{carry}));
    }

    Stage stage_;
    ObjectId id_;
    float duration_;
    bool fading_in_;
};

template <class Check>
void with_each_clip(double from, double to, Ending ending, const Check& check) {
    for (const float duration : {0.5F, 1.0F, 4.0F}) {
        for (const bool fading_in : {false, true}) {
            SCOPED_TRACE(testing::Message() << "from " << from << " to " << to << " of " << duration
                                            << (fading_in ? " s, fading in" : " s"));
            ClipAcrossAStep clip(duration, fading_in);
            clip.step(from, to, ending);
            check(clip);
        }
    }
}

void expect_restart_to_show_one_end(double from, Ending ending) {
    with_each_clip(from, 0.0, ending, [&](ClipAcrossAStep& clip) {
        for (const float blend : {0.25F, 0.5F, 0.75F}) {
            const double shown = clip.share_at(blend);
            EXPECT_LT(std::min(std::abs(shown), std::abs(shown - std::min(from, 1.0))), 1e-4)
                << "blend " << blend << " shows " << shown;
        }
    });
}

TEST(Steps, ARestartedClipShowsOneOfItsTwoMomentsWhileThePositionBlends) {
    for (const double from : {1.0, 0.9, 0.6, 1.5}) {
        expect_restart_to_show_one_end(from, Ending::Clamp);
    }
}

TEST(Steps, ALoopRestartedFromItsMiddleShowsOneOfItsTwoMoments) {
    expect_restart_to_show_one_end(0.5, Ending::Loop);
}

TEST(Steps, ALoopPlayedBackwardsWraps) {
    for (const double to : {0.99, -0.01}) {
        with_each_clip(0.01, to, Ending::Loop, [](ClipAcrossAStep& clip) {
            EXPECT_NEAR(clip.share_at(0.25F), 0.005, 1e-4);
            EXPECT_NEAR(clip.share_at(0.75F), 0.995, 1e-4);
        });
    }
}

TEST(Steps, AClipThatIsPlayedEitherWayIsBlended) {
    for (const Ending ending : {Ending::Clamp, Ending::Loop}) {
        for (const double to : {0.48, 0.52}) {
            with_each_clip(0.5, to, ending, [&](ClipAcrossAStep& clip) {
                EXPECT_NEAR(clip.share_at(0.25F), std::lerp(0.5, to, 0.25), 1e-4);
            });
        }
    }
}

/// One of the ways in which a host poses an object, used to carry its cube along +X.
enum class HostPose : std::uint8_t {
    Joints,
    JointsUnderARigidPart,
    Palette,
    PaletteOfALoneMesh,
    Weights,
    WeightsOfALoneMesh
};

class PosedByItsHost : public testing::TestWithParam<HostPose> {
protected:
    PosedByItsHost() {
        ModelDesc desc = figure_desc();
        MeshDesc body = desc.parts[0].mesh->desc();
        body.morph_targets = {{.positions = std::vector(8, glm::vec3{1, 0, 0})}};
        desc.parts[0].mesh = ok(Mesh::create(body));
        desc.parts[0].first_weight = 0;
        desc.morph_weights = {0.0F};
        if (GetParam() == HostPose::JointsUnderARigidPart) {
            desc.parts[0] = {.mesh = cube_mesh(), .mount = {.joint = 1}};
        }
        ok(stage.scene.replace_mesh(stage.cube, desc.parts[0].mesh));
        if (GetParam() != HostPose::PaletteOfALoneMesh &&
            GetParam() != HostPose::WeightsOfALoneMesh) {
            ok(stage.scene.set_appearance(id, {ok(Model::create(desc))}));
        }
    }

    void carry_to(float x) {
        const std::array matrices{shifted_along_x(x), shifted_along_x(x)};
        if (GetParam() <= HostPose::JointsUnderARigidPart) {
            ok(stage.scene.set_pose(id, matrices));
        } else if (GetParam() <= HostPose::PaletteOfALoneMesh) {
            ok(stage.scene.set_palette(id, matrices, {{x - 1, -1, -1}, {x + 1, 1, 1}}));
        } else {
            ok(stage.scene.set_morph_weights(id, std::array{x}));
        }
    }

    /// Where the cube's centre is drawn along X.
    double shown_at(float blend) {
        const Snapshot frame = stage.seal({.blend = blend});
        const Entry entry = entry_of_part(frame, id, 0);
        double x = entry.position.x;
        if (entry.instance.palette != no_index) {
            x += frame.palettes()[entry.instance.palette + 1].translation().x;
        }
        if (entry.instance.morph_weights != no_index) {
            x += frame.morph_weights()[entry.instance.morph_weights];
        }
        return x;
    }

    Stage stage;
    ObjectId id = stage.add_cube({0, 0, -20});
};

TEST_P(PosedByItsHost, IsBlendedWithItsPositionFromTheLastPoseOfTheStepBefore) {
    carry_to(1);
    for (const float start : {1.0F, 3.0F}) {
        ok(stage.scene.begin_step());
        carry_to(-9);
        carry_to(start + 2);
        ok(stage.scene.set_transform(id, {{(start + 1) / 2, 0, -20}}));
        for (const float blend : {0.25F, 1.0F, 0.0F}) {
            EXPECT_NEAR(shown_at(blend), start + (start - 1) / 2 + 3 * blend, 1e-3) << blend;
        }
    }
    ok(stage.scene.begin_step());
    EXPECT_NEAR(shown_at(0.25F), 7, 1e-3) << "a step with no new pose shows the latest";
}

TEST_P(PosedByItsHost, IsSelectedWhereItIsShownThoughNeitherStepIsInSight) {
    for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
        ok(stage.scene.set_mobility(id, mobility));
        carry_to(-100);
        ok(stage.scene.begin_step());
        carry_to(100);
        EXPECT_NEAR(shown_at(0.5F), 0, 1e-3);
    }
}

TEST_P(PosedByItsHost, IsNotBlendedInTheStepOfATeleport) {
    for (const bool teleport_first : {false, true}) {
        carry_to(1);
        ok(stage.scene.begin_step());
        ok(teleport_first ? stage.scene.teleport(id, {{0, 0, -20}}) : Result<>{});
        carry_to(3);
        ok(teleport_first ? Result<>{} : stage.scene.teleport(id, {{0, 0, -20}}));
        EXPECT_NEAR(shown_at(0.25F), 3, 1e-3);
    }
}

std::string name_of_host_pose(const testing::TestParamInfo<HostPose>& pose) {
    return std::array{"Joints",  "JointsUnderARigidPart", "Palette", "PaletteOfALoneMesh",
                      "Weights", "WeightsOfALoneMesh"}[pose.index];
}

INSTANTIATE_TEST_SUITE_P(Steps, PosedByItsHost,
                         testing::Values(HostPose::Joints, HostPose::JointsUnderARigidPart,
                                         HostPose::Palette, HostPose::PaletteOfALoneMesh,
                                         HostPose::Weights, HostPose::WeightsOfALoneMesh),
                         name_of_host_pose);

} // namespace
} // namespace stillframe::test
