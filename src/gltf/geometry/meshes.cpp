#include "gltf/geometry/meshes.hpp"

#include "gltf/io/cache.hpp"
#include "gltf/io/work_ahead.hpp"

#include <algorithm>

namespace stillframe::gltf {
namespace {

/// A triangle with no area is thrown away, but every point and line covers pixels.
std::uint64_t index_weight(const Geometry& geometry) {
    const std::uint64_t drawing = topology_of(geometry.mode) == Topology::Triangles ? 1 : 32;
    return drawing + geometry.targets.size() + geometry.joint_sets.size();
}

Json material_in_variant(const Json& primitive, std::uint32_t variant) {
    if (variant != no_index) {
        for (const Json& mapping :
             primitive.extension("KHR_materials_variants")["mappings"].items()) {
            for (const Json& listed : mapping["variants"].items()) {
                if (listed.integer() == variant) {
                    return mapping["material"].required();
                }
            }
        }
    }
    return primitive["material"];
}

} // namespace

const Meshes::Plan& Meshes::plan(const Json& index) {
    const auto [entry, is_new] = plans_.try_emplace(index.index_in(list_));
    Plan& plan = entry->second;
    if (!is_new) {
        return plan;
    }
    plan.json = list_.at(entry->first);
    for (const Json& primitive : plan.json["primitives"].items()) {
        const Geometry geometry = survey_geometry(primitive, accessors_, buffers_, budget_, notes_);
        plan.target_count = std::max(plan.target_count, geometry.targets.size());
        if (geometry.index_count > 0) {
            plan.primitives.push_back({
                .json = primitive,
                .index_count = geometry.index_count,
                .index_weight = index_weight(geometry),
                .target_count = geometry.targets.size(),
                .has_joints = !geometry.joint_sets.empty(),
                .mesh = &plan_geometry(geometry, primitive, plan.json.name()),
                .material = &materials_.plan(material_in_variant(primitive, variant_)),
            });
        } else {
            notes_.add(primitive, "it has no POSITION, or too few to draw, so it is left out");
        }
    }
    return plan;
}

const MeshRef& Meshes::plan_geometry(const Geometry& geometry, const Json& primitive,
                                     std::string_view name) {
    const auto [entry, is_new] = meshes_.try_emplace(geometry);
    if (!is_new) {
        return entry->second;
    }
    std::uint64_t vertices = std::min(geometry.vertex_count, geometry.index_count);
    if (geometry.draco != nullptr) {
        constexpr std::uint64_t scratch_per_corner = 16;
        budget_.spend(geometry.index_count, scratch_per_corner, primitive);
        vertices = geometry.vertex_count;
    }
    budget_.spend(vertices, geometry.vertex_size(), primitive);
    budget_.spend(geometry.index_count, sizeof(std::uint32_t), primitive);
    budget_.spend(1, sizeof(Mesh) + name.size(), primitive);
    budget_.spend(geometry.uv_sets.size(), sizeof(Stream) + sizeof(std::vector<float>), primitive);
    jobs_.push_back({primitive, name, &entry->first, &entry->second});
    return entry->second;
}

MeshRef Meshes::Job::run(VertexCompactor& compactor, Budget& budget, Cache* cache) const {
    MeshDesc desc = decode_geometry(*geometry, primitive, compactor, budget);
    desc.name = name;
    const MeshRef made = primitive.check(Mesh::create(std::move(desc)));
    return cache != nullptr ? cache->store().share(made) : made;
}

void Meshes::decode_ahead(Cache* cache, Executor& executor, std::size_t tasks) {
    try {
        for (const Job& job : jobs_) {
            unpack_sources(*job.geometry);
        }
    } catch (const Refusal&) {
        // An earlier mesh may have a fault of its own, which decoding in order finds first.
        return;
    }
    std::vector<VertexCompactor> compactors(tasks);
    std::vector<Budget> budgets(tasks, budget_);
    work_ahead(executor, tasks, jobs_.size(), [&](std::size_t task, std::size_t index) {
        Job& job = jobs_[index];
        Budget& budget = budgets[task];
        const std::uint64_t before = budget.bytes_left();
        MeshRef mesh = job.run(compactors[task], budget, cache);
        job.unpaid_bytes = before - budget.bytes_left();
        budget.spend(mesh->joint_bounds().size(), sizeof(Box), job.primitive);
        *job.mesh = std::move(mesh);
    });
}

void Meshes::decode(Cache* cache, Executor* executor) {
    if (const std::size_t tasks = tasks_for(executor, jobs_.size()); tasks > 0) {
        decode_ahead(cache, *executor, tasks);
    }
    VertexCompactor compactor;
    for (const Job& job : jobs_) {
        if (*job.mesh) {
            budget_.spend(job.unpaid_bytes, 1, job.primitive);
        } else {
            *job.mesh = job.run(compactor, budget_, cache);
        }
        // A mesh keeps a box for every joint up to the highest that it names.
        budget_.spend((*job.mesh)->joint_bounds().size(), sizeof(Box), job.primitive);
    }
}

} // namespace stillframe::gltf
