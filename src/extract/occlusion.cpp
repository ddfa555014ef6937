#include "extract/occlusion.hpp"

#include "base/finite.hpp"
#include "extract/revisions.hpp"

namespace stillframe {
namespace {

// What things cost a device, in triangles.
constexpr std::uint64_t test_cost = 128;
constexpr std::uint64_t instance_cost = 4;
/// Less than a test costs, since a hidden object is spared its pixels too.
constexpr std::uint64_t least_worth_a_test = test_cost * 3 / 4;

Box box_of_object(const World& world, const Page& page, std::uint32_t lane) {
    return world.local_box(page.records[lane]).transformed(page.placements[lane].affine());
}

/// Turns boxes into proxies that one camera can trust.
class ProxyMaker {
public:
    explicit ProxyMaker(const PlannedCamera& camera)
        : camera_(camera),
          near_plane_(Volume::seen_through(camera.lens, camera.viewpoint).planes().back()) {
        if (camera.lens.is_oblique()) {
            window_ = Box::unbounded();
            return;
        }
        for (const glm::dvec3& corner : camera.lens.corners_at(camera.lens.near_depth())) {
            window_.add(camera.viewpoint.to_world(corner));
        }
    }

    /// Nothing if the camera is in the box or touches it: the near plane would cut away the faces
    /// that should have been counted.
    [[nodiscard]] std::optional<Box> around(const Box& box) const {
        const double size = glm::length(box.size());
        if (!is_finite(size)) {
            return std::nullopt;
        }
        // Lines and points reach a pixel past their vertices, and a wall must not hide itself.
        const glm::dvec3 offset = box.center() - camera_.viewpoint.position;
        const double distance = camera_.lens.is_perspective() ? glm::length(offset) + size : 1.0;
        const double margin =
            std::max(1.5 * distance / camera_.lens.pixels_per_metre(), size * 1e-3);
        const Box proxy{box.min - margin, box.max + margin};

        const double clearance = glm::dot(near_plane_, glm::dvec4{proxy.center(), 1.0}) -
                                 glm::dot(proxy.size() * 0.5, magnitudes(glm::dvec3(near_plane_)));
        const Box overlap{glm::max(proxy.min - margin, window_.min),
                          glm::min(proxy.max + margin, window_.max)};
        if (clearance <= margin && !overlap.empty()) {
            return std::nullopt;
        }
        return proxy;
    }

private:
    const PlannedCamera& camera_;
    glm::dvec4 near_plane_;
    Box window_; ///< Around the near plane.
};

} // namespace

std::span<const Deferral> Occlusion::plan_tests(const Extracted& frame, std::uint32_t camera,
                                                CameraHistory& history,
                                                OcclusionCoordinator& coordinator) {
    const auto& [work, plan, selection, instances] = frame;
    const PlannedCamera& viewer = plan.cameras[camera];
    const OcclusionMode mode = work.settings.culling ? work.settings.occlusion : OcclusionMode::Off;
    if (mode == OcclusionMode::Off ||
        (mode == OcclusionMode::Exact && !history.occlusion.is_active(viewer.revision))) {
        return {};
    }
    gather_candidates(frame, camera, coordinator);
    keep_the_best(work.settings.occlusion_budget);

    View& view = work.frame.views[camera];
    auto& tests = work.frame.occlusion_tests;
    const std::uint32_t first_test = tests.count();
    const ProxyMaker proxies(viewer);
    const WorldRevisions now(work.world);
    std::uint64_t saved = 0;
    deferrals_.clear();
    for (const Candidate& candidate : candidates_) {
        const Selection::Source& source =
            selection.source_of(selection.hits_of(camera)[candidate.hit]);
        const std::optional<Box> proxy =
            proxies.around(candidate.is_cell ? box_of_cell(work.world, source)
                                             : box_of_object(work.world, *source.page,
                                                             *EachLane(candidate.lanes)));
        if (!proxy) {
            continue;
        }
        if (candidate.hidden) {
            deferrals_.push_back({candidate.hit, tests.count(), candidate.lanes});
            saved += candidate.triangles;
        }
        tests.push_back({*coordinator.issue(viewer.id.bits(), candidate.subject.id, now),
                         proxy->min - view.origin, proxy->max - view.origin});
    }
    view.occlusion = mode;
    view.tests = {first_test, tests.count() - first_test};
    history.occlusion.record(saved, view.tests.count * test_cost, work.settings.feedback_window);
    return deferrals_;
}

void Occlusion::gather_candidates(const Extracted& frame, std::uint32_t camera,
                                  const OcclusionCoordinator& coordinator) {
    const DrawOrder& order = frame.work.world.order;
    const Revised view{frame.plan.cameras[camera].id.bits(), frame.plan.cameras[camera].revision};
    const std::span hits = frame.selection.hits_of(camera);
    candidates_.clear();
    for (std::uint32_t hit = 0; hit < hits.size(); ++hit) {
        Page::PerLane<std::uint64_t> triangles;
        std::uint64_t total = 0;
        Lanes heavy = 0;
        frame.instances.for_each_object(
            frame.selection, hits[hit].copy, hits[hit].lanes,
            [&](std::uint32_t lane, InstanceRange range) {
                std::uint64_t sum = 0;
                for (std::uint32_t i = range.first; i < range.end; ++i) {
                    const std::uint32_t key = frame.instances.buckets[i].key();
                    sum += key < order.first_blended() ? order.keys()[key].triangles + instance_cost
                                                       : 0;
                }
                triangles[lane] = sum;
                total += sum;
                heavy |= Lanes{sum >= least_worth_a_test} << lane;
            });

        const auto add = [&](Lanes lanes, Revised subject, std::uint64_t weight, bool is_cell) {
            return candidates_
                .push_back({candidates_.count(), hit, lanes, subject, weight, is_cell,
                            coordinator.hidden(view, subject)})
                .hidden;
        };
        const Selection::Source& source = frame.selection.source_of(hits[hit]);
        const Page& page = *source.page;
        const bool is_group =
            page.cell != no_index && page.count > 1 && total >= least_worth_a_test;
        if (is_group &&
            add(hits[hit].lanes, WorldRevisions::subject(page, source.number), total, true)) {
            continue;
        }
        for (const std::uint32_t lane : EachLane(heavy)) {
            add(lane_bit(lane), WorldRevisions::subject(page.records[lane]), triangles[lane],
                false);
        }
    }
}

void Occlusion::keep_the_best(std::size_t budget) {
    if (candidates_.size() <= budget) {
        return;
    }
    // What was hidden will most likely save again, and what was seen will most likely not.
    const auto promise = [](const Candidate& candidate) {
        return std::pair{candidate.triangles * (candidate.hidden ? 4 : 1), candidate.order};
    };
    std::ranges::nth_element(candidates_, candidates_.begin() + budget, std::greater{}, promise);
    candidates_.resize(budget);
    std::ranges::sort(candidates_, {}, &Candidate::order);
}

const Box& Occlusion::box_of_cell(const World& world, const Selection::Source& source) {
    cell_boxes_.resize(world.objects.page_limit());
    CellBox& cell = cell_boxes_[source.number];
    if (const Revised now = WorldRevisions::subject(*source.page, source.number); cell.of != now) {
        cell = {.of = now};
        for (const std::uint32_t lane : EachLane(source.page->shown())) {
            cell.box.add(box_of_object(world, *source.page, lane));
        }
    }
    return cell.box;
}

} // namespace stillframe
