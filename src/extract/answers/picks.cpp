#include "extract/answers/picks.hpp"

#include "scene/edits/checks.hpp"

namespace stillframe {
namespace {

bool is_inside(glm::uvec2 pixel, Extent size) {
    return pixel.x < size.width && pixel.y < size.height;
}

const Instance* instance_found(const PickSample& sample, InstanceStorage& instances) {
    if (sample.entry < instances.entries.size()) {
        return &instances.instance_of(instances.entries[sample.entry]);
    }
    if (sample.instance != no_index && sample.instance < instances.flat().instances.size()) {
        return &instances.flat().instances[sample.instance];
    }
    return nullptr;
}

} // namespace

Result<PickId> PickTracker::request(const Components<Camera>& cameras, SceneGeneration scene,
                                    CameraId camera, glm::uvec2 pixel, std::uint64_t next_frame) {
    const Camera* lens = cameras.find(camera);
    if (lens == nullptr) {
        return stale("camera", camera.index);
    }
    if (!is_inside(pixel, lens->size)) {
        return fail(ErrorCode::OutOfRange, "pixel {},{} is outside the camera's {}×{} view",
                    pixel.x, pixel.y, lens->size.width, lens->size.height);
    }
    make_room(waiting_, untaken_ + 1);
    make_room(ended_, untaken_ + 1);
    ++untaken_;
    const Pick pick{.id = PickId::fresh(), .camera = camera, .pixel = pixel};
    waiting_.push_back({.pick = pick, .scene = scene, .asked_for = next_frame});
    return pick.id;
}

void PickTracker::send(const FrameWork& work, const Plan& plan, std::vector<OpenPick>& carried) {
    carried.reserve(waiting_.size());
    work.frame.picks.resize(waiting_.size());
    work.frame.picks.clear();
    for (OpenPick& open : waiting_) {
        const auto* camera = std::ranges::find(plan.cameras, open.pick.camera, &PlannedCamera::id);
        const auto view = static_cast<std::uint32_t>(camera - plan.cameras.begin());
        if (open.scene != work.frame.id.scene || camera == plan.cameras.end() ||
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

void PickTracker::send_again(OpenPick open) {
    constexpr std::uint32_t max_dropped_frames = 256;
    (++open.dropped_frames < max_dropped_frames ? waiting_ : ended_).push_back(open);
}

void PickTracker::answer(const OpenPick& open, const PickSample& sample, InstanceStorage& instances,
                         CameraHistories& histories) {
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
    const Instance* found = instance_found(sample, instances);
    if (found == nullptr) {
        pick.outcome = PickOutcome::Miss;
        return;
    }
    const glm::dvec2 share =
        (glm::dvec2(pick.pixel) + 0.5) / glm::dvec2(open.size.width, open.size.height);
    const glm::dvec2 screen{2.0 * share.x - 1.0, 1.0 - 2.0 * share.y};
    pick.outcome = PickOutcome::Hit;
    pick.object = found->object;
    pick.part = found->part;
    pick.user_data = found->user_data;
    pick.position = open.viewpoint.to_world(open.lens.point_at(screen, sample.depth));
}

std::vector<Pick> PickTracker::take_ended(const ObjectStore& objects, SceneGeneration scene) {
    std::vector<Pick> picks;
    for (const OpenPick& open : ended_) {
        Pick& pick = picks.emplace_back(open.pick);
        if (open.scene != scene || !objects.contains(pick.camera)) {
            pick = {.id = pick.id, .camera = pick.camera, .pixel = pick.pixel, .frame = pick.frame};
        } else if (pick.outcome == PickOutcome::Hit && !objects.contains(pick.object)) {
            pick.outcome = PickOutcome::ObjectGone;
        }
    }
    untaken_ -= ended_.size();
    ended_.clear();
    return picks;
}

} // namespace stillframe
