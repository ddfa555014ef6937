#include "animation.hpp"

#include "arrays.hpp"
#include "topics.hpp"
#include "transforms.hpp"

namespace stillframe::python {
namespace {

template <class T>
std::vector<T> each_or(const Value* value, const Shape& batch, T otherwise) {
    return value != nullptr && !value->is_none() ? value->each<T>(batch)
                                                 : std::vector<T>(count_of(batch), otherwise);
}

void set_animation(BoundScene& self, const py::object& objects, const py::object& clip,
                   const py::object& time, const py::kwargs& arguments) {
    const Value handles("objects", objects);
    Keywords keywords(arguments);
    const std::vector<ObjectId> ids = handles.all<ObjectId>();
    const std::vector<Animation> animations =
        read_animations({"clip", clip}, {"time", time}, keywords, handles.shape());
    must(self.turn()->scene.set_animations(ids, animations));
}

void set_morph_weights(BoundScene& self, const py::object& object, const py::object& weights) {
    const auto id = Value("object", object).as<ObjectId>();
    const std::vector<float> values = Value("weights", weights).rows<float>();
    must(self.turn()->scene.set_morph_weights(id, values));
}

void set_joints(BoundScene& self, const py::object& object, const py::object& joints) {
    const auto id = Value("object", object).as<ObjectId>();
    const Value given("joints", joints);
    std::vector<Matrix3x4> matrices;
    for (const Affine& joint : read_affines(given, given.first_axis())) {
        matrices.push_back(Matrix3x4::from(joint));
    }
    must(self.turn()->scene.set_pose(id, matrices));
}

py::array joints_of(BoundScene& self, const py::object& object) {
    const auto id = Value("object", object).as<ObjectId>();
    const Pose pose = must(self.turn()->scene.pose(id));
    std::vector<Affine> joints(pose.joints.size());
    std::ranges::transform(pose.joints, joints.begin(), &Matrix3x4::affine);
    return matrix_array(joints, {std::ssize(joints)});
}

} // namespace

std::vector<Animation> read_animations(const Value& clip, const Value& time, Keywords& keywords,
                                       const Shape& batch) {
    const std::vector<std::uint32_t> clips = each_or(&clip, batch, no_index);
    const std::vector<double> times = time.each<double>(batch);
    const std::vector<bool> loops = each_or(keywords.find("loop"), batch, true);
    const std::vector<float> fades = each_or(keywords.find("fade"), batch, 0.0F);
    const std::vector<std::uint32_t> next_clips =
        each_or(keywords.find("next_clip"), batch, no_index);
    const std::vector<double> next_times = each_or(keywords.find("next_time"), batch, 0.0);
    keywords.finish();

    std::vector<Animation> animations;
    animations.reserve(clips.size());
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const Ending ending = loops[i] ? Ending::Loop : Ending::Clamp;
        animations.push_back(
            {{clips[i], times[i], ending}, {next_clips[i], next_times[i], ending}, fades[i]});
    }
    return animations;
}

void bind_animation(SceneClass& scene) {
    scene.def("set_animation", set_animation, py::arg("objects"), py::arg("clip"),
              py::arg("time") = 0.0,
              R"(Poses objects at a time, in seconds, of one of their model's clips.

`clip` is an index, as from Model.find_clip, or None for rest. Nothing plays by itself.

loop=True: otherwise the clip holds its ends.
fade=0: from 0 to 1, how far the pose has gone over to `next_clip` at `next_time`.)");
    scene.def("set_morph_weights", set_morph_weights, py::arg("object"), py::arg("weights"),
              "Sets all of an object's weights, in place of its clips'. An empty list undoes it.");
    scene.def("set_joints", set_joints, py::arg("object"), py::arg("joints"),
              "Poses an object by one 4 x 4 matrix for each joint, from its space to the model's.");
    scene.def("joints", joints_of, py::arg("object"),
              "An object's pose, whichever call gave it, as set_joints takes it.");
}

} // namespace stillframe::python
