#include <stillframe/resource/model.hpp>

#include "base/fail.hpp"
#include "resource/meshes/welded_mesh.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace stillframe {
namespace {

/// The part of `source` that `indices` uses.
MeshDesc subset_of(const MeshDesc& source, std::vector<std::uint32_t> indices) {
    std::vector<std::uint32_t> kept;
    std::vector<std::uint32_t> renumbered(source.positions.size(), no_index);
    for (std::uint32_t& index : indices) {
        if (renumbered[index] == no_index) {
            renumbered[index] = static_cast<std::uint32_t>(kept.size());
            kept.push_back(index);
        }
        index = renumbered[index];
    }
    const auto pick = [&]<class T>(const std::vector<T>& values) {
        const std::size_t width = values.size() / source.positions.size();
        std::vector<T> picked;
        picked.reserve(kept.size() * width);
        for (const std::uint32_t vertex : kept) {
            std::copy_n(values.begin() + vertex * width, width, std::back_inserter(picked));
        }
        return picked;
    };

    MeshDesc subset{.name = source.name,
                    .positions = pick(source.positions),
                    .normals = pick(source.normals),
                    .tangents = pick(source.tangents),
                    .colors = pick(source.colors),
                    .indices = std::move(indices),
                    .influences = source.influences,
                    .joints = pick(source.joints),
                    .weights = pick(source.weights)};
    for (const auto& set : source.uv_sets) {
        subset.uv_sets.push_back(pick(set));
    }
    for (const MorphTarget& target : source.morph_targets) {
        subset.morph_targets.push_back(
            {pick(target.positions), pick(target.normals), pick(target.tangents)});
    }
    return subset;
}

struct Simplified {
    std::vector<std::uint32_t> indices;
    float error = 0.0F; ///< As a share of the mesh's longest side.
};

Simplified simplify(const WeldedMesh& mesh, std::size_t wanted_indices, float worst_error) {
    const std::span indices = mesh.indices();
    const std::span positions = mesh.positions();
    Simplified result{.indices = std::vector<std::uint32_t>(indices.size())};
    result.indices.resize(meshopt_simplify(result.indices.data(), indices.data(), indices.size(),
                                           &positions[0].x, positions.size(), sizeof(glm::vec3),
                                           wanted_indices, worst_error, 0, &result.error));
    // The simplifier charges a pole's width for removing the whole pole. So lost area counts too,
    // and half of it as much as an error of a tenth.
    if (const double area = mesh.area_of(indices); area > 0.0) {
        const double lost = std::max(1.0 - mesh.area_of(result.indices) / area, 0.0);
        result.error = std::max(result.error, static_cast<float>(0.4 * lost * lost));
    }
    mesh.split(result.indices);
    return result;
}

} // namespace

Result<MeshRef> with_detail_levels(const MeshRef& mesh, const DetailOptions& options) {
    if (!mesh || !(options.error_pixels > 0.0F) || !std::isfinite(options.error_pixels)) {
        return fail(ErrorCode::InvalidArgument,
                    "detail levels need a mesh, and a finite error_pixels above zero");
    }
    const MeshDesc& finest = mesh->desc();
    if (mesh->host_handle() || finest.topology != Topology::Triangles || !finest.coarser.empty() ||
        finest.indices.empty()) {
        return mesh;
    }

    const WeldedMesh welded(finest);
    std::vector<DetailLevel> levels;
    std::size_t index_count = finest.indices.size();
    // The simplifier measures positions alone. A level that it finds exact may still bend textures
    // or skinning, so each is charged some error, and more than the one before.
    float error = 1.0F / 1024.0F;
    // Seams may put a third out of reach. The smaller limit then makes a level that is drawn well
    // before the mesh is a speck.
    for (const float worst_error : {0.025F, 0.1F}) {
        while (levels.size() < options.max_levels) {
            Simplified next = simplify(welded, index_count / 9 * 3, worst_error);
            if (next.indices.empty() || next.indices.size() > index_count * 4 / 5) {
                break;
            }
            index_count = next.indices.size();
            error = std::max(next.error, error * 2.0F);
            auto level = Mesh::create(subset_of(finest, std::move(next.indices)));
            STILLFRAME_TRY(level);
            levels.push_back({*std::move(level), options.error_pixels / error});
        }
    }
    if (levels.empty()) {
        return mesh;
    }
    MeshDesc detailed = finest;
    detailed.coarser = std::move(levels);
    return Mesh::create(std::move(detailed));
}

Result<ModelRef> with_detail_levels(const ModelRef& model, const DetailOptions& options) {
    if (!model) {
        return fail(ErrorCode::InvalidArgument, "detail levels need a model, and this one is null");
    }
    ModelDesc desc = model->desc();
    std::unordered_map<std::uint64_t, MeshRef> by_version;
    for (Part& part : desc.parts) {
        MeshRef& detailed = by_version[part.mesh->version().value];
        if (!detailed) {
            auto made = with_detail_levels(part.mesh, options);
            STILLFRAME_TRY(made);
            detailed = *std::move(made);
        }
        part.mesh = detailed;
    }
    return Model::create(std::move(desc));
}

} // namespace stillframe
