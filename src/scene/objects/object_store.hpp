#pragma once

#include "base/prefetch.hpp"
#include "scene/objects/page.hpp"

#include <memory>
#include <span>
#include <vector>

namespace stillframe {

/// The scene's objects, in pages by handle. Inside the scene an object is known by its handle's
/// index. Only `open`, `note_moves` and `reserve_column` allocate.
class ObjectStore {
public:
    static constexpr std::size_t max_objects = std::size_t{1} << 26;

    explicit ObjectStore(std::uint32_t first_generation)
        : first_generation_(first_generation & ~1U) {}

    /// A generation rises when its object is made and again when it goes, so a live one is odd.
    [[nodiscard]] bool contains(ObjectId id) const {
        return id.index < generations_.size() && generations_[id.index] == id.generation &&
               id.generation % 2 == 1;
    }
    [[nodiscard]] ObjectId handle(std::uint32_t object) const {
        return {object, generations_[object]};
    }
    [[nodiscard]] std::size_t count() const { return count_; }
    /// By object, as far as the highest index that there is room for.
    [[nodiscard]] std::span<const std::uint32_t> generations() const { return generations_; }

    /// For a page that holds an object.
    [[nodiscard]] Page& page(std::uint32_t number) { return *pages_[number]; }
    [[nodiscard]] const Page& page(std::uint32_t number) const { return *pages_[number]; }
    /// By number. An empty one may be null.
    [[nodiscard]] std::span<const std::unique_ptr<Page>> pages() const { return pages_; }
    [[nodiscard]] Slot slot(std::uint32_t object) {
        return {page(object / page_capacity), object % page_capacity};
    }
    [[nodiscard]] ConstSlot slot(std::uint32_t object) const {
        return {page(object / page_capacity), object % page_capacity};
    }

    /// Makes an awake object that draws nothing, at the lowest free index, and fetches its memory.
    /// It must then be started or closed.
    [[nodiscard]] ObjectId open();
    void start(std::uint32_t object, const Transform& transform);
    void close(std::uint32_t object);
    /// Frees a page that is empty, unless the scene is likely to need it again.
    void release_if_spare(std::uint32_t number);

    /// Zero until the host begins its first.
    [[nodiscard]] std::uint32_t step() const { return step_; }
    void begin_step() { ++step_; }

    /// A move takes two calls: one of these, which decide where the new placements go, and change
    /// nothing if they throw;
    void note_moves(std::span<const ObjectId> ids);
    void note_move(std::uint32_t object) {
        reserve_second(object / page_capacity);
        note_moves(object / page_capacity, lane_bit(object % page_capacity));
    }
    /// and then this, or the kernel that does the same.
    template <class Value>
    void write_move(std::uint32_t object, const Value& value) {
        const auto [held, lane] = slot(object);
        Page::Places& places = held.now(lane);
        places.spheres[lane] = {value.position, held.radii[lane] * stretch_of(value)};
        places.placements[lane].assign(value);
    }
    /// Objects that were made together are mostly moved together, so a single move asks for the
    /// memory of one that comes a little later.
    void prefetch_move_after(std::uint32_t object) const {
        constexpr std::uint32_t ahead = 12;
        const std::uint32_t number = (object + ahead) / page_capacity;
        const std::uint32_t lane = (object + ahead) % page_capacity;
        if (const Page* later = number < pages_.size() ? pages_[number].get() : nullptr) {
            // Its own page's sets may be far from the cache, so it is taken to be like this one.
            const bool is_flipped = slot(object).is(&Page::flipped) && later->second;
            const Page::Places& places = is_flipped ? *later->second : later->first;
            prefetch(later->moved, later->radii[lane], places.spheres[lane],
                     places.placements[lane]);
        }
    }
    /// In place of the first, for a move with no path.
    void note_jump(std::uint32_t object);
    /// The object is not blended in this step.
    void cut_step(std::uint32_t object);

    void set_radius(std::uint32_t object, float radius);

    void reserve_column(std::uint32_t object, Column column);
    /// Whether any object has ever been given a value in that column.
    [[nodiscard]] bool uses(Column column) const { return used_columns_[column]; }

    BitSet changed_pages; ///< Those with work for `World::settle`.
    BitSet awake_pages;   ///< Those that may hold an object that is awake.

private:
    void add_page_number();
    void reserve_second(std::uint32_t number) {
        if (step_ > 0 && !page(number).second) [[unlikely]] {
            page(number).second = std::make_unique<Page::Places>();
        }
    }
    void note_moves(std::uint32_t number, Lanes lanes);
    void catch_up_with_step(Page& held) const {
        if (held.step != step_) {
            held.step = step_;
            held.stepped = held.cut = 0;
        }
    }

    std::uint32_t first_generation_;
    std::uint32_t step_ = 0;
    std::size_t count_ = 0;
    std::vector<std::uint32_t> generations_;
    std::vector<std::unique_ptr<Page>> pages_;
    std::size_t page_count_ = 0; ///< Those that are not null.
    BitSet roomy_pages_;         ///< Those with a free lane.
    std::uint32_t first_roomy_word_ = 0;
    std::array<bool, all_columns.size()> used_columns_{};
    // A batch of moves, by page. The lanes are empty between batches, and both have room for all.
    std::vector<Lanes> moving_lanes_;
    std::vector<std::uint32_t> moving_pages_;
};

inline void ObjectStore::note_moves(std::uint32_t number, Lanes lanes) {
    Page& held = page(number);
    changed_pages.add(number);
    held.moved |= lanes;
    held.jumped |= lanes & held.still;
    if (step_ == 0) {
        return;
    }
    catch_up_with_step(held);
    held.cut |= lanes & held.still;
    const Lanes first_moves = lanes & ~(held.stepped | held.cut);
    held.flipped ^= first_moves;
    held.stepped |= first_moves;
}

} // namespace stillframe
