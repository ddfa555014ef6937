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

/// Appends one list's draws to the frame, and their instances' places in its order.
class DrawWriter {
public:
    DrawWriter(const FrameWork& work, Retention& retention, std::size_t most_draws,
               std::size_t instances)
        : work_(work), retention_(retention), keys_(work.world.order.keys().data()),
          first_draw_(work.frame.draws.count()), place_(work.frame.instance_order.count()),
          next_(work.frame.draws.extend(most_draws)) {
        work.frame.instance_order.extend(instances);
    }

    /// Returns the place of the first of these instances. They lengthen the last draw if they can.
    std::uint32_t add(Bucket bucket, std::uint32_t count) {
        const DrawOrder::Drawn& drawn = keys_[bucket.key()];
        const std::uint32_t mesh = retention_.mesh(work_, drawn);
        const std::uint32_t material = retention_.material(work_, drawn.material);
        if (mesh == last_mesh_ && material == next_[-1].material &&
            bucket.mirrored() == next_[-1].mirrored) {
            next_[-1].count += count;
        } else {
            *next_++ = {mesh, material, place_, count, no_index, bucket.mirrored()};
            last_mesh_ = mesh;
        }
        return std::exchange(place_, place_ + count);
    }

    [[nodiscard]] Slice<Draw> finish() const {
        auto& draws = work_.frame.draws;
        draws.resize(next_ - draws.begin());
        return {first_draw_, draws.count() - first_draw_};
    }

private:
    const FrameWork& work_;
    Retention& retention_;
    const DrawOrder::Drawn* keys_;
    std::uint32_t first_draw_;
    std::uint32_t place_;
    Draw* next_;
    std::uint32_t last_mesh_ = no_index;
};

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
    const Lanes plain = lanes & frame.selection.sources[whole.source].plain;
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
    if (list.empty()) {
        return {out.draws.count(), 0};
    }
    const Bucket* buckets = frame.instances.buckets.data();
    const std::span occupied = sort_.count(list, buckets, 2 * frame.work.world.order.keys().size());
    DrawWriter writer(frame.work, retention, occupied.size(), list.size());
    Bucket any;
    for (const Bucket bucket : occupied) {
        sort_.start_at(bucket, writer.add(bucket, sort_.count_of(bucket)));
        any.bits |= bucket.bits;
    }
    sort_.place(list, buckets, out.instance_order.data());

    const Slice<Draw> draws = writer.finish();
    if (any.mirrored()) {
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

    DrawWriter writer(frame.work, retention, by_depth_.size(), by_depth_.size());
    for (const Distant& entry : by_depth_) {
        out.instance_order[writer.add(frame.instances.buckets[entry.instance], 1)] = entry.instance;
    }
    return writer.finish();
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
