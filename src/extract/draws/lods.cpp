#include "extract/draws/lods.hpp"

#include "base/prefetch.hpp"
#include "extract/draws/lod_kernels.hpp"

#include <bit>
#include <cmath>

namespace stillframe {
namespace {

constexpr Cluster::Band any_density{0.0F, std::numeric_limits<float>::infinity()};
constexpr Cluster::Band no_density{any_density.most, any_density.least};

Sight sight_of(const PlannedCamera& camera, const Cluster& cluster) {
    const glm::vec3 eye = camera.viewpoint.position - cluster.origin;
    const glm::vec3 size = magnitudes(eye);
    return {eye, (size.x + size.y + size.z) * rounding_allowance,
            static_cast<float>(camera.lens.pixels_per_metre()), camera.lens.is_perspective()};
}

/// Whether the camera sees all of the cluster's box within the band that its items have in common.
bool is_within_band(const PlannedCamera& camera, const Cluster& cluster) {
    double nearest = 1.0;
    double farthest = 1.0;
    if (camera.lens.is_perspective()) {
        const glm::dvec3 offset = magnitudes(camera.viewpoint.position - cluster.bounds.center());
        const glm::dvec3 half = cluster.bounds.size() * 0.5;
        const glm::dvec3 gap = glm::max(offset - half, glm::dvec3{0.0});
        nearest = glm::dot(gap, gap);
        farthest = glm::dot(offset + half, offset + half);
    }
    const auto square = [](double value) { return value * value; };
    const double at_one_metre = square(camera.lens.pixels_per_metre());
    return at_one_metre > square(cluster.band.least) * farthest &&
           (cluster.band.most == any_density.most ||
            at_one_metre < square(cluster.band.most) * nearest);
}

void clear_bands(Cluster& cluster) {
    cluster.band = no_density;
    cluster.least_densities.fill(any_density.least);
    cluster.most_densities.fill(any_density.most);
    cluster.with_levels.for_each([&](std::uint32_t lane) {
        cluster.least_densities[lane] = no_density.least;
        cluster.most_densities[lane] = no_density.most;
    });
}

/// The float's last byte gives way to the generation's, so a slot's next object starts afresh.
float hold(std::uint32_t& held, std::uint32_t generation, float density, float slack) {
    constexpr std::uint32_t tag_bits = 0xff;
    const std::uint32_t tag = generation / 2 & tag_bits;
    if (held != 0 && (held & tag_bits) == tag) {
        density = std::min(std::max(std::bit_cast<float>(held & ~tag_bits), density / slack),
                           density * slack);
    }
    held = (std::bit_cast<std::uint32_t>(density) & ~tag_bits) | tag;
    return density;
}

/// Returns whether any key changed.
bool choose_levels(const BatchTable& batches, Cluster& cluster, std::uint32_t lane, float density) {
    bool changed = false;
    for (std::uint32_t i = cluster.first[lane]; i < cluster.first[lane + 1]; ++i) {
        DrawKey& key = cluster.columns.keys[i];
        const float pixels = density * cluster.columns.diameters[i];
        DrawKey chosen = key - batches.level(key).lod * keys_per_level;
        while (pixels < batches.level(chosen).next_below_pixels) {
            chosen += keys_per_level;
        }
        changed |= std::exchange(key, chosen) != chosen;
    }
    return changed;
}

void find_band(const BatchTable& batches, Cluster& cluster, std::uint32_t lane, float slack) {
    // A bias of zero or infinity can make NaN here, which these pass over.
    Cluster::Band band = any_density;
    for (std::uint32_t i = cluster.first[lane]; i < cluster.first[lane + 1]; ++i) {
        const Level& level = batches.level(cluster.columns.keys[i]);
        const float inverse = 1.0F / cluster.columns.diameters[i];
        band = {std::max(band.least, level.next_below_pixels * inverse),
                std::min(band.most, level.below_pixels * inverse)};
    }
    cluster.least_densities[lane] = band.least / slack;
    cluster.most_densities[lane] = band.most * slack;
}

} // namespace

void Lods::start(const Selection& selection) {
    first_demands_.assign(selection.clusters().size(), no_index);
}

void Lods::choose(const FrameWork& work, const SceneObjects& scene, const Plan& plan,
                  const Selection& selection, const Chooser& chooser) {
    clear_all(demands_, sources_);
    for (std::uint32_t camera = chooser.first_camera; camera < chooser.end_camera; ++camera) {
        for (std::uint32_t view = camera; view != no_index; view = plan.views[view].next) {
            // Holding the whole scene, as flow does, must not change what the cameras show.
            if (work.frame.views[view].kind == ViewKind::WholeScene) {
                continue;
            }
            for (const Selection::Hit& hit : selection.hits_of(view)) {
                add_demand(hit, camera);
            }
        }
    }
    chooser.history.next_frame(scene.objects.generations().size());
    chooser.history.note_in_view(sources_.size() * Cluster::capacity);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        const Cluster& coming =
            *selection.clusters()[sources_[std::min(i + 6, sources_.size() - 1)]];
        prefetch(coming.band, coming.bounds.min, coming.bounds.max);
        const std::uint32_t source = sources_[i];
        choose_in(work, scene, plan, *selection.clusters()[source],
                  std::exchange(first_demands_[source], no_index), chooser);
    }
}

void Lods::add_demand(const Selection::Hit& hit, std::uint32_t camera) {
    const WideLanes lanes = hit.lanes & hit.cluster->with_levels;
    if (lanes.empty()) {
        return;
    }
    std::uint32_t& first = first_demands_[hit.source];
    if (first == no_index) {
        sources_.push_back(hit.source);
    } else if (demands_[first].camera == camera) {
        demands_[first].lanes = demands_[first].lanes | lanes;
        return;
    }
    demands_.push_back({lanes, camera, first});
    first = demands_.count() - 1;
}

void Lods::choose_in(const FrameWork& work, const SceneObjects& scene, const Plan& plan,
                     Cluster& cluster, std::uint32_t first_demand, const Chooser& chooser) const {
    const std::uint64_t identity = chooser.history.identity();
    const bool is_new = std::exchange(cluster.lod_chooser, identity) != identity;
    bool may_change = is_new;
    for (std::uint32_t at = first_demand; at != no_index && !may_change; at = demands_[at].next) {
        may_change = !is_within_band(plan.cameras[demands_[at].camera], cluster);
    }
    if (!may_change) {
        return;
    }

    Cluster::PerItem<float> densities{};
    WideLanes lanes;
    for (std::uint32_t at = first_demand; at != no_index; at = demands_[at].next) {
        raise_densities(cluster, sight_of(plan.cameras[demands_[at].camera], cluster),
                        demands_[at].lanes, densities);
        lanes = lanes | demands_[at].lanes;
    }
    if (cluster.is_shared()) {
        if (is_new) {
            clear_bands(cluster);
        }
        lanes = lanes & find_out_of_band(cluster, densities, cluster.band);
    }
    if (lanes.empty()) {
        return;
    }

    const float slack = 1.0F + work.settings.detail_hysteresis;
    const std::span generations = scene.objects.generations();
    bool changed = false;
    lanes.for_each([&](std::uint32_t lane) {
        const Item item = cluster.items[lane];
        const float density =
            hold(chooser.history.of(item), generations[item.object], densities[lane], slack);
        changed |= choose_levels(scene.batches, cluster, lane, density);
        if (cluster.is_shared()) {
            find_band(scene.batches, cluster, lane, slack);
        }
    });
    cluster.band = no_density;
    if (changed) {
        cluster.note_new_keys(work.sequence());
    }
}

void Lods::choose_finest(const FrameWork& work, const BatchTable& batches,
                         const Selection& selection) {
    for (Cluster* cluster : selection.clusters()) {
        cluster->choose_finest(batches, work.sequence());
    }
}

} // namespace stillframe
