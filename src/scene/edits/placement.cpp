// The edits that move objects.

#include <stillframe/scene/scene.hpp>

#include "base/batch.hpp"
#include "scene/edits/checks.hpp"

#include <algorithm>

namespace stillframe {
namespace {

/// Two tasks must never write one object. Handles that rise are the cheap proof of that.
bool are_rising(std::span<const ObjectId> ids) {
    // With no early exit, the compiler makes vector code of it.
    std::uint32_t falls = 0;
    for (std::size_t i = 1; i < ids.size(); ++i) {
        falls += ids[i - 1].index >= ids[i].index ? 1 : 0;
    }
    return falls == 0;
}

/// Calls `body` for each part of a batch, on that many tasks. If the executor leaves any of it
/// out, it calls it again for the whole.
template <class Value, class Body>
void for_each_part(const Moves<Value>& moves, Executor* executor, std::size_t tasks,
                   const Body& body) {
    const auto for_piece = [&](std::size_t /*task*/, Piece piece) { body(moves.part(piece)); };
    if (tasks < 2 || run_batch(*executor, tasks, {}, for_piece) != BatchOutcome::Completed) {
        body(moves);
    }
}

template <class Value>
Result<> check_move(const World& world, ObjectId id, const Value& value) {
    STILLFRAME_TRY(check_object(world, id));
    return is_usable(value) ? Result<>{} : about(id, check_placement(value));
}

template <class Value>
Result<> move_one(World& world, ObjectId id, const Value& value) {
    return editing(world, [&]() -> Result<> {
        if (!world.objects.contains(id) || !is_usable(value)) [[unlikely]] {
            return check_move(world, id, value);
        }
        world.objects.note_move(id.index);
        world.objects.write_move(id.index, value);
        world.objects.prefetch_move_after(id.index);
        return {};
    });
}

template <class Value>
Result<> move_many(World& world, const Moves<Value>& moves, Executor* executor) {
    constexpr std::size_t min_moves_per_task = 8192;
    constexpr std::size_t more_than_a_cache_holds = 65'536;
    const std::size_t count = moves.ids.size();
    STILLFRAME_TRY(check_batch_sizes(count, moves.values.size()));
    const std::size_t tasks =
        executor == nullptr ? 1 : std::min(executor->concurrency(), count / min_moves_per_task);

    ObjectStore& objects = world.objects;
    std::atomic<bool> in_doubt{false};
    for_each_part(moves, executor, tasks, [&](const Moves<Value>& part) {
        if (!are_valid(objects, part)) {
            in_doubt = true;
        }
    });
    for (std::size_t i = 0; in_doubt && i < count; ++i) {
        STILLFRAME_TRY(check_move(world, moves.ids[i], moves.values[i]));
    }

    objects.note_moves(moves.ids);
    const Writing writing =
        count < more_than_a_cache_holds ? Writing::Cached : Writing::PastTheCache;
    for_each_part(moves, executor, tasks > 1 && are_rising(moves.ids) ? tasks : 1,
                  [&](const Moves<Value>& part) { write_moves(objects, part, writing); });
    return {};
}

Result<const Model*> model_to_ride(const World& world, ObjectId parent) {
    if (!world.objects.contains(parent)) {
        return stale("parent object", parent.index);
    }
    if (world.model_of(parent.index) == nullptr) {
        return fail(ErrorCode::InvalidArgument,
                    "object {} is not a model, so it has no joint to attach to", parent.index);
    }
    return world.model_of(parent.index);
}

} // namespace

Result<> Scene::set_transform(ObjectId id, const Transform& transform) {
    return move_one(*world_, id, transform);
}

Result<> Scene::set_transforms(std::span<const ObjectId> ids, std::span<const Transform> transforms,
                               Executor* executor) {
    return editing(*world_,
                   [&] { return move_many(*world_, Moves<Transform>{ids, transforms}, executor); });
}

Result<> Scene::set_affine(ObjectId id, const Affine& placement) {
    return move_one(*world_, id, placement);
}

Result<> Scene::set_affines(std::span<const ObjectId> ids, std::span<const Affine> placements,
                            Executor* executor) {
    return editing(*world_,
                   [&] { return move_many(*world_, Moves<Affine>{ids, placements}, executor); });
}

Result<> Scene::teleport(ObjectId id, const Transform& transform) {
    return editing(*world_, [&] {
        return check_move(*world_, id, transform).map([&] {
            world_->teleport(id.index, transform);
        });
    });
}

Result<> Scene::set_parent(ObjectId id, ObjectId parent, std::uint32_t joint) {
    return editing(*world_, id, [&]() -> Result<> {
        if (parent) {
            STILLFRAME_TRY(check_object(*world_, parent));
            if (world_->hierarchy.is_within(parent.index, id.index)) {
                return fail(
                    ErrorCode::ParentCycle,
                    "object {} cannot be a child of object {}: it would be its own ancestor",
                    id.index, parent.index);
            }
        }
        if (joint != no_index) {
            const Result<const Model*> model = model_to_ride(*world_, parent);
            STILLFRAME_TRY(model);
            STILLFRAME_TRY(about(parent, check_joint_index(**model, joint)));
        }
        if (world_->hierarchy.parent_of(id.index) != parent.index ||
            world_->hierarchy.joint_of(id.index) != joint) {
            world_->set_parent(id.index, parent.index, joint);
        }
        return {};
    });
}

Result<> Scene::set_parent(ObjectId id, ObjectId parent, std::string_view joint) {
    return editing(*world_, id, [&]() -> Result<> {
        const Result<const Model*> model = model_to_ride(*world_, parent);
        STILLFRAME_TRY(model);
        const Result<std::uint32_t> index = (*model)->find_joint(joint);
        return index ? set_parent(id, parent, *index)
                     : fail_in(index.error(), "object {}", parent.index);
    });
}

Result<ObjectId> Scene::parent(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const std::uint32_t parent = world_->hierarchy.parent_of(id.index);
    return parent == no_index ? ObjectId{} : world_->objects.handle(parent);
}

Result<std::vector<ObjectId>> Scene::children(ObjectId id) const {
    return or_out_of_memory([&]() -> Result<std::vector<ObjectId>> {
        STILLFRAME_TRY(check_object(*world_, id));
        std::vector<ObjectId> children;
        if (const std::uint32_t node = world_->hierarchy.node_of(id.index); node != no_index) {
            for (const auto [page, lanes] : world_->hierarchy[node].children) {
                for (const std::uint32_t lane : EachLane(lanes)) {
                    children.push_back(world_->objects.handle(page * page_capacity + lane));
                }
            }
        }
        return children;
    });
}

Result<Transform> Scene::transform(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    const auto [page, lane] = world_->objects.slot(id.index);
    if (page.current(lane).is_affine()) {
        return fail(ErrorCode::WrongType,
                    "object {} was placed with a matrix: ask for its world_transform", id.index);
    }
    return page.current(lane).transform();
}

Result<Affine> Scene::world_transform(ObjectId id) const {
    STILLFRAME_TRY(check_object(*world_, id));
    return world_->world_of(id.index);
}

Result<> Scene::begin_step() {
    return editing(*world_, [&]() -> Result<> {
        world_->objects.begin_step();
        return {};
    });
}

} // namespace stillframe
