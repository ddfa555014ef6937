#pragma once

#include "vulkan/device.hpp"

#include <deque>

namespace stillframe::vulkan {

/// What the device is asked about one camera's view.
struct ViewQueries {
    std::uint32_t view = 0;
    Slice<OcclusionTest> tests;
    std::uint32_t position = 0;    ///< Among the submission's views.
    std::uint32_t first_query = 0; ///< Its first test's, in the pool.
    /// What is drawn besides the scene's triangles. The device counts those primitives too.
    std::uint64_t other_primitives = 0;
    /// Words of 64 bits: the samples of each test, the primitives, and two timestamps.
    Allocation results;
};

/// One submission's queries. Their results are copied to a buffer on the device and read after its
/// fence, because asking a pool for them can block for as long as the queue is held.
class Queries {
public:
    explicit Queries(const Device& device) : device_(device) {}

    /// Its address holds until `clear`.
    [[nodiscard]] ViewQueries& add(std::uint32_t view, Slice<OcclusionTest> tests);
    /// After the last `add`, and before any of the calls below.
    void reset_pools(vk::CommandBuffer commands);

    // Outside render passes, in this order.
    void start(vk::CommandBuffer commands, const ViewQueries& view) const;
    void stop_counting(vk::CommandBuffer commands, const ViewQueries& view) const;
    void stop_timing(vk::CommandBuffer commands, const ViewQueries& view) const;

    [[nodiscard]] vk::QueryPool occlusion_pool() const { return *occlusion_.handle; }
    /// Outside a render pass, once the view's tests have all been drawn.
    void copy_samples(vk::CommandBuffer commands, const ViewQueries& view) const;
    /// At the end of the submission.
    void copy_figures(vk::CommandBuffer commands) const;

    /// Once the fence has completed.
    void answer(const Reply& reply) const;
    void clear();

private:
    struct Pool {
        vk::raii::QueryPool handle{nullptr};
        std::uint32_t capacity = 0;
    };

    void reset(vk::CommandBuffer commands, Pool& pool, vk::QueryPoolCreateInfo info) const;
    [[nodiscard]] bool timed() const { return device_.limits().timestamp_bits > 0; }

    const Device& device_;
    Pool occlusion_;
    Pool primitives_;
    Pool timestamps_;
    std::deque<ViewQueries> views_;
    std::uint32_t test_count_ = 0;
};

} // namespace stillframe::vulkan
