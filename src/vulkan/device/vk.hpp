#pragma once

// Vulkan-Hpp, under a name of its own: a host may use it too, with other options.
#define VULKAN_HPP_NAMESPACE stillframe_vk
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0

// Its recent versions call themselves `vk` here and there, whatever name they were given.
namespace stillframe_vk {
namespace vk = ::stillframe_vk;
} // namespace stillframe_vk

#include <vulkan/vulkan_raii.hpp>

#include <cstddef>
#include <cstdint>

namespace stillframe::vulkan {

namespace vk = ::stillframe_vk;

using Stage = vk::PipelineStageFlagBits2;
using Access = vk::AccessFlagBits2;

/// For a call that gives its result, and does not throw it.
inline void check(vk::Result result, const char* call) {
    if (result != vk::Result::eSuccess) {
        throw vk::SystemError(vk::make_error_code(result), call);
    }
}

template <class Range>
[[nodiscard]] std::uint32_t count_of(const Range& range) {
    return static_cast<std::uint32_t>(std::size(range));
}

} // namespace stillframe::vulkan
