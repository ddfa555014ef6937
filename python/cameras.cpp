#include "topics.hpp"
#include "transforms.hpp"

namespace stillframe::python {
namespace {

/// A lens of another kind, with the near and far of the present one unless those are its defaults.
template <class Lens>
Lens converted(const Projection& present) {
    Lens lens;
    std::visit(
        [&]<class Present>(const Present& old) {
            if constexpr (requires { old.near_plane; }) {
                if (old.near_plane != Present{}.near_plane) {
                    lens.near_plane = old.near_plane;
                }
                if (old.far_plane != Present{}.far_plane) {
                    lens.far_plane = old.far_plane;
                }
            }
        },
        present);
    return lens;
}

// Each of these two says whether its kind of lens was given.

bool read_pinhole(Keywords& keywords, Camera& camera) {
    const auto* present = std::get_if<Pinhole>(&camera.projection);
    Pinhole lens = present != nullptr ? *present : converted<Pinhole>(camera.projection);
    const int given = keywords.read("fx", lens.fx) + keywords.read("fy", lens.fy) +
                      keywords.read("cx", lens.cx) + keywords.read("cy", lens.cy);
    if (given == 0) {
        return false;
    }
    if (given < 4 && present == nullptr) {
        throw py::type_error("give fx, fy, cx and cy together");
    }
    camera.projection = lens;
    return true;
}

template <class Lens>
bool read_simple_lens(Keywords& keywords, std::string_view name, float Lens::* field,
                      Camera& camera) {
    const Value* value = keywords.find(name);
    if (value == nullptr) {
        return false;
    }
    if (!std::holds_alternative<Lens>(camera.projection)) {
        camera.projection = converted<Lens>(camera.projection);
    }
    std::get<Lens>(camera.projection).*field = value->as<float>();
    return true;
}

void read_projection(Keywords& keywords, Camera& camera) {
    const int kinds =
        read_pinhole(keywords, camera) +
        read_simple_lens(keywords, "vertical_fov", &Perspective::vertical_fov, camera) +
        read_simple_lens(keywords, "orthographic_height", &Orthographic::height, camera);
    if (kinds > 1) {
        throw py::type_error("give just one of vertical_fov, orthographic_height, and fx to cy");
    }
    std::visit(
        [&](auto& lens) {
            if constexpr (requires { lens.near_plane; }) {
                keywords.read("near", lens.near_plane);
                keywords.read("far", lens.far_plane);
            }
        },
        camera.projection);
}

void read_style(Keywords& keywords, PictureStyle& style) {
    keywords.choose("shading", style.shading, {"lit", "base_color", "normal", "lit_per_vertex"});
    if (const Value* background = keywords.find("background")) {
        if (background->is_text()) {
            style.background = background->choice<int>({"sky", "transparent"}) == 0
                                   ? Background::Sky
                                   : Background::Transparent;
        } else {
            style.background = Background::Color;
            style.background_color = background->as<glm::vec3>();
        }
    }
    keywords.read("exposure", style.post.exposure);
    keywords.choose("tone_mapping", style.post.tone_mapping, {"neutral", "filmic", "none"});
    keywords.read("saturation", style.post.saturation);
    keywords.read("vignette", style.post.vignette);
    keywords.read("bloom", style.post.bloom);
    keywords.read("fxaa", style.post.fxaa);
}

Camera read_camera(Keywords& keywords, Camera camera) {
    keywords.read("width", camera.size.width);
    keywords.read("height", camera.size.height);
    read_projection(keywords, camera);
    keywords.read("layers", camera.layers);
    keywords.read("enabled", camera.enabled);
    keywords.read("shadow_cascades", camera.cascades.count);
    keywords.read("shadow_distance", camera.cascades.distance);
    read_style(keywords, camera.style);
    keywords.finish();
    return camera;
}

std::int64_t add_camera(BoundScene& self, const py::kwargs& arguments) {
    Keywords keywords(arguments);
    const Transform transform = read_placement(keywords);
    const Camera camera = read_camera(keywords, {});
    return to_number(must(self.turn()->scene.add_camera(camera, transform)));
}

void set_camera(BoundScene& self, const py::object& camera, const py::kwargs& arguments) {
    const CameraId id{Value("camera", camera).as<ObjectId>()};
    Keywords keywords(arguments);
    const auto turn = self.turn();
    must(turn->scene.set_camera(id, read_camera(keywords, must(turn->scene.camera(id)))));
}

} // namespace

void bind_cameras(SceneClass& scene) {
    scene.def("add_camera", add_camera, R"(Makes a camera, and gives its handle.

It takes the keywords of set_transform, and these:

width=1280, height=720: in pixels.
vertical_fov=pi / 3: in radians.
fx, fy, cx, cy: or a pinhole's, in pixels. As in OpenCV, the top left pixel's centre is (0, 0).
orthographic_height: or that of a parallel view, in metres.
near=0.1, far=inf: in metres. A parallel view has 0 and 1000.
layers=0xffffffff: it sees the objects that share a bit with this mask.
enabled=True: otherwise snapshots leave it out.
shadow_cascades=4, shadow_distance=150: for directional lights. With no cascades they cast none.
shading='lit': or 'lit_per_vertex', which is cheaper, or 'base_color' or 'normal'.
background='sky': or 'transparent', or a linear (r, g, b).
tone_mapping='neutral': or 'filmic' or 'none'.
exposure=1, saturation=1, vignette=0, bloom=0, fxaa=False)");
    scene.def("set_camera", set_camera, py::arg("camera"),
              R"(Changes those of add_camera's own keywords that are given.

A lens of another kind keeps near and far, unless they were the defaults of the old kind.)");
}

} // namespace stillframe::python
