#include "extract/counting_sort.hpp"
#include "support/dice.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace stillframe::test {
namespace {

TEST(CountingSort, GivesWhatAStableSortDoesWhateverItSortedBefore) {
    Dice dice(3);
    ArrayLedger ledger;
    CountingSort sort(ledger);
    for (int round = 0; round < 300; ++round) {
        const std::size_t limit = 1 + dice.below(std::size_t{2} << dice.below(12));
        std::vector<Bucket> bucket_of(1 + dice.below(std::size_t{2} << dice.below(9)));
        std::vector<std::uint32_t> list;
        for (std::uint32_t instance = 0; instance < bucket_of.size(); ++instance) {
            bucket_of[instance] = {dice.below(limit)};
            if (!dice.one_in(4)) {
                list.push_back(instance);
            }
        }

        std::uint32_t place = 0;
        for (const Bucket bucket : sort.count(list, bucket_of.data(), limit)) {
            const std::uint32_t count = sort.count_of(bucket);
            ASSERT_GT(count, 0U);
            sort.start_at(bucket, std::exchange(place, place + count));
        }
        ASSERT_EQ(place, list.size());
        std::vector<std::uint32_t> sorted(list.size());
        sort.place(list, bucket_of.data(), sorted.data());

        std::ranges::sort(list, {},
                          [&](std::uint32_t i) { return std::pair{bucket_of[i].bits, i}; });
        ASSERT_EQ(sorted, list) << "round " << round;
    }
}

} // namespace
} // namespace stillframe::test
