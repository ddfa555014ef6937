#include "vulkan/pipelines/pipeline_cache.hpp"

#include "vulkan/device/digest.hpp"

namespace stillframe::vulkan {

PipelineCache::PipelineCache(const Device& device, std::span<const std::byte> saved)
    : device_(device) {
    restored_ = saved.size() > sizeof(Checksum) &&
                std::ranges::equal(saved.first(sizeof(Checksum)),
                                   checksum_of(saved.subspan(sizeof(Checksum))));
    const auto data = saved.subspan(restored_ ? sizeof(Checksum) : saved.size());
    cache_ = device.handle().createPipelineCache(
        {.initialDataSize = data.size(), .pInitialData = data.data()});
}

std::vector<std::byte> PipelineCache::save() const {
    const std::vector<std::uint8_t> data = cache_.getData();
    const auto bytes = std::as_bytes(std::span(data));
    std::vector<std::byte> saved(sizeof(Checksum) + bytes.size());
    std::ranges::copy(bytes, std::ranges::copy(checksum_of(bytes), saved.begin()).out);
    return saved;
}

PipelineCache::Checksum PipelineCache::checksum_of(std::span<const std::byte> data) const {
    const vk::PhysicalDeviceProperties maker = device_.physical().getProperties();
    Digest digest;
    digest.add(std::array{maker.vendorID, maker.deviceID, maker.driverVersion});
    digest.add(maker.pipelineCacheUUID);
    digest.add_bytes(data);
    return std::bit_cast<Checksum>(digest.value());
}

} // namespace stillframe::vulkan
