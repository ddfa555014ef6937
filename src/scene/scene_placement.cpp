// The edits that move objects.

#include <stillframe/scene/scene.hpp>

#include "base/batch.hpp"
#include "scene/edit_checks.hpp"
#include "scene/move_kernels.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Writing writing_for(Moves batch) {
    constexpr std::size_t more_than_a_cache_holds = 32'768;
    return batch.ids.size() < more_than_a_cache_holds ? Writing::Cached : Writing::PastTheCache;
}

/// Two tasks must never write one object. Handles that rise are the cheap proof of that.
bool are_rising(std::span<const ObjectId> ids) {
    // With no early exit, the compiler makes vector code of it.
    std::uint32_t falls = 0;
    for (std::size_t i = 1; i < ids.size(); ++i) {
        falls += ids[i - 1].index >= ids[i].index ? 1 : 0;
    }
    return falls == 0;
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
    std::atomic<bool> refused{false};
    const auto check = [&](std::size_t /*task*/, Piece piece) {
        const Moves mine = moves.part(piece);
        const bool is_last = piece.index + 1 == piece.count;
        const std::span with_next{mine.ids.data(), mine.ids.size() + (is_last ? 0 : 1)};
        if (!are_valid_and_direct(world.objects, mine) || !are_rising(with_next)) {
            refused = true;
        }
    };
    const auto write = [&](std::size_t /*task*/, Piece piece) {
        write_directly(world, moves.part(piece), writing_for(moves));
    };
    return run_batch(executor, tasks, {}, check) == BatchOutcome::Completed && !refused &&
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
            write_directly(*world_, moves, writing_for(moves));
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
