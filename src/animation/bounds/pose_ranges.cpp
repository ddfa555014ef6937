#include "animation/bounds/pose_ranges.hpp"

#include "animation/playback/joint_edits.hpp"
#include "animation/playback/key_cursor.hpp"
#include "base/lanes.hpp"
#include "base/rotation.hpp"

#include <cmath>

namespace stillframe {
namespace {

constexpr Interval any_turn{-1.0F, 1.0F};

Interval exactly(float value) {
    return {value, value};
}

Interval range_of(const detail::Track& track, std::size_t component, std::size_t column) {
    const bool spline = track.interpolation == Interpolation::CubicSpline;
    const auto at = [&](std::size_t key, std::size_t part) {
        return track.key(key)[(part * track.components() + component) * track.width + column];
    };
    const std::size_t value = spline ? 1 : 0;
    Interval range = exactly(at(0, value));
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        range.add(exactly(at(key, value)));
        if (spline) {
            // A Hermite segment stays within the control points of its Bézier form.
            const float third = (track.times[key] - track.times[key - 1]) / 3.0F;
            range.add(exactly(at(key - 1, value) + at(key - 1, 2) * third));
            range.add(exactly(at(key, value) - at(key, 0) * third));
        }
    }
    return range;
}

/// Calls `visit(index, track, component, column)` for each number of a pose that the clip drives.
template <class Visit>
void each_driven_number(const detail::Rig& rig, std::uint32_t clip, const Visit& visit) {
    for (const detail::Track& track : rig.clips[clip].keys->tracks) {
        for (const detail::TrackBlock& block : track.blocks) {
            for (const std::uint32_t lane : EachLane(block.driven)) {
                const std::size_t target = block.block * detail::block_lanes + lane;
                for (std::size_t i = 0; i < track.components(); ++i) {
                    visit(rig.index_of(track.property, target, i), track, i, block.column + lane);
                }
            }
        }
    }
}

void ranges_of_clip(const detail::Rig& rig, std::uint32_t clip, std::vector<Interval>& ranges) {
    ranges.resize(rig.rest.size() * detail::block_lanes);
    auto range = ranges.begin();
    for (const detail::BlockRow& row : rig.rest) {
        range = std::ranges::transform(row.lanes, range, exactly).out;
    }
    if (clip != no_index) {
        each_driven_number(
            rig, clip,
            [&](std::size_t index, const detail::Track& track, std::size_t component,
                std::size_t column) { ranges[index] = range_of(track, component, column); });
    }
}

/// It holds the value at time zero, which is a key's unless the keys start before then.
Interval start_of(const detail::Track& track, std::size_t component, std::size_t column) {
    KeyCursor cursor;
    cursor.seek(track);
    return cursor.share > 0.0F
               ? range_of(track, component, column)
               : exactly(
                     track.key(cursor.key)[(track.value_row() + component) * track.width + column]);
}

void add_layer(const detail::Rig& rig, const Influence& layer, std::span<Interval> ranges) {
    const auto widen = [&](std::size_t index, const detail::Track& track, std::size_t component,
                           std::size_t column) {
        const Interval own = range_of(track, component, column);
        Interval& range = ranges[index];
        if (!layer.additive) {
            range.add(own);
        } else if (track.property != Property::Rotation) {
            const Interval start = start_of(track, component, column);
            range = {range.min + (own.min - start.max), range.max + (own.max - start.min)};
        } else if (own.min != own.max) {
            range = any_turn;
        }
    };
    each_driven_number(rig, layer.index, widen);
}

Interval times(const Interval& range, const Interval& factor) {
    const auto [least, most] = std::minmax({range.min * factor.min, range.min * factor.max,
                                            range.max * factor.min, range.max * factor.max});
    return {least, most};
}

/// The farthest that a root joint may lie from its `top`.
float reach_from_top(const detail::Rig& rig, const RootJoint& root,
                     std::span<const Interval> ranges) {
    float reach = 0.0F;
    for (std::uint32_t at = root.joint; at != root.top; at = rig.parents[at]) {
        reach += glm::length(largest_of(rig, ranges, Property::Translation, at));
        reach *= max_stretch(largest_of(rig, ranges, Property::Scale, rig.parents[at]));
    }
    return reach;
}

void hold_root(const Model& model, const Influence& influence, std::span<Interval> ranges) {
    const RootJoint root = RootJoint::of(model, influence.index, influence.turns);
    const glm::vec3& rest = root.rest.position;
    const auto along = [&](glm::length_t axis) -> Interval& {
        return ranges[model.rig().index_of(Property::Translation, root.top, axis)];
    };
    Interval rise;
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        const Interval part = times({along(axis).min - rest[axis], along(axis).max - rest[axis]},
                                    exactly(root.height[axis]));
        rise = {rise.min + part.min, rise.max + part.max};
    }
    // The top joint also makes up for the root's offset from it, which lies across `up`. In a
    // sheared space that offset has a height too.
    const float reach = reach_from_top(model.rig(), root, ranges);
    const glm::vec3 upright = glm::normalize(glm::dvec3(root.up));
    const float slope = glm::length(root.height - upright * glm::dot(upright, root.height));
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        const Interval part = times(rise, exactly(root.up[axis]));
        const float across = std::hypot(upright[(axis + 1) % 3], upright[(axis + 2) % 3]);
        const float room = reach * (across + std::abs(root.up[axis]) * slope);
        along(axis) = {rest[axis] + part.min - room, rest[axis] + part.max + room};
    }
    if (root.turns) {
        ranges[model.rig().index_of(Property::Rotation, root.top)] = any_turn;
    }
}

void add_override(const Model& model, const Influence& edit, std::span<Interval> ranges) {
    if (edit.turns) {
        ranges[model.rig().index_of(Property::Rotation, edit.index)] = any_turn;
    }
    const Joint& rest = model.desc().joints[edit.index];
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        Interval& place = ranges[model.rig().index_of(Property::Translation, edit.index, axis)];
        Interval& size = ranges[model.rig().index_of(Property::Scale, edit.index, axis)];
        if (edit.additive) {
            place = {place.min - edit.translation, place.max + edit.translation};
            size = times(size, {1.0F - edit.scale, 1.0F + edit.scale});
            continue;
        }
        if (const float at = rest.translation[axis]; edit.translation > 0.0F) {
            place.add({at - edit.translation, at + edit.translation});
        }
        if (const float at = rest.scale[axis]; edit.scale > 0.0F) {
            size.add({at - edit.scale, at + edit.scale});
        }
    }
}

} // namespace

glm::vec3 largest_of(const detail::Rig& rig, std::span<const Interval> ranges, Property property,
                     std::size_t joint) {
    glm::vec3 sizes;
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        const Interval range = ranges[rig.index_of(property, joint, axis)];
        sizes[axis] = std::max(-range.min, range.max);
    }
    return sizes;
}

void find_ranges(const Model& model, const Repertoire& repertoire, std::vector<Interval>& ranges,
                 std::vector<Interval>& scratch) {
    const detail::Rig& rig = model.rig();
    scratch.reserve(rig.rest.size() * detail::block_lanes);
    ranges_of_clip(rig, repertoire.clips.first, ranges);
    if (repertoire.clips.second != repertoire.clips.first) {
        ranges_of_clip(rig, repertoire.clips.second, scratch);
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            ranges[i].add(scratch[i]);
        }
    }
    for (const Influence& influence : repertoire.influences) {
        if (influence.kind == Influence::Kind::Layer) {
            add_layer(rig, influence, ranges);
        } else if (influence.kind == Influence::Kind::Root) {
            hold_root(model, influence, ranges);
        } else {
            add_override(model, influence, ranges);
        }
    }
}

} // namespace stillframe
