#include "resource/meshes/mesh_checks.hpp"

#include "base/fail.hpp"
#include "base/finite.hpp"

#include <algorithm>
#include <limits>

namespace stillframe {
namespace {

constexpr std::size_t max_coarser_levels = 15;

/// An attribute is absent, or has `per_vertex` finite values for every vertex.
template <class T>
Result<> check_attribute(std::string_view name, const std::vector<T>& values, std::size_t vertices,
                         std::size_t per_vertex = 1) {
    if (!values.empty() && values.size() != vertices * per_vertex) {
        return fail(ErrorCode::InvalidArgument, "it has {} {}, and its {} vertices need {}",
                    values.size(), name, vertices, vertices * per_vertex);
    }
    const auto bad = std::ranges::find_if(values, [](const T& value) { return !is_finite(value); });
    if (bad != values.end()) {
        return fail(ErrorCode::NotFinite, "vertex {} has NaN or infinity in its {}",
                    (bad - values.begin()) / per_vertex, name);
    }
    return {};
}

Result<> check_indices(const MeshDesc& desc) {
    const std::size_t vertices = desc.positions.size();
    const std::size_t count = desc.indices.empty() ? vertices : desc.indices.size();
    if (count >= no_index) {
        return fail(ErrorCode::LimitExceeded, "it has {} indices, and the limit is {}", count,
                    no_index - 1);
    }
    const std::size_t corners = desc.topology == Topology::Triangles ? 3
                                : desc.topology == Topology::Lines   ? 2
                                                                     : 1;
    if (count % corners != 0) {
        return fail(ErrorCode::InvalidArgument, "it has {} indices, which is not a multiple of {}",
                    count, corners);
    }
    const auto bad = std::ranges::find_if(desc.indices, [&](auto i) { return i >= vertices; });
    if (bad != desc.indices.end()) {
        return fail(ErrorCode::OutOfRange, "index {} is {}, past its {} vertices",
                    bad - desc.indices.begin(), *bad, vertices);
    }
    return {};
}

Result<> check_influences(const MeshDesc& desc) {
    const std::size_t needed = desc.positions.size() * desc.influences;
    if (desc.joints.size() != needed || desc.weights.size() != needed) {
        return fail(ErrorCode::InvalidArgument,
                    "it has {} joints and {} weights, and {} influences on {} vertices need {}",
                    desc.joints.size(), desc.weights.size(), desc.influences, desc.positions.size(),
                    needed);
    }
    STILLFRAME_TRY(
        check_attribute("weights", desc.weights, desc.positions.size(), desc.influences));
    const auto negative = std::ranges::find_if(desc.weights, [](float w) { return w < 0.0F; });
    if (negative != desc.weights.end()) {
        return fail(ErrorCode::InvalidArgument, "vertex {} has a negative joint weight",
                    (negative - desc.weights.begin()) / desc.influences);
    }
    return {};
}

Result<> check_levels(std::span<const DetailLevel> levels, std::size_t morph_targets,
                      bool skinned) {
    if (levels.size() > max_coarser_levels) {
        return fail(ErrorCode::LimitExceeded, "it has {} coarser levels, and the limit is {}",
                    levels.size(), max_coarser_levels);
    }
    float previous = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const auto& [mesh, below_pixels] = levels[i];
        if (!mesh || !mesh->desc().coarser.empty()) {
            return fail(ErrorCode::InvalidArgument,
                        "coarser level {} must be a mesh with no levels of its own", i);
        }
        if (!(below_pixels > 0.0F && below_pixels < previous)) {
            return fail(ErrorCode::InvalidArgument,
                        "coarser level {} starts below {} pixels: each must start above zero and "
                        "below the one before",
                        i, below_pixels);
        }
        if (mesh->desc().morph_targets.size() > morph_targets) {
            return fail(ErrorCode::OutOfRange, "coarser level {} has more morph targets than it",
                        i);
        }
        if (mesh->joint_bounds().empty() == skinned) {
            return fail(ErrorCode::InvalidArgument,
                        "coarser level {} must be skinned if the mesh is, and only then", i);
        }
        previous = below_pixels;
    }
    return {};
}

} // namespace

Result<> check_mesh(const MeshDesc& desc) {
    const std::size_t vertices = desc.positions.size();
    STILLFRAME_TRY(check_attribute("positions", desc.positions, vertices));
    STILLFRAME_TRY(check_attribute("normals", desc.normals, vertices));
    STILLFRAME_TRY(check_attribute("tangents", desc.tangents, vertices));
    STILLFRAME_TRY(check_attribute("colours", desc.colors, vertices));
    for (const auto& set : desc.uv_sets) {
        STILLFRAME_TRY(check_attribute("texture coordinates", set, vertices));
    }
    for (const MorphTarget& target : desc.morph_targets) {
        STILLFRAME_TRY(check_attribute("morph positions", target.positions, vertices));
        STILLFRAME_TRY(check_attribute("morph normals", target.normals, vertices));
        STILLFRAME_TRY(check_attribute("morph tangents", target.tangents, vertices));
    }
    STILLFRAME_TRY(check_indices(desc));
    STILLFRAME_TRY(check_influences(desc));
    return check_levels(desc.coarser, desc.morph_targets.size(), desc.influences > 0);
}

Result<> check_host_mesh(const HostMeshDesc& desc) {
    if (desc.bounds != Box::unbounded() &&
        (desc.bounds.empty() || !is_finite(desc.bounds.size()))) {
        return fail(ErrorCode::NotFinite, "its bounds must be a finite box, or Box::unbounded()");
    }
    constexpr std::uint32_t max_joints = 1U << 16;
    if (desc.joint_count > max_joints) {
        return fail(ErrorCode::LimitExceeded, "it reads {} joints, and the limit is {}",
                    desc.joint_count, max_joints);
    }
    return check_levels(desc.coarser, 0, desc.joint_count > 0);
}

} // namespace stillframe
