#include "extract/picks.hpp"

#include "scene/edit_checks.hpp"

namespace stillframe {
namespace {

bool is_inside(glm::uvec2 pixel, Extent size) {
    return pixel.x < size.width && pixel.y < size.height;
}

} // namespace

Result<PickId> PickDesk::request(const World& world, CameraId camera, glm::uvec2 pixel,
                                 std::uint64_t next_frame) {
    const Camera* lens = world.cameras.find(camera);
    if (lens == nullptr) {
        return stale("camera", camera.index);
    }
    if (!is_inside(pixel, lens->size)) {
        return fail(ErrorCode::OutOfRange, "pixel {},{} is outside the camera's {}×{} view",
                    pixel.x, pixel.y, lens->size.width, lens->size.height);
    }
    const Pick pick{.id = PickId::fresh(), .camera = camera, .pixel = pixel};
    waiting_.push_back({.pick = pick, .scene = world.generation, .asked_for = next_frame});
    return pick.id;
}

void PickDesk::send(const FrameWork& work, const Plan& plan, std::vector<OpenPick>& carried) {
    for (OpenPick& open : waiting_) {
        const auto* camera = std::ranges::find(plan.cameras, open.pick.camera, &PlannedCamera::id);
        const auto view = static_cast<std::uint32_t>(camera - plan.cameras.begin());
        if (open.scene != work.world.generation || camera == plan.cameras.end() ||
            !is_inside(open.pick.pixel, work.frame.views[view].size)) {
            cancel(open);
            continue;
        }
        open.pick.frame = work.frame.id.sequence;
        open.viewpoint = camera->viewpoint;
        open.lens = camera->lens;
        open.size = work.frame.views[view].size;
        work.frame.picks.push_back({view, open.pick.pixel});
        carried.push_back(open);
    }
    waiting_.clear();
}

void PickDesk::send_again(OpenPick open) {
    constexpr std::uint32_t max_dropped_frames = 256;
    (++open.dropped_frames < max_dropped_frames ? waiting_ : ended_).push_back(open);
}

void PickDesk::answer(const OpenPick& open, const PickSample& sample,
                      std::span<const Instance> instances, CameraHistories& histories) {
    Pick& pick = ended_.emplace_back(open).pick;
    const auto history = histories.find(pick.camera.bits());
    if (history == histories.end()) {
        return;
    }
    if (open.asked_for < history->second.newest_pick) {
        pick.outcome = PickOutcome::Superseded;
        return;
    }
    history->second.newest_pick = open.asked_for;
    if (sample.instance >= instances.size()) {
        pick.outcome = PickOutcome::Miss;
        return;
    }
    const glm::dvec2 share =
        (glm::dvec2(pick.pixel) + 0.5) / glm::dvec2(open.size.width, open.size.height);
    const glm::dvec2 screen{2.0 * share.x - 1.0, 1.0 - 2.0 * share.y};
    pick.outcome = PickOutcome::Hit;
    pick.object = instances[sample.instance].object;
    pick.part = instances[sample.instance].part;
    pick.user_data = instances[sample.instance].user_data;
    pick.position = open.viewpoint.to_world(open.lens.point_at(screen, sample.depth));
}

std::vector<Pick> PickDesk::take_ended(const World& world) {
    std::vector<Pick> picks;
    for (const OpenPick& open : ended_) {
        Pick& pick = picks.emplace_back(open.pick);
        if (open.scene != world.generation || !world.objects.contains(pick.camera)) {
            pick = {.id = pick.id, .camera = pick.camera, .pixel = pick.pixel, .frame = pick.frame};
        } else if (pick.outcome == PickOutcome::Hit && !world.objects.contains(pick.object)) {
            pick.outcome = PickOutcome::ObjectGone;
        }
    }
    ended_.clear();
    return picks;
}

} // namespace stillframe
