#include "scene/objects/object_store.hpp"

#include "base/find_then_use.hpp"
#include "base/pool.hpp"
#include "base/prefetch.hpp"
#include "base/rollback.hpp"

namespace stillframe {
namespace {

/// Whether handles that start a page are all of it, in order, as those made together are.
bool are_whole_page(std::span<const ObjectId> ids) {
    if (ids.size() < page_capacity || ids.back().index != ids[0].index + page_capacity - 1) {
        return false;
    }
    std::uint32_t differing = 0;
    for (std::uint32_t i = 0; i < page_capacity; ++i) {
        differing |= (ids[i].index - i) ^ ids[0].index;
    }
    return differing == 0;
}

} // namespace

ObjectId ObjectStore::open() {
    const std::vector<Lanes>& roomy = roomy_pages_.words;
    while (first_roomy_word_ < roomy.size() && roomy[first_roomy_word_] == 0) {
        ++first_roomy_word_;
    }
    if (first_roomy_word_ == roomy.size()) {
        add_page_number();
    }
    const std::uint32_t number = first_roomy_word_ * 64 + *EachLane(roomy[first_roomy_word_]);
    if (!pages_[number]) {
        pages_[number] = std::make_unique<Page>();
        ++page_count_;
    }

    Page& held = page(number);
    const std::uint32_t lane = *EachLane(~held.alive);
    const std::uint32_t object = number * page_capacity + lane;
    catch_up_with_step(held);
    for (Lanes* set : {&held.alive, &held.born, &held.cut}) {
        *set |= lane_bit(lane);
    }
    prefetch(held.records[lane], held.revisions[lane], held.radii[lane], held.first.spheres[lane],
             held.first.placements[lane]);
    ++generations_[object];
    ++count_;
    roomy_pages_.set(number, held.alive != ~Lanes{0});
    changed_pages.add(number);
    awake_pages.add(number);
    return handle(object);
}

void ObjectStore::start(std::uint32_t object, const Transform& transform) {
    const auto [held, lane] = slot(object);
    held.records[lane] = {.generation = generations_[object]};
    held.revisions[lane] = 0;
    held.first.placements[lane].assign(transform);
}

void ObjectStore::add_page_number() {
    const std::size_t limit = pages_.size() + 1;
    for (BitSet* set : {&roomy_pages_, &changed_pages, &awake_pages}) {
        set->reserve(limit);
    }
    make_room(pages_, limit);
    make_room(moving_pages_, limit);
    moving_lanes_.resize(limit);
    generations_.resize(limit * page_capacity, first_generation_);
    const auto number = static_cast<std::uint32_t>(pages_.size());
    pages_.emplace_back();
    roomy_pages_.add(number);
    first_roomy_word_ = number / 64;
}

void ObjectStore::close(std::uint32_t object) {
    const std::uint32_t number = object / page_capacity;
    const auto [held, lane] = slot(object);
    for (Lanes* set : {&held.flipped,        &held.stepped,  &held.cut,          &held.still,
                       &held.moved,          &held.jumped,   &held.resting,      &held.visible,
                       &held.drawable,       &held.compound, &held.posed,        &held.casters,
                       &held.alive,          &held.born,     &held.resized,      &held.on_trial,
                       &held.stirred,        &held.idle,     &held.drowsy,       &held.unindexed,
                       &held.has_components, &held.shown,    &held.switched_off, &held.concealed,
                       &held.teleported}) {
        *set &= ~lane_bit(lane);
    }
    for (const Column column : all_columns) {
        if (held.columns[column]) {
            (*held.columns[column])[lane] = default_of(column);
        }
    }
    ++generations_[object];
    --count_;
    roomy_pages_.add(number);
    first_roomy_word_ = std::min(first_roomy_word_, number / 64);
    changed_pages.add(number);
}

void ObjectStore::release_if_spare(std::uint32_t number) {
    // Enough are kept that objects coming and going at a steady rate do not allocate.
    constexpr std::size_t spare_pages = 64;
    if (page(number).alive == 0 && page_count_ > 2 * count_ / page_capacity + spare_pages) {
        pages_[number].reset();
        --page_count_;
        changed_pages.remove(number);
        awake_pages.remove(number);
    }
}

void ObjectStore::note_moves(std::span<const ObjectId> ids) {
    const Rollback in_any_case([&] {
        for (const std::uint32_t number : moving_pages_) {
            moving_lanes_[number] = 0;
        }
        moving_pages_.clear();
    });
    const auto add = [&, moving = moving_lanes_.data()](std::uint32_t number, Lanes lanes) {
        if (std::exchange(moving[number], moving[number] | lanes) == 0) [[unlikely]] {
            moving_pages_.push_back(number);
            prefetch(page(number).second);
        }
    };
    while (!ids.empty()) {
        // As many as would end a page, if they are in order.
        const std::span some = ids.first(
            std::min<std::size_t>(page_capacity - ids[0].index % page_capacity, ids.size()));
        if (are_whole_page(some)) {
            add(some[0].index / page_capacity, ~Lanes{0});
        } else {
            find_then_use<4>(
                some.size(), [&](std::size_t i) { return some[i].index; },
                [&](std::size_t, std::uint32_t object) {
                    add(object / page_capacity, lane_bit(object % page_capacity));
                });
        }
        ids = ids.subspan(some.size());
    }
    for (const std::uint32_t number : moving_pages_) {
        reserve_second(number);
    }
    for (const std::uint32_t number : moving_pages_) {
        note_moves(number, moving_lanes_[number]);
    }
}

void ObjectStore::note_jump(std::uint32_t object) {
    const auto [held, lane] = slot(object);
    cut_step(object);
    held.moved |= lane_bit(lane);
    held.jumped |= lane_bit(lane);
    held.teleported |= lane_bit(lane);
    changed_pages.add(object / page_capacity);
}

void ObjectStore::cut_step(std::uint32_t object) {
    const auto [held, lane] = slot(object);
    catch_up_with_step(held);
    held.cut |= lane_bit(lane);
}

void ObjectStore::set_radius(std::uint32_t object, float radius) {
    const auto [held, lane] = slot(object);
    held.radii[lane] = radius;
    held.now(lane).spheres[lane] = CullSphere::about_pivot(held.current(lane), radius);
    if (has_lane(held.blending(step_), lane)) {
        held.before(lane).spheres[lane] = CullSphere::about_pivot(held.previous(lane), radius);
    }
}

void ObjectStore::reserve_column(std::uint32_t object, Column column) {
    if (auto& values = slot(object).page.columns[column]; !values) {
        values = std::make_unique<PerLane<glm::vec4>>();
        values->fill(default_of(column));
        used_columns_[column] = true;
    }
}

} // namespace stillframe
