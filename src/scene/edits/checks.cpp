#include "scene/edits/checks.hpp"

namespace stillframe {
namespace {

Failure too_large() {
    return fail(ErrorCode::LimitExceeded, "its position or scale is past the limit of {:g}",
                max_magnitude);
}

} // namespace

Failure being_read() {
    return fail(ErrorCode::SceneBeingRead,
                "the scene cannot be edited while a frame is being prepared from it");
}

Failure stale(std::string_view kind, std::uint32_t index) {
    if (index == no_index) {
        return fail(ErrorCode::StaleHandle, "the {} handle is empty", kind);
    }
    return fail(ErrorCode::StaleHandle, "{} {} is gone, or belongs to another scene", kind, index);
}

Result<> check_mesh_handle(const World& world, MeshId id) {
    return world.batches.meshes.contains(id) ? Result<>{} : stale("mesh", id.index);
}

Result<> check_material_handle(const World& world, MaterialId id) {
    return world.batches.materials.contains(id) ? Result<>{} : stale("material", id.index);
}

Result<> check_placement(const Transform& transform) {
    if (is_usable(transform)) {
        return {};
    }
    for (const auto& [name, finite] : {std::pair{"position", is_finite(transform.position)},
                                       std::pair{"rotation", is_finite(transform.rotation)},
                                       std::pair{"scale", is_finite(transform.scale)}}) {
        if (!finite) {
            return fail(ErrorCode::NotFinite, "its {} has NaN or infinity", name);
        }
    }
    if (!is_rotation(transform.rotation)) {
        return fail(ErrorCode::InvalidArgument,
                    "its quaternion cannot be normalised: the identity has w = 1, x = y = z = 0");
    }
    return too_large();
}

Result<> check_placement(const Affine& affine) {
    if (!is_finite(affine)) {
        return fail(ErrorCode::NotFinite, "its matrix has NaN or infinity");
    }
    return is_usable(affine) ? Result<>{} : too_large();
}

Result<> check_batch_sizes(std::size_t handles, std::size_t values) {
    if (handles != values) {
        return fail(ErrorCode::InvalidArgument,
                    "the batch has {} handles and {} values: it needs as many of each", handles,
                    values);
    }
    return {};
}

Result<> about(ObjectId id, const Result<>& result) {
    return result ? Result<>{} : fail_in(result.error(), "object {}", id.index);
}

} // namespace stillframe
