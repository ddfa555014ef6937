#include "animation.hpp"
#include "arrays.hpp"
#include "objects.hpp"
#include "resources.hpp"
#include "topics.hpp"

#include <stillframe/gltf/level.hpp>

#include <pybind11/stl.h>

namespace stillframe::python {
namespace {

struct BoundLevel {
    std::shared_ptr<BoundScene> scene;
    gltf::Level level;
};

BoundLevel instantiate(const std::shared_ptr<BoundScene>& self, const BoundModel& model,
                       const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const ObjectDesc root = read_objects(keywords, {}).front();
    const auto turn = self->turn();
    return {self, must(gltf::instantiate(turn->scene, model, root.transform, root.mobility,
                                         root.settings))};
}

std::int64_t level_root(const BoundLevel& self) {
    return to_number(self.level.root());
}

py::array level_objects(const BoundLevel& self) {
    return handle_array(self.level.objects(), {std::ssize(self.level.objects())});
}

std::vector<std::string> level_names(const BoundLevel& self) {
    std::vector<std::string> names;
    for (const gltf::Node& node : self.level.nodes()) {
        names.push_back(node.name);
    }
    return names;
}

std::int64_t find_node(const BoundLevel& self, const std::string& name, const py::object& within) {
    const ObjectId above = within.is_none() ? ObjectId{} : Value("within", within).as<ObjectId>();
    return to_number(must(self.level.find(name, above)));
}

void animate_level(const BoundLevel& self, const py::object& clip, const py::object& time,
                   const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const Animation animation =
        read_animations({"clip", clip}, {"time", time}, keywords, {}).front();
    must(self.level.set_animation(self.scene->turn()->scene, animation));
}

} // namespace

void bind_levels(py::module_& module, SceneClass& scene) {
    py::class_<BoundLevel>(module, "Level", py::is_final(),
                           "Which object Scene.instantiate made of which node.")
        .def_property_readonly("root", level_root, "The object that they all hang from.")
        .def_property_readonly("objects", level_objects, "One for each node, depth first.")
        .def_property_readonly("names", level_names, "The nodes' names, in that order.")
        .def("find", find_node, py::arg("name"), py::arg("within") = py::none(),
             "The object of the first node of that name: of all, or of those below `within`.")
        .def("set_animation", animate_level, py::arg("clip"), py::arg("time") = 0.0,
             "As Scene.set_animation, for this level's nodes. What the clip does not drive stays "
             "as it is, so None changes nothing. With fade=1, what it drives returns to rest.");

    scene.def("instantiate", instantiate, py::arg("model"),
              R"(Makes an object for each node of a loaded model, as for a robot's links.

It takes the keywords of spawn. They place the root, and give their settings to every object.)");
}

} // namespace stillframe::python
