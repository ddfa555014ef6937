#include "cli/show.hpp"

#include "cli/pick_text.hpp"
#include "cli/player.hpp"
#include "cli/png.hpp"
#include "cli/sensor_files.hpp"
#include "cli/validation_log.hpp"
#include "cli/values.hpp"
#include "common/fail.hpp"

#include <cmath>

namespace stillframe::app {
namespace {

std::string describe_pick(const Show& show, const std::optional<Pick>& pick) {
    if (!pick) {
        return "no answer, since no frame that asked was drawn";
    }
    const std::string found = describe(*pick, pick->object ? show.name_of(*pick) : "");
    // If the first frame is never drawn, a later one answers.
    return pick->frame == 1 ? found : fmt::format("{} (in frame {})", found, pick->frame - 1);
}

Result<> add_images(RunOutputs& outputs, const vulkan::Readback& view, const PlayOptions& options) {
    const std::uint64_t frame = view.frame.sequence - 1;
    if (!options.output.empty()) {
        STILLFRAME_TRY(encode_png(view).and_then(
            [&](const std::string& png) { return outputs.add(Product::Picture, png, frame); }));
    }
    if (!options.depth.empty()) {
        STILLFRAME_TRY(outputs.add(Product::Depth, encode_depth(view), frame));
    }
    if (!options.objects.empty()) {
        STILLFRAME_TRY(outputs.add(Product::Objects, encode_parts(view), frame));
    }
    return {};
}

} // namespace

Result<> Show::add_camera(const Camera& lens) {
    return scene.add_camera(lens).map([&](CameraId added) { camera = added; });
}

Camera styled(Camera lens, const PlayOptions& options) {
    const PostProcess post = lens.style.post;
    lens.size = options.size;
    lens.style = options.style;
    lens.style.post = post;
    return lens;
}

Result<Transform> aimed(const Transform& view, const PlayOptions& options,
                        const glm::dvec3& subject, const glm::dvec3& origin) {
    if (!options.eye && !options.target) {
        return view;
    }
    const glm::dvec3 eye = options.eye ? origin + *options.eye : view.position;
    const glm::dvec3 target = options.target ? origin + *options.target : subject;
    if (const Result<> near = check_position(eye); options.eye && !near) {
        return fail_in(near.error(), "--eye and --origin together");
    }
    if (!std::isnormal(glm::dot(target - eye, target - eye))) {
        return fail(ErrorCode::DegenerateCamera, "--eye and --target are the same point{}",
                    options.eye && options.target ? "" : "; give both");
    }
    return look_at(eye, target);
}

Result<> check_options(const PlayOptions& options) {
    if (options.pick &&
        (options.pick->x >= options.size.width || options.pick->y >= options.size.height)) {
        return fail(ErrorCode::OutOfRange, "--pick: {},{} is outside the {}x{} picture",
                    options.pick->x, options.pick->y, options.size.width, options.size.height);
    }
    return {};
}

Result<> perform(Show& show, const PlayOptions& options, RunOutputs& outputs) {
    Json cameras = Json::array();
    PictureSink save;
    if (options.reads_back()) {
        save = [&](const vulkan::Readback& view) {
            if (!options.matrices.empty()) {
                cameras.push_back(camera_as_json(view));
            }
            return add_images(outputs, view, options);
        };
    }

    ValidationLog validation;
    PlayOptions logged = options;
    logged.renderer.device.on_message = [&](std::string_view message) { validation.add(message); };
    const auto report = play(show, logged, save);
    STILLFRAME_TRY(report);
    STILLFRAME_TRY(validation.verdict());

    if (!options.stats.empty()) {
        STILLFRAME_TRY(outputs.add(Product::Stats, report_as_json(*report)));
    }
    if (!options.matrices.empty()) {
        STILLFRAME_TRY(outputs.add(Product::Matrices, json_text({{"frames", cameras}})));
    }
    std::string text;
    // Times taken under the validation layer mean nothing, and a clean run should be silent.
    if (show.prints_figures && !options.renderer.device.validate) {
        text = report_as_text(*report);
    }
    if (options.pick) {
        text += fmt::format("Pick {},{}: {}\n", options.pick->x, options.pick->y,
                            describe_pick(show, report->pick));
    }
    return outputs.commit(text);
}

} // namespace stillframe::app
