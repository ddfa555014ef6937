#pragma once

#include "vulkan/device/device.hpp"

#include <bit>

namespace stillframe::vulkan {

/// Where a submission's queries leave their results. They are copied here on the device and read
/// after its fence, because asking a pool for them can block for as long as the queue is held.
class QueryResults {
public:
    /// Makes room for that many, and keeps it for later submissions.
    void resize(const Device& device, std::size_t count) {
        if (count * result_size > memory_.size()) {
            memory_ =
                device.memory().allocate(MemoryUse::Readback, std::bit_ceil(count) * result_size);
        }
        count_ = count;
    }

    /// Outside a render pass. The first of those queries becomes the result of index `to`.
    void copy(vk::CommandBuffer commands, vk::QueryPool pool, std::uint32_t first,
              std::uint32_t count, std::size_t to) const {
        commands.copyQueryPoolResults(
            pool, first, count, memory_.buffer(), memory_.offset() + to * result_size, result_size,
            vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
    }

    [[nodiscard]] Descriptor range() const { return memory_.range(0, memory_.size()); }

    /// Once the fence has completed.
    [[nodiscard]] std::span<const std::uint64_t> read() const {
        if (count_ == 0) {
            return {};
        }
        memory_.invalidate();
        return memory_.as<const std::uint64_t>(0, count_);
    }

private:
    static constexpr std::size_t result_size = sizeof(std::uint64_t);

    Allocation memory_;
    std::size_t count_ = 0;
};

} // namespace stillframe::vulkan
