#pragma once

#include "upload/page_pool.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace stillframe::detail {

/// One recording's worth of pages, and who is still reading them.
struct Slot {
    std::uint64_t generation = 0;
    std::vector<Page> pages;      ///< Its own, and then overflow pages.
    std::vector<Fence> readers;   ///< Submitted and not yet completed; at most one for each queue.
    std::uint32_t open_users = 0; ///< Recordings that have no fence to wait for yet.

    [[nodiscard]] bool is_free() const { return open_users == 0 && readers.empty(); }
    [[nodiscard]] std::size_t leased_bytes() const;

    void add_reader(Fence fence);
    void give_back_overflow(PagePool& pool);
    /// Notes which of its pages were the right size for what was leased.
    void mark_needed(std::uint64_t now);
};

/// Palettes have a cursor of their own under the reuse policy, and only then.
enum class Lane : std::uint8_t { Main, Palettes };

/// The slots, and the order in which each lane takes them. A slot keeps its number and its
/// generation for good, even while it is out of use.
class Slots {
public:
    explicit Slots(const UploadSettings& settings) : settings_(settings) {}

    /// Gives a lane the slots that the settings ask for. They have no pages yet.
    void fill(Lane lane);

    [[nodiscard]] Slot& operator[](std::uint32_t slot) { return slots_[slot]; }
    [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(slots_.size()); }
    [[nodiscard]] std::size_t in_use() const { return slots_.size() - retired_.size(); }
    [[nodiscard]] std::size_t in_flight_bytes() const;

    /// The slot under the cursor. It passes over those of open recordings, since waiting for one
    /// would never end, and adds a slot if there is no other.
    [[nodiscard]] std::uint32_t candidate(Lane lane);
    /// Puts a new slot under the cursor.
    std::uint32_t add(Lane lane);
    /// Starts a free slot's next generation, and moves the cursor past it.
    void take(Lane lane, std::uint32_t slot, std::uint64_t now);
    /// Puts the cursor back on a slot whose recording was abandoned.
    void rewind(Lane lane, std::uint32_t slot);
    /// Takes a free slot out of use, and frees its pages.
    void retire(Lane lane, std::uint32_t slot, PagePool& pool);
    /// Retires added slots that have long not been needed, apart from `spared`.
    void shrink(PagePool& pool, std::uint64_t now, std::uint32_t spared);

private:
    struct Cursor {
        std::vector<std::uint32_t> order; ///< The candidate comes first.
        std::uint64_t last_full = 0;      ///< When a recording last took the only free slot.
    };

    [[nodiscard]] Cursor& cursor(Lane lane) { return cursors_[static_cast<std::size_t>(lane)]; }
    [[nodiscard]] std::size_t count_free(const Cursor& cursor) const;

    const UploadSettings& settings_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> retired_;
    std::array<Cursor, 2> cursors_;
};

} // namespace stillframe::detail
