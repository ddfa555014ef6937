// Pictures that rounding, or a scale of zero, must not change.

#include "support/stage.hpp"

namespace stillframe::test {
namespace {

/// The orders in which three panes at one depth are drawn, while the camera slides past them.
std::size_t changes_of_order(const glm::dvec3& home, const glm::quat& facing, Mobility mobility,
                             bool one_model) {
    const glm::dmat3 axes = Affine(Transform{.rotation = facing}).linear;
    const Material glass(pbr_layout(), {AlphaMode::Blend});
    Stage stage;
    stage.white = ok(stage.scene.add_material(glass));
    ModelDesc window;
    for (const double across : {-0.3, 0.0, 0.3}) {
        const glm::dvec3 offset = axes * glm::dvec3{across, 0, -10};
        window.parts.push_back({.mesh = cube_mesh(),
                                .material = glass,
                                .mount = {.offset = Affine(Transform{offset, facing})}});
        if (!one_model) {
            stage.add_cube(home + offset, mobility);
        }
    }
    if (one_model) {
        ok(stage.scene.create({{ok(Model::create(window))}, {home}, {}, mobility}));
    }
    const ObjectId nearer = stage.add_cube(home + axes * glm::dvec3{0, 0, -9.99}, mobility);

    std::vector<std::pair<ObjectId, std::uint32_t>> last;
    std::size_t changes = 0;
    for (int i = 0; i < 100; ++i) {
        const glm::dvec3 slide{0.037 * i - 2, 0.011 * i, 0};
        ok(stage.scene.set_transform(stage.camera, {home + axes * slide, facing}));
        const Snapshot frame = stage.seal();
        std::vector<std::pair<ObjectId, std::uint32_t>> order;
        for (const Entry& entry : entries_in(frame, frame.views()[0])) {
            order.emplace_back(entry.instance.object, entry.instance.part);
        }
        EXPECT_TRUE(order.size() == 4 && order.back().first == nearer) << "a centimetre is no tie";
        changes += i > 0 && order != last ? 1 : 0;
        last = order;
    }
    return changes;
}

TEST(BlendedPanes, AtOneDepthKeepOneOrderWhileATurnedCameraSlides) {
    for (const glm::quat& facing :
         {glm::angleAxis(0.6F, y_axis), glm::angleAxis(2.2F, glm::normalize(glm::vec3{1, 2, 3}))}) {
        for (const double home : {0.0, 1e6}) {
            for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
                EXPECT_EQ(changes_of_order(glm::dvec3{home}, facing, mobility, false), 0U) << home;
                EXPECT_EQ(changes_of_order(glm::dvec3{home}, facing, mobility, true), 0U) << home;
            }
        }
    }
}

/// The winding of a sprite that gets `scale` in each of the ways that it can.
std::vector<bool> windings_at(const glm::vec3& scale, Mobility mobility) {
    Stage stage;
    const Transform scaled{{0, 0, -30}, glm::angleAxis(0.4F, y_axis), scale};
    const Transform mirror{.rotation = glm::angleAxis(0.3F, y_axis), .scale = {-1, 1, 1}};
    const Appearance sprite = stage.cube_at({}).appearance;
    const Appearance model{
        ok(Model::create({.parts = {{.mesh = cube_mesh(), .mount = {.offset = Affine(mirror)}},
                                    {.mesh = cube_mesh()}}}))};
    const auto create = [&](const Appearance& look, const Transform& place, ObjectId parent = {}) {
        return ok(stage.scene.create({look, place, parent, mobility}));
    };
    const std::array ids{create(sprite, scaled), create(sprite, scaled, create({}, {})),
                         create(sprite, scaled, create({}, mirror)),
                         create(sprite, {}, create({}, scaled)), create(model, scaled)};
    std::vector<bool> windings;
    for (const float blend : {1.0F, 0.5F}) {
        const Snapshot frame = stage.seal({.blend = blend});
        for (const ObjectId id : ids) {
            windings.push_back(entry_of_part(frame, id, 0).draw.mirrored);
        }
        windings.push_back(entry_of_part(frame, ids.back(), 1).draw.mirrored);
        ok(stage.scene.begin_step());
        ok(stage.scene.set_transform(ids[0], {{1, 0, -30}, {1, 0, 0, 0}, scale}));
    }
    return windings;
}

TEST(FlatSprites, HaveTheWindingThatTheyWouldHaveWithSomeThickness) {
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        for (const glm::vec2 sides :
             {glm::vec2{8, 8}, glm::vec2{-8, 8}, glm::vec2{8, -8}, glm::vec2{-8, -8}}) {
            glm::vec3 flat{0.0F};
            flat[(axis + 1) % 3] = sides.x;
            flat[(axis + 2) % 3] = sides.y;
            glm::vec3 thick = flat;
            thick[axis] = 1.0F;
            for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
                EXPECT_EQ(windings_at(flat, mobility), windings_at(thick, mobility))
                    << "at scale " << flat.x << ", " << flat.y << ", " << flat.z;
            }
        }
    }
}

TEST(Views, OfAChildCameraOrLightIgnoreItsScaleEvenWhenItIsZero) {
    const Transform mount{{1, 2, 3}, glm::angleAxis(0.5F, y_axis), glm::vec3{2.0F}};
    const glm::quat turn = glm::angleAxis(0.8F, glm::vec3{1, 0, 0});
    const glm::vec3 forward = mount.rotation * turn * glm::vec3{0, 0, -1};
    for (const glm::vec3 scale : {glm::vec3{0}, glm::vec3{1, 0, 1}, glm::vec3{1, 1, 0},
                                  glm::vec3{0, -1, 1}, glm::vec3{1e-30F}}) {
        Stage stage;
        const ObjectId parent = ok(stage.scene.create({.transform = mount}));
        for (const ObjectId id : {ObjectId{stage.camera}, ObjectId{stage.add_sun()}}) {
            ok(stage.scene.set_parent(id, parent));
            ok(stage.scene.set_transform(id, {{0, 1, 0}, turn, scale}));
        }
        for (const float blend : {1.0F, 0.5F}) {
            const Snapshot frame = stage.seal({.blend = blend});
            const View& view = frame.views()[0];
            EXPECT_LT(glm::distance(view.origin + glm::dvec3(view.eye), glm::dvec3{1, 4, 3}), 1e-5);
            EXPECT_LT(glm::distance(glm::mat3(view.view) * forward, glm::vec3{0, 0, -1}), 1e-5F);
            EXPECT_LT(glm::distance(frame.lights()[0].direction, forward), 1e-5F);
            ok(stage.scene.begin_step());
            ok(stage.scene.set_transform(stage.camera, {{0, 1, 0}, turn, scale}));
        }
    }
}

/// How many pixels from its true place a device would put the corner of a 1 mm cube, 3 mm away.
double error_of_a_close_up(double other_camera_distance, Mobility mobility, bool from_blocks) {
    const glm::dvec3 place{37.3, 11.1, -5.7};
    Stage stage;
    ok(stage.scene.set_transform(stage.camera,
                                 {place + glm::dvec3{0.6, 0, 0.8} * other_camera_distance}));
    const Transform eye = look_at(place + glm::dvec3{0.001, 0.001, 0.003}, place);
    const CameraId close =
        ok(stage.scene.add_camera({.projection = Perspective{.near_plane = 1e-4F}}, eye));
    stage.add_cube(place + 20.0, mobility);
    ObjectDesc speck = stage.cube_at(place, mobility);
    speck.transform.scale = glm::vec3{1e-3F};
    const ObjectId id = ok(stage.scene.create(speck));

    const Snapshot frame = stage.seal();
    const View& view = *frame.find_view(close);
    const Entry entry = entry_of(frame, id, 1).value();
    Matrix3x4 to_origin = frame.transforms()[entry.index];
    glm::mat4 to_view = view.view;
    if (from_blocks) {
        const std::span order = frame.instances_of(entry.draw);
        const std::uint32_t at =
            frame.entries()[entry.draw.first +
                            (std::ranges::find(order, entry.index) - order.begin())];
        const InstancePlacement& placed =
            frame.blocks()[at / InstanceBlock::capacity].placements[at % InstanceBlock::capacity];
        to_origin = Matrix3x4::from({placed.linear, placed.position}, view.position);
        to_view = glm::mat3(view.view);
    }
    const glm::vec4 drawn =
        view.projection * to_view * glm::vec4{to_origin.apply(glm::vec3{0.5F}), 1.0F};
    const glm::dvec3 seen = (place + 0.0005 - eye.position) * glm::dmat3(Affine(eye).linear);
    const glm::dvec4 wanted = glm::dmat4(view.projection) * glm::dvec4{seen, 1.0};
    return glm::length((glm::dvec2(drawn) / double{drawn.w} - glm::dvec2(wanted) / wanted.w) *
                       glm::dvec2{640, 360});
}

void expect_close_ups_to_be_exact(bool from_blocks) {
    for (const double distance : {0.5, 20.0, 100.0, 250.0, 5000.0}) {
        for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
            EXPECT_LT(error_of_a_close_up(distance, mobility, from_blocks), 0.05)
                << distance << " m away";
        }
    }
}

TEST(CloseUps, DrawnFromBlocksAreExactWhereverAnotherCameraStands) {
    expect_close_ups_to_be_exact(true);
}

TEST(CloseUps, DrawnFromTheFlatArraysAreExactWhereverAnotherCameraStands) {
    expect_close_ups_to_be_exact(false);
}

TEST(FarChildren, OfASpinningParentAreDrawnWhereWorldTransformSays) {
    const glm::vec3 pole = glm::normalize(glm::vec3{0.1F, 1, 0.4F});
    for (const int depth : {1, 2, 4}) {
        for (const bool stepped : {false, true}) {
            Stage stage;
            const ObjectId planet = ok(stage.scene.create({}));
            ObjectId parent = planet;
            for (int level = 1; level < depth; ++level) {
                parent = ok(stage.scene.create(
                    {.transform = {{0, 1e3, 0}, glm::angleAxis(0.7F, glm::vec3{1, 0, 0})},
                     .parent = parent}));
            }
            std::array<ObjectId, 2> houses;
            for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
                ObjectDesc house = stage.cube_at({3.81e6, 0, 5.08e6}, mobility);
                house.parent = parent;
                houses[std::size_t(mobility)] = ok(stage.scene.create(house));
            }
            double worst = 0.0;
            for (int i = 0; i < 20; ++i) {
                ok(stepped ? stage.scene.begin_step() : Result<>{});
                ok(stage.scene.set_transform(planet, {{}, glm::angleAxis(0.31F * float(i), pole)}));
                const glm::dvec3 said = ok(stage.scene.world_transform(houses[0])).position;
                ok(stage.scene.teleport(stage.camera, {said + glm::dvec3{0, 0, 10}}));
                const Snapshot frame = stage.seal();
                for (const ObjectId house : houses) {
                    worst = std::max(worst,
                                     glm::distance(entry_of_part(frame, house, 0).position, said));
                }
            }
            EXPECT_LT(worst, 1e-4) << "at depth " << depth;
        }
    }
}

} // namespace
} // namespace stillframe::test
