#include "vulkan/resources/motion_history.hpp"

#include "base/continuity.hpp"
#include "frame/lifetimes.hpp"

#include <utility>

namespace stillframe::vulkan {

MotionHistory::Track::Track(std::weak_ptr<SceneLife> followed) : scene(std::move(followed)) {
    ++scene.lock()->followed_cameras;
}

MotionHistory::Track::~Track() {
    if (const std::shared_ptr life = scene.lock()) {
        --life->followed_cameras;
    }
}

bool MotionHistory::stage(const Snapshot& frame, const Outputs& outputs) {
    staged_.clear();
    std::shared_ptr<ShownInstances> instances;
    for (const Output& output : outputs) {
        if (!output.read.flow && find(frame, output.camera) == nullptr) {
            continue;
        }
        SceneTracks& scene = by_scene_[frame.id().scene];
        scene.lifetime = lifetimes_of(frame).scene;
        if (!instances) {
            instances = std::make_shared<ShownInstances>(frame);
        }
        Track& track = scene.by_camera.try_emplace(output.camera, scene.lifetime).first->second;
        staged_.emplace_back(&track,
                             ShownFrame{frame.id(), frame.time(), *frame.find_view(output.camera),
                                        frame.sky().rotation, instances});
    }
    return !staged_.empty();
}

void MotionHistory::commit(const Snapshot& frame) {
    for (auto& [track, shown] : staged_) {
        if (track->latest.id != shown.id) {
            track->previous = std::exchange(track->latest, std::move(shown));
        }
    }
    staged_.clear();
    forget_ended(frame);
}

void MotionHistory::forget_ended(const Snapshot& frame) {
    std::erase_if(by_scene_, [](const auto& scene) { return scene.second.lifetime.expired(); });
    const auto scene = by_scene_.find(frame.id().scene);
    if (scene == by_scene_.end()) {
        return;
    }
    std::map<ObjectId, Track>& tracks = scene->second.by_camera;
    const std::span<const ObjectId> cameras = lifetimes_of(frame).cameras;
    for (const ObjectId camera : cameras) {
        if (const auto track = tracks.find(camera); track != tracks.end()) {
            track->second.exists_in = frame.id();
        }
    }
    std::erase_if(tracks, [&](const auto& entry) {
        // Any other frame may be from before the camera was made.
        return was_sealed_after(frame.id(), entry.second.latest.id) &&
               entry.second.exists_in != frame.id();
    });
}

const MotionHistory::Track* MotionHistory::find(const Snapshot& frame, ObjectId camera) const {
    const auto scene = by_scene_.find(frame.id().scene);
    if (scene == by_scene_.end()) {
        return nullptr;
    }
    const auto track = scene->second.by_camera.find(camera);
    return track != scene->second.by_camera.end() ? &track->second : nullptr;
}

const ShownFrame* MotionHistory::before(const Snapshot& frame, const View& camera) const {
    const Track* track = find(frame, camera.camera);
    if (track == nullptr) {
        return nullptr;
    }
    const ShownFrame& shown = track->latest.id == frame.id() ? track->previous : track->latest;
    const bool leads_here = shown.instances &&
                            !has_teleported(shown.view.continuity, camera.continuity) &&
                            shown.view.size == camera.size;
    return leads_here ? &shown : nullptr;
}

} // namespace stillframe::vulkan
