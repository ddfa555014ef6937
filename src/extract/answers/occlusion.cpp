#include "extract/answers/occlusion.hpp"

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
        open_.push_back(hits[hit].lanes.empty() ? WideLanes{}
                                                : consider_groups(inputs, hits[hit], hit));
    }
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        consider_items(inputs, *hits[hit].cluster, hit);
    }
    keep_the_best();
    std::ranges::sort(candidates_, {}, &Candidate::order);

    auto& tests = work.frame.occlusion_tests;
    const std::uint32_t first_test = tests.count();
    const ProxyMaker proxies(camera);
    std::uint64_t saved = 0;
    for (const Candidate& candidate : candidates_) {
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
        const Candidate candidate{.triangles = selected == group.lanes
                                                   ? group.triangles
                                                   : group.triangles * selected.count() / members,
                                  .hit = index,
                                  .number = static_cast<std::uint16_t>(Cluster::capacity + i)};
        if (candidate.triangles >= least_worth_a_test &&
            consider(inputs, candidate, inputs.revisions.in_cell(cluster.cell, candidate.number))) {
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
                     {.triangles = cluster.triangles[lane],
                      .hit = index,
                      .number = static_cast<std::uint16_t>(lane)},
                     item.part == no_index ? inputs.revisions.object(item.object)
                                           : inputs.revisions.in_cell(cluster.cell, lane));
        }
    });
}

bool Occlusion::consider(const Inputs& inputs, Candidate candidate, Revised subject) {
    candidate.subject = subject.id;
    candidate.hidden = inputs.coordinator.hidden(view_, subject);
    if (candidate.promise() > least_promise_) {
        candidates_.push_back(candidate);
        if (candidates_.size() > 2 * budget_) {
            keep_the_best();
        }
    }
    return candidate.hidden;
}

/// Of two that promise alike, the earlier is kept.
void Occlusion::keep_the_best() {
    if (candidates_.size() > budget_) {
        std::ranges::nth_element(candidates_, candidates_.begin() + budget_, std::greater{},
                                 [](const Candidate& candidate) {
                                     return std::pair{candidate.promise(), ~candidate.order()};
                                 });
        least_promise_ = candidates_[budget_].promise();
        candidates_.resize(budget_);
    }
}

} // namespace stillframe
