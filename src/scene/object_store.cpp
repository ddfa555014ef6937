#include "scene/object_store.hpp"

namespace stillframe {

ObjectId ObjectStore::open_handle() {
    if (free_entries_.empty()) {
        entries_.push_back({.generation = first_generation_});
        return {static_cast<std::uint32_t>(entries_.size() - 1), first_generation_};
    }
    const std::uint32_t index = free_entries_.back();
    free_entries_.pop_back();
    return {index, entries_[index].generation};
}

void ObjectStore::close_handle(std::uint32_t object) {
    entries_[object] = {.generation = entries_[object].generation + 1};
    free_entries_.push_back(object);
}

void ObjectStore::set_own_sphere(std::uint32_t object, const CullSphere& sphere) {
    // An unbounded one takes the longer way too, which is safe with a scale of zero.
    if (sphere.is_centered() && std::isfinite(sphere.radius)) {
        entries_[object].own_radius = sphere.radius;
        return;
    }
    off_center_spheres_.resize(std::max<std::size_t>(off_center_spheres_.size(), object + 1));
    off_center_spheres_[object] = sphere;
    entries_[object].own_radius = Entry::off_center;
}

std::uint32_t ObjectStore::open_page() {
    std::unique_ptr<Page> page;
    if (spare_pages_.empty()) {
        page = std::make_unique<Page>();
    } else {
        page = std::move(spare_pages_.back());
        spare_pages_.pop_back();
        page->common_layers = ~0U;
        page->used_layers = 0;
        page->cell = no_index;
        page->slack = 0.0F;
    }
    page->serial = ++last_serial_;
    return pages_.add(std::move(page));
}

void ObjectStore::close_page(std::uint32_t number) {
    // Enough that objects coming and going at a steady rate do not allocate.
    constexpr std::size_t max_spare_pages = 64;
    if (spare_pages_.size() < max_spare_pages) {
        spare_pages_.push_back(std::move(pages_[number]));
    }
    pages_.remove(number);
}

void ObjectStore::insert(std::uint32_t number, const Resident& resident) {
    entries_[resident.record.id.index].slot = number * page_capacity + page(number).free_lane();
    page(number).insert(resident);
}

void ObjectStore::transfer(std::uint32_t from, std::uint32_t lane, std::uint32_t to) {
    insert(to, page(from).read(lane));
    page(from).remove(lane);
}

void ObjectStore::add_loose(const Resident& resident) {
    if (loose_pages_.empty() || page(loose_pages_.back()).count == page_capacity) {
        loose_pages_.push_back(open_page());
    }
    insert(loose_pages_.back(), resident);
}

void ObjectStore::remove_loose(std::uint32_t object) {
    const std::uint32_t number = entries_[object].slot / page_capacity;
    const std::uint32_t last = loose_pages_.back();
    page(number).remove(entries_[object].slot % page_capacity);
    if (number != last) {
        transfer(last, page(last).any_lane(), number);
    }
    if (page(last).count == 0) {
        close_page(last);
        loose_pages_.pop_back();
    }
}

} // namespace stillframe
