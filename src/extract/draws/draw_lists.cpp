#include "extract/draws/draw_lists.hpp"

#include "base/prefetch.hpp"

namespace stillframe {
namespace {

/// Appends one list's draws to the frame, for entries that follow each other.
class DrawWriter {
public:
    DrawWriter(FrameStorage& frame, std::size_t most_draws, std::uint32_t first_entry)
        : draws_(frame.draws), first_draw_(draws_.count()), next_(draws_.extend(most_draws)),
          place_(first_entry) {}

    /// The entries lengthen the last draw if they can.
    void add(const Draw& like, std::uint32_t count, std::uint32_t test = no_index) {
        if (like.mesh == last_mesh_ && like.material == next_[-1].material &&
            like.mirrored == next_[-1].mirrored && test == next_[-1].test) {
            next_[-1].count += count;
        } else {
            *next_++ = {like.mesh, like.material, place_, count, test, like.mirrored};
            last_mesh_ = like.mesh;
        }
        place_ += count;
    }

    [[nodiscard]] std::uint32_t next_entry() const { return place_; }
    [[nodiscard]] Slice<Draw> finish() const {
        draws_.resize(next_ - draws_.begin());
        return {first_draw_, draws_.count() - first_draw_};
    }

private:
    ReusedArray<Draw>& draws_;
    std::uint32_t first_draw_;
    Draw* next_;
    std::uint32_t place_;
    std::uint32_t last_mesh_ = no_index;
};

/// The later cluster's header says which of the nearer one's arrays are needed.
void prefetch_for_gathering(std::span<const Selection::Hit> coming) {
    constexpr std::size_t later = 6;
    constexpr std::size_t nearer = 2;
    if (coming.size() <= later) {
        return;
    }
    const Cluster& distant = *coming[later].cluster;
    prefetch(distant.count, distant.columns.keys, distant.runs.state, distant.runs.lengths);
    const Cluster& cluster = *coming[nearer].cluster;
    if (cluster.is_shared() && cluster.runs.state != Cluster::Runs::Made &&
        !coming[nearer].lanes.empty()) {
        prefetch_all(std::span(cluster.columns.keys, cluster.instance_count));
        prefetch_all(std::span(cluster.first).first(cluster.count + 1));
    }
}

/// Its mesh, material and winding.
inline Draw draw_of(std::uint32_t rank, const DrawLists::Tables& tables) {
    const DrawOrder::Drawn& drawn = tables.order.drawn()[rank];
    return {.mesh = tables.retention.mesh(drawn),
            .material = tables.retention.material(drawn.material),
            .mirrored = drawn.key % keys_per_level != 0};
}

/// Moves `first` on past the entries that it draws.
Slice<Draw> draw_buckets(FrameStorage& frame, std::span<const CountingSort::Bucket> buckets,
                         std::uint32_t& first, const DrawLists::Tables& tables) {
    DrawWriter writer(frame, buckets.size(), first);
    for (std::size_t i = 0; i < buckets.size(); ++i) {
        if (constexpr std::size_t ahead = 8; i + ahead < buckets.size()) {
            tables.retention.prefetch_material(
                tables.order.drawn()[buckets[i + ahead].rank].material);
        }
        writer.add(draw_of(buckets[i].rank, tables), buckets[i].count);
    }
    first = writer.next_entry();
    return writer.finish();
}

} // namespace

Result<> DrawLists::build(const FrameWork& work, View& view, std::span<const Selection::Hit> hits,
                          std::span<const Deferral> deferrals, const Tables& tables) {
    FrameStorage& frame = work.frame;
    auto& entries = frame.instances().entries;
    gather(work, hits, deferrals);
    take_back_blended(tables.order);
    if (entries.size() + expected_.size() + deferred_.size() >= no_index) {
        return fail(ErrorCode::LimitExceeded, "a frame's views draw at most {} instances in all",
                    no_index - 1);
    }

    std::uint32_t next = entries.count();
    const Buckets buckets = expected_.size() == 0 ? Buckets{}
                                                  : sort_.sort(expected_, tables.order,
                                                               entries.extend(expected_.size()));
    const auto blended = std::ranges::lower_bound(buckets, tables.order.first_blended(), {},
                                                  &CountingSort::Bucket::rank);
    view.opaque = draw_buckets(frame, {buckets.begin(), blended}, next, tables);
    view.blended = view.kind == ViewKind::Camera && blended != buckets.end()
                       ? sort_back_to_front(frame, view, {blended, buckets.end()}, next, tables)
                       : draw_buckets(frame, {blended, buckets.end()}, next, tables);
    if (view.occlusion == OcclusionMode::Exact) {
        view.deferred = sort_deferred(frame, tables);
    }
    return {};
}

void DrawLists::gather(const FrameWork& work, std::span<const Selection::Hit> hits,
                       std::span<const Deferral> deferrals) {
    expected_.clear();
    deferred_.clear();
    tests_.clear();
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        prefetch_for_gathering(hits.subspan(hit));
        Cluster& cluster = *hits[hit].cluster;
        WideLanes expected = hits[hit].lanes;
        for (; !deferrals.empty() && deferrals[0].hit == hit; deferrals = deferrals.subspan(1)) {
            deferred_.add_singly(cluster, deferrals[0].lanes);
            tests_.fill_to(deferred_.size(), deferrals[0].test);
            expected = expected & ~deferrals[0].lanes;
        }
        if (!expected.empty()) {
            expected_.add(cluster, expected, work.sequence());
        }
    }
}

/// Blended surfaces are drawn last and in order of depth, so they are never deferred.
void DrawLists::take_back_blended(const DrawOrder& order) {
    if (order.first_blended() == order.drawn().size()) {
        return;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < deferred_.size(); ++i) {
        if (order.is_blended(deferred_.keys[i])) {
            expected_.keys.push_back(deferred_.keys[i]);
            expected_.entries.push_back(deferred_.entries[i]);
        } else {
            deferred_.keys[kept] = deferred_.keys[i];
            deferred_.entries[kept] = deferred_.entries[i];
            tests_[kept++] = tests_[i];
        }
    }
    deferred_.keys.resize(kept);
    deferred_.entries.resize(kept);
    tests_.resize(kept);
}

Slice<Draw> DrawLists::sort_back_to_front(FrameStorage& frame, const View& view, Buckets buckets,
                                          std::uint32_t first, const Tables& tables) {
    std::uint32_t* entries = frame.instances().entries.data() + first;
    blended_.clear();
    depth_sort_.start(view);
    const std::uint32_t* next = entries;
    for (const auto [rank, count] : buckets) {
        depth_sort_.add(frame, {std::exchange(next, next + count), count},
                        tables.batches.level(tables.order.drawn()[rank].key), blended_.count());
        blended_.push_back(draw_of(rank, tables));
    }
    const std::span sorted = depth_sort_.sort(frame.instances());
    DrawWriter writer(frame, sorted.size(), first);
    for (const DepthSort::Sorted& each : sorted) {
        *entries++ = each.entry;
        writer.add(blended_[each.tag], 1);
    }
    return writer.finish();
}

/// The sort is stable, so within a bucket each test's entries already lie together.
Slice<Draw> DrawLists::sort_deferred(FrameStorage& frame, const Tables& tables) {
    auto& entries = frame.instances().entries;
    DrawWriter writer(frame, deferred_.size(), entries.count());
    if (deferred_.size() > 0) {
        sorted_tests_.resize(tests_.size());
        const Buckets buckets =
            sort_.sort(deferred_, tables.order, entries.extend(deferred_.size()));
        sort_.sort_alike(tests_, sorted_tests_.data());
        const std::uint32_t* test = sorted_tests_.data();
        for (const auto [rank, count] : buckets) {
            const Draw like = draw_of(rank, tables);
            for (const std::uint32_t* end = test + count; test != end;) {
                const std::uint32_t* first = test;
                do {
                    ++test;
                } while (test != end && *test == *first);
                writer.add(like, static_cast<std::uint32_t>(test - first), *first);
            }
        }
    }
    return writer.finish();
}

} // namespace stillframe
