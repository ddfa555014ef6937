#include "vulkan/device/device_choice.hpp"

#include "vulkan/device/device_needs.hpp"
#include "vulkan/device/errors.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <algorithm>
#include <cctype>
#include <cstdio>

namespace stillframe::vulkan {
namespace {

int rank_of(const Candidate& candidate, bool low_power) {
    switch (candidate.type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
        return low_power ? 3 : 4;
    case vk::PhysicalDeviceType::eIntegratedGpu:
        return low_power ? 4 : 3;
    case vk::PhysicalDeviceType::eCpu:
        return 1;
    default:
        return 2;
    }
}

bool holds_in_any_case(const std::string& text, const std::string& part) {
    const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
    return !std::ranges::search(text, part, {}, lower, lower).empty();
}

Result<std::size_t> device_called(std::span<const Candidate> candidates, const std::string& name) {
    // So that "1" is the second device, and not one with a 1 in its name.
    const bool is_index = name.size() <= 2 && name.find_first_not_of("0123456789") == name.npos;
    std::string choices;
    const Candidate* unusable = nullptr;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const Candidate& found = candidates[index];
        if (is_index ? name == std::to_string(index) : holds_in_any_case(found.name, name)) {
            if (found.usable) {
                return index;
            }
            unusable = &found; // Another driver for the same card may do.
        }
        choices += fmt::format("{}{}: {}", index == 0 ? "" : "; ", index, found.name);
    }
    if (unusable != nullptr) {
        return Failure(unusable->usable.error());
    }
    return fail(ErrorCode::NoDevice, "no Vulkan device is called '{}'. There is {}", name, choices);
}

Failure none_usable(std::span<const Candidate> candidates) {
    std::string reasons;
    for (const Candidate& candidate : candidates) {
        reasons += (reasons.empty() ? "" : "; ") + candidate.usable.error().message;
    }
    return fail(ErrorCode::NoDevice,
                "no Vulkan device can be used: {}. Mesa's lavapipe draws without one, and on "
                "Debian and Ubuntu is in the package mesa-vulkan-drivers",
                reasons);
}

void report_passed_over(const Candidate& better, const Candidate& taken,
                        const DeviceSettings& settings) {
    const std::string reason =
        fmt::format("drawing on '{}', since {}", taken.name, better.usable.error().message);
    if (settings.on_passed_over) {
        settings.on_passed_over(reason);
    } else {
        std::fputs(("stillframe: " + reason + "\n").c_str(), stderr);
    }
}

std::vector<vk::PhysicalDevice> devices_of(vk::Instance instance) {
    try {
        return instance.enumeratePhysicalDevices();
    } catch (const vk::InitializationFailedError&) {
        return {}; // How the loader says that its drivers found no hardware.
    }
}

} // namespace

Failure no_driver() {
    return fail(ErrorCode::NoDevice,
                "no Vulkan driver was found: install the driver for your GPU, MoltenVK on a Mac, "
                "or on Debian and Ubuntu the package mesa-vulkan-drivers, which also draws "
                "without a GPU");
}

Result<std::size_t> choose_among(std::span<const Candidate> candidates,
                                 const DeviceSettings& settings) {
    if (candidates.empty()) {
        return no_driver();
    }
    if (!settings.name.empty()) {
        return device_called(candidates, settings.name);
    }
    const auto best = std::ranges::max_element(candidates, {}, [&](const Candidate& candidate) {
        return candidate.usable ? rank_of(candidate, settings.low_power) : 0;
    });
    if (!best->usable) {
        return none_usable(candidates);
    }
    for (const Candidate& other : candidates) {
        if (rank_of(other, settings.low_power) > rank_of(*best, settings.low_power)) {
            report_passed_over(other, *best, settings);
        }
    }
    return static_cast<std::size_t>(best - candidates.begin());
}

Result<VkPhysicalDevice> choose_device(VkInstance instance, const DeviceSettings& settings,
                                       const DeviceCheck& check) {
    return attempt([&] {
        const std::vector<vk::PhysicalDevice> devices = devices_of(instance);
        std::vector<Candidate> candidates;
        for (const vk::PhysicalDevice device : devices) {
            const vk::PhysicalDeviceProperties properties = device.getProperties();
            // A driver that fails to answer rules out only its own device.
            Result<> usable = attempt([&] {
                or_raise(check_device(device));
                or_raise(check ? check(device) : Result<>());
            });
            candidates.push_back(
                {properties.deviceName.data(), properties.deviceType, std::move(usable)});
        }
        return static_cast<VkPhysicalDevice>(devices[or_raise(choose_among(candidates, settings))]);
    });
}

} // namespace stillframe::vulkan
