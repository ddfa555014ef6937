#include "stage/studio.hpp"

#include "common/fail.hpp"
#include "stage/focus.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

namespace stillframe::app {
namespace {

/// Is shown a box, and where that box is.
using BoxVisitor = std::function<void(const Box&, const Affine&)>;

std::array<glm::dvec3, 8> corners_of(const Box& box, const Affine& place) {
    std::array<glm::dvec3, 8> corners{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = place.apply(
            glm::mix(box.min, box.max, glm::bvec3{(i & 1) != 0, (i & 2) != 0, (i & 4) != 0}));
    }
    return corners;
}

/// In the axes of a view, and relative to its position.
glm::dvec3 seen_from(const Transform& view, const glm::dvec3& point) {
    return glm::conjugate(glm::dquat(view.rotation)) * (point - view.position);
}

/// A rigid part has one box, and a skinned one a box for each joint. They follow its outline much
/// more closely than one box round the model would, and no vertex has to be posed.
void visit_part(const ModelDesc& model, const Part& part, const Box& rigid, const Pose& pose,
                const BoxVisitor& visit) {
    Box morph{glm::dvec3{0}, glm::dvec3{0}};
    const std::span targets = part.mesh->morph_bounds();
    for (std::size_t i = 0; i < targets.size() && part.first_weight != no_index; ++i) {
        if (const double weight = pose.morph_weights[part.first_weight + i]; !targets[i].empty()) {
            morph.min += glm::min(targets[i].min * weight, targets[i].max * weight);
            morph.max += glm::max(targets[i].min * weight, targets[i].max * weight);
        }
    }
    const auto visit_morphed = [&](const Box& box, const Affine& place) {
        // Scaling a part to nothing is how a file hides it.
        if (!box.empty() && place.linear != glm::mat3{0.0F}) {
            visit({box.min + morph.min, box.max + morph.max}, place);
        }
    };
    if (part.skin == no_index) {
        visit_morphed(rigid, pose.place(part.mount));
        return;
    }
    const Skin& skin = model.skins[part.skin];
    const std::span boxes = part.mesh->joint_bounds();
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        visit_morphed(boxes[i], pose.place({skin.joints[i], skin.inverse_binds[i].affine()}));
    }
}

/// Thirty a second, but fewer of a model so intricate that they would take long.
int step_count(const ModelDesc& model, double duration) {
    constexpr double most_boxes = 4e6;
    std::size_t boxes = 1 + model.joints.size();
    for (const Part& part : model.parts) {
        boxes += 1 + part.mesh->joint_bounds().size() + part.mesh->morph_bounds().size();
    }
    const double affordable = std::max(most_boxes / static_cast<double>(boxes), 4.0);
    return static_cast<int>(std::min(std::clamp(duration * 30, 30.0, 240.0), affordable));
}

enum class Strays : std::uint8_t { Kept, Dropped };

/// Calls `visit(part, box, place)` for what shows at each of many moments of the clips.
template <class Visit>
Result<> visit_motion(const Model& model, ClipList clips, Strays strays, const Visit& visit) {
    const ModelDesc& desc = model.desc();
    std::map<const Mesh*, Box> boxes;
    for (const Part& part : desc.parts) {
        if (const auto [entry, is_new] = boxes.try_emplace(part.mesh.get()); is_new) {
            entry->second =
                strays == Strays::Kept ? part.mesh->bounds() : bounds_without_strays(*part.mesh);
        }
    }
    const double duration = clips.empty() ? 0 : desc.clips[longest_of(model, clips)]->duration();
    const int steps = duration > 0 ? step_count(desc, duration) : 0;
    for (int step = 0; step <= steps; ++step) {
        const auto pose =
            evaluate_pose(model, playing(model, clips, duration * step / std::max(steps, 1)));
        STILLFRAME_TRY(pose);
        for (std::uint32_t index = 0; index < desc.parts.size(); ++index) {
            if (const Part& part = desc.parts[index];
                !std::ranges::binary_search(pose->hidden_parts, index)) {
                visit_part(desc, part, boxes.at(part.mesh.get()), *pose,
                           [&](const Box& box, const Affine& place) { visit(index, box, place); });
            }
        }
    }
    return {};
}

Box with_some_size(const Box& box) {
    const bool is_point = box.empty() || box.size() == glm::dvec3{0};
    return is_point ? Sphere{box.empty() ? glm::dvec3{0} : box.min, 1}.box() : box;
}

struct Focus {
    std::vector<bool> parts;
    Box bounds;
};

Result<Focus> find_focus(const Model& model, ClipList clips) {
    std::vector<Box> parts(model.desc().parts.size());
    STILLFRAME_TRY(visit_motion(model, clips, Strays::Dropped,
                                [&](std::uint32_t part, const Box& box, const Affine& place) {
                                    parts[part].add(box.transformed(place));
                                }));
    Focus focus{choose_subject(parts)};
    for (std::size_t part = 0; part < parts.size(); ++part) {
        focus.bounds.add(focus.parts[part] ? parts[part] : Box{});
    }
    focus.bounds = with_some_size(focus.bounds);
    return focus;
}

Box box_seen_from(const Transform& view, const Box& box) {
    Box seen;
    for (const glm::dvec3& corner : corners_of(box, {})) {
        seen.add(seen_from(view, corner));
    }
    return seen;
}

/// Slides each side of a frustum in until it touches what it has been shown.
class Viewfinder {
public:
    Viewfinder(const Box& subject, float vertical_fov, Extent size) {
        constexpr double fill = 0.92;
        const double aspect = static_cast<double>(size.width) / size.height;
        slope_ = fill * std::tan(vertical_fov / 2.0) * glm::dvec2{aspect, 1};

        // What lies flat is seen from higher up, what stands flat from nearer its front, and what
        // is long from nearer its side.
        const glm::dvec3 extent = subject.size();
        const double flatness = 1 - std::min(3 * extent.y / std::max(extent.x, extent.z), 1.0);
        const double tallness =
            std::clamp(2 * extent.y / std::max(extent.x, extent.z) - 2, 0.0, 1.0);
        const double elevation = 0.44 + 0.27 * flatness - 0.18 * std::max(0.0, tallness);
        const double azimuth = extent.z < 0.2 * extent.x ? 0.3
                               : extent.z > 2 * extent.x ? 0.95
                                                         : 0.55;
        const glm::dvec3 back{std::sin(azimuth), std::tan(elevation), std::cos(azimuth)};
        view_ = {subject.center(), look_at(back, {0, 0, 0}).rotation};
    }

    void operator()(const Box& box, const Affine& place) {
        for (const glm::dvec3& corner : corners_of(box, place)) {
            const glm::dvec3 seen = seen_from(view_, corner);
            high_ = glm::max(high_, glm::dvec2(seen) + slope_ * seen.z);
            low_ = glm::min(low_, glm::dvec2(seen) - slope_ * seen.z);
        }
    }

    [[nodiscard]] bool has_subject() const { return high_.x > low_.x || high_.y > low_.y; }

    /// Opposite sides meet in a line, and the eye goes on the farther of the two lines.
    [[nodiscard]] Transform view() const {
        const glm::dvec2 distance = (high_ - low_) / (2.0 * slope_);
        const glm::dvec3 eye{(high_ + low_) / 2.0, std::max(distance.x, distance.y)};
        return {view_.position + glm::dquat(view_.rotation) * eye, view_.rotation};
    }

private:
    Transform view_;
    glm::dvec2 slope_{1};
    glm::dvec2 high_{-Box::infinity};
    glm::dvec2 low_{Box::infinity};
};

} // namespace

Animation playing(const Model& model, ClipList clips, double time) {
    Animation animation;
    for (const std::uint32_t clip : clips) {
        const bool first_pass =
            time >= 0 && static_cast<float>(time) <= model.desc().clips[clip]->duration();
        const Playback playback{clip, time, first_pass ? Ending::Clamp : Ending::Loop};
        if (animation.playing.clip == no_index) {
            animation.playing = playback;
        } else {
            animation.layers.push_back({playback});
        }
    }
    return animation;
}

std::uint32_t longest_of(const Model& model, ClipList clips) {
    const auto duration = [&](std::uint32_t clip) { return model.desc().clips[clip]->duration(); };
    return clips.empty() ? no_index : std::ranges::max(clips, {}, duration);
}

Result<Box> motion_bounds(const Model& model, ClipList clips) {
    Box all;
    STILLFRAME_TRY(visit_motion(model, clips, Strays::Kept,
                                [&](std::uint32_t /*part*/, const Box& box, const Affine& place) {
                                    all.add(box.transformed(place));
                                }));
    return with_some_size(all);
}

Result<Box> subject_bounds(const Model& model, ClipList clips) {
    return find_focus(model, clips).map([](const Focus& focus) { return focus.bounds; });
}

Transform frame_subject(const Box& subject, float vertical_fov, Extent size) {
    Viewfinder finder(subject, vertical_fov, size);
    finder(subject, {});
    return finder.view();
}

Result<Transform> frame_motion(const Model& model, ClipList clips, float vertical_fov,
                               Extent size) {
    const auto focus = find_focus(model, clips);
    STILLFRAME_TRY(focus);
    Viewfinder finder(focus->bounds, vertical_fov, size);
    STILLFRAME_TRY(visit_motion(model, clips, Strays::Dropped,
                                [&](std::uint32_t part, const Box& box, const Affine& place) {
                                    if (focus->parts[part]) {
                                        finder(box, place);
                                    }
                                }));
    return finder.has_subject() ? finder.view() : frame_subject(focus->bounds, vertical_fov, size);
}

Camera studio_camera(const Box& reach, const Box& subject, const Transform& view,
                     float vertical_fov, Extent size) {
    const Box seen = box_seen_from(view, reach);
    // Reversed depth stays exact with a tiny near plane, which an eye among the geometry needs.
    const double across = glm::length(subject.size());
    const double nearest = std::max(-seen.max.z * 0.8, across * 1e-5);
    const double farthest = std::max(-seen.min.z * 1.2, nearest + across * 0.01);
    const double past_subject = std::max(-box_seen_from(view, subject).min.z * 1.2, across);
    return {.projection = Perspective{vertical_fov, static_cast<float>(nearest)},
            .size = size,
            .cascades = {.count = farthest < 8 * nearest ? 1U : 4U,
                         .distance = static_cast<float>(farthest),
                         .first_distance = static_cast<float>(past_subject)},
            .style = {.post = {.vignette = 0.4F}}};
}

} // namespace stillframe::app
