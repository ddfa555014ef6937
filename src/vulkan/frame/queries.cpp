#include "vulkan/frame/queries.hpp"

#include <bit>

namespace stillframe::vulkan {

ViewQueries Queries::add(std::uint32_t view, Slice<OcclusionTest> tests) {
    views_.push_back({view, tests, count_of(views_), count_of(gated_)});
    figures_.emplace_back();
    gated_.resize(gated_.size() + tests.count);
    return views_.back();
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
    if (view.tests.count > 0) {
        samples_.copy(commands, *pool_, view.first_query, view.tests.count, view.first_query);
    }
}

void Queries::answer(const Reply& reply) const {
    const std::span<const std::uint64_t> samples = samples_.read();
    for (const ViewQueries& view : views_) {
        reply.occlusion(view.tests.first, samples.subspan(view.first_query, view.tests.count));
        DeviceFigures figures = figures_[view.position];
        for (std::uint32_t i = view.first_query; i < view.first_query + view.tests.count; ++i) {
            figures.triangles += samples[i] != 0 ? gated_[i] : 0;
        }
        reply.figures(view.view, figures);
    }
}

void Queries::clear() {
    views_.clear();
    figures_.clear();
    gated_.clear();
    samples_.resize(device_, 0);
}

} // namespace stillframe::vulkan
