#include "vulkan/queries.hpp"

#include <bit>

namespace stillframe::vulkan {
namespace {

constexpr std::size_t result_size = sizeof(std::uint64_t);
constexpr std::size_t figure_results = 3;

void copy_results(vk::CommandBuffer commands, vk::QueryPool pool, std::uint32_t first,
                  std::uint32_t count, const Allocation& to, std::size_t first_result) {
    commands.copyQueryPoolResults(pool, first, count, to.buffer(),
                                  to.offset() + first_result * result_size, result_size,
                                  vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
}

} // namespace

ViewQueries& Queries::add(std::uint32_t view, Slice<OcclusionTest> tests) {
    views_.push_back({.view = view,
                      .tests = tests,
                      .position = count_of(views_),
                      .first_query = test_count_,
                      .results = device_.memory().allocate(
                          MemoryUse::Readback, (tests.count + figure_results) * result_size)});
    test_count_ += tests.count;
    return views_.back();
}

void Queries::reset_pools(vk::CommandBuffer commands) {
    reset(commands, occlusion_,
          {.queryType = vk::QueryType::eOcclusion, .queryCount = test_count_});
    reset(commands, primitives_,
          {.queryType = vk::QueryType::ePipelineStatistics,
           .queryCount = count_of(views_),
           .pipelineStatistics = vk::QueryPipelineStatisticFlagBits::eInputAssemblyPrimitives});
    reset(
        commands, timestamps_,
        {.queryType = vk::QueryType::eTimestamp, .queryCount = timed() ? 2 * count_of(views_) : 0});
}

void Queries::reset(vk::CommandBuffer commands, Pool& pool, vk::QueryPoolCreateInfo info) const {
    const std::uint32_t needed = info.queryCount;
    if (needed > pool.capacity) {
        info.queryCount = std::bit_ceil(needed);
        pool = {device_.allocating().createQueryPool(info), info.queryCount};
    }
    if (needed > 0) {
        commands.resetQueryPool(*pool.handle, 0, needed);
    }
}

void Queries::start(vk::CommandBuffer commands, const ViewQueries& view) const {
    if (timed()) {
        commands.writeTimestamp2(Stage::eAllCommands, *timestamps_.handle, 2 * view.position);
    }
    commands.beginQuery(*primitives_.handle, view.position, {});
}

void Queries::stop_counting(vk::CommandBuffer commands, const ViewQueries& view) const {
    commands.endQuery(*primitives_.handle, view.position);
}

void Queries::stop_timing(vk::CommandBuffer commands, const ViewQueries& view) const {
    if (timed()) {
        commands.writeTimestamp2(Stage::eAllCommands, *timestamps_.handle, 2 * view.position + 1);
    }
}

void Queries::copy_samples(vk::CommandBuffer commands, const ViewQueries& view) const {
    if (view.tests.count > 0) {
        copy_results(commands, *occlusion_.handle, view.first_query, view.tests.count, view.results,
                     0);
    }
}

void Queries::copy_figures(vk::CommandBuffer commands) const {
    for (const ViewQueries& view : views_) {
        copy_results(commands, *primitives_.handle, view.position, 1, view.results,
                     view.tests.count);
        if (timed()) {
            copy_results(commands, *timestamps_.handle, 2 * view.position, 2, view.results,
                         view.tests.count + 1);
        }
    }
}

void Queries::answer(const Reply& reply) const {
    const Limits& limits = device_.limits();
    for (const ViewQueries& view : views_) {
        view.results.invalidate();
        const auto results =
            view.results.as<const std::uint64_t>(0, view.tests.count + figure_results);
        reply.occlusion(view.tests.first, results.first(view.tests.count));

        const auto counted = results.last(figure_results);
        DeviceFigures figures{.triangles =
                                  counted[0] - std::min(counted[0], view.other_primitives)};
        if (timed()) {
            const std::uint64_t valid = ~std::uint64_t{0} >> (64 - limits.timestamp_bits);
            figures.milliseconds = static_cast<double>((counted[2] - counted[1]) & valid) *
                                   limits.milliseconds_per_tick;
        }
        reply.figures(view.view, figures);
    }
}

void Queries::clear() {
    views_.clear();
    test_count_ = 0;
}

} // namespace stillframe::vulkan
