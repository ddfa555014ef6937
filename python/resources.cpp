#include "resources.hpp"

#include "keywords.hpp"
#include "topics.hpp"

#include <stillframe/resource/pbr.hpp>

#include <algorithm>

namespace stillframe::python {
namespace {

/// The size of an image whose shape is (height, width, channels).
Extent image_size(const std::string& name, const Shape& shape, py::ssize_t most_channels) {
    if (shape.size() != 3 || shape[2] < 3 || shape[2] > most_channels) {
        throw py::value_error(name + " must have the shape (height, width, " +
                              (most_channels == 3 ? "3" : "3 or 4") + "), not " + spelled(shape));
    }
    return {static_cast<std::uint32_t>(shape[1]), static_cast<std::uint32_t>(shape[0])};
}

BoundTexture new_texture(const py::object& pixels, const py::object& srgb) {
    const py::array given = to_array(pixels);
    if (given.dtype().kind() != 'u' || given.itemsize() != 1) {
        throw py::type_error("pixels must be uint8, not " + std::string(py::str(given.dtype())));
    }
    const py::array packed = to_array(given, given.dtype());
    const Shape shape(packed.shape(), packed.shape() + packed.ndim());
    TextureDesc desc{.size = image_size("pixels", shape, 4),
                     .color_space =
                         Value("srgb", srgb).as<bool>() ? ColorSpace::Srgb : ColorSpace::Linear};
    const auto* bytes = static_cast<const std::uint8_t*>(packed.data());
    const std::size_t count = count_of({shape[0], shape[1]});
    desc.rgba.assign(4 * count, 255);
    for (std::size_t i = 0; i < count; ++i) {
        std::copy_n(bytes + i * shape[2], shape[2], &desc.rgba[4 * i]);
    }
    return {must(Texture::create(std::move(desc)))};
}

BoundEnvironment new_environment(const py::object& radiance) {
    const Value image("radiance", radiance);
    const WithoutGil released;
    const Extent size = image_size(image.name(), image.shape(), 3);
    return {must(Environment::create(
        {.size = size, .radiance = image.each<glm::vec3>({size.height, size.width})}))};
}

std::vector<glm::vec4> read_vertex_colors(const Value& given) {
    const std::vector<Rgba> colors = given.rows<Rgba>();
    const auto is_past_white = [](const glm::vec4& color) {
        return glm::any(glm::greaterThan(color, glm::vec4(1.0F)));
    };
    if (given.is_integer() && std::ranges::any_of(colors, is_past_white)) {
        throw py::value_error("colors has integers above 1: give uint8 for sRGB from 0 to 255, "
                              "or floats for linear light");
    }
    return {colors.begin(), colors.end()};
}

BoundMesh new_mesh(const py::object& positions, const py::object& triangles,
                   const py::kwargs& arguments) {
    const Value vertices("positions", positions);
    const Value corners("triangles", triangles);
    Keywords keywords(arguments);
    const WithoutGil released;

    MeshDesc desc{.positions = vertices.rows<glm::vec3>()};
    if (!corners.is_none()) {
        for (const glm::uvec3& triangle : corners.rows<glm::uvec3>()) {
            desc.indices.insert(desc.indices.end(), {triangle.x, triangle.y, triangle.z});
        }
        if (desc.indices.empty() && !desc.positions.empty()) {
            throw py::value_error("triangles is empty; None takes the vertices three at a time");
        }
    }
    keywords.read_rows("normals", desc.normals);
    keywords.read_rows("tangents", desc.tangents);
    if (const Value* uvs = keywords.find("uvs")) {
        desc.uv_sets.push_back(uvs->rows<glm::vec2>());
    }
    if (const Value* colors = keywords.find("colors")) {
        desc.colors = read_vertex_colors(*colors);
    }
    keywords.finish();
    return {must(Mesh::create(std::move(desc)))};
}

Material new_material(const py::kwargs& arguments) {
    Keywords keywords(arguments);
    Pbr pbr;
    Rgba base_color{pbr.base_color};
    keywords.read("base_color", base_color);
    pbr.base_color = base_color;
    keywords.read("metallic", pbr.metallic);
    keywords.read("roughness", pbr.roughness);
    keywords.read("emissive", pbr.emissive);
    keywords.read("unlit", pbr.unlit);
    keywords.read("double_sided", pbr.surface.double_sided);
    keywords.choose("alpha_mode", pbr.surface.alpha,
                    {"opaque", "mask", "blend", "premultiplied", "additive"});
    keywords.read("alpha_cutoff", pbr.alpha_cutoff);

    Filter filter = Filter::Linear;
    Wrap wrap = Wrap::Repeat;
    keywords.choose("filter", filter, {"linear", "nearest"});
    keywords.choose("wrap", wrap, {"repeat", "mirror", "clamp"});
    const auto read_texture = [&](std::string_view name, PbrTexture& slot) {
        if (const Value* value = keywords.find(name)) {
            slot = {value->texture(), {filter, filter, MipFilter::Linear, wrap, wrap}};
        }
    };
    read_texture("base_color_texture", pbr.base_color_texture);
    read_texture("metallic_roughness_texture", pbr.metallic_roughness_texture);
    read_texture("normal_texture", pbr.normal_texture);
    read_texture("occlusion_texture", pbr.occlusion_texture);
    read_texture("emissive_texture", pbr.emissive_texture);
    keywords.finish();
    return must(make_material(pbr));
}

} // namespace

void bind_resources(py::module_& module) {
    py::class_<BoundTexture>(module, "Texture", py::is_final(),
                             "An immutable image, for materials.")
        .def(py::init(&new_texture), py::arg("pixels"), py::kw_only(), py::arg("srgb") = true,
             R"(Copies uint8 pixels of shape (height, width, 3 or 4), with the top row first.

Give srgb=False for normals and other data.)");

    py::class_<BoundEnvironment>(module, "Environment", py::is_final(),
                                 "An immutable light and background, for Scene.set_sky.")
        .def(py::init(&new_environment), py::arg("radiance"),
             "Prefilters a linear equirectangular image of shape (height, width, 3), +Y at the "
             "top.");

    py::class_<BoundMesh>(module, "Mesh", py::is_final(), "Immutable triangles, for a Model.")
        .def(py::init(&new_mesh), py::arg("positions"), py::arg("triangles") = py::none(),
             R"(Copies positions of shape (V, 3), and counter-clockwise indices of shape (T, 3).

With no `triangles`, the vertices are taken three at a time.

normals: (V, 3). Without them, faces are shaded flat.
tangents: (V, 4), with the bitangent's sign last.
uvs: (V, 2), where (0, 0) is a texture's top left corner.
colors: (V, 3 or 4), linear, with 1 as white. As uint8 they are sRGB, with 255 as white.)");

    py::class_<Material>(module, "Material", py::is_final(),
                         "An immutable metallic-roughness material, as glTF's.")
        .def(py::init(&new_material), R"(Colours are linear, and factors multiply their textures.

base_color=(1, 1, 1, 1): with or without the alpha. As uint8 it is sRGB, with 255 as white.
metallic=0, roughness=1, emissive=(0, 0, 0), unlit=False, double_sided=False
alpha_mode='opaque': or 'mask', 'blend', 'premultiplied' or 'additive'.
alpha_cutoff=0.5: for 'mask'.
base_color_texture, metallic_roughness_texture, normal_texture, occlusion_texture, emissive_texture
filter='linear': or 'nearest', for all the textures.
wrap='repeat': or 'mirror' or 'clamp'.)");
}

} // namespace stillframe::python
