#include "vulkan/resources/motion_history.hpp"

#include "frame/entries.hpp"
#include "frame/lifetimes.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::vulkan {
namespace {

/// It is never zero, since no object has the index `no_index`.
std::uint64_t instance_key(ObjectId object, std::uint32_t part) {
    return std::uint64_t{object.index + 1} << 32 | part;
}

std::span<const Matrix3x4> palette_from(const Snapshot& frame, std::uint32_t first_joint) {
    if (first_joint == no_index) {
        return {};
    }
    const Palette& run =
        *(std::ranges::upper_bound(frame.palette_table(), first_joint, {}, &Palette::first_joint) -
          1);
    return frame.palettes().first(run.first_joint + run.joint_count).subspan(first_joint);
}

} // namespace

InstanceState state_of(const Snapshot& frame, const Draw& draw, std::uint32_t index) {
    const BlockElement element = element_of(frame.blocks(), frame.entries()[index]);
    const InstancePlacement& placement = element.placement();
    const Instance& instance = element.instance();
    InstanceState state{.object = instance.object,
                        .part = instance.part,
                        .continuity = placement.continuity,
                        .placement = {placement.linear, placement.position},
                        .values = element.values(),
                        .palette = palette_from(frame, instance.palette)};
    if (instance.morph_weights != no_index) {
        state.morph_weights = frame.morph_weights().subspan(
            instance.morph_weights, frame.meshes()[draw.mesh]->desc().morph_targets.size());
    }
    return state;
}

ShownInstances::ShownInstances(const Snapshot& frame, const View& view) {
    for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
        for (const Draw& draw : frame[draws]) {
            for (std::uint32_t i = draw.first; i < draw.first + draw.count; ++i) {
                states_.push_back(state_of(frame, draw, i));
            }
        }
    }
    by_key_.reserve(2 * states_.size());
    for (std::uint32_t i = 0; i < states_.size(); ++i) {
        for (const std::uint32_t part : {states_[i].part, no_index}) {
            if (const std::uint64_t key = instance_key(states_[i].object, part);
                by_key_.find(key) == nullptr) {
                by_key_.insert(key, i);
            }
        }
    }
    keep_poses();
}

void ShownInstances::keep_poses() {
    std::size_t weights = 0;
    for (const InstanceState& state : states_) {
        weights += state.morph_weights.size();
    }
    morph_weights_.resize(weights);

    std::span<float> room = morph_weights_;
    for (InstanceState& state : states_) {
        std::ranges::copy(state.morph_weights, room.begin());
        state.morph_weights = room.first(state.morph_weights.size());
        room = room.subspan(state.morph_weights.size());
        if (!state.palette.empty()) {
            const std::span<const Matrix3x4> joints = state.palette;
            state.palette =
                palettes_.try_emplace(joints.data(), joints.begin(), joints.end()).first->second;
        }
    }
}

const InstanceState* ShownInstances::find(ObjectId object, std::uint32_t part) const {
    const std::uint32_t* index = by_key_.find(instance_key(object, part));
    return index != nullptr ? &states_[*index] : nullptr;
}

bool MotionHistory::stage(const Snapshot& frame, const Outputs& outputs) {
    staged_.clear();
    std::shared_ptr<const ShownInstances> whole_scene;
    for (const Output& output : outputs) {
        if (!output.read.flow && find(frame, output.camera) == nullptr) {
            continue;
        }
        SceneTracks& scene = by_scene_[frame.id().scene];
        scene.lifetime = lifetimes_of(frame).scene;
        if (staged_.empty()) {
            const auto views = frame.views();
            if (const auto all = std::ranges::find(views, ViewKind::WholeScene, &View::kind);
                all != views.end()) {
                whole_scene = std::make_shared<ShownInstances>(frame, *all);
            }
        }
        const View& view = *frame.find_view(output.camera);
        staged_.emplace_back(
            &scene.by_camera[output.camera],
            ShownFrame{frame.id(), frame.time(), view, frame.sky().rotation,
                       whole_scene ? whole_scene : std::make_shared<ShownInstances>(frame, view)});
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
    const std::span<const ObjectId> cameras = lifetimes_of(frame).cameras;
    std::erase_if(scene->second.by_camera, [&](const auto& entry) {
        // Any other frame may be from before the camera was made.
        const FrameId shown = entry.second.latest.id;
        const bool is_later =
            frame.id().producer == shown.producer && frame.id().sequence > shown.sequence;
        return is_later && std::ranges::find(cameras, entry.first) == cameras.end();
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
    const bool leads_here = shown.instances && shown.view.continuity == camera.continuity &&
                            shown.view.size == camera.size;
    return leads_here ? &shown : nullptr;
}

} // namespace stillframe::vulkan
