// The edits that move objects.

#include <stillframe/scene/scene.hpp>

#include "base/batch.hpp"
#include "base/prefetch.hpp"
#include "scene/edit_checks.hpp"

#include <algorithm>

namespace stillframe {
namespace {

/// A batch of moves, or one task's share of it.
struct Moves {
    std::span<const ObjectId> ids;
    std::span<const Transform> transforms;

    [[nodiscard]] Moves share(std::size_t index, std::size_t shares) const {
        const std::size_t first = ids.size() * index / shares;
        const std::size_t count = ids.size() * (index + 1) / shares - first;
        return {ids.subspan(first, count), transforms.subspan(first, count)};
    }
};

/// Whether every move is valid and is just a write. It does not branch on what it finds.
bool are_valid_and_direct(const ObjectStore& objects, Moves moves) {
    const std::span entries = objects.entries();
    bool all = true;
    for (std::size_t i = 0; i < moves.ids.size(); ++i) {
        const ObjectId id = moves.ids[i];
        if (id.index >= entries.size()) {
            return false;
        }
        all &= entries[id.index].generation == id.generation;
        all &= entries[id.index].moves_directly();
        all &= is_usable(moves.transforms[i]);
    }
    return all;
}

void write_directly(const World& world, Moves moves) {
    const ObjectStore& objects = world.objects;
    constexpr std::size_t ahead = 32;
    constexpr std::size_t beyond_the_cache = 8192;
    const ObjectStore::Entry* entries = objects.entries().data();
    const std::size_t prefetched =
        moves.ids.size() >= beyond_the_cache ? moves.ids.size() - ahead : 0;
    for (std::size_t i = 0; i < moves.ids.size(); ++i) {
        if (i < prefetched) {
            const auto [page, lane] = objects.seat(moves.ids[i + ahead].index);
            prefetch(page.placements[lane]);
            if (lane % 16 == 0) {
                prefetch(page.x[lane], page.y[lane], page.z[lane], page.radius[lane]);
            }
        }
        const Transform& transform = moves.transforms[i];
        const ObjectStore::Entry entry = entries[moves.ids[i].index];
        Page& page = objects.page(entry.slot / page_capacity);
        const std::uint32_t lane = entry.slot % page_capacity;
        page.placements[lane].assign(transform);
        if (entry.direct_radius >= 0.0F) {
            page.set_sphere(
                lane, {transform.position, entry.direct_radius * max_stretch(transform.scale)});
        } else {
            page.set_sphere(lane, CullSphere::of(world.local_sphere(page.records[lane]),
                                                 page.placements[lane]));
        }
    }
}

/// Tries the batch on the executor. After a false, any of the moves may have been made, but only if
/// all are valid; and making one twice does no harm.
bool write_in_parallel(const World& world, Moves moves, Executor& executor) {
    constexpr std::size_t min_moves_per_task = 8192;
    const std::size_t tasks =
        std::min(executor.concurrency(), moves.ids.size() / min_moves_per_task);
    if (tasks < 2) {
        return false;
    }
    // Two tasks must never write one object. Handles that rise are the cheap proof of that.
    const auto not_rising = [](ObjectId a, ObjectId b) { return a.index >= b.index; };
    std::atomic<bool> refused{false};
    const BatchOutcome checked = run_batch(executor, tasks, {}, [&](std::size_t task) {
        const Moves mine = moves.share(task, tasks);
        const std::span with_next{mine.ids.data(), mine.ids.size() + (task + 1 < tasks ? 1 : 0)};
        if (std::ranges::adjacent_find(with_next, not_rising) != with_next.end() ||
            !are_valid_and_direct(world.objects, mine)) {
            refused = true;
        }
    });
    const auto write = [&](std::size_t task) { write_directly(world, moves.share(task, tasks)); };
    return checked == BatchOutcome::Completed && !refused &&
           run_batch(executor, tasks, {}, write) == BatchOutcome::Completed;
}

template <class Value>
Result<> move_each(World& world, std::span<const ObjectId> ids, std::span<const Value> values) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        STILLFRAME_TRY(check_object(world, ids[i]));
        STILLFRAME_TRY(about(ids[i], check_placement(values[i])));
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        world.move(ids[i].index, Placement(values[i]));
    }
    return {};
}

} // namespace

Result<> Scene::set_transform(ObjectId id, const Transform& transform) {
    return set_transforms({&id, 1}, {&transform, 1});
}

Result<> Scene::set_transforms(std::span<const ObjectId> ids, std::span<const Transform> transforms,
                               Executor* executor) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(ids.size(), transforms.size()));
    if (world_->hierarchy.step() == 0) {
        const Moves moves{ids, transforms};
        if (executor != nullptr && write_in_parallel(*world_, moves, *executor)) {
            return {};
        }
        if (are_valid_and_direct(world_->objects, moves)) {
            write_directly(*world_, moves);
            return {};
        }
    }
    return move_each(*world_, ids, transforms);
}

Result<> Scene::set_affine(ObjectId id, const Affine& placement) {
    return set_affines({&id, 1}, {&placement, 1});
}

Result<> Scene::set_affines(std::span<const ObjectId> ids, std::span<const Affine> placements) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(ids.size(), placements.size()));
    return move_each(*world_, ids, placements);
}

Result<> Scene::teleport(ObjectId id, const Transform& transform) {
    STILLFRAME_TRY(check_editable(*world_, id));
    STILLFRAME_TRY(about(id, check_placement(transform)));
    world_->teleport(id.index, Placement(transform));
    return {};
}

Result<> Scene::set_parent(ObjectId id, ObjectId parent) {
    STILLFRAME_TRY(check_editable(*world_, id));
    if (parent) {
        STILLFRAME_TRY(check_object(*world_, parent));
        const std::uint32_t node = world_->objects.entry(id.index).node;
        const std::uint32_t parent_node = world_->objects.entry(parent.index).node;
        if (parent == id || (node != no_index && parent_node != no_index &&
                             world_->hierarchy.is_within(parent_node, node))) {
            return fail(ErrorCode::ParentCycle,
                        "object {} cannot be a child of object {}: it would be its own ancestor",
                        id.index, parent.index);
        }
    }
    if (*this->parent(id) != parent) {
        world_->set_parent(id.index, parent);
    }
    return {};
}

Result<ObjectId> Scene::parent(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const std::uint32_t node = world_->objects.entries()[id.index].node;
    if (node == no_index || world_->hierarchy[node].parent == no_index) {
        return ObjectId{};
    }
    return world_->objects.seat(world_->hierarchy[world_->hierarchy[node].parent].object)
        .record()
        .id;
}

Result<Transform> Scene::transform(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const Placement& local = world_->local_placement(id.index);
    if (local.is_affine()) {
        return fail(ErrorCode::WrongType,
                    "object {} was placed with a matrix: ask for its world_transform", id.index);
    }
    return local.transform();
}

Result<Affine> Scene::world_transform(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const std::uint32_t node = world_->objects.entries()[id.index].node;
    return node == no_index ? world_->local_placement(id.index).affine()
                            : world_->hierarchy.world(node);
}

Result<> Scene::begin_step() {
    STILLFRAME_TRY(check_editable(*world_));
    world_->hierarchy.begin_step();
    return {};
}

} // namespace stillframe
