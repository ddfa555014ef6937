#include "transforms.hpp"

#include "arrays.hpp"
#include "topics.hpp"

#include <cmath>

namespace stillframe::python {
namespace {

/// Wide enough for a rotation that was rounded to half floats.
constexpr float matrix_tolerance = 0.01F;

/// OpenCV's camera faces +Z with +Y down, which is ours after half a turn about X.
const Affine opencv_axes{Transform{.rotation = {0, 1, 0, 0}}};

Transform without_shear(const Affine& placement, const Value& source) {
    const Transform transform = placement.decomposed();
    const Affine kept(transform);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 given = placement.linear[axis];
        if (!std::isfinite(glm::length(given))) {
            throw Exception({ErrorCode::NotFinite, source.name() + " is not finite"});
        }
        if (glm::distance(kept.linear[axis], given) > matrix_tolerance * glm::length(given)) {
            throw py::value_error(source.name() + " has shear: its axes must be at right angles");
        }
    }
    return transform;
}

void read_matrices(const Value* matrices, const Affine& axes, const Shape& batch,
                   std::vector<Transform>& transforms) {
    if (matrices != nullptr) {
        std::ranges::transform(
            read_affines(*matrices, batch), transforms.begin(),
            [&](const Affine& placement) { return without_shear(placement * axes, *matrices); });
    }
}

template <class T>
void read_part(const Value* values, T Transform::* part, const Shape& batch,
               std::vector<Transform>& transforms) {
    if (values != nullptr) {
        const std::vector<T> parts = values->each<T>(batch);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            transforms[i].*part = parts[i];
        }
    }
}

void read_scale(const Value* scale, const Shape& batch, std::vector<Transform>& transforms) {
    if (scale == nullptr) {
        return;
    }
    Shape column = batch;
    column.push_back(1);
    if (scale->shape().empty() || scale->shape() == column) {
        const std::vector<float> factors =
            scale->each<float>(scale->shape().empty() ? batch : column);
        for (std::size_t i = 0; i < factors.size(); ++i) {
            transforms[i].scale = glm::vec3(factors[i]);
        }
        return;
    }
    if (batch == Shape{3} && scale->shape() == batch) {
        const auto factors = scale->as<glm::vec3>();
        if (factors != glm::vec3(factors.x)) {
            throw py::value_error("scale is ambiguous for three objects: give the shape (3, 1) "
                                  "for a number each, or (3, 3) for an (x, y, z) each");
        }
    }
    read_part(scale, &Transform::scale, batch, transforms);
}

template <bool Teleports>
void move_objects(BoundScene& self, const py::object& objects, const py::object& matrices,
                  const py::kwargs& arguments) {
    const Value handles("objects", objects);
    Keywords keywords(arguments);
    if (!matrices.is_none()) {
        keywords.add({"transform", matrices});
    }

    const auto turn = self.turn();
    const std::vector<ObjectId> ids = handles.all<ObjectId>();
    std::vector<Transform> transforms(ids.size());
    // A file's node with shear has no parts to keep, but can still be given a whole matrix.
    if (keywords.find("transform") == nullptr && keywords.find("opencv_pose") == nullptr) {
        std::ranges::transform(ids, transforms.begin(),
                               [&](ObjectId id) { return must(turn->scene.transform(id)); });
    }
    read_placement(keywords, handles.shape(), transforms);
    keywords.finish();
    // Teleports have no batch of their own, so this also checks them all before the first.
    must(turn->scene.set_transforms(ids, transforms));
    for (std::size_t i = 0; Teleports && i < ids.size(); ++i) {
        must(turn->scene.teleport(ids[i], transforms[i]));
    }
}

py::array world_transform(BoundScene& self, const py::object& objects) {
    const Value handles("objects", objects);
    std::vector<Affine> placements;
    {
        const auto turn = self.turn();
        for (const ObjectId id : handles.all<ObjectId>()) {
            placements.push_back(must(turn->scene.world_transform(id)));
        }
    }
    return matrix_array(placements, handles.shape());
}

void set_parent(BoundScene& self, const py::object& object, const py::object& parent,
                const py::object& joint) {
    const auto child = Value("object", object).as<ObjectId>();
    const ObjectId above = parent.is_none() ? ObjectId{} : Value("parent", parent).as<ObjectId>();
    const Value name("joint", joint);
    const auto turn = self.turn();
    must(name.is_none() ? turn->scene.set_parent(child, above)
                        : turn->scene.set_parent(child, above, name.text()));
}

py::array looking_at(const py::object& eye, const py::object& target, const py::object& up) {
    const Value from("eye", eye);
    const Value to("target", target);
    const Shape batch = batch_of_vectors(from, to);
    const std::vector<glm::dvec3> eyes = from.each<glm::dvec3>(batch);
    const std::vector<glm::dvec3> targets = to.each<glm::dvec3>(batch);
    const std::vector<glm::dvec3> ups = Value("up", up).each<glm::dvec3>(batch);
    std::vector<Affine> placements;
    placements.reserve(eyes.size());
    for (std::size_t i = 0; i < eyes.size(); ++i) {
        const Transform facing = look_at(eyes[i], targets[i], ups[i]);
        if (!std::isfinite(glm::length(facing.rotation))) {
            throw Exception({ErrorCode::NotFinite,
                             "look_at needs an eye and a target that differ, and finite numbers"});
        }
        placements.emplace_back(facing);
    }
    return matrix_array(placements, batch);
}

} // namespace

std::vector<Affine> read_affines(const Value& matrices, const Shape& batch) {
    std::vector<Affine> placements;
    for (const glm::dmat4& matrix : matrices.each<glm::dmat4>(batch)) {
        const glm::dvec4 last_row = glm::transpose(matrix)[3];
        if (!(glm::distance(last_row, {0, 0, 0, 1}) < 1e-4)) {
            throw py::value_error(matrices.name() + " must have the last row (0, 0, 0, 1), and " +
                                  "the translation in the last column");
        }
        placements.emplace_back(matrix);
    }
    return placements;
}

void read_placement(Keywords& keywords, const Shape& batch, std::vector<Transform>& transforms) {
    const Value* matrices = keywords.find("transform");
    const Value* poses = keywords.find("opencv_pose");
    if (matrices != nullptr && poses != nullptr) {
        throw py::type_error("give transform or opencv_pose, but not both");
    }
    read_matrices(matrices, {}, batch, transforms);
    read_matrices(poses, opencv_axes, batch, transforms);
    read_part(keywords.find("position"), &Transform::position, batch, transforms);
    read_part(keywords.find("rotation"), &Transform::rotation, batch, transforms);
    read_scale(keywords.find("scale"), batch, transforms);
}

Transform read_placement(Keywords& keywords) {
    std::vector<Transform> one(1);
    read_placement(keywords, {}, one);
    return one.front();
}

void bind_transforms(py::module_& module, SceneClass& scene) {
    module.attr("Z_UP") = py::make_tuple(z_up.x, z_up.y, z_up.z, z_up.w);
    module.def(
        "look_at", looking_at, py::arg("eye"), py::arg("target"),
        py::arg("up") = py::make_tuple(0, 1, 0),
        R"(The 4 x 4 transform of a camera or a light that stands at `eye` and faces `target`.

Arrays of points give an array of transforms.)");

    scene.def("set_transform", move_objects<false>, py::arg("objects"),
              py::arg("transform") = py::none(),
              R"(Moves objects, cameras or lights, relative to their parents.

What is left out stays as it is. Every call that makes an object takes these keywords too.

transform: a 4 x 4 matrix with no shear. Cameras and lights face along its -Z, with +Y up.
opencv_pose: the same for a camera in OpenCV's axes, which faces along +Z, with +Y down.
position: (x, y, z), in metres.
rotation: a quaternion, as (x, y, z, w).
scale: (x, y, z), or one number. A number for each of N objects has the shape (N, 1). Three
    unequal numbers for three objects could mean either, and are refused.)");
    scene.def("teleport", move_objects<true>, py::arg("objects"), py::arg("transform") = py::none(),
              "As set_transform, but with no path: it gives no flow. For a camera, it is a cut.");
    scene.def("world_transform", world_transform, py::arg("objects"),
              "For each object, the 4 x 4 matrix from its own space to the world.");
    scene.def("set_parent", set_parent, py::arg("object"), py::arg("parent"),
              py::arg("joint") = py::none(),
              R"(Attaches an object to another, or to its joint of that name. None detaches it.

The object keeps its transform, which is then relative to the new parent.)");
}

} // namespace stillframe::python
