#include "gltf/geometry/draco_mesh.hpp"
#include "gltf/geometry/geometry.hpp"
#include "gltf/geometry/mend.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace stillframe::gltf {
namespace {

class GeometryDecoder {
public:
    GeometryDecoder(const Geometry& geometry, const Json& primitive, Budget& budget)
        : geometry_(geometry), primitive_(primitive), vertex_count_(geometry.vertex_count) {
        if (geometry.draco != nullptr) {
            draco_.emplace(geometry.draco->bytes(), primitive.extension(draco_extension));
            vertex_count_ = draco_->point_count();
            const std::uint64_t seams =
                vertex_count_ - std::min(vertex_count_, geometry.vertex_count);
            budget.spend(seams, geometry.vertex_size(), primitive);
        }
    }

    MeshDesc run(VertexCompactor& compactor) {
        MeshDesc mesh{.topology = topology_of(geometry_.mode), .indices = index_list()};
        used_ = compactor.compact(mesh.indices, vertex_count_);

        mesh.positions = read<glm::vec3>(geometry_.positions);
        mesh.normals = read<glm::vec3>(geometry_.normals);
        mesh.tangents = read(geometry_.tangents, glm::vec4(0, 0, 0, 1));
        mesh.colors = read(geometry_.colors, glm::vec4(0, 0, 0, 1));
        for (const Stream& set : geometry_.uv_sets) {
            mesh.uv_sets.push_back(read<glm::vec2>(set));
            mesh.uv_sets.back().resize(used_.size(), glm::vec2(0.0F));
        }
        read_influences(mesh);
        for (const TargetStreams& target : geometry_.targets) {
            mesh.morph_targets.push_back({read<glm::vec3>(target.positions),
                                          read<glm::vec3>(target.normals),
                                          read<glm::vec3>(target.tangents)});
        }
        mend_attributes(mesh);
        return mesh;
    }

private:
    std::vector<std::uint32_t> index_list() {
        std::vector<std::uint32_t> indices;
        if (draco_) {
            indices = draco_->indices();
        } else if (geometry_.indices != nullptr) {
            indices = read_indices(geometry_.indices->elements());
        } else {
            indices.resize(vertex_count_);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        const auto bad = std::ranges::find_if(
            indices, [&](std::uint32_t each) { return each >= vertex_count_; });
        if (bad != indices.end()) {
            primitive_["indices"].malformed("index {}, at element {}, is past the {} vertices",
                                            *bad, bad - indices.begin(), vertex_count_);
        }
        return to_list(geometry_.mode, std::move(indices));
    }

    template <class Floats>
    std::vector<Floats> read(const Stream& stream, Floats fill = Floats(0.0F)) {
        if (!stream || used_.empty()) {
            return {};
        }
        Elements elements =
            stream.draco_id ? draco_->attribute(*stream.draco_id) : stream.accessor->elements();
        elements.format.normalized = stream.normalized;
        if (elements.count <= used_.back()) {
            primitive_.malformed("an attribute has {} elements for {} vertices", elements.count,
                                 vertex_count_);
        }
        return read_floats(elements, {used_.size(), used_}, fill);
    }

    void read_influences(MeshDesc& mesh) {
        mesh.influences = static_cast<std::uint32_t>(4 * geometry_.joint_sets.size());
        mesh.joints.resize(used_.size() * mesh.influences);
        mesh.weights.resize(mesh.joints.size());
        for (std::size_t set = 0; set < geometry_.joint_sets.size(); ++set) {
            const auto joints = read<glm::vec4>(geometry_.joint_sets[set]);
            const auto weights = read<glm::vec4>(geometry_.weight_sets[set]);
            for (std::size_t vertex = 0; vertex < used_.size(); ++vertex) {
                for (glm::length_t slot = 0; slot < 4; ++slot) {
                    const std::size_t at = vertex * mesh.influences + 4 * set + slot;
                    mesh.weights[at] = weights[vertex][slot];
                    // A slot with no weight often holds rubbish.
                    mesh.joints[at] = mesh.weights[at] > 0.0F ? to_joint(joints[vertex][slot]) : 0;
                }
            }
        }
    }

    [[nodiscard]] std::uint16_t to_joint(float number) const {
        if (!(number >= 0.0F && number <= std::numeric_limits<std::uint16_t>::max())) {
            primitive_["attributes"].malformed("{} is not the index of a joint", number);
        }
        return static_cast<std::uint16_t>(number);
    }

    const Geometry& geometry_;
    Json primitive_;
    std::uint64_t vertex_count_;
    std::optional<DracoMesh> draco_;
    std::vector<std::uint32_t> used_;
};

} // namespace

void unpack_sources(const Geometry& geometry) {
    if (geometry.draco != nullptr) {
        std::ignore = geometry.draco->bytes();
    }
    const auto unpack = [](const Stream& stream) {
        if (stream.accessor != nullptr) {
            std::ignore = stream.accessor->elements();
        }
    };
    std::ranges::for_each(std::array{Stream{geometry.indices}, geometry.positions, geometry.normals,
                                     geometry.tangents, geometry.colors},
                          unpack);
    for (const auto* sets : {&geometry.uv_sets, &geometry.joint_sets, &geometry.weight_sets}) {
        std::ranges::for_each(*sets, unpack);
    }
    for (const TargetStreams& target : geometry.targets) {
        std::ranges::for_each(std::array{target.positions, target.normals, target.tangents},
                              unpack);
    }
}

MeshDesc decode_geometry(const Geometry& geometry, const Json& primitive,
                         VertexCompactor& compactor, Budget& budget) {
    return GeometryDecoder(geometry, primitive, budget).run(compactor);
}

} // namespace stillframe::gltf
