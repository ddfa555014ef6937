#include "vulkan/resources/residency.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace stillframe::test {
namespace {

TEST(FlatMap, AgreesWithAnOrderedMapThroughRandomInsertionsAndErasures) {
    std::mt19937 random(1);
    vulkan::FlatMap<int> flat;
    std::map<std::uint64_t, int> ordered;
    for (int step = 0; step < 20'000; ++step) {
        const std::uint64_t key = 1 + random() % 300 * 4096;
        const int* found = flat.find(key);
        ASSERT_EQ(found != nullptr, ordered.contains(key));
        if (found != nullptr) {
            ASSERT_EQ(*found, ordered.extract(key).mapped());
            flat.erase(key);
        } else {
            flat.insert(key, ordered[key] = step);
        }
        ASSERT_EQ(flat.size(), ordered.size());
    }
}

class Residents : public testing::Test {
protected:
    struct Copy {
        std::size_t bytes;
        [[nodiscard]] std::size_t byte_size() const { return bytes; }
    };

    Residents() {
        for (int i = 0; i < 20'000; ++i) {
            sources.push_back(add(100));
        }
        copies.release_dead(1);
    }

    std::shared_ptr<const int> add(std::size_t bytes) {
        auto source = std::make_shared<const int>();
        copies.use(++keys, source, 1, [&] { return Copy{bytes}; });
        return source;
    }

    vulkan::Residency<Copy> copies;
    std::vector<std::shared_ptr<const int>> sources;
    std::uint64_t keys = 0;
};

TEST_F(Residents, AreLookedAtAFewAtATimeAndAllInTheEnd) {
    for (std::size_t i = 0; i < sources.size(); i += 200) {
        sources[i].reset();
    }
    copies.release_dead(1);
    EXPECT_GE(copies.count(), 19'999U);
    for (int frame = 0; frame < 20'000 / 64; ++frame) {
        copies.release_dead(1);
    }
    EXPECT_EQ(copies.count(), 19'900U);
}

TEST_F(Residents, ThatDieTogetherGoTogetherOnceTheDeviceHasFinishedWithThem) {
    sources.clear();
    copies.release_dead(0);
    EXPECT_EQ(copies.count(), 20'000U);
    copies.release_dead(1);
    EXPECT_EQ(copies.count(), 0U);
    EXPECT_EQ(copies.byte_size(), 0U);
}

TEST_F(Residents, DoNotHideTheDeathOfALargeOneThatIsReplacedInEveryFrame) {
    constexpr std::size_t video_frame = 8 << 20;
    std::shared_ptr<const int> shown;
    for (int frame = 0; frame < 100; ++frame) {
        shown = add(video_frame);
        copies.release_dead(1);
        ASSERT_LT(copies.byte_size(), 6 * video_frame);
    }
}

} // namespace
} // namespace stillframe::test
