#pragma once

// A small scene with a camera, and ways to read back what a frame made of it.

#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>

#include "support/contents.hpp"
#include "support/results.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

namespace stillframe::test {

inline constexpr glm::vec3 y_axis{0.0F, 1.0F, 0.0F};

/// A cube of side one, whose triangles are listed `repeats` times.
inline MeshDesc cube_desc(std::size_t repeats = 1) {
    MeshDesc cube{.name = "cube"};
    for (int corner = 0; corner < 8; ++corner) {
        cube.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F);
    }
    for (std::size_t i = 0; i < repeats; ++i) {
        cube.indices.insert(cube.indices.end(),
                            {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                             2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5});
    }
    return cube;
}

inline MeshRef cube_mesh(std::size_t repeats = 1) {
    return ok(Mesh::create(cube_desc(repeats)));
}

/// A chain of joints up +Y, with `parts` cubes skinned to its last one by skins that are equal.
/// Clip 0 carries it 25 m along +X in one second, and clip 1 turns it a quarter about +Z.
inline ModelDesc figure_desc(std::uint32_t joints = 2, std::uint32_t parts = 1) {
    ModelDesc figure{.name = "figure"};
    Skin skin;
    for (std::uint32_t i = 0; i < joints; ++i) {
        figure.joints.push_back(
            {.parent = i - 1, .translation = {0.0F, 1.0F / float(joints), 0.0F}});
        skin.joints.push_back(i);
        skin.inverse_binds.emplace_back();
    }
    MeshDesc body = cube_desc();
    body.influences = 1;
    body.joints.assign(8, static_cast<std::uint16_t>(joints - 1));
    body.weights.assign(8, 1.0F);
    for (std::uint32_t i = 0; i < parts; ++i) {
        figure.skins.push_back(skin);
        figure.parts.push_back({.mesh = ok(Mesh::create(body)), .skin = i});
    }
    const Channel carry{.times = {0, 1}, .values = {0, 0, 0, 25, 0, 0}};
    const Channel turn{
        .property = Property::Rotation, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0, 1, 1}};
    figure.clips = {ok(Clip::create({"carry", {carry}})), ok(Clip::create({"turn", {turn}}))};
    return figure;
}

inline ModelRef figure_model(std::uint32_t joints = 2, std::uint32_t parts = 1) {
    return ok(Model::create(figure_desc(joints, parts)));
}

/// One instance, as one view draws it.
struct Entry {
    std::uint32_t index = 0;
    Instance instance;
    Draw draw;
    glm::dvec3 position{0.0};
};

inline std::vector<Entry> entries_in(const Snapshot& frame, const View& view, Slice<Draw> draws) {
    std::vector<Entry> entries;
    for (const Draw& draw : frame[draws]) {
        for (const std::uint32_t index : frame.instances_of(draw)) {
            entries.push_back({index, frame.instances()[index], draw,
                               view.origin + glm::dvec3(frame.transforms()[index].translation())});
        }
    }
    return entries;
}

inline std::vector<Entry> entries_in(const Snapshot& frame, const View& view) {
    std::vector<Entry> entries;
    for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
        std::ranges::copy(entries_in(frame, view, draws), std::back_inserter(entries));
    }
    return entries;
}

inline std::optional<Entry> entry_of(const Snapshot& frame, ObjectId id, std::size_t view = 0) {
    for (const Entry& entry : entries_in(frame, frame.views()[view])) {
        if (entry.instance.object == id) {
            return entry;
        }
    }
    return std::nullopt;
}

/// One part of an object, as the first view draws it. It ends the test if that view does not.
inline Entry entry_of_part(const Snapshot& frame, ObjectId id, std::uint32_t part) {
    for (const Entry& entry : entries_in(frame, frame.views()[0])) {
        if (entry.instance.object == id && entry.instance.part == part) {
            return entry;
        }
    }
    throw std::runtime_error("part " + std::to_string(part) + " of the object is not drawn");
}

inline bool casts_shadow(const Snapshot& frame, ObjectId id) {
    for (std::size_t view = frame.cameras().size(); view < frame.views().size(); ++view) {
        if (entry_of(frame, id, view)) {
            return true;
        }
    }
    return false;
}

/// The camera stands at the origin and faces -Z.
struct Stage {
    Scene scene;
    Preparer preparer;
    CameraId camera = ok(scene.add_camera({}));
    MeshId cube = ok(scene.add_mesh(cube_mesh()));
    MaterialId white = ok(scene.add_material({}));

    ObjectDesc cube_at(const glm::dvec3& position, Mobility mobility = Mobility::Moving) const {
        return {.appearance = {.mesh = cube, .material = white},
                .transform = {.position = position},
                .mobility = mobility};
    }
    ObjectId add_cube(const glm::dvec3& position, Mobility mobility = Mobility::Moving) {
        return ok(scene.create(cube_at(position, mobility)));
    }
    LightId add_sun(const glm::dvec3& travel = {0, -1, 0}) {
        return ok(scene.add_light({}, look_at({0, 0, 0}, travel)));
    }
    Snapshot seal(const FrameRequest& request = {}) { return ok(preparer.prepare(scene, request)); }
};

} // namespace stillframe::test
