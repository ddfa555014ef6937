#include "extract/draws/depth_sort.hpp"

#include "base/prefetch.hpp"

#include <bit>
#include <cmath>
#include <tuple>

namespace stillframe {
namespace {

/// A number that never falls as the float rises.
std::uint32_t sortable(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
    return bits ^ (bits >> 31 != 0 ? ~0U : 1U << 31);
}

} // namespace

void DepthSort::start(const View& view) {
    forward_ = -glm::dvec3{view.view[0].z, view.view[1].z, view.view[2].z};
    eye_depth_ = glm::dot(forward_, view.position);
    added_.clear();
}

void DepthSort::add(const FrameStorage& frame, std::span<const std::uint32_t> entries,
                    const Level& level, std::uint32_t tag) {
    const InstanceStorage& instances = frame.instances();
    const bool is_centered = level.center == glm::vec3{0.0F};
    const bool may_be_skinned = !level.finest->joint_bounds().empty();
    const glm::dvec3 forward = forward_;
    Sorted* next = added_.extend(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        prefetch(instances.placement_of(entries[std::min(i + 24, entries.size() - 1)]));
        const std::uint32_t entry = entries[i];
        const InstancePlacement& placement = instances.placement_of(entry);
        double depth = glm::dot(forward, placement.position);
        if (!is_centered || may_be_skinned) {
            glm::vec3 center = level.center;
            if (const std::uint32_t palette =
                    may_be_skinned ? instances.instance_of(entry).palette : no_index;
                palette != no_index) {
                center = frame.palettes[palette + level.leading_joint].apply(center);
            }
            depth += glm::dot(forward, glm::dvec3(placement.linear * center));
        }
        *next++ = {std::isnan(depth) ? 0.0 : depth, entry, tag};
    }
}

std::span<const DepthSort::Sorted> DepthSort::sort(const InstanceStorage& instances) {
    std::ranges::transform(added_, sort_.start(added_.size()).begin(), [&](const Sorted& each) {
        return sortable(static_cast<float>(eye_depth_ - each.depth));
    });
    const std::span rough = sort_.sort();
    sorted_.resize(rough.size());
    std::ranges::transform(rough, sorted_.begin(),
                           [&](RadixSort::Element element) { return added_[element.index]; });

    const auto is_drawn_before = [&](const Sorted& a, const Sorted& b) {
        if (a.depth != b.depth) {
            return a.depth > b.depth;
        }
        const Instance& first = instances.instance_of(a.entry);
        const Instance& second = instances.instance_of(b.entry);
        return std::tuple{first.object.index, first.part} <
               std::tuple{second.object.index, second.part};
    };
    for (std::size_t first = 0, end = 1; first < rough.size(); first = end++) {
        while (end < rough.size() && rough[end].key == rough[first].key) {
            ++end;
        }
        if (end - first > 1) [[unlikely]] {
            std::sort(sorted_.begin() + first, sorted_.begin() + end, is_drawn_before);
        }
    }
    return sorted_;
}

} // namespace stillframe
