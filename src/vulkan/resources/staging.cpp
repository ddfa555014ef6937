#include "vulkan/resources/staging.hpp"

#include <vulkan/vulkan_format_traits.hpp>

#include <algorithm>

namespace stillframe::vulkan {
namespace {

/// With blocks of mapped memory of the usual size, a piece is 32 MiB.
constexpr std::size_t sources_in_a_block = 4;
constexpr std::size_t sources_in_a_piece = 2 * sources_in_a_block;

} // namespace

Staging::Staging(const Device& device, Queue& queue, const vk::raii::CommandPool& pool,
                 vk::CommandBuffer commands, PassTimer& timer)
    : device_(device), queue_(queue), pool_(pool), commands_(commands), timer_(timer),
      most_at_once_(device.memory().usual_block_size(MemoryUse::Staging) / sources_in_a_block) {}

void Staging::begin() {
    commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

std::span<std::byte> Staging::room(const Allocation& to, std::size_t offset, std::size_t size) {
    const Allocation& source = add(size);
    commands_.copyBuffer(source.buffer(), to.buffer(),
                         vk::BufferCopy{source.offset(), to.offset() + offset, size});
    return source.bytes().first(size);
}

void Staging::copy(std::span<const std::byte> bytes, const Allocation& to) {
    for (std::size_t done = 0; done < bytes.size(); done += most_at_once_) {
        const std::size_t size = std::min(bytes.size() - done, most_at_once_);
        std::ranges::copy(bytes.subspan(done, size), room(to, done, size).data());
    }
    copied_ += bytes.size();
}

void Staging::copy(std::span<const std::byte> texels, const DeviceImage& to, std::uint32_t level,
                   Extent size) {
    // Rows are of blocks, which in most formats are single texels.
    const std::uint32_t row_height = vk::blockExtent(to.desc().format)[1];
    const std::uint32_t height = (size.height + row_height - 1) / row_height;
    const std::size_t row_size = texels.size() / height;
    const auto most_rows =
        static_cast<std::uint32_t>(std::max<std::size_t>(most_at_once_ / row_size, 1));
    for (std::uint32_t row = 0; row < height; row += most_rows) {
        const std::uint32_t rows = std::min(height - row, most_rows);
        const std::uint32_t top = row * row_height;
        const Allocation& source = add(rows * row_size);
        std::ranges::copy(texels.subspan(row * row_size, rows * row_size), source.bytes().data());
        copied_ += rows * row_size;
        commands_.copyBufferToImage(
            source.buffer(), to.image(), use::copy_destination.layout,
            vk::BufferImageCopy{
                .bufferOffset = source.offset(),
                .imageSubresource = {vk::ImageAspectFlagBits::eColor, level, 0, 1},
                .imageOffset = {0, static_cast<std::int32_t>(top), 0},
                .imageExtent = {size.width, std::min(rows * row_height, size.height - top), 1}});
    }
}

const Allocation& Staging::add(std::size_t size) {
    if (held_ + size > sources_in_a_piece * most_at_once_) {
        send_ahead();
    }
    if (sources_.empty()) {
        // What is new goes into buffers that earlier frames have bound whole, or have written.
        barrier(commands_, use::any_buffer, use::copy_destination);
    }
    const Allocation& source =
        sources_.emplace_back(device_.memory().allocate(MemoryUse::Staging, size));
    held_ += source.size();
    bytes_ += size;
    return source;
}

void Staging::finish() {
    for (const Allocation& source : sources_) {
        source.flush(0, source.size());
    }
    if (!sources_.empty()) {
        barrier(commands_, use::copy_destination, use::any_buffer);
    }
}

void Staging::send_ahead() {
    finish();
    timer_.lap(commands_, &DeviceTimes::upload);
    commands_.end();
    queue_.run_now(commands_);
    pool_.reset();
    sources_.clear();
    held_ = 0;
    begin();
    timer_.start(commands_);
}

void Staging::clear() {
    sources_.clear();
    held_ = 0;
    bytes_ = 0;
    copied_ = 0;
}

} // namespace stillframe::vulkan
