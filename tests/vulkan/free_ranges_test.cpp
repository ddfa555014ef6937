#include "vulkan/device/free_ranges.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace stillframe::test {
namespace {

TEST(FreeRanges, NoByteIsGivenTwiceAndAllJoinUpAgain) {
    constexpr std::size_t capacity = 4096;
    vulkan::FreeRanges free(capacity);
    std::vector<bool> used(capacity);
    std::vector<std::pair<std::size_t, std::size_t>> taken;
    const auto give_back = [&](std::size_t index) {
        const auto [offset, size] = taken[index];
        free.give_back(offset, size);
        std::fill_n(used.begin() + static_cast<std::ptrdiff_t>(offset), size, false);
        taken.erase(taken.begin() + static_cast<std::ptrdiff_t>(index));
    };

    std::mt19937 random(1);
    for (int step = 0; step < 3000; ++step) {
        const std::size_t size = 1 + random() % 200;
        const std::size_t alignment = std::size_t{1} << random() % 8;
        const auto offset = free.take(size, alignment);
        if (!offset) {
            give_back(random() % taken.size());
            continue;
        }
        ASSERT_EQ(*offset % alignment, 0U);
        for (std::size_t byte = *offset; byte < *offset + size; ++byte) {
            ASSERT_FALSE(used.at(byte));
            used[byte] = true;
        }
        taken.emplace_back(*offset, size);
    }
    while (!taken.empty()) {
        EXPECT_FALSE(free.all_free());
        give_back(0);
    }
    EXPECT_TRUE(free.all_free());
    EXPECT_EQ(free.take(capacity, 256), 0U);
}

} // namespace
} // namespace stillframe::test
