#include "arrays.hpp"
#include "images.hpp"
#include "topics.hpp"

#include <stillframe/vulkan/renderer.hpp>

#include <fmt/format.h>

#include <optional>

namespace stillframe::python {
namespace {

/// A forked process has none of the driver's threads, so it must leave the device alone.
class BoundRenderer {
public:
    explicit BoundRenderer(const vulkan::RendererSettings& settings) {
        const WithoutGil released;
        vulkan::Renderer renderer = must(vulkan::Renderer::create(settings));
        device_name_ = renderer.device_name();
        renderer_ = std::make_unique<Exclusive<vulkan::Renderer>>(std::move(renderer));
    }
    BoundRenderer(const BoundRenderer&) = delete;
    BoundRenderer& operator=(const BoundRenderer&) = delete;
    ~BoundRenderer() {
        if (forked()) {
            std::ignore = renderer_.release();
        }
    }

    [[nodiscard]] std::string device_name() const { return device_name_; }
    [[nodiscard]] Exclusive<vulkan::Renderer>::Turn turn() {
        if (forked()) {
            throw Exception({ErrorCode::DeviceLost,
                             "this renderer belongs to the process that forked "
                             "this one; make a new one in each process"});
        }
        return renderer_->turn();
    }

private:
    [[nodiscard]] bool forked() const { return fork_depth_ != fork_depth(); }

    std::uint32_t fork_depth_ = fork_depth();
    std::string device_name_;
    std::unique_ptr<Exclusive<vulkan::Renderer>> renderer_;
};

std::unique_ptr<BoundRenderer> new_renderer(const py::object& samples, const py::object& device,
                                            const py::object& validate) {
    vulkan::RendererSettings settings{.samples = Value("samples", samples).as<std::uint32_t>()};
    settings.device.validate = Value("validate", validate).as<bool>();
    if (const Value choice("device", device); !choice.is_none()) {
        settings.device.name =
            choice.is_text() ? choice.text() : std::to_string(choice.as<std::uint32_t>());
    }
    return std::make_unique<BoundRenderer>(settings);
}

Snapshot seal(BoundScene& self, const FrameRequest& request) {
    const auto turn = self.turn();
    return must(turn->preparer.prepare(turn->scene, request));
}

Snapshot take_snapshot(BoundScene& self, const py::object& time, const py::object& whole_scene) {
    return seal(self, {.time = Value("time", time).as<double>(),
                       .whole_scene = Value("whole_scene", whole_scene).as<bool>()});
}

std::vector<ObjectId> cameras_in(const Snapshot& frame) {
    std::vector<ObjectId> cameras;
    for (const View& view : frame.cameras()) {
        cameras.push_back(view.camera);
    }
    return cameras;
}

py::array snapshot_cameras(const Snapshot& self) {
    return handle_array(cameras_in(self), {std::ssize(self.cameras())});
}

/// One submission.
struct Shot {
    Snapshot frame;
    vulkan::Outputs outputs;
    Shape batch; ///< As its cameras were given.
};

bool is_drawable(py::handle source) {
    return py::isinstance<BoundScene>(source) || py::isinstance<Snapshot>(source);
}

Shot plan_shot(py::handle source, py::handle cameras, const vulkan::Channels& channels) {
    if (!is_drawable(source)) {
        throw py::type_error("scenes must be a Scene or a Snapshot, or a sequence of those");
    }
    const Value chosen("cameras", cameras);
    Shot shot{py::isinstance<Snapshot>(source)
                  ? source.cast<const Snapshot&>()
                  : seal(source.cast<BoundScene&>(), {.whole_scene = channels.flow})};
    const std::vector<ObjectId> ids =
        chosen.is_none() ? cameras_in(shot.frame) : chosen.all<ObjectId>();
    for (const ObjectId id : ids) {
        shot.outputs.push_back({.camera = {id}, .read = channels});
    }
    shot.batch = chosen.is_none() ? Shape{std::ssize(ids)} : chosen.shape();
    return shot;
}

std::vector<Shot> plan_shots(const py::object& scenes, const py::object& cameras,
                             const vulkan::Channels& channels) {
    if (!py::isinstance<py::iterable>(scenes)) {
        return {plan_shot(scenes, cameras, channels)};
    }
    const py::tuple sources(scenes);
    const bool listed = py::isinstance<py::iterable>(cameras);
    const py::tuple choices = listed ? py::tuple(cameras) : py::tuple();
    if (!cameras.is_none() && choices.size() != sources.size()) {
        throw py::value_error(
            fmt::format("cameras must have one entry for each of the {} scenes", sources.size()));
    }
    std::vector<Shot> shots;
    shots.reserve(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        shots.push_back(plan_shot(sources[i], listed ? py::object(choices[i]) : cameras, channels));
    }
    return shots;
}

/// Refuses, before any is drawn, what could not be drawn or stacked.
void check_shots(const vulkan::Renderer& renderer, const std::vector<Shot>& shots) {
    std::optional<Extent> first;
    for (const Shot& shot : shots) {
        must(renderer.preflight(shot.frame, shot.outputs));
        for (const vulkan::Output& output : shot.outputs) {
            const Extent size = shot.frame.find_view(output.camera)->size;
            if (first.value_or(size) != size) {
                throw py::value_error(fmt::format(
                    "cameras of {}x{} and {}x{} cannot be stacked; render each size by itself",
                    first->width, first->height, size.width, size.height));
            }
            first = size;
        }
    }
    if (!first) {
        throw py::value_error("there is no camera to draw");
    }
}

std::vector<vulkan::Readback> draw_shots(BoundRenderer& self, const std::vector<Shot>& shots) {
    const auto renderer = self.turn();
    check_shots(*renderer, shots);
    Result<> drawn;
    for (auto shot = shots.begin(); drawn && shot != shots.end(); ++shot) {
        drawn = renderer->draw(shot->frame, shot->outputs);
    }
    // What was drawn before a failure must not come back from the next call.
    const Result<> finished = renderer->wait_idle();
    std::vector<vulkan::Readback> views = renderer->take_readbacks();
    must(drawn);
    must(finished);
    return views;
}

py::dict render(BoundRenderer& self, const py::object& scenes, const py::object& cameras,
                const py::object& names) {
    const vulkan::Channels channels = read_channels(names);
    const std::vector<Shot> shots = plan_shots(scenes, cameras, channels);
    const std::vector<vulkan::Readback> views = draw_shots(self, shots);
    return stack_images(views, is_drawable(scenes) ? shots.front().batch : Shape{std::ssize(views)},
                        channels);
}

} // namespace

void bind_rendering(py::module_& module, SceneClass& scene) {
    py::class_<Snapshot>(module, "Snapshot", py::is_final(),
                         "A sealed frame. Nothing that happens to its scene can change it.")
        .def_property_readonly("time", &Snapshot::time, "What it was stamped with.")
        .def_property_readonly("cameras", snapshot_cameras,
                               "The enabled cameras, in the order that they were added.");

    scene.def("snapshot", take_snapshot, py::arg("time") = 0.0, py::kw_only(),
              py::arg("whole_scene") = false,
              R"(Seals the scene as it is now, to be drawn later or on another thread.

time: a stamp, in seconds. It moves nothing.
whole_scene: also keeps what no camera sees, whose flow may otherwise be NaN when it comes into
    view. It is on by itself once a renderer has drawn this scene's flow.)");

    py::class_<BoundRenderer>(module, "Renderer", py::is_final(),
                              "Draws any number of scenes, with no display. Threads may share it.")
        .def(py::init(&new_renderer), py::kw_only(), py::arg("samples") = 4,
             py::arg("device") = py::none(), py::arg("validate") = false,
             R"(Opens a Vulkan device.

samples: 1, 2 or 4 for each pixel of colour. One is much the fastest for sensors.
device: part of its name, or its index. None takes the most capable.
validate: turns on Vulkan's validation layer, which writes to standard error.)")
        .def_property_readonly("device_name", &BoundRenderer::device_name, "As the driver has it.")
        .def("render", render, py::arg("scenes"), py::arg("cameras") = py::none(), py::kw_only(),
             py::arg("channels") = "color",
             R"(Draws cameras of one size, waits, and gives a dict of new arrays.

scenes: a Scene or a Snapshot, or a sequence of those.
cameras: handles, or None for all. With several scenes, it has an entry for each. For one scene
    and a lone handle, the arrays have no N axis.
channels: any of those below, each of which comes back with the shape (N, height, width, C).

'color': 4 uint8, sRGB with straight alpha.
'depth': 1 float32, in metres along the camera's axis; inf for nothing.
'normals': 3 float32, in world axes; 0 for nothing.
'objects': 1 int64, the object's handle; -1 for nothing.
'labels': 1 uint32, the object's label; 0 for nothing.
'flow': 2 float32, the pixels moved right and down since this renderer last drew the camera,
    for any channel: a picture of colour alone counts too. NaN where that cannot be known.

The dict also has 'intrinsics' (N, 3, 3) and 'pose' (N, 4, 4), from OpenCV's camera axes to the
world. With flow it has 'flow_since' (N,): the earlier snapshot's time, or NaN if there is none.)");
}

} // namespace stillframe::python
