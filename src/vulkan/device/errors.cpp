#include "vulkan/device/errors.hpp"

#include "vulkan/device/vk.hpp"

namespace stillframe::vulkan {
namespace {

Failure driver_failure(const vk::SystemError& error) {
    switch (static_cast<vk::Result>(error.code().value())) {
    case vk::Result::eErrorOutOfHostMemory:
    case vk::Result::eErrorOutOfDeviceMemory:
    case vk::Result::eErrorOutOfPoolMemory:
    case vk::Result::eErrorTooManyObjects:
    case vk::Result::eErrorMemoryMapFailed:
        return fail(ErrorCode::OutOfMemory,
                    "the Vulkan device ran out of memory ({}): draw less, or at a smaller size",
                    error.what());
    case vk::Result::eErrorDeviceLost:
        return fail(ErrorCode::DeviceLost, "the Vulkan device was lost ({}): make a new renderer",
                    error.what());
    case vk::Result::eErrorSurfaceLostKHR:
        return fail(ErrorCode::NoDevice, "the window's surface is gone ({}): make a new swapchain",
                    error.what());
    default:
        return fail(ErrorCode::DeviceFailure, "the Vulkan driver failed: {}", error.what());
    }
}

} // namespace

Failure current_failure() {
    try {
        throw;
    } catch (const Thrown& thrown) {
        return Failure(thrown.error);
    } catch (const vk::SystemError& error) {
        return driver_failure(error);
    } catch (const std::bad_alloc&) {
        return fail(ErrorCode::OutOfMemory, "the renderer ran out of host memory");
    } catch (const std::exception& error) {
        return fail(ErrorCode::DeviceFailure, "the renderer failed: {}", error.what());
    } catch (...) {
        return fail(ErrorCode::DeviceFailure, "the renderer failed: something unknown was thrown");
    }
}

} // namespace stillframe::vulkan
