#include "fixture.hpp"

#include <glm/gtc/color_space.hpp>

#include <cstdlib>
#include <numbers>
#include <optional>

namespace stillframe::test {
namespace {

/// Ends the renderer while a message about a leak can still fail the run.
class SharedDevice final : public testing::Environment {
public:
    void TearDown() override { renderer.reset(); }

    std::optional<vulkan::Renderer> renderer;
};

auto* const shared_device =
    static_cast<SharedDevice*>(testing::AddGlobalTestEnvironment(new SharedDevice));

} // namespace

vulkan::RendererSettings validated(vulkan::RendererSettings settings) {
    settings.device.validate = true;
    settings.device.on_message = [](std::string_view message) { ADD_FAILURE() << message; };
    return settings;
}

vulkan::Probes tested_device() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
    const char* const asked = std::getenv("STILLFRAME_TEST_DEVICE");
    const std::string name = asked != nullptr ? asked : "";
    if (name == "small_card") {
        return {.card = vulkan::SimulatedCard{.video_memory = 32 << 20}};
    }
    if (name == "minimal") {
        return {.strict = true, .bare = true};
    }
    if (!name.empty()) {
        throw std::invalid_argument("there is no simulated device called " + name);
    }
    return {};
}

Result<vulkan::Renderer> create_renderer(const vulkan::RendererSettings& settings) {
    return vulkan::create_probed(validated(settings), tested_device());
}

vulkan::Renderer& shared_renderer() {
    if (!shared_device->renderer) {
        shared_device->renderer = ok(create_renderer());
    }
    return *shared_device->renderer;
}

MeshDesc quad() {
    return {.name = "quad",
            .positions = {{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}, {-0.5F, 0.5F, 0}},
            .normals = std::vector(4, glm::vec3(0, 0, 1)),
            .uv_sets = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

MeshDesc cube() {
    MeshDesc mesh{.name = "cube"};
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F}) {
            const MeshDesc face = quad();
            for (const std::uint32_t index : face.indices) {
                glm::vec3& corner = mesh.positions.emplace_back();
                corner[axis] = 0.5F * side;
                corner[(axis + 1) % 3] = face.positions[index].x * side;
                corner[(axis + 2) % 3] = face.positions[index].y;
            }
        }
    }
    return mesh;
}

MeshDesc ball() {
    constexpr std::uint32_t steps = 32;
    constexpr float step = std::numbers::pi_v<float> / steps;
    MeshDesc mesh{.name = "ball"};
    for (std::uint32_t ring = 0; ring <= steps; ++ring) {
        for (std::uint32_t sector = 0; sector <= steps; ++sector) {
            const float down = step * static_cast<float>(ring);
            const float round = 2 * step * static_cast<float>(sector);
            mesh.normals.emplace_back(std::sin(down) * std::sin(round), std::cos(down),
                                      std::sin(down) * std::cos(round));
            mesh.positions.push_back(0.5F * mesh.normals.back());
            if (ring < steps && sector < steps) {
                const std::uint32_t top = ring * (steps + 1) + sector;
                const std::uint32_t low = top + steps + 1;
                mesh.indices.insert(mesh.indices.end(), {top, low, low + 1, top, low + 1, top + 1});
            }
        }
    }
    return mesh;
}

vulkan::Picture picture_of(const vulkan::Readback& readback) {
    return {readback.size, {readback.rgba.begin(), readback.rgba.end()}};
}

glm::vec4 color_at(const vulkan::Picture& picture, glm::uvec2 pixel) {
    if (pixel.x >= picture.size.width || pixel.y >= picture.size.height) {
        throw std::out_of_range("the pixel is outside the picture");
    }
    const std::uint8_t* bytes = &picture.rgba[4 * (pixel.y * picture.size.width + pixel.x)];
    return glm::convertSRGBToLinear(glm::dvec4(bytes[0], bytes[1], bytes[2], bytes[3]) / 255.0);
}

glm::dvec2 screen_point(const View& view, const glm::dvec3& point) {
    const glm::dvec4 clip =
        glm::dmat4(view.projection) * glm::dmat4(view.view) * glm::dvec4(point - view.origin, 1.0);
    return (glm::dvec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5) *
           glm::dvec2(view.size.width, view.size.height);
}

glm::dvec3 point_under(const vulkan::Readback& seen, glm::uvec2 pixel) {
    const double depth = seen.depth[pixel.y * seen.size.width + pixel.x];
    const glm::dvec3 ray = glm::inverse(glm::dmat3(seen.intrinsics)) * glm::dvec3(pixel, 1);
    return seen.pose.apply(seen.orthographic ? glm::dvec3(ray.x, ray.y, depth) : ray * depth);
}

std::size_t differing_pixels(const vulkan::Picture& a, const vulkan::Picture& b) {
    if (a.size != b.size) {
        throw std::invalid_argument("the pictures differ in size");
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < a.rgba.size(); i += 4) {
        count += std::equal(&a.rgba[i], &a.rgba[i] + 4, &b.rgba[i]) ? 0 : 1;
    }
    return count;
}

int greatest_difference(const vulkan::Picture& a, const vulkan::Picture& b) {
    if (a.size != b.size) {
        throw std::invalid_argument("the pictures differ in size");
    }
    int greatest = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) {
        greatest = std::max(greatest, std::abs(a.rgba[i] - b.rgba[i]));
    }
    return greatest;
}

testing::AssertionResult near(const glm::vec4& found, const glm::vec4& expected, float tolerance) {
    if (glm::all(glm::lessThanEqual(glm::abs(found - expected), glm::vec4(tolerance)))) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << testing::PrintToString(found) << " is not " << testing::PrintToString(expected);
}

glm::vec4 Shot::at(const glm::dvec3& point) const {
    return color_at(picture, glm::ivec2(glm::floor(screen_point(frame.cameras()[0], point))));
}

Studio::Studio()
    : lens{.projection = Orthographic{.height = 4.0F, .far_plane = 20.0F},
           .size = {64, 64},
           .style = {.background = Background::Color, .post = {.tone_mapping = ToneMapping::None}}},
      camera(ok(scene.add_camera(lens, {.position = {0, 0, 5}}))) {
    set_sky(0.0F);
}

ObjectId Studio::add(const MeshDesc& mesh, const Pbr& material, const Transform& transform) {
    return add(ok(Mesh::create(mesh)), ok(make_material(material)), transform);
}

ObjectId Studio::add(const MeshRef& mesh, const Material& material, const Transform& transform) {
    return ok(scene.create({.appearance = {.mesh = ok(scene.add_mesh(mesh)),
                                           .material = ok(scene.add_material(material))},
                            .transform = transform}));
}

LightId Studio::shine(const Light& light, const glm::dvec3& from, const glm::dvec3& to) {
    return ok(scene.add_light(light, look_at(from, to)));
}

void Studio::set_sky(float level) {
    const glm::vec3 color(level);
    ok(scene.set_sky({color, color, color}));
}

Snapshot Studio::frame(const FrameRequest& request) {
    ok(scene.set_camera(camera, lens));
    return ok(preparer.prepare(scene, request));
}

Shot Studio::shoot(const FrameRequest& request) {
    const Snapshot sealed = frame(request);
    return {sealed, ok(shared_renderer().render(sealed))};
}

vulkan::Readback Studio::read(const vulkan::Channels& channels) {
    ok(shared_renderer().draw(frame(), {{.camera = camera, .read = channels}}));
    ok(shared_renderer().wait_idle());
    return shared_renderer().take_readbacks().at(0);
}

glm::vec4 Studio::normal_at(const glm::dvec3& point) {
    const glm::uvec2 pixel = screen_point(frame().cameras()[0], point);
    return read({.normals = true}).normals[pixel.y * lens.size.width + pixel.x];
}

} // namespace stillframe::test
