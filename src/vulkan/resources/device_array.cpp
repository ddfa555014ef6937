#include "vulkan/resources/device_array.hpp"

#include <algorithm>

namespace stillframe::vulkan {

bool DeviceArray::fit(std::size_t least, std::size_t wanted, std::uint64_t fence) {
    constexpr std::uint32_t patience = 60;
    frames_too_large_ = memory_.size() > 2 * wanted ? frames_too_large_ + 1 : 0;
    if (memory_.size() >= std::max<std::size_t>(least, 1) && frames_too_large_ <= patience) {
        return false;
    }
    retire(fence - 1);
    memory_ = device_.memory().allocate(
        MemoryUse::Geometry, std::max(least, std::min(wanted, device_.limits().buffer_bytes)));
    return true;
}

void DeviceArray::retire(std::uint64_t fence) {
    if (memory_.size() > 0) {
        Retired& place = retired_.emplace_back();
        place = {std::move(memory_), fence};
    }
}

bool DeviceArray::release_retired(std::uint64_t completed) {
    return 0 < std::erase_if(retired_, [&](const Retired& old) { return old.fence <= completed; });
}

} // namespace stillframe::vulkan
