#pragma once

// Sets of small numbers, as bits.

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace stillframe {

/// A set of up to 64 things that lie side by side, with one bit for each.
using Lanes = std::uint64_t;

constexpr Lanes lane_bit(std::uint32_t lane) {
    return Lanes{1} << lane;
}

constexpr bool has_lane(Lanes lanes, std::uint32_t lane) {
    return (lanes >> lane & 1) != 0;
}

constexpr void set_lane(Lanes& lanes, std::uint32_t lane, bool value) {
    lanes = (lanes & ~lane_bit(lane)) | Lanes{value} << lane;
}

/// In a portable build `std::popcount` is a library call, which costs more than this.
constexpr std::uint32_t count_lanes(Lanes lanes) {
    lanes -= lanes >> 1 & 0x5555555555555555;
    lanes = (lanes & 0x3333333333333333) + (lanes >> 2 & 0x3333333333333333);
    return static_cast<std::uint32_t>(
        ((lanes + (lanes >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/// Lets a loop visit a set's lanes in rising order: `for (const auto lane : EachLane(set))`.
class EachLane {
public:
    explicit EachLane(Lanes lanes) : left_(lanes) {}

    [[nodiscard]] EachLane begin() const { return *this; }
    [[nodiscard]] static EachLane end() { return EachLane(0); }
    std::uint32_t operator*() const { return std::countr_zero(left_); }
    void operator++() { left_ &= left_ - 1; }
    friend bool operator==(EachLane, EachLane) = default;

private:
    Lanes left_;
};

/// What sets of more than 64 numbers have in common.
template <class Words>
struct BitsIn {
    Words words{};

    [[nodiscard]] bool has(std::uint32_t number) const {
        return has_lane(words[number / 64], number % 64);
    }
    void add(std::uint32_t number) { words[number / 64] |= lane_bit(number % 64); }
    void remove(std::uint32_t number) { words[number / 64] &= ~lane_bit(number % 64); }
    void set(std::uint32_t number, bool value) { set_lane(words[number / 64], number % 64, value); }

    /// In rising order. Numbers that are added or removed meanwhile may or may not be visited.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::uint32_t word = 0; word < words.size(); ++word) {
            for (const std::uint32_t lane : EachLane(words[word])) {
                visit(word * 64 + lane);
            }
        }
    }
};

/// A set of numbers below a limit. Only raising the limit allocates.
struct BitSet : BitsIn<std::vector<Lanes>> {
    void reserve(std::size_t limit) {
        if (limit > words.size() * 64) {
            words.resize((limit + 63) / 64);
        }
    }
};

/// A set of numbers below 256.
struct WideLanes : BitsIn<std::array<Lanes, 4>> {
    [[nodiscard]] static WideLanes below(std::uint32_t limit) {
        WideLanes lanes;
        for (std::uint32_t word = 0; word * 64 < limit; ++word) {
            lanes.words[word] = limit >= word * 64 + 64 ? ~Lanes{0} : lane_bit(limit % 64) - 1;
        }
        return lanes;
    }

    [[nodiscard]] bool empty() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }
    [[nodiscard]] std::uint32_t count() const {
        return count_lanes(words[0]) + count_lanes(words[1]) + count_lanes(words[2]) +
               count_lanes(words[3]);
    }
    /// The set must not be empty.
    [[nodiscard]] std::uint32_t first() const {
        // No branch could foresee which word it is in.
        const std::uint32_t word =
            std::countr_zero(unsigned{words[0] != 0} | unsigned{words[1] != 0} << 1 |
                             unsigned{words[2] != 0} << 2 | 8U);
        return word * 64 + std::countr_zero(words[word]);
    }

    /// Calls `visit(first, end)` for ranges of consecutive numbers that make up the set, in rising
    /// order. One range may start where another ends.
    template <class Visit>
    void for_each_range(const Visit& visit) const {
        for (std::uint32_t word = 0; word < words.size(); ++word) {
            const Lanes lanes = words[word];
            EachLane last(lanes & ~(lanes >> 1));
            for (const std::uint32_t first : EachLane(lanes & ~(lanes << 1))) {
                visit(word * 64 + first, word * 64 + *last + 1);
                ++last;
            }
        }
    }

    WideLanes operator~() const { return {{{~words[0], ~words[1], ~words[2], ~words[3]}}}; }
    friend WideLanes operator&(const WideLanes& a, const WideLanes& b) {
        return {{{a.words[0] & b.words[0], a.words[1] & b.words[1], a.words[2] & b.words[2],
                  a.words[3] & b.words[3]}}};
    }
    friend WideLanes operator|(const WideLanes& a, const WideLanes& b) { return ~(~a & ~b); }
    friend bool operator==(const WideLanes& a, const WideLanes& b) {
        return ((a & ~b) | (b & ~a)).empty();
    }
};

} // namespace stillframe
