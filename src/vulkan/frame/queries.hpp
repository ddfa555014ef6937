#pragma once

#include "vulkan/device/pass_timer.hpp"

namespace stillframe::vulkan {

/// One painted camera among a submission's.
struct ViewQueries {
    std::uint32_t view = 0;
    std::uint32_t count = 0;       ///< Of the tests that are run.
    std::uint32_t position = 0;    ///< Among the submission's.
    std::uint32_t first_query = 0; ///< Its first test's, in the pool and among the results.
};

/// One submission's occlusion queries, and the figures of its cameras. The host counts triangles:
/// it knows each draw's, and learns from the queries which draws were emptied.
class Queries {
public:
    explicit Queries(const Device& device) : device_(device) {}

    /// `tests` are those of the snapshot that it will run, in order. The rest get no answer.
    [[nodiscard]] ViewQueries add(std::uint32_t view, std::span<const std::uint32_t> tests);
    [[nodiscard]] std::span<const std::uint32_t> tests_of(const ViewQueries& view) const {
        return std::span(tests_).subspan(view.first_query, view.count);
    }
    /// Where one of those is among them.
    [[nodiscard]] std::uint32_t place_of(const ViewQueries& view, std::uint32_t test) const;
    [[nodiscard]] std::uint32_t view_count() const { return count_of(views_); }
    /// They are drawn unless the view's test in that place, if there is one, finds its proxy
    /// hidden.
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
    std::vector<std::uint32_t> tests_; ///< The snapshot's test for each query.
    std::vector<std::uint64_t> gated_; ///< The triangles that each query decides.
};

} // namespace stillframe::vulkan
