#include "vulkan/resources/motion_history.hpp"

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

/// Cameras that share instances share their cost.
std::size_t share_of(const ShownFrame& shown) {
    return shown.instances ? shown.instances->byte_size() /
                                 static_cast<std::size_t>(shown.instances.use_count())
                           : 0;
}

} // namespace

InstanceState state_of(const Snapshot& frame, const Draw& draw, std::uint32_t index) {
    const std::uint32_t entry = frame.entries()[index];
    const InstanceBlock& block = frame.blocks()[entry / InstanceBlock::capacity];
    const std::uint32_t element = entry % InstanceBlock::capacity;
    const InstancePlacement& placement = block.placements[element];
    const Instance& instance = block.instances[element];
    InstanceState state{.object = instance.object,
                        .part = instance.part,
                        .continuity = placement.continuity,
                        .placement = {placement.linear, placement.position},
                        .values = block.values.empty() ? glm::vec4(0.0F) : block.values[element],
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
    bytes_ = sizeof *this + states_.capacity() * sizeof(InstanceState) + by_key_.byte_size();
    keep_poses();
}

void ShownInstances::keep_poses() {
    std::size_t weights = 0;
    for (const InstanceState& state : states_) {
        weights += state.morph_weights.size();
    }
    morph_weights_.resize(weights);
    bytes_ += weights * sizeof(float);

    std::span<float> room = morph_weights_;
    for (InstanceState& state : states_) {
        std::ranges::copy(state.morph_weights, room.begin());
        state.morph_weights = room.first(state.morph_weights.size());
        room = room.subspan(state.morph_weights.size());
        if (!state.palette.empty()) {
            const auto [copy, is_new] = palettes_.try_emplace(
                state.palette.data(), state.palette.begin(), state.palette.end());
            state.palette = copy->second;
            bytes_ += is_new ? state.palette.size_bytes() : 0;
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
        const Key key{frame.id().scene, output.camera.bits()};
        auto found = by_camera_.find(key);
        if (found == by_camera_.end()) {
            if (!output.read.flow) {
                continue;
            }
            Tracks added(1, Track{key});
            found = by_camera_.emplace(key, added.begin()).first;
            tracks_.splice(tracks_.end(), added);
        }
        if (staged_.empty()) {
            const auto views = frame.views();
            if (const auto all = std::ranges::find(views, ViewKind::WholeScene, &View::kind);
                all != views.end()) {
                whole_scene = std::make_shared<ShownInstances>(frame, *all);
            }
        }
        const View& view = *frame.find_view(output.camera);
        staged_.emplace_back(
            found->second,
            ShownFrame{frame.id(), frame.time(), view, frame.sky().rotation,
                       whole_scene ? whole_scene : std::make_shared<ShownInstances>(frame, view)});
    }
    return !staged_.empty();
}

void MotionHistory::commit() {
    for (auto& [track, shown] : staged_) {
        if (track->latest.id != shown.id) {
            track->previous = std::exchange(track->latest, std::move(shown));
        }
        tracks_.splice(tracks_.end(), tracks_, track);
        const std::size_t bytes =
            sizeof(Track) + share_of(track->latest) + share_of(track->previous);
        bytes_ += bytes - std::exchange(track->bytes, bytes);
    }
    while (bytes_ > most_bytes_ && tracks_.size() > staged_.size()) {
        bytes_ -= tracks_.front().bytes;
        by_camera_.erase(tracks_.front().key);
        tracks_.pop_front();
    }
    staged_.clear();
}

const ShownFrame* MotionHistory::before(const Snapshot& frame, const View& camera) const {
    const auto found = by_camera_.find({frame.id().scene, camera.camera.bits()});
    if (found == by_camera_.end()) {
        return nullptr;
    }
    const Track& track = *found->second;
    const ShownFrame& shown = track.latest.id == frame.id() ? track.previous : track.latest;
    const bool leads_here = shown.instances && shown.view.continuity == camera.continuity &&
                            shown.view.size == camera.size;
    return leads_here ? &shown : nullptr;
}

} // namespace stillframe::vulkan
