#include "extract/draw_lists.hpp"

#include <numeric>
#include <tuple>

namespace stillframe {
namespace {

/// An object with more parts than this may be a whole level, so its parts are culled one by one.
constexpr std::uint32_t many_parts = 16;

bool part_may_be_seen(const Extracted& frame, std::uint32_t view, std::uint32_t index) {
    const Instance& instance = frame.work.frame.instances[index];
    if (instance.palette != no_index || instance.morph_weights != no_index) {
        return true;
    }
    Sphere sphere = frame.instances.sphere_of(frame.work, index);
    sphere.radius += (glm::length(sphere.center) + sphere.radius) * rounding_allowance;
    sphere.center += frame.work.frame.views[view].origin;
    return frame.plan.views[view].volume.may_touch(sphere);
}

/// Lengthens the last draw, if it is after `first_draw` and draws the same things.
void add_draw(const FrameWork& work, Retention& retention, std::uint32_t first_draw, Bucket bucket,
              std::uint32_t first, std::uint32_t count) {
    const DrawOrder::Drawn& drawn = work.world.order.keys()[bucket.key()];
    const Draw draw{.mesh = retention.mesh(work, drawn),
                    .material = retention.material(work, drawn.material),
                    .first = first,
                    .count = count,
                    .mirrored = bucket.mirrored()};
    auto& draws = work.frame.draws;
    if (draws.count() > first_draw && draws.back().mesh == draw.mesh &&
        draws.back().material == draw.material && draws.back().mirrored == draw.mirrored) {
        draws.back().count += count;
    } else {
        draws.push_back(draw);
    }
}

/// The front face is state too, so it should change once and not with every mesh.
void put_mirrored_last(FrameStorage& frame, Slice<Draw> draws) {
    std::ranges::sort(std::span(frame.draws).subspan(draws.first), {}, [&](const Draw& draw) {
        return std::tuple{frame.materials[draw.material].surface.alpha, draw.mirrored, draw.first};
    });
}

} // namespace

Result<> DrawLists::build(const Extracted& frame, std::uint32_t view,
                          std::span<const Deferral> deferrals, Retention& retention) {
    FrameStorage& out = frame.work.frame;
    gather(frame, view, deferrals);
    if (out.instance_order.size() + opaque_.size() + deferred_.size() + blended_.size() >=
        no_index) {
        return fail(ErrorCode::LimitExceeded, "a frame's views draw at most {} instances in all",
                    no_index - 1);
    }
    View& lists = out.views[view];
    lists.opaque = sort_by_bucket(frame, opaque_, retention);
    if (lists.occlusion == OcclusionMode::Exact) {
        lists.deferred = split_by_test(out, sort_by_bucket(frame, deferred_, retention));
    }
    lists.blended = lists.kind == ViewKind::Camera ? sort_back_to_front(frame, lists, retention)
                                                   : sort_by_bucket(frame, blended_, retention);
    return {};
}

void DrawLists::gather(const Extracted& frame, std::uint32_t view,
                       std::span<const Deferral> deferrals) {
    opaque_.clear();
    blended_.clear();
    deferred_.clear();
    if (!deferrals.empty()) {
        test_of_instance_.resize(frame.work.frame.instances.size());
    }
    const std::span hits = frame.selection.hits_of(view);
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        Lanes expected = hits[hit].lanes;
        for (; !deferrals.empty() && deferrals[0].hit == hit; deferrals = deferrals.subspan(1)) {
            const std::size_t first = deferred_.size();
            append(frame, view, hits[hit].copy, deferrals[0].lanes, deferred_);
            for (const std::uint32_t instance : std::span(deferred_).subspan(first)) {
                test_of_instance_[instance] = deferrals[0].test;
            }
            expected &= ~deferrals[0].lanes;
        }
        append(frame, view, hits[hit].copy, expected, opaque_);
    }
    take_out_blended(frame, opaque_);
    take_out_blended(frame, deferred_);
}

void DrawLists::append(const Extracted& frame, std::uint32_t view, std::uint32_t copy, Lanes lanes,
                       InstanceList& list) {
    const Selection::Copy& whole = frame.selection.copies[copy];
    const Lanes plain = lanes & frame.selection.sources[whole.source].page->with(Trait::Plain);
    if (plain == whole.lanes) {
        const auto [first, end] = frame.instances.of_copy(copy);
        std::uint32_t* added = list.extend(end - first);
        std::iota(added, added + (end - first), first);
        return;
    }
    std::uint32_t* next = list.extend(count_lanes(plain));
    frame.instances.for_each_object(frame.selection, copy, plain,
                                    [&](std::uint32_t, InstanceRange one) { *next++ = one.first; });
    frame.instances.for_each_object(
        frame.selection, copy, lanes & ~plain, [&](std::uint32_t, InstanceRange parts) {
            for (std::uint32_t part = parts.first; part < parts.end; ++part) {
                if (parts.end - parts.first <= many_parts || part_may_be_seen(frame, view, part)) {
                    list.push_back(part);
                }
            }
        });
}

/// Blended surfaces are drawn last and in order of depth, so they are never deferred.
void DrawLists::take_out_blended(const Extracted& frame, InstanceList& list) {
    const DrawOrder& order = frame.work.world.order;
    if (order.first_blended() == order.keys().size()) {
        return;
    }
    std::size_t kept = 0;
    for (const std::uint32_t instance : list) {
        if (frame.instances.buckets[instance].key() < order.first_blended()) {
            list[kept++] = instance;
        } else {
            blended_.push_back(instance);
        }
    }
    list.resize(kept);
}

Slice<Draw> DrawLists::sort_by_bucket(const Extracted& frame, const InstanceList& list,
                                      Retention& retention) {
    FrameStorage& out = frame.work.frame;
    const std::uint32_t first_draw = out.draws.count();
    if (list.empty()) {
        return {first_draw, 0};
    }
    const std::size_t bucket_count = 2 * frame.work.world.order.keys().size();
    counts_.resize(bucket_count);
    occupied_.resize(bucket_count / 64 + 1);
    const Bucket* buckets = frame.instances.buckets.data();
    std::uint32_t* counts = counts_.data();
    std::uint32_t any_bits = 0;
    for (const std::uint32_t instance : list) {
        const std::uint32_t bucket = buckets[instance].bits;
        ++counts[bucket];
        occupied_[bucket / 64] |= lane_bit(bucket % 64);
        any_bits |= bucket;
    }

    // Each count becomes the place of its bucket's next instance.
    std::uint32_t place = out.instance_order.count();
    for (std::uint32_t word = 0; word < occupied_.size(); ++word) {
        for (const std::uint32_t bit : EachLane(occupied_[word])) {
            const std::uint32_t count = std::exchange(counts[word * 64 + bit], place);
            add_draw(frame.work, retention, first_draw, {word * 64 + bit}, place, count);
            place += count;
        }
    }
    out.instance_order.resize(place);
    std::uint32_t* sorted = out.instance_order.data();
    for (const std::uint32_t instance : list) {
        sorted[counts[buckets[instance].bits]++] = instance;
    }
    for (std::uint32_t word = 0; word < occupied_.size(); ++word) {
        if (std::exchange(occupied_[word], 0) != 0) {
            std::fill_n(counts + word * 64, std::min<std::size_t>(64, bucket_count - word * 64), 0);
        }
    }

    const Slice<Draw> draws{first_draw, out.draws.count() - first_draw};
    if (Bucket{any_bits}.mirrored()) {
        put_mirrored_last(out, draws);
    }
    return draws;
}

Slice<Draw> DrawLists::sort_back_to_front(const Extracted& frame, const View& view,
                                          Retention& retention) {
    FrameStorage& out = frame.work.frame;
    by_depth_.clear();
    for (const std::uint32_t instance : blended_) {
        const glm::vec3 center = frame.instances.sphere_of(frame.work, instance).center;
        const float depth = -(view.view * glm::vec4{center, 1.0F}).z;
        by_depth_.push_back(
            {std::isnan(depth) ? 0.0F : depth, out.instances[instance].object.index, instance});
    }
    // Ties go by handle and then by part, which no other object's coming or going can change.
    std::ranges::sort(by_depth_, {}, [](const Distant& entry) {
        return std::tuple{-entry.depth, entry.object, entry.instance};
    });

    const std::uint32_t first_draw = out.draws.count();
    for (const Distant& entry : by_depth_) {
        add_draw(frame.work, retention, first_draw, frame.instances.buckets[entry.instance],
                 out.instance_order.count(), 1);
        out.instance_order.push_back(entry.instance);
    }
    return {first_draw, out.draws.count() - first_draw};
}

/// The sort is stable, so within a draw each test's instances already lie together.
Slice<Draw> DrawLists::split_by_test(FrameStorage& frame, Slice<Draw> draws) {
    whole_draws_.assign(std::span(frame.draws).subspan(draws.first));
    frame.draws.resize(draws.first);
    for (const Draw& whole : whole_draws_) {
        for (std::uint32_t at = whole.first; at < whole.first + whole.count; ++at) {
            const std::uint32_t test = test_of_instance_[frame.instance_order[at]];
            if (at == whole.first || test != frame.draws.back().test) {
                frame.draws.push_back({whole.mesh, whole.material, at, 0, test, whole.mirrored});
            }
            ++frame.draws.back().count;
        }
    }
    return {draws.first, frame.draws.count() - draws.first};
}

} // namespace stillframe
