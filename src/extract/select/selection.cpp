#include "extract/select/selection.hpp"

#include "extract/select/cull_kernels.hpp"
#include "extract/select/index_walk.hpp"

namespace stillframe {
namespace {

constexpr std::size_t clusters_in_a_run = 16;

WideLanes lanes_for(const View& view, const Volume& volume, const Selection::Hit& hit,
                    const SceneObjects& scene) {
    const Cluster& cluster = *hit.cluster;
    if ((cluster.used_layers & view.layers) == 0) {
        return {};
    }
    const bool for_shadow = view.kind != ViewKind::Camera && view.kind != ViewKind::WholeScene;
    WideLanes lanes = for_shadow ? cluster.visible & cluster.casters : cluster.visible;
    if (hit.cutting != 0) {
        const Planes planes = volume.about(cluster.origin, hit.cutting);
        for (std::uint32_t word = 0; word * 64 < cluster.count; ++word) {
            lanes.words[word] =
                cull_spheres(&cluster.spheres[word * 64], lanes.words[word], planes);
        }
    }
    if ((cluster.common_layers & view.layers) == 0) {
        WideLanes(lanes).for_each([&](std::uint32_t lane) {
            lanes.set(lane, (scene.record_of(cluster.items[lane]).layers & view.layers) != 0);
        });
    }
    return lanes;
}

} // namespace

void Selection::find_clusters(const Plan& plan, const SpatialIndex& index, BlockCache& cells,
                              std::span<Cluster> own) {
    clear_all(clusters_, hits_, first_hits_, own_bounds_);
    source_of_cell_.resize(index.cells().size());
    for (Cluster& cluster : own) {
        if (clusters_.size() % clusters_in_a_run == 0) {
            own_bounds_.push_back({});
        }
        own_bounds_.back().add(cluster.bounds);
        clusters_.push_back(&cluster);
    }

    const auto add_cell = [&](std::uint32_t cell, Volume::PlaneSet cutting) {
        Cluster& cluster = cells.need(cell, index);
        std::uint32_t& source = source_of_cell_[cell];
        if (source >= clusters_.count() || clusters_[source] != &cluster) {
            source = clusters_.count();
            clusters_.push_back(&cluster);
        }
        hits_.push_back({&cluster, source, cutting, {}});
    };
    for (const PlannedView& view : plan.views) {
        first_hits_.push_back(hits_.count());
        for (const auto tree :
             {SpatialIndex::StillTree, SpatialIndex::IdleTree, SpatialIndex::LargeTree}) {
            walk_index(index, tree, view.volume, add_cell);
        }
        find_own(view.volume, own);
    }
    first_hits_.push_back(hits_.count());
}

void Selection::find_own(const Volume& volume, std::span<Cluster> own) {
    for (std::size_t run = 0; run < own_bounds_.size(); ++run) {
        const std::optional planes = volume.cutting(own_bounds_[run], volume.all_planes());
        const std::size_t end = planes ? std::min((run + 1) * clusters_in_a_run, own.size()) : 0;
        for (std::size_t i = run * clusters_in_a_run; i < end; ++i) {
            if (const std::optional cutting = volume.cutting(own[i].bounds, *planes)) {
                hits_.push_back({&own[i], static_cast<std::uint32_t>(i), *cutting, {}});
            }
        }
    }
}

Result<> Selection::cull(const FrameWork& work, const Plan& plan, const SceneObjects& scene) {
    constexpr std::uint64_t nanoseconds_for_a_hit = 60;
    const std::size_t tasks = work.tasks_for(hits_.size() * nanoseconds_for_a_hit);
    STILLFRAME_TRY(work.run(tasks, [&](std::size_t /*task*/, Piece piece) {
        const std::size_t first = piece.start_in(hits_.size());
        std::size_t view = std::ranges::upper_bound(first_hits_, first) - first_hits_.begin() - 1;
        for (std::size_t i = first, end = piece.end_in(hits_.size()); i < end; ++i) {
            while (i >= first_hits_[view + 1]) {
                ++view;
            }
            const Cluster& coming = *hits_[std::min(i + 8, end - 1)].cluster;
            prefetch(coming.used_layers, coming.visible, coming.with_levels);
            hits_[i].lanes =
                lanes_for(work.frame.views[view], plan.views[view].volume, hits_[i], scene);
        }
    }));
    needed_.assign(clusters_.size(), {});
    for (const Hit& hit : hits_) {
        needed_[hit.source] = needed_[hit.source] | hit.lanes;
    }
    work.frame.figures.retained_objects = count_objects(scene);
    return {};
}

/// A large model is many items, but one object.
std::size_t Selection::count_objects(const SceneObjects& scene) {
    std::size_t count = 0;
    large_objects_.clear();
    for (std::size_t source = 0; source < clusters_.size(); ++source) {
        const Cluster& cluster = *clusters_[source];
        if (!cluster.has_separate_parts) {
            count += needed_[source].count();
            continue;
        }
        needed_[source].for_each([&](std::uint32_t lane) {
            const Item item = cluster.items[lane];
            if (item.part == no_index &&
                scene.shapes[scene.record_of(item).shape].separate[0] == 0) {
                ++count;
            } else if (large_objects_.empty() || large_objects_.back() != item.object) {
                large_objects_.push_back(item.object);
            }
        });
    }
    std::ranges::sort(large_objects_);
    return count + (std::ranges::unique(large_objects_).begin() - large_objects_.begin());
}

} // namespace stillframe
