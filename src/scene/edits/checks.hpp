#pragma once

// What the edits of `Scene` check before they change anything.

#include "base/finite.hpp"
#include "base/rollback.hpp"
#include "scene/objects/move_kernels.hpp"
#include "scene/world.hpp"

namespace stillframe {

[[nodiscard]] Failure being_read();
[[nodiscard]] Failure stale(std::string_view kind, std::uint32_t index);

[[nodiscard]] inline Result<> check_editable(const World& world) {
    if (world.being_read.load(std::memory_order_relaxed)) {
        return being_read();
    }
    return {};
}

[[nodiscard]] inline Result<> check_object(const World& world, ObjectId id) {
    if (!world.objects.contains(id)) {
        return stale("object", id.index);
    }
    return {};
}

/// The result of an edit, which is made only if the world may be edited now.
template <class Edit>
[[nodiscard]] auto editing(World& world, const Edit& edit) -> decltype(edit()) {
    return or_out_of_memory([&]() -> decltype(edit()) {
        STILLFRAME_TRY(check_editable(world));
        world.is_settled = false;
        return edit();
    });
}

/// The same for an edit of one object, which must exist.
template <class Edit>
[[nodiscard]] Result<> editing(World& world, ObjectId id, const Edit& edit) {
    return editing(world, [&]() -> Result<> {
        STILLFRAME_TRY(check_object(world, id));
        return edit();
    });
}

[[nodiscard]] Result<> check_mesh_handle(const World& world, MeshId id);
[[nodiscard]] Result<> check_material_handle(const World& world, MaterialId id);
[[nodiscard]] Result<> check_placement(const Transform& transform);
[[nodiscard]] Result<> check_placement(const Affine& affine);
[[nodiscard]] Result<> check_batch_sizes(std::size_t handles, std::size_t values);

/// The same result, with the object named in front of its error.
[[nodiscard]] Result<> about(ObjectId id, const Result<>& result);

} // namespace stillframe
