#include "extract/draws/depth_sort.hpp"

#include "base/prefetch.hpp"

#include <algorithm>
#include <array>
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

/// How far those weights move a mesh, judged by a few of its vertices.
glm::vec3 mean_morph(const MeshDesc& mesh, const float* weights) {
    constexpr std::size_t samples = 8;
    glm::vec3 sum(0.0F);
    for (const MorphTarget& target : mesh.morph_targets) {
        const float weight = *weights++;
        for (std::size_t i = 0; i < samples && weight != 0.0F && !target.positions.empty(); ++i) {
            sum += weight * target.positions[i * target.positions.size() / samples];
        }
    }
    return sum / static_cast<float>(samples);
}

/// A mesh's bounds as they lie in the world. The default holds nothing.
struct OrientedBox {
    glm::dvec3 center{0.0};
    glm::mat3 half_axes{0.0F};
    float size = 0.0F; ///< Half of its diagonal, squared.

    OrientedBox() = default;
    OrientedBox(const Box& bounds, const InstancePlacement& placement)
        : center(placement.position + glm::dvec3(placement.linear * glm::vec3(bounds.center()))) {
        for (glm::length_t axis = 0; axis < 3; ++axis) {
            half_axes[axis] =
                placement.linear[axis] * static_cast<float>(0.5 * bounds.size()[axis]);
            size += glm::dot(half_axes[axis], half_axes[axis]);
        }
    }

    /// The other's corners may poke out, as those of a round thing that is turned do.
    [[nodiscard]] bool holds(const OrientedBox& other) const {
        const glm::vec3 apart(other.center - center);
        if (!(other.size < 0.999F * size && glm::dot(apart, apart) < size)) {
            return false;
        }
        const glm::mat3 to_unit = glm::inverse(half_axes);
        const glm::mat3 axes = to_unit * other.half_axes;
        const glm::vec3 reach =
            glm::max(glm::max(glm::abs(axes[0]), glm::abs(axes[1])), glm::abs(axes[2]));
        return glm::all(glm::lessThanEqual(glm::abs(to_unit * apart) + reach, glm::vec3(1.001F)));
    }
};

} // namespace

void DepthSort::start(const View& view) {
    forward_ = -glm::dvec3{view.view[0].z, view.view[1].z, view.view[2].z};
    eye_depth_ = glm::dot(forward_, view.position);
    added_.clear();
    bounds_.clear();
}

void DepthSort::add(const FrameStorage& frame, std::span<const std::uint32_t> entries,
                    const Level& level, std::uint32_t tag) {
    const InstanceStorage& instances = frame.instances();
    const bool is_centered = level.center == glm::vec3{0.0F};
    const bool may_be_skinned = !level.finest->joint_bounds().empty();
    const bool morphs = !level.finest->morph_bounds().empty();
    const glm::dvec3 forward = forward_;
    constexpr std::size_t least_particles = 64;
    bounds_.push_back(entries.size() < least_particles ? &level.finest->bounds() : nullptr);
    Sorted* next = added_.extend(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        prefetch(instances.placement_of(entries[std::min(i + 24, entries.size() - 1)]));
        const std::uint32_t entry = entries[i];
        const InstancePlacement& placement = instances.placement_of(entry);
        double depth = glm::dot(forward, placement.position);
        if (!is_centered || may_be_skinned || morphs) {
            glm::vec3 center = level.center;
            if (const std::uint32_t weights =
                    morphs ? instances.instance_of(entry).morph_weights : no_index;
                weights != no_index) {
                center += mean_morph(level.finest->desc(), &frame.morph_weights[weights]);
            }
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
    if (bounds_.size() > 1) {
        put_contents_first(instances);
    }
    return sorted_;
}

// The near wall of a glass is in front of the drink in it, wherever their centres are. Such a pair
// is close together in depth, so only the last few entries are looked at.
void DepthSort::put_contents_first(const InstanceStorage& instances) {
    constexpr std::size_t look_back = 16;
    std::array<std::pair<OrientedBox, Sorted*>, look_back> latest{}; // In their order.
    for (Sorted& each : sorted_) {
        if (bounds_[each.tag] == nullptr) {
            continue;
        }
        const OrientedBox inner(*bounds_[each.tag], instances.placement_of(each.entry));
        std::shift_left(latest.begin(), latest.end(), 1);
        latest.back() = {inner, &each};
        const auto holder = std::find_if(latest.begin(), latest.end() - 1, [&](const auto& outer) {
            return outer.first.holds(inner);
        });
        latest.back().second = holder->second;
        std::rotate(holder->second, &each, &each + 1);
        std::for_each(holder, latest.end() - 1, [](auto& passed) { ++passed.second; });
        std::rotate(holder, latest.end() - 1, latest.end());
    }
}

} // namespace stillframe
