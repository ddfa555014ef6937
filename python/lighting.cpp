#include "topics.hpp"
#include "transforms.hpp"

namespace stillframe::python {
namespace {

Light read_light(Keywords& keywords, Light light) {
    keywords.choose("kind", light.kind, {"directional", "spot", "point"});
    keywords.read("color", light.color);
    keywords.read("intensity", light.intensity);
    keywords.read("range", light.range);
    keywords.read("inner_cone", light.inner_cone);
    keywords.read("outer_cone", light.outer_cone);
    keywords.read("casts_shadows", light.casts_shadows);
    keywords.read("shadow_resolution", light.shadow_resolution);
    keywords.read("housing_size", light.housing_size);
    keywords.finish();
    return light;
}

std::int64_t add_light(BoundScene& self, const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const Transform transform = read_placement(keywords);
    const Light light = read_light(keywords, {});
    return to_number(must(self.turn()->scene.add_light(light, transform)));
}

void set_light(BoundScene& self, const py::object& light, const py::kwargs& arguments) {
    const LightId id{Value("light", light).as<ObjectId>()};
    Keywords keywords(arguments);
    const auto turn = self.turn();
    must(turn->scene.set_light(id, read_light(keywords, must(turn->scene.light(id)))));
}

void set_sky(BoundScene& self, const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const auto turn = self.turn();
    Sky sky = turn->scene.sky();
    keywords.read("zenith", sky.zenith);
    keywords.read("horizon", sky.horizon);
    keywords.read("ground", sky.ground);
    keywords.read("haze", sky.haze);
    if (const Value* environment = keywords.find("environment")) {
        sky.environment = environment->environment();
    }
    keywords.read("rotation", sky.rotation);
    keywords.read("intensity", sky.intensity);
    keywords.finish();
    must(turn->scene.set_sky(sky));
}

} // namespace

void bind_lighting(SceneClass& scene) {
    scene.def("add_light", add_light,
              R"(Makes a light that shines along its -Z, and gives its handle.

It takes the keywords of set_transform, and these. The defaults are a sun that suits the sky.

kind='directional': or 'spot' or 'point'.
color=(1, 1, 1): linear.
intensity=3: in lux for a directional light, and candela for the others.
range=inf: where a spot or point light ends, in metres.
inner_cone=0, outer_cone=pi / 4: radians from a spot light's axis to where it fades, and ends.
casts_shadows=True, shadow_resolution=1024
housing_size=0.5: a mesh up to this many metres across, round a lamp, does not block it.)");
    scene.def("set_light", set_light, py::arg("light"),
              "Changes those of add_light's own keywords that are given.");
    scene.def("set_sky", set_sky, R"(Changes what surrounds the scene and lights it from all sides.

What is left out stays as it is.

zenith, horizon, ground: linear (r, g, b).
environment: an Environment to take the place of those three, or None.
rotation: a quaternion, as (x, y, z, w). Give Z_UP for a world with +Z up.
intensity=1: multiplies either kind of sky.
haze=0: the share of light that each metre of air trades for the horizon's.)");
}

} // namespace stillframe::python
