#include "objects.hpp"

#include "arrays.hpp"
#include "resources.hpp"
#include "topics.hpp"
#include "transforms.hpp"

namespace stillframe::python {
namespace {

template <class Given, class Field>
void read_setting(const Value* values, Field ObjectSettings::* setting, const Shape& batch,
                  std::vector<ObjectSettings>& settings) {
    if (values != nullptr) {
        const std::vector<Given> given = values->each<Given>(batch);
        for (std::size_t i = 0; i < given.size(); ++i) {
            settings[i].*setting = given[i];
        }
    }
}

void read_settings(Keywords& keywords, const Shape& batch, std::vector<ObjectSettings>& all) {
    read_setting<std::uint32_t>(keywords.find("label"), &ObjectSettings::user_data, batch, all);
    read_setting<std::uint32_t>(keywords.find("layers"), &ObjectSettings::layers, batch, all);
    read_setting<bool>(keywords.find("casts_shadows"), &ObjectSettings::casts_shadows, batch, all);
}

/// For edits that the library takes one at a time, so that a batch fails before its first.
std::vector<ObjectSettings> settings_of(const Scene& scene, const std::vector<ObjectId>& ids) {
    std::vector<ObjectSettings> settings;
    settings.reserve(ids.size());
    for (const ObjectId id : ids) {
        settings.push_back(must(scene.settings(id)));
    }
    return settings;
}

std::vector<ObjectId> create_objects(BoundScene& self, const BoundModel& model, const Shape& batch,
                                     const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const auto turn = self.turn();
    const std::vector<ObjectDesc> descs = read_objects(keywords, batch, {model.model});
    std::vector<ObjectId> created(descs.size());
    must(turn->scene.create(descs, created));
    return created;
}

std::int64_t spawn(BoundScene& self, const BoundModel& model, const py::kwargs& arguments) {
    return to_number(create_objects(self, model, {}, arguments).front());
}

py::array spawn_many(BoundScene& self, const BoundModel& model, const py::object& count,
                     const py::kwargs& arguments) {
    const Shape batch{Value("count", count).as<std::uint32_t>()};
    return handle_array(create_objects(self, model, batch, arguments), batch);
}

void destroy(BoundScene& self, const py::object& objects) {
    const std::vector<ObjectId> ids = Value("objects", objects).all<ObjectId>();
    must(self.turn()->scene.destroy(ids));
}

void clear(BoundScene& self) {
    must(self.turn()->scene.clear());
}

bool contains(BoundScene& self, const py::object& object) {
    const auto id = Value("object", object).as<ObjectId>();
    return self.turn()->scene.contains(id);
}

std::size_t object_count(BoundScene& self) {
    return self.turn()->scene.object_count();
}

void set_settings(BoundScene& self, const py::object& objects, const py::kwargs& arguments) {
    const Value handles("objects", objects);
    Keywords keywords(arguments);
    const auto turn = self.turn();
    const std::vector<ObjectId> ids = handles.all<ObjectId>();
    std::vector<ObjectSettings> settings = settings_of(turn->scene, ids);
    read_settings(keywords, handles.shape(), settings);
    keywords.finish();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        must(turn->scene.set_settings(ids[i], settings[i]));
    }
}

void set_visible(BoundScene& self, const py::object& objects, const py::object& visible) {
    const Value handles("objects", objects);
    const std::vector<ObjectId> ids = handles.all<ObjectId>();
    const std::vector<bool> shown = Value("visible", visible).each<bool>(handles.shape());
    const auto turn = self.turn();
    settings_of(turn->scene, ids);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        must(turn->scene.set_visible(ids[i], shown[i]));
    }
}

void set_tint(BoundScene& self, const py::object& objects, const py::object& tint) {
    const Value handles("objects", objects);
    const std::vector<ObjectId> ids = handles.all<ObjectId>();
    const std::vector<Rgba> colors = Value("tint", tint).each<Rgba>(handles.shape());
    const std::vector<glm::vec4> tints(colors.begin(), colors.end());
    must(self.turn()->scene.set_tints(ids, tints));
}

void set_model(BoundScene& self, const py::object& object, const BoundModel& model) {
    const auto id = Value("object", object).as<ObjectId>();
    must(self.turn()->scene.set_appearance(id, {model.model}));
}

void set_material(BoundScene& self, const py::object& object, const Material& material,
                  const py::object& part) {
    const auto id = Value("object", object).as<ObjectId>();
    const auto index = Value("part", part).as<std::uint32_t>();
    const auto turn = self.turn();
    const MaterialId handle = must(turn->scene.add_material(material));
    const Result<> assigned = turn->scene.set_material(id, index, handle);
    must(turn->scene.remove_material(handle));
    must(assigned);
}

} // namespace

std::vector<ObjectDesc> read_objects(Keywords& keywords, const Shape& batch,
                                     const Appearance& appearance) {
    std::vector<Transform> transforms(count_of(batch));
    std::vector<ObjectSettings> settings(transforms.size());
    Mobility mobility = Mobility::Moving;
    read_placement(keywords, batch, transforms);
    read_settings(keywords, batch, settings);
    keywords.choose("mobility", mobility, {"moving", "still"});
    keywords.finish();

    std::vector<ObjectDesc> descs;
    descs.reserve(transforms.size());
    for (std::size_t i = 0; i < transforms.size(); ++i) {
        descs.push_back({appearance, transforms[i], {}, mobility, settings[i]});
    }
    return descs;
}

void bind_objects(SceneClass& scene) {
    scene.def("spawn", spawn, py::arg("model"),
              R"(Makes one object that draws the model and shines its lights, and gives its handle.

It takes the keywords of set_transform and of set_settings, and:

mobility='moving': or 'still', for scenery, which is seldom moved.)");
    scene.def("spawn_many", spawn_many, py::arg("model"), py::arg("count"),
              "As spawn, for an array of objects. A keyword may hold one value for each.");
    scene.def("destroy", destroy, py::arg("objects"),
              "Removes objects, cameras or lights, with all their descendants.");
    scene.def("clear", clear, "Removes everything. Every handle becomes stale.");
    scene.def("__contains__", contains, py::arg("object"), "Whether the handle is still good.");
    scene.def("__len__", object_count, "How many objects it has, with its cameras and lights.");
    scene.def("set_settings", set_settings, py::arg("objects"),
              R"(Changes the settings that are given, for these objects alone.

label=0: a 32-bit number of your own, for the 'labels' channel and for rays.
layers=1: a mask. Cameras and rays find the objects that share a bit with theirs.
casts_shadows=True)");
    scene.def("set_visible", set_visible, py::arg("objects"), py::arg("visible"),
              "Hides or shows objects, with their descendants.");
    scene.def("set_tint", set_tint, py::arg("objects"), py::arg("tint"),
              R"(Multiplies their base colours by a linear RGB or RGBA. They keep sharing draws.

As uint8 it is sRGB, with 255 as white.)");
    scene.def("set_model", set_model, py::arg("object"), py::arg("model"),
              R"(Makes the object draw another model, under the same handle.

Flow follows each vertex if the new mesh has the same triangles. Otherwise it is NaN for one picture.)");
    scene.def("set_material", set_material, py::arg("object"), py::arg("material"),
              py::arg("part") = 0, "Replaces the material of one part, for this object alone.");
}

} // namespace stillframe::python
