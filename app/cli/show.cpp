#include "cli/show.hpp"

#include "cli/pick_text.hpp"
#include "cli/player.hpp"
#include "cli/png.hpp"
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
    PictureSink save;
    if (!options.output.empty()) {
        save = [&](const vulkan::Readback& picture) {
            return encode_png(picture).and_then([&](const std::string& png) {
                return outputs.add_picture(picture.frame.sequence - 1, png);
            });
        };
    }

    ValidationLog validation;
    PlayOptions logged = options;
    logged.renderer.device.on_message = [&](std::string_view message) { validation.add(message); };
    const auto report = play(show, logged, save);
    STILLFRAME_TRY(report);
    STILLFRAME_TRY(validation.verdict());

    if (!options.stats.empty()) {
        STILLFRAME_TRY(outputs.add_stats(report_as_json(*report)));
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
