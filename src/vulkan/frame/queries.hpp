#pragma once

#include "vulkan/device/pass_timer.hpp"

namespace stillframe::vulkan {

/// One painted camera among a submission's.
struct ViewQueries {
    std::uint32_t view = 0;
    Slice<OcclusionTest> tests;
    std::uint32_t position = 0;    ///< Among the submission's.
    std::uint32_t first_query = 0; ///< Its first test's, in the pool and among the results.
};

/// One submission's occlusion queries, and the figures of its cameras. The host counts triangles:
/// it knows each draw's, and learns from the queries which draws were emptied.
class Queries {
public:
    explicit Queries(const Device& device) : device_(device) {}

    [[nodiscard]] ViewQueries add(std::uint32_t view, Slice<OcclusionTest> tests);
    [[nodiscard]] std::uint32_t view_count() const { return count_of(views_); }
    /// They are drawn unless that test of the view's, if there is one, finds its proxy hidden.
    void count_triangles(const ViewQueries& view, std::uint32_t test, std::uint64_t triangles) {
        (test == no_index ? figures_[view.position].triangles : gated_[view.first_query + test]) +=
            triangles;
    }
    /// After the last `add`, and before any of the calls below.
    void reset_pool(vk::CommandBuffer commands);

    [[nodiscard]] vk::QueryPool pool() const { return *pool_; }
    /// Outside a render pass, once the view's tests have all been drawn.
    void copy_samples(vk::CommandBuffer commands, const ViewQueries& view) const;
    /// A word of 64 bits for each query.
    [[nodiscard]] Descriptor samples() const { return samples_.range(); }

    /// Each view's, for its time to be added.
    [[nodiscard]] std::span<DeviceFigures> figures() { return figures_; }
    /// Once the fence has completed.
    void answer(const Reply& reply) const;
    void clear();

private:
    const Device& device_;
    vk::raii::QueryPool pool_{nullptr};
    std::uint32_t capacity_ = 0;
    QueryResults samples_;
    std::vector<ViewQueries> views_;
    std::vector<DeviceFigures> figures_;
    std::vector<std::uint64_t> gated_; ///< The triangles that each query decides.
};

} // namespace stillframe::vulkan
