// The edits that move objects.

#include <stillframe/scene/scene.hpp>

#include "base/batch.hpp"
#include "scene/edit_checks.hpp"
#include "scene/move_kernels.hpp"

#include <algorithm>

namespace stillframe {
namespace {

Writing writing_for(const Moves& batch) {
    constexpr std::size_t more_than_a_cache_holds = 65'536;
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

/// How far a try at a batch got.
enum class Made : std::uint8_t {
    Unsure, ///< Some may have been made, but only if all are valid. Making one twice does no harm.
    Direct, ///< All are valid, and only those for `move_the_rest` are left.
    All,
};

Made write_in_parallel(ObjectStore& objects, const Moves& moves, Executor& executor) {
    constexpr std::size_t min_moves_per_task = 8192;
    const std::size_t tasks =
        std::min(executor.concurrency(), moves.ids.size() / min_moves_per_task);
    // A look at the start spares most shuffled batches from being checked twice.
    if (tasks < 2 || !are_rising(moves.ids.first(64))) {
        return Made::Unsure;
    }
    std::atomic<bool> refused{false};
    const auto check = [&](std::size_t /*task*/, Piece piece) {
        const Moves mine = moves.part(piece);
        const bool is_last = piece.index + 1 == piece.count;
        const std::span with_next{mine.ids.data(), mine.ids.size() + (is_last ? 0 : 1)};
        if (!refused && !(are_valid(objects, mine) && are_rising(with_next))) {
            refused = true;
        }
    };
    std::atomic<Made> made{Made::All};
    const auto write = [&](std::size_t /*task*/, Piece piece) {
        if (!write_directly(objects, moves.part(piece), writing_for(moves))) {
            made = Made::Direct;
        }
    };
    const bool completed = run_batch(executor, tasks, {}, check) == BatchOutcome::Completed &&
                           !refused &&
                           run_batch(executor, tasks, {}, write) == BatchOutcome::Completed;
    return completed ? made.load() : Made::Unsure;
}

/// The valid moves that are more than a write: those in a hierarchy, of still objects, or in a
/// step.
void move_the_rest(World& world, const Moves& moves) {
    const bool in_a_step = world.hierarchy.step() > 0;
    for (std::size_t i = 0; i < moves.ids.size(); ++i) {
        if (const std::uint32_t object = moves.ids[i].index;
            in_a_step || !world.objects.entry(object).moves_directly()) {
            world.move(object, Placement(moves.transforms[i]));
        }
    }
}

template <class Value>
Result<> check_each(const World& world, std::span<const ObjectId> ids,
                    std::span<const Value> values) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        STILLFRAME_TRY(check_object(world, ids[i]));
        STILLFRAME_TRY(about(ids[i], check_placement(values[i])));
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
    ObjectStore& objects = world_->objects;
    const Moves moves{ids, transforms};
    const bool in_a_step = world_->hierarchy.step() > 0;
    Made made = executor != nullptr && !in_a_step ? write_in_parallel(objects, moves, *executor)
                                                  : Made::Unsure;
    if (made == Made::Unsure) {
        if (!are_valid(objects, moves)) {
            STILLFRAME_TRY(check_each(*world_, ids, transforms));
        }
        made = !in_a_step && write_directly(objects, moves, writing_for(moves)) ? Made::All
                                                                                : Made::Direct;
    }
    if (made == Made::Direct) {
        move_the_rest(*world_, moves);
    }
    return {};
}

Result<> Scene::set_affine(ObjectId id, const Affine& placement) {
    return set_affines({&id, 1}, {&placement, 1});
}

Result<> Scene::set_affines(std::span<const ObjectId> ids, std::span<const Affine> placements) {
    STILLFRAME_TRY(check_editable(*world_));
    STILLFRAME_TRY(check_batch_sizes(ids.size(), placements.size()));
    STILLFRAME_TRY(check_each(*world_, ids, placements));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        world_->move(ids[i].index, Placement(placements[i]));
    }
    return {};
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
