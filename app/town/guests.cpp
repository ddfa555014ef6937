#include "town/guests.hpp"

#include "common/fail.hpp"
#include "town/plan.hpp"

#include <stillframe/animation/animation.hpp>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace stillframe::app {
namespace {

/// Hundreds of copies would each shine the model's lights, which were not made for this scale.
Result<ModelRef> made_for_crowds(const ModelRef& model) {
    ModelDesc desc = model->desc();
    desc.lights.clear();
    return Model::create(std::move(desc)).and_then([](const ModelRef& unlit) {
        return with_detail_levels(unlit);
    });
}

Result<Box> visible_bounds(const Model& model, const Animation& animation) {
    return posed_bounds(model, animation).and_then([](const Box& box) -> Result<Box> {
        if (box.empty() || box.size() == glm::dvec3{0}) {
            return fail(ErrorCode::InvalidArgument, "the model has nothing to draw");
        }
        return box;
    });
}

/// As large as fits in `room`, with `anchor` brought to the origin.
Transform fitted(const Box& box, const glm::dvec3& room, const glm::dvec3& anchor) {
    const glm::dvec3 fill = box.size() / room;
    const auto scale = static_cast<float>(1 / std::max({fill.x, fill.y, fill.z}));
    return placed(-anchor * static_cast<double>(scale), 0, scale);
}

/// Of the clips that are named for walking, or else for running, the one with the plainest name.
std::uint32_t walking_clip(const std::vector<ClipRef>& clips) {
    const auto rank = [](const ClipRef& clip) {
        const auto mentions = [&](std::string_view word) {
            const auto lower = [](unsigned char letter) { return std::tolower(letter); };
            return !std::ranges::search(clip->name(), word, {}, lower).empty();
        };
        const int kind = mentions("walk") ? 0 : mentions("run") ? 1 : 2;
        return std::tuple(clip->duration() == 0, kind, kind < 2 ? clip->name().size() : 0);
    };
    const auto best = std::ranges::min_element(clips, {}, rank);
    const bool moves = best != clips.end() && (*best)->duration() > 0;
    return moves ? static_cast<std::uint32_t>(best - clips.begin()) : no_index;
}

using JointPath = std::vector<glm::dvec3>;

/// Where each joint goes during one cycle, once fitted.
Result<std::vector<JointPath>> trace_joints(const Character& character) {
    constexpr int steps = 48;
    std::vector<JointPath> paths(character.model->desc().joints.size());
    for (int step = 0; step <= steps; ++step) {
        const double time = character.cycle_seconds * step / steps;
        const auto pose = evaluate_pose(*character.model, {{character.clip, time, Ending::Clamp}});
        STILLFRAME_TRY(pose);
        for (std::size_t joint = 0; joint < paths.size(); ++joint) {
            paths[joint].push_back(Affine(character.fit).apply(pose->joints[joint].translation()));
        }
    }
    return paths;
}

/// How far a joint would go back in a cycle, at the pace that it keeps while it is on the ground.
double ground_pace(const JointPath& path, const glm::dvec3& drift) {
    const auto steps = static_cast<double>(path.size() - 1);
    std::vector<double> paces;
    for (std::size_t i = 1; i < path.size(); ++i) {
        if (const double pace = (path[i - 1].z - path[i].z) * steps + drift.z; pace > 0) {
            paces.push_back(pace);
        }
    }
    std::ranges::sort(paces);
    return paces.empty() ? 0 : paces[paces.size() / 2];
}

/// The feet are the joints that come near the ground, and of those the ones that travel most.
void measure_stride(Character& character, const std::vector<JointPath>& paths) {
    constexpr double ankle_limit = 0.25;
    constexpr double least_stride = 0.2;
    for (const JointPath& path : paths) {
        const glm::dvec3 drift = (path.back() - path.front()) * glm::dvec3{1, 0, 1};
        if (glm::length(drift) > std::max(glm::length(character.drift), least_stride)) {
            character.drift = drift;
        }
    }
    double stride = 0;
    for (const JointPath& path : paths) {
        if (std::ranges::min(path, {}, [](const glm::dvec3& at) { return at.y; }).y < ankle_limit) {
            stride = std::max(stride, ground_pace(path, character.drift));
        }
    }
    character.stride = stride > least_stride ? stride : body::stride * character.cycle_seconds;
}

} // namespace

Result<Design> fit_building(const ModelRef& model) {
    const auto box = visible_bounds(*model, {});
    STILLFRAME_TRY(box);
    // A hair smaller than the lot and clear of the ground, so that no face lies in another's plane.
    constexpr double side = lot_depth - 0.04;
    Transform fit = fitted(*box, {side, 45, side}, {box->center().x, box->min.y, box->max.z});
    fit.position += glm::dvec3{0, 0.01, -0.02};
    return made_for_crowds(model).map([&](const ModelRef& made) { return Design{{made, fit}}; });
}

Result<Character> fit_walker(const ModelRef& model) {
    const std::uint32_t clip = walking_clip(model->desc().clips);
    const auto box = visible_bounds(*model, {{clip}});
    STILLFRAME_TRY(box);
    const auto made = made_for_crowds(model);
    STILLFRAME_TRY(made);
    const glm::dvec3 feet{box->center().x, box->min.y, box->center().z};
    Character character{*made, fitted(*box, {2, 1.8, 2}, feet), clip};
    if (clip != no_index) {
        character.cycle_seconds = model->desc().clips[clip]->duration();
        const auto paths = trace_joints(character);
        STILLFRAME_TRY(paths);
        measure_stride(character, *paths);
    }
    return character;
}

} // namespace stillframe::app
