#pragma once

#include "vulkan/device/vk.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace stillframe::vulkan {

[[nodiscard]] inline bool lists(const std::vector<vk::ExtensionProperties>& offered,
                                std::string_view name) {
    return std::ranges::any_of(offered, [&](const vk::ExtensionProperties& extension) {
        return name == extension.extensionName.data();
    });
}

inline void add_once(std::vector<const char*>& names, const char* name) {
    if (std::ranges::none_of(names, [&](std::string_view other) { return other == name; })) {
        names.push_back(name);
    }
}

} // namespace stillframe::vulkan
