// How objects wake and come to rest.

#include "scene/world.hpp"

#include "base/prefetch.hpp"
#include "base/rollback.hpp"

namespace stillframe {
namespace {

constexpr std::size_t pages_ahead = 4;

void prefetch_for_waking(const ObjectStore& objects, std::span<const std::uint32_t> coming) {
    if (coming.size() > 2 * pages_ahead) {
        const Page& later = objects.page(coming[2 * pages_ahead]);
        prefetch(later.moved, later.resting, later.born, later.trial_tick);
        const Page& page = objects.page(coming[pages_ahead]);
        if (const Lanes children = page.moved & page.children; count_lanes(children) > 8) {
            prefetch_all(page.now(*EachLane(children)).spheres);
            prefetch_all(page.links->parents);
        }
    }
}

void prefetch_for_indexing(const ObjectStore& objects, std::span<const std::uint32_t> coming) {
    const Page& page = objects.page(coming[std::min(pages_ahead, coming.size() - 1)]);
    if (page.unindexed != 0) {
        const std::uint32_t lane = *EachLane(page.unindexed);
        prefetch(page.records[lane], page.current(lane));
    }
}

} // namespace

std::uint64_t World::settle(std::uint64_t tick_seen, float blend) {
    drive_models(blend);
    list_changed_pages();
    const bool time_passes = moved_this_tick_ || tick_seen == tick_;
    tick_ += time_passes ? 1 : 0;
    shapes.collect();
    cameras.compact();
    lights.compact();
    decals.compact();
    lit_models.compact();

    wake_changed(time_passes);
    if (time_passes) {
        sweep_for_idle();
    }
    rest_idle();
    moved_this_tick_ = false;
    return tick_;
}

void World::catch_up() {
    if (!is_settled) {
        list_changed_pages();
        wake_changed(false);
        rest_idle();
    }
}

void World::wake_changed(bool time_passes) {
    ++wakings_;
    for (std::size_t i = 0; i < changed_.size(); ++i) {
        prefetch_for_waking(objects, std::span(changed_).subspan(i));
        wake_moved(changed_[i]);
        find_idle(changed_[i], time_passes);
        file_page(changed_[i]);
    }
    hierarchy.spread();
}

void World::rest_idle() {
    objects.changed_pages.for_each([&](std::uint32_t number) { rest_drowsy(number); });

    // Nothing that is in the index has moved by now.
    const SpatialIndex::Locate locate = [this](Item item) { return resting_sphere_of(item); };
    list_changed_pages();
    index_resting(locate);
    for (const std::uint32_t number : changed_) {
        objects.page(number).unindexed = 0;
        file_page(number);
    }
    index.tidy(locate);
    is_settled = true;
}

void World::list_changed_pages() {
    changed_.clear();
    make_room(changed_, objects.pages().size());
    objects.changed_pages.for_each([&](std::uint32_t number) { changed_.push_back(number); });
    moved_this_tick_ = moved_this_tick_ || std::ranges::any_of(changed_, [&](std::uint32_t number) {
                           return (objects.page(number).moved | objects.page(number).born) != 0;
                       });
}

/// A page with nothing left to do leaves the list, so most are visited only once.
void World::file_page(std::uint32_t number) {
    const Page& page = objects.page(number);
    objects.changed_pages.set(number, (page.on_trial | page.drowsy | page.unindexed) != 0);
    objects.awake_pages.set(number, page.alive != page.resting);
    objects.release_if_spare(number);
}

void World::wake_moved(std::uint32_t number) {
    Page& page = objects.page(number);
    const std::uint32_t first = number * page_capacity;
    const Lanes moved = page.moved;
    const Lanes jumped = std::exchange(page.jumped, 0);
    const Lanes teleported = jumped != 0 ? std::exchange(page.teleported, 0) : 0;
    const auto move_of = [&](std::uint32_t lane) {
        return has_lane(teleported, lane) ? Move::Teleport
               : has_lane(jumped, lane)   ? Move::Jump
                                          : Move::Smooth;
    };
    for (const std::uint32_t lane : EachLane(moved & page.parents)) {
        disturb_descendants(page.links->nodes[lane], move_of(lane));
    }
    for (const std::uint32_t lane : EachLane(jumped)) {
        finish_jump(first + lane, move_of(lane));
    }
    cut_still_poses(page, jumped);
    for (const std::uint32_t lane : EachLane(moved & ~jumped & page.resting & page.drawable)) {
        shapes[page.records[lane].shape].is_restless = true;
    }
    for (const std::uint32_t lane : EachLane(moved & page.resting)) {
        wake(first + lane);
    }
    if (const Lanes unfitted =
            (moved | page.born | std::exchange(page.resized, 0)) & page.children) {
        hierarchy.fit_children(number, unfitted);
    }
}

/// A still object's move is not blended, and neither is its pose.
void World::cut_still_poses(const Page& page, Lanes jumped) {
    const Lanes cut = page.step == objects.step() ? page.cut : 0;
    for (const std::uint32_t lane : EachLane(jumped & cut & page.still & page.posed)) {
        if (const std::uint32_t pose = page.records[lane].pose; pose != no_index) {
            poses[pose].cut(objects.step());
        }
    }
}

void World::find_idle(std::uint32_t number, bool time_passes) {
    constexpr std::uint64_t quiet_frames_of_a_trial = 3;
    Page& page = objects.page(number);
    const Lanes moved = std::exchange(page.moved, 0);
    const Lanes born = std::exchange(page.born, 0);

    // A new object is taken to be idle, unless it or one like it has been seen to move.
    Lanes doubtful = born & moved & ~page.still;
    for (const std::uint32_t lane : EachLane(born & ~page.still & page.drawable)) {
        doubtful |= Lanes{shapes[page.records[lane].shape].is_restless} << lane;
    }
    Lanes idle = born & ~doubtful;
    page.on_trial &= ~moved;
    // A trial lasts until something else moves, and under a fixed step for a whole step.
    if (time_passes && (moved_this_tick_ || tick_ - page.trial_tick >= quiet_frames_of_a_trial) &&
        (objects.step() == 0 || objects.step() - page.trial_step >= 2)) {
        idle |= std::exchange(page.on_trial, 0);
    }
    if (const Lanes tried = doubtful | (moved & ~born & page.still); tried != 0) {
        page.on_trial |= tried;
        page.trial_step = objects.step();
        page.trial_tick = tick_;
    }
    page.stirred |= moved | born;
    page.idle = (page.idle & ~moved) | idle;
    page.drowsy |= idle;
}

/// Their world placements have changed. Each subtree is visited at most once for each kind of
/// move, however many of its ancestors have moved.
void World::disturb_descendants(std::uint32_t node, Move move) {
    const bool jumped = move != Move::Smooth;
    const std::uint64_t stamp = 3 * wakings_ + static_cast<std::uint64_t>(move);
    const auto is_affected = [&](std::uint32_t above) {
        Hierarchy::Node& parent = hierarchy[above];
        const bool has_resting_children = parent.awake_children < parent.child_count;
        if (parent.disturbed_in >= stamp ||
            !(jumped || has_resting_children || parent.has_still_descendants)) {
            return false;
        }
        parent.disturbed_in = stamp;
        return true;
    };
    if (!is_affected(node)) {
        return;
    }
    hierarchy.descend(node, [&](Hierarchy::Siblings siblings) {
        Page& page = objects.page(siblings.page);
        const std::uint32_t first = siblings.page * page_capacity;
        for (const std::uint32_t lane : EachLane(siblings.lanes & page.resting)) {
            wake(first + lane);
        }
        for (const std::uint32_t lane : EachLane(jumped ? siblings.lanes : 0)) {
            finish_jump(first + lane, move);
        }
        for (const std::uint32_t lane : EachLane(siblings.lanes & page.still)) {
            ++page.revisions[lane];
        }
        Lanes affected = 0;
        for (const std::uint32_t lane : EachLane(siblings.lanes & page.parents)) {
            affected |= Lanes{is_affected(page.links->nodes[lane])} << lane;
        }
        return affected;
    });
}

void World::wake(std::uint32_t object) {
    const Slot slot = objects.slot(object);
    index.remove(object);
    slot.set(&Page::resting, false);
    slot.set(&Page::unindexed, false);
    hierarchy.note_rest(object, false);
    objects.awake_pages.add(object / page_capacity);
}

void World::finish_jump(std::uint32_t object, Move move) {
    const auto [page, lane] = objects.slot(object);
    ++page.revisions[lane];
    if (move == Move::Teleport) {
        ++page.records[lane].continuity;
    }
}

/// Each page has its turn once in 64 frames. What has not moved since its last turn is idle.
void World::sweep_for_idle() {
    const auto turn = static_cast<std::uint32_t>(tick_ % 64);
    for (std::uint32_t number = turn; number < objects.pages().size(); number += 64) {
        if (!objects.awake_pages.has(number)) {
            continue;
        }
        Page& page = objects.page(number);
        const Lanes busy = std::exchange(page.stirred, 0) | page.blending(objects.step());
        if (const Lanes idle = page.alive & ~page.idle & ~busy; idle != 0) {
            page.idle |= idle;
            page.drowsy |= idle;
            page.on_trial &= ~idle;
            objects.changed_pages.add(number);
        }
    }
}

void World::rest_drowsy(std::uint32_t number) {
    Page& page = objects.page(number);
    Lanes ready = std::exchange(page.drowsy, 0) & page.idle & ~(page.resting | page.riders());
    for (const std::uint32_t lane : EachLane(ready & page.children)) {
        const std::uint32_t parent = hierarchy[page.links->parents[lane]].object;
        set_lane(ready, lane, objects.slot(parent).is(&Page::resting));
    }
    if (ready == 0) {
        return;
    }
    rest(number, ready);
    for (const std::uint32_t lane : EachLane(ready & page.parents)) {
        hierarchy.descend(page.links->nodes[lane], [&](Hierarchy::Siblings siblings) {
            const Page& below = objects.page(siblings.page);
            const Lanes idle = siblings.lanes & below.idle & ~(below.resting | below.riders());
            rest(siblings.page, idle);
            return idle;
        });
    }
}

void World::rest(std::uint32_t number, Lanes lanes) {
    Page& page = objects.page(number);
    resting_revision += (lanes & page.drawable) != 0 ? 1 : 0;
    page.resting |= lanes;
    page.unindexed |= lanes;
    objects.changed_pages.add(number);
    for (const std::uint32_t lane : EachLane(lanes & (page.parents | page.children))) {
        hierarchy.note_rest(number * page_capacity + lane, true);
    }
}

void World::index_resting(const SpatialIndex::Locate& locate) {
    std::array<SpatialIndex::Arrival, SpatialIndex::arrivals_at_once> arrivals;
    std::size_t count = 0;
    const auto add_all = [&] {
        const std::span some(arrivals.data(), std::exchange(count, 0));
        index.look_ahead(some);
        for (const SpatialIndex::Arrival& whole : some) {
            add_to_index(whole, locate);
        }
    };
    for (std::size_t i = 0; i < changed_.size(); ++i) {
        prefetch_for_indexing(objects, std::span(changed_).subspan(i));
        const Page& page = objects.page(changed_[i]);
        for (const std::uint32_t lane : EachLane(page.unindexed & page.drawable)) {
            describe({changed_[i] * page_capacity + lane}, arrivals[count++]);
            if (count == arrivals.size()) {
                add_all();
            }
        }
    }
    add_all();
}

void World::describe(Item item, SpatialIndex::Arrival& arrival) const {
    // A posed item weighs enough to keep its cells small, since they are selected whole.
    constexpr std::uint32_t posed_weight = 4;
    const ConstSlot slot = objects.slot(item.object);
    const Shape& shape = shapes[slot.record().shape];
    const std::uint32_t parts =
        item.part != no_index ? 1 : shape.part_count - shape.separate_in(slot.record());
    const bool is_posed = item.part == no_index && parts > 0 && slot.is(&Page::posed);
    arrival.item = item;
    arrival.weight = is_posed ? posed_weight : parts;
    arrival.sphere = resting_sphere_of(item);
    arrival.tree = is_posed                                           ? SpatialIndex::PosedTree
                   : arrival.sphere.radius > SpatialIndex::max_radius ? SpatialIndex::LargeTree
                   : slot.is(&Page::still)                            ? SpatialIndex::StillTree
                                                                      : SpatialIndex::IdleTree;
    arrival.reshapings = 0;
}

/// `whole` weighs nothing if all of the object's parts are items of their own.
void World::add_to_index(const SpatialIndex::Arrival& whole, const SpatialIndex::Locate& locate) {
    const std::uint32_t object = whole.item.object;
    const Slot slot = objects.slot(object);
    Rollback inserted([&] { index.remove(object); });
    const std::uint32_t separate = shapes[slot.record().shape].separate_in(slot.record());
    if (separate > 0 && !index.has_parts_of(object)) {
        SpatialIndex::Arrival arrival;
        for (std::uint32_t part = 0; part < separate; ++part) {
            describe({object, part}, arrival);
            index.insert(arrival, locate);
        }
    }
    if (whole.weight > 0) {
        index.insert(whole, locate);
    }
    inserted.commit();
    slot.set(&Page::unindexed, false);
}

Sphere World::resting_sphere_of(Item item) const {
    const ConstSlot slot = objects.slot(item.object);
    const Record& record = slot.record();
    const CullSphere local = local_sphere_of(item, record, shapes[record.shape], poses);
    const Placement& placement = slot.page.current(slot.lane);
    Sphere sphere{placement.position(), local.radius};
    if (placement.is_affine() || slot.is(&Page::children)) {
        const Space space = hierarchy.resting_space_of(item.object);
        sphere = {space.apply(local.center), sphere.radius * space.stretch()};
    } else {
        sphere.radius *= placement.stretch();
        if (local.center != glm::vec3{0.0F}) {
            sphere.center += placement.basis() * local.center;
        }
    }
    const glm::dvec3 size = magnitudes(sphere.center);
    sphere.radius += sphere.radius * 0x1p-20 + (size.x + size.y + size.z) * 0x1p-48;
    // Scales multiply down a hierarchy, so finite edits can still add up to no usable bounds.
    constexpr double everywhere = 1e100;
    return sphere.radius < everywhere ? sphere : Sphere{.radius = everywhere};
}

} // namespace stillframe
