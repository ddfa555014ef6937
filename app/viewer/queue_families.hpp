#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

namespace stillframe::app {

struct FamilyAbilities {
    bool draws = false; ///< Graphics and compute.
    bool presents = false;
};

struct QueueFamilies {
    std::uint32_t drawing = 0;
    std::uint32_t presenting = 0;

    friend constexpr bool operator==(const QueueFamilies&, const QueueFamilies&) = default;
};

/// One family for both jobs if there is one, and otherwise the first for each.
[[nodiscard]] inline std::optional<QueueFamilies>
choose_families(std::span<const FamilyAbilities> families) {
    const auto first = [&](const auto& able) {
        return static_cast<std::uint32_t>(std::ranges::find_if(families, able) - families.begin());
    };
    const std::uint32_t both =
        first([](const FamilyAbilities& family) { return family.draws && family.presents; });
    if (both < families.size()) {
        return QueueFamilies{both, both};
    }
    const QueueFamilies apart{first(&FamilyAbilities::draws), first(&FamilyAbilities::presents)};
    if (std::max(apart.drawing, apart.presenting) < families.size()) {
        return apart;
    }
    return std::nullopt;
}

} // namespace stillframe::app
