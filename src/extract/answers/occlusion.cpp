#include "extract/answers/occlusion.hpp"

#include "base/prefetch.hpp"
#include "extract/answers/proxies.hpp"
#include "extract/answers/test_subjects.hpp"

namespace stillframe {
namespace {

/// What a test costs a device, in triangles.
constexpr std::uint64_t test_cost = 128;
/// Less than a test costs, since a hidden object is spared its pixels too.
constexpr std::uint64_t least_worth_a_test = test_cost * 3 / 4;

} // namespace

std::span<const Deferral> Occlusion::plan_tests(const FrameWork& work, const Inputs& inputs,
                                                const PlannedCamera& camera, View& view,
                                                std::span<const Selection::Hit> hits,
                                                OcclusionGovernor& governor) {
    const OcclusionMode mode = work.settings.culling ? work.settings.occlusion : OcclusionMode::Off;
    if (mode == OcclusionMode::Off ||
        (mode == OcclusionMode::Exact && !governor.is_active(camera.revision))) {
        return {};
    }
    view_ = {camera.id.bits(), camera.revision};
    budget_ = work.settings.occlusion_budget;
    least_promise_ = 0;
    clear_all(candidates_, open_, deferrals_);
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        if (constexpr std::size_t ahead = 4; hit + ahead < hits.size()) {
            const Cluster& coming = *hits[hit + ahead].cluster;
            prefetch(coming.has_groups, coming.group_count, coming.groups[0], coming.groups[1],
                     coming.groups[2]);
        }
        open_.push_back(hits[hit].lanes.empty() ? WideLanes{}
                                                : consider_groups(inputs, hits[hit], hit));
    }
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        consider_items(inputs, *hits[hit].cluster, hit);
    }
    keep_the_best();
    Candidate* items = std::ranges::partition_point(candidates_, &Candidate::is_group);
    chosen_.resize(candidates_.size());
    std::merge(candidates_.begin(), items, items, candidates_.end(), chosen_.begin(),
               [](const Candidate& a, const Candidate& b) { return a.order() < b.order(); });

    auto& tests = work.frame.occlusion_tests;
    const std::uint32_t first_test = tests.count();
    const ProxyMaker proxies(camera);
    std::uint64_t saved = 0;
    for (const Candidate& candidate : chosen_) {
        prefetch_for_boxes({&candidate, chosen_.end()}, hits, inputs.batches);
        Cluster& cluster = *hits[candidate.hit].cluster;
        const std::uint32_t group = candidate.number - Cluster::capacity;
        const std::optional<Box> proxy = proxies.around(
            candidate.is_group() ? box_of_group(cluster, group, inputs.batches)
                                 : box_of_item(cluster, candidate.number, inputs.batches));
        if (!proxy) {
            continue;
        }
        if (candidate.hidden) {
            Deferral& deferral = deferrals_.push_back({candidate.hit, tests.count(), {}});
            if (candidate.is_group()) {
                deferral.lanes = cluster.groups[group].lanes & hits[candidate.hit].lanes;
            } else {
                deferral.lanes.add(candidate.number);
            }
            saved += candidate.triangles;
        }
        OcclusionTest& test =
            tests.push_back({{}, proxy->min - view.origin, proxy->max - view.origin});
        test.ticket = *inputs.coordinator.issue(view_.id, candidate.subject, inputs.revisions);
    }
    view.occlusion = mode;
    view.tests = {first_test, tests.count() - first_test};
    governor.record(saved, view.tests.count * test_cost, inputs.window);
    return deferrals_;
}

WideLanes Occlusion::consider_groups(const Inputs& inputs, const Selection::Hit& hit,
                                     std::uint32_t index) {
    // The results about a cell that changes in every frame would all come too late.
    constexpr std::uint32_t restless = 3;
    Cluster& cluster = *hit.cluster;
    const bool is_grouped = cluster.is_shared() &&
                            (cluster.has_separate_parts ||
                             inputs.index.cells()[cluster.cell].tree == SpatialIndex::StillTree) &&
                            inputs.cells.revisions_in_a_row(cluster) < restless;
    if (is_grouped && !cluster.has_groups) {
        find_groups(cluster, inputs.batches);
    }
    if (!cluster.has_weights) {
        weigh(cluster, inputs.batches, inputs.order);
    }

    WideLanes open = hit.lanes;
    for (std::uint32_t i = 0; is_grouped && i < cluster.group_count; ++i) {
        const Cluster::Group& group = cluster.groups[i];
        const std::uint32_t members = group.lanes.count();
        if (members < 2) {
            continue;
        }
        const WideLanes selected = group.lanes & hit.lanes;
        const std::uint64_t triangles = selected == group.lanes
                                            ? group.triangles
                                            : group.triangles * selected.count() / members;
        const std::uint32_t number = Cluster::capacity + i;
        if (triangles >= least_worth_a_test &&
            consider(inputs, inputs.revisions.in_cell(cluster.cell, number), triangles, index,
                     number)) {
            open = open & ~group.lanes;
        }
    }
    return open;
}

void Occlusion::consider_items(const Inputs& inputs, const Cluster& cluster, std::uint32_t index) {
    const auto is_worth_it = [&](std::uint64_t triangles) {
        return triangles >= least_worth_a_test &&
               Candidate{.triangles = triangles, .hidden = true}.promise() > least_promise_;
    };
    if (open_[index].empty() || !is_worth_it(cluster.most_triangles)) {
        return;
    }
    open_[index].for_each([&](std::uint32_t lane) {
        const Item item = cluster.items[lane];
        // A part of a large model that is on the move has nothing to be known by.
        if (is_worth_it(cluster.triangles[lane]) &&
            (item.part == no_index || cluster.is_shared())) {
            consider(inputs,
                     item.part == no_index ? inputs.revisions.object(item.object)
                                           : inputs.revisions.in_cell(cluster.cell, lane),
                     cluster.triangles[lane], index, lane);
        }
    });
}

bool Occlusion::consider(const Inputs& inputs, Revised subject, std::uint64_t triangles,
                         std::uint32_t hit, std::uint32_t number) {
    const bool hidden = inputs.coordinator.hidden(view_, subject);
    if (Candidate{.triangles = triangles, .hidden = hidden}.promise() > least_promise_) {
        *candidates_.extend(1) = {triangles, subject.id, hit, static_cast<std::uint16_t>(number),
                                  hidden};
        if (candidates_.size() > 2 * budget_) {
            keep_the_best();
        }
    }
    return hidden;
}

/// It leaves them in the order that they were in.
void Occlusion::keep_the_best() {
    if (candidates_.size() <= budget_) {
        return;
    }
    standings_.resize(candidates_.size());
    std::ranges::transform(candidates_, standings_.begin(), &Candidate::standing);
    std::ranges::nth_element(standings_, standings_.begin() + budget_, std::greater{});
    const Standing best_dropped = standings_[budget_];
    least_promise_ = best_dropped.first;
    const Candidate* end =
        std::remove_if(candidates_.begin(), candidates_.end(),
                       [&](const Candidate& each) { return each.standing() <= best_dropped; });
    candidates_.resize(end - candidates_.begin());
}

/// Each of an item's look-ups needs the one before it, so each is started at its own distance.
void Occlusion::prefetch_for_boxes(std::span<const Candidate> coming,
                                   std::span<const Selection::Hit> hits,
                                   const BatchTable& batches) {
    const auto with_item = [&](std::size_t ahead, const auto& fetch) {
        if (ahead < coming.size() && !coming[ahead].is_group()) {
            const Cluster& cluster = *hits[coming[ahead].hit].cluster;
            if (!cluster.is_posed) {
                fetch(cluster.columns, cluster.first[coming[ahead].number]);
            }
        }
    };
    with_item(8, [](const InstanceColumns&, const std::uint32_t& first) { prefetch(first); });
    with_item(6, [](const InstanceColumns& columns, std::uint32_t first) {
        prefetch(columns.placements[first], columns.keys[first]);
    });
    with_item(2, [&](const InstanceColumns& columns, std::uint32_t first) {
        prefetch(batches.level(columns.keys[first]).finest->bounds());
    });
}

} // namespace stillframe
