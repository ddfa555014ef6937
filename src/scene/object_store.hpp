#pragma once

#include "base/pool.hpp"
#include "scene/page.hpp"

#include <memory>
#include <span>
#include <vector>

namespace stillframe {

/// Where an object lies now. Any insertion or removal may change it.
struct Seat {
    Page& page;
    std::uint32_t lane;

    [[nodiscard]] Record& record() const { return page.records[lane]; }
    [[nodiscard]] Placement& placement() const { return page.placements[lane]; }
    [[nodiscard]] bool has(Trait trait) const { return page.has(lane, trait); }
};

/// The pages, and the table that leads from a handle to its object's lane. Inside the scene an
/// object is known by its handle's index.
class ObjectStore {
public:
    struct Entry {
        std::uint32_t generation = 0;
        std::uint32_t slot = no_index; ///< The page's number × 64, plus the lane.
        std::uint32_t node = no_index; ///< In the hierarchy, if it needs one.
        /// For a moving object whose bounds are centred on its origin, their radius.
        float own_radius = still;

        static constexpr float off_center = -1.0F;
        static constexpr float still = -2.0F;

        [[nodiscard]] bool is_moving() const { return own_radius >= off_center; }
        /// Whether a move outside a fixed step touches nothing but the object's own lane.
        [[nodiscard]] bool moves_directly() const { return node == no_index && is_moving(); }
    };

    static constexpr std::size_t max_objects = std::size_t{1} << 26;

    explicit ObjectStore(std::uint32_t first_generation) : first_generation_(first_generation) {}

    [[nodiscard]] bool contains(ObjectId id) const {
        return id.index < entries_.size() && entries_[id.index].generation == id.generation &&
               entries_[id.index].slot != no_index;
    }
    [[nodiscard]] std::size_t count() const { return entries_.size() - free_entries_.size(); }
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
    [[nodiscard]] Entry& entry(std::uint32_t object) { return entries_[object]; }
    [[nodiscard]] Seat seat(std::uint32_t object) const {
        const std::uint32_t slot = entries_[object].slot;
        return {page(slot / page_capacity), slot % page_capacity};
    }

    /// A moving object's bounds in its own space, kept at hand for its moves.
    [[nodiscard]] CullSphere own_sphere(std::uint32_t object) const {
        const float radius = entries_[object].own_radius;
        return radius >= 0.0F ? CullSphere{.radius = radius} : off_center_spheres_[object];
    }
    [[nodiscard]] const CullSphere& off_center_sphere(std::uint32_t object) const {
        return off_center_spheres_[object];
    }
    void set_own_sphere(std::uint32_t object, const CullSphere& sphere);

    /// The handle names nothing until its object has been put in a page.
    [[nodiscard]] ObjectId open_handle();
    void close_handle(std::uint32_t object);

    [[nodiscard]] Page& page(std::uint32_t number) const { return *pages_[number]; }
    [[nodiscard]] const Page* find_page(std::uint32_t number) const {
        return number < pages_.size() ? pages_[number].get() : nullptr;
    }
    /// By number. A closed one is null.
    [[nodiscard]] std::span<const std::unique_ptr<Page>> pages() const { return pages_.items(); }
    [[nodiscard]] std::uint32_t page_limit() const { return pages_.size(); }
    [[nodiscard]] std::uint32_t open_page();
    void close_page(std::uint32_t number);

    void insert(std::uint32_t number, const Resident& resident);
    void transfer(std::uint32_t from, std::uint32_t lane, std::uint32_t to);

    /// The pages outside the spatial index. All but the last are full.
    [[nodiscard]] std::span<const std::uint32_t> loose_pages() const { return loose_pages_; }
    void add_loose(const Resident& resident);
    void remove_loose(std::uint32_t object);

private:
    std::uint32_t first_generation_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> free_entries_;
    std::vector<CullSphere> off_center_spheres_; ///< By object, as far as the last that needs one.

    Pool<std::unique_ptr<Page>> pages_;
    std::vector<std::unique_ptr<Page>> spare_pages_;
    std::vector<std::uint32_t> loose_pages_;
    std::uint32_t last_serial_ = 0;
};

} // namespace stillframe
