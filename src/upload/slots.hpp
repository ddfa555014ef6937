#pragma once

#include "upload/page_pool.hpp"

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

/// The slots, and the order in which they are taken. A slot keeps its number and its
/// generation for good, even while it is out of use.
class Slots {
public:
    /// It starts with the slots that the settings ask for. They have no pages yet.
    explicit Slots(const UploadSettings& settings);

    [[nodiscard]] Slot& operator[](std::uint32_t slot) { return slots_[slot]; }
    [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(slots_.size()); }
    [[nodiscard]] std::size_t in_use() const { return slots_.size() - retired_.size(); }
    [[nodiscard]] std::size_t in_flight_bytes() const;

    /// The slot under the cursor. It passes over those of open recordings, since waiting for one
    /// would never end, and adds a slot if there is no other.
    [[nodiscard]] std::uint32_t candidate();
    /// Puts a new slot under the cursor.
    std::uint32_t add();
    /// Starts a free slot's next generation, and moves the cursor past it.
    void take(std::uint32_t slot, std::uint64_t now);
    /// Puts the cursor back on a slot whose recording was abandoned.
    void rewind(std::uint32_t slot);
    /// Takes a free slot out of use, and frees its pages.
    void retire(std::uint32_t slot, PagePool& pool);
    /// Retires added slots that have long not been needed.
    void shrink(PagePool& pool, std::uint64_t now);

private:
    [[nodiscard]] std::size_t count_free() const;

    const UploadSettings& settings_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> retired_;
    std::vector<std::uint32_t> order_; ///< The candidate comes first.
    std::uint64_t last_full_ = 0;      ///< When a recording last took the only free slot.
};

} // namespace stillframe::detail
