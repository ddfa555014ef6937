#include "vulkan/frame/queries.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {

ViewQueries Queries::add(std::uint32_t view, std::span<const std::uint32_t> tests) {
    views_.push_back({view, count_of(tests), count_of(views_), count_of(gated_)});
    figures_.emplace_back();
    tests_.insert(tests_.end(), tests.begin(), tests.end());
    gated_.resize(tests_.size());
    return views_.back();
}

std::uint32_t Queries::place_of(const ViewQueries& view, std::uint32_t test) const {
    const std::span tests = tests_of(view);
    if (const std::uint32_t place = test - tests.front();
        place < view.count && tests[place] == test) {
        return place;
    }
    return static_cast<std::uint32_t>(std::ranges::lower_bound(tests, test) - tests.begin());
}

void Queries::reset_pool(vk::CommandBuffer commands) {
    const std::uint32_t needed = count_of(gated_);
    if (needed > capacity_) {
        pool_ = device_.allocating().createQueryPool(
            {.queryType = vk::QueryType::eOcclusion, .queryCount = std::bit_ceil(needed)});
        capacity_ = std::bit_ceil(needed);
    }
    samples_.resize(device_, needed);
    if (needed > 0) {
        commands.resetQueryPool(*pool_, 0, needed);
    }
}

void Queries::copy_samples(vk::CommandBuffer commands, const ViewQueries& view) const {
    if (view.count > 0) {
        samples_.copy(commands, *pool_, view.first_query, view.count, view.first_query);
    }
}

void Queries::answer(const Reply& reply) const {
    const std::span<const std::uint64_t> samples = samples_.read();
    for (const ViewQueries& view : views_) {
        const std::span tests = tests_of(view);
        for (std::uint32_t first = 0, end = 1; first < view.count; ++end) {
            if (end == view.count || tests[end] != tests[end - 1] + 1) {
                reply.occlusion(tests[first],
                                samples.subspan(view.first_query + first, end - first));
                first = end;
            }
        }
        DeviceFigures figures = figures_[view.position];
        for (std::uint32_t i = view.first_query; i < view.first_query + view.count; ++i) {
            figures.triangles += samples[i] != 0 ? gated_[i] : 0;
        }
        reply.figures(view.view, figures);
    }
}

void Queries::clear() {
    views_.clear();
    figures_.clear();
    tests_.clear();
    gated_.clear();
    samples_.resize(device_, 0);
}

} // namespace stillframe::vulkan
