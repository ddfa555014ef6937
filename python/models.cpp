#include "arrays.hpp"
#include "keywords.hpp"
#include "resources.hpp"
#include "topics.hpp"

#include <stillframe/animation/animation.hpp>

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace stillframe::python {
namespace {

gltf::SceneChoice read_choice(const Value& value) {
    if (value.is_none()) {
        return {};
    }
    return value.is_text() ? gltf::SceneChoice(value.text()) : value.as<std::uint32_t>();
}

BoundModel load_model(const std::filesystem::path& path, const py::object& scene,
                      const py::object& variant, const std::optional<std::filesystem::path>& root) {
    const gltf::Options options{.scene = read_choice({"scene", scene}),
                                .root = root.value_or(""),
                                .variant = read_choice({"variant", variant})};
    const WithoutGil released;
    return must(gltf::load(path, options));
}

BoundEnvironment load_environment(const std::filesystem::path& path) {
    const WithoutGil released;
    return {must(gltf::load_environment(path))};
}

BoundModel new_model(const BoundMesh& mesh, const Material* material) {
    return {must(Model::create(
        {.parts = {{.mesh = mesh.mesh, .material = material ? *material : Material()}}}))};
}

py::array model_bounds(const BoundModel& self) {
    Box box;
    {
        const WithoutGil released;
        box = must(posed_bounds(*self.model));
    }
    const std::array corners{box.min, box.max};
    return array_of<double>(corners.data(), {2, 3});
}

template <auto Elements>
std::vector<std::string> names_in(const BoundModel& self) {
    std::vector<std::string> names;
    for (const auto& element : self.model->desc().*Elements) {
        names.push_back(element.name);
    }
    return names;
}

std::vector<std::pair<std::string, float>> clips_in(const BoundModel& self) {
    std::vector<std::pair<std::string, float>> clips;
    for (const ClipRef& clip : self.model->desc().clips) {
        clips.emplace_back(clip->name(), clip->duration());
    }
    return clips;
}

std::uint32_t find_clip(const BoundModel& self, const std::string& name) {
    return must(self.model->find_clip(name));
}

} // namespace

void bind_models(py::module_& module) {
    py::class_<BoundModel>(module, "Model", py::is_final(),
                           "Immutable parts that move as one object. Scenes may share it.")
        .def(py::init(&new_model), py::arg("mesh"), py::arg("material") = py::none(),
             "A model of one part, which is white if it has no material. See also `load`.")
        .def("bounds", model_bounds,
             "The least and the greatest corner of the box around it at rest, of shape (2, 3).")
        .def("find_clip", find_clip, py::arg("name"), "The index of the first clip of that name.")
        .def_property_readonly("clips", clips_in, "The name and the seconds of each animation.")
        .def_property_readonly("parts", names_in<&ModelDesc::parts>, "The names of its parts.")
        .def_property_readonly("joints", names_in<&ModelDesc::joints>, "The names of its joints.")
        .def_readonly("notes", &BoundModel::notes, "What its file held that was ignored.");

    module.def("load", load_model, py::arg("path"), py::kw_only(), py::arg("scene") = py::none(),
               py::arg("variant") = py::none(), py::arg("root") = py::none(),
               R"(Reads a glTF or GLB file.

scene, variant: one of the file's scenes, and of its material variants, by name or index.
root: a folder within which the model may read files, besides its own.)");
    module.def("load_environment", load_environment, py::arg("path"),
               "Reads an equirectangular Radiance picture (.hdr).");
}

} // namespace stillframe::python
