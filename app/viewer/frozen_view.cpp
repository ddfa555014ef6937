#include "viewer/frozen_view.hpp"

#include "common/fail.hpp"

#include <algorithm>
#include <array>

namespace stillframe::app {
namespace {

/// Deferred draws are left out: those are what occlusion expects to be hidden.
std::vector<ObjectId> objects_drawn(const Snapshot& frame, const View& view) {
    std::vector<ObjectId> objects;
    for (const Slice<Draw> draws : {view.opaque, view.blended}) {
        for (const Draw& draw : frame[draws]) {
            for (const std::uint32_t instance : frame.instances_of(draw)) {
                objects.push_back(frame.instances()[instance].object);
            }
        }
    }
    std::ranges::sort(objects);
    objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
    return objects;
}

std::vector<DebugLine> outline_of(const View& view, double depth) {
    const glm::vec4 amber{1.0F, 0.5F, 0.05F, 1.0F};
    const glm::dvec3 eye = view.origin + glm::dvec3(view.eye);
    const auto corner = [&](double x, double y) {
        const glm::mat4& lens = view.projection;
        const glm::dvec3 ray{(x + lens[2][0]) / lens[0][0], (y + lens[2][1]) / lens[1][1], -1};
        return eye + depth * (ray * glm::dmat3(view.view));
    };
    const std::array corners{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)};
    std::vector<DebugLine> lines;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        for (const glm::dvec3& from : {eye, corners[(i + 1) % corners.size()]}) {
            lines.push_back({.from = from, .to = corners[i], .color = amber, .on_top = true});
        }
    }
    return lines;
}

} // namespace

Result<FrozenView> FrozenView::freeze(Scene& scene, const Snapshot& frame, double depth) {
    const View& view = frame.cameras().front();
    FrozenView frozen;
    frozen.objects_ = objects_drawn(frame, view);
    for (const FrameDecal& decal : frame[view.decals]) {
        frozen.decals_.push_back(decal.decal);
    }
    frozen.outline_ = outline_of(view, depth);
    STILLFRAME_TRY(frozen.move_to(scene, kept_layer));
    return frozen;
}

Result<> FrozenView::move_to(Scene& scene, std::uint32_t layer) const {
    for (const ObjectId object : objects_) {
        STILLFRAME_TRY(scene.settings(object).and_then([&](ObjectSettings settings) {
            settings.layers = layer;
            return scene.set_settings(object, settings);
        }));
    }
    for (const DecalId id : decals_) {
        STILLFRAME_TRY(scene.decal(id).and_then([&](Decal decal) {
            decal.layers = layer;
            return scene.set_decal(id, decal);
        }));
    }
    return {};
}

} // namespace stillframe::app
