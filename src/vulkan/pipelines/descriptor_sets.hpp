#pragma once

#include "vulkan/device/flat_map.hpp"
#include "vulkan/pipelines/bindings.hpp"

#include <vector>

namespace stillframe::vulkan {

/// The descriptor sets of one submission after another. A set is found by what it holds, so a
/// steady frame writes none. Those of things that have gone are never found again, and stay until
/// all are made anew.
class DescriptorSets {
public:
    DescriptorSets(const Device& device, const Bindings& bindings)
        : device_(device), bindings_(bindings) {}

    /// A descriptor for each of the kind's slots. The last serves for any that are left.
    [[nodiscard]] vk::DescriptorSet get(SetKind kind, std::span<const Descriptor> contents);
    /// Once the submission has completed. Starts again if most of the sets were of no use to it.
    void trim();
    /// How many it has written since the last call.
    [[nodiscard]] std::size_t take_write_count() { return std::exchange(write_count_, 0); }

private:
    struct Kept {
        vk::DescriptorSet set;
        SetKind kind = SetKind::View;
        std::size_t first = 0; ///< In `contents_`.
        std::size_t count = 0;
    };

    vk::DescriptorSet write(SetKind kind, std::span<const Descriptor> contents);
    vk::BufferView texel_view(const Descriptor& table, vk::Format format);

    const Device& device_;
    const Bindings& bindings_;
    std::vector<vk::raii::BufferView> texel_views_;
    std::vector<vk::raii::DescriptorPool> pools_;
    std::size_t written_ = 0;
    std::size_t write_count_ = 0;
    std::size_t asked_ = 0; ///< By this submission.
    FlatMap<Kept> by_hash_;
    std::vector<Descriptor> contents_;
};

} // namespace stillframe::vulkan
