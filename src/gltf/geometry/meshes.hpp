#pragma once

#include "gltf/geometry/geometry.hpp"
#include "gltf/materials/materials.hpp"

#include <map>
#include <vector>

namespace stillframe::gltf {

/// The meshes that a scene uses. `plan` checks and pays, and `decode` then does all the work.
class Meshes {
public:
    struct Primitive {
        Json json;
        std::uint64_t index_count = 0;
        std::uint64_t index_weight = 1; ///< For `Budget::add_parts`.
        std::size_t target_count = 0;
        bool has_joints = false;
        const MeshRef* mesh = nullptr;      ///< Filled in by `decode`.
        const Material* material = nullptr; ///< Filled in by `Materials::decode`.
    };

    struct Plan {
        Json json;
        std::vector<Primitive> primitives; ///< Those with something to draw.
        std::size_t target_count = 0;
    };

    /// `variant` is one of the file's material variants, or `no_index`.
    Meshes(const Json& root, std::uint32_t variant, Buffers& buffers, Accessors& accessors,
           Materials& materials, Budget& budget, Notes& notes)
        : list_(root["meshes"]), variant_(variant), buffers_(buffers), accessors_(accessors),
          materials_(materials), budget_(budget), notes_(notes) {}

    /// The mesh that `index` refers to. It lasts as long as this does.
    const Plan& plan(const Json& index);
    /// Either may be null.
    void decode(Cache* cache, Executor* executor);

private:
    struct Job {
        Json primitive;
        std::string_view name;
        const Geometry* geometry = nullptr;
        MeshRef* mesh = nullptr;
        std::uint64_t unpaid_bytes = 0; ///< What a worker spent on it, from a copy of the budget.

        [[nodiscard]] MeshRef run(VertexCompactor& compactor, Budget& budget, Cache* cache) const;
    };

    void decode_ahead(Cache* cache, Executor& executor, std::size_t tasks);
    const MeshRef& plan_geometry(const Geometry& geometry, const Json& primitive,
                                 std::string_view name);

    Json list_;
    std::uint32_t variant_;
    Buffers& buffers_;
    Accessors& accessors_;
    Materials& materials_;
    Budget& budget_;
    Notes& notes_;
    std::map<std::uint32_t, Plan> plans_;
    std::map<Geometry, MeshRef> meshes_;
    std::vector<Job> jobs_;
};

} // namespace stillframe::gltf
