#include <stillframe/resource/mesh.hpp>

#include "base/fail.hpp"
#include "resource/meshes/mesh_checks.hpp"
#include "resource/meshes/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stillframe {
namespace {

/// Bounds rely on each skinned vertex being a convex blend, and shaders on every joint being valid.
void normalize_influences(MeshDesc& desc) {
    for (std::size_t first = 0; first < desc.weights.size(); first += desc.influences) {
        const std::span weights = std::span(desc.weights).subspan(first, desc.influences);
        double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        if (sum == 0.0) {
            weights[0] = 1.0F;
            sum = 1.0;
        }
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = static_cast<float>(weights[i] / sum);
            if (weights[i] == 0.0F) {
                desc.joints[first + i] = 0;
            }
        }
    }
}

template <class... Vectors>
std::size_t bytes_in(const Vectors&... vectors) {
    return (std::span(vectors).size_bytes() + ...);
}

std::size_t bytes_of_mesh(const MeshDesc& desc) {
    std::size_t bytes = bytes_in(desc.positions, desc.normals, desc.tangents, desc.colors,
                                 desc.indices, desc.joints, desc.weights);
    for (const auto& set : desc.uv_sets) {
        bytes += bytes_in(set);
    }
    for (const MorphTarget& target : desc.morph_targets) {
        bytes += bytes_in(target.positions, target.normals, target.tangents);
    }
    return bytes;
}

Box box_around(std::span<const glm::vec3> points) {
    Box box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    return box;
}

} // namespace

Result<MeshRef> Mesh::create(MeshDesc desc) {
    if (const auto checked = check_mesh(desc); !checked) {
        return fail_in(checked.error(), "mesh {}", in_quotes(desc.name));
    }
    if (desc.indices.empty()) {
        desc.indices.resize(desc.positions.size());
        std::iota(desc.indices.begin(), desc.indices.end(), 0U);
    }
    normalize_influences(desc);

    auto mesh = std::make_shared<Mesh>(Key{});
    mesh->desc_ = std::move(desc);
    mesh->measure();
    mesh->include_coarser_levels();
    return mesh;
}

Result<MeshRef> Mesh::from_host(HostMeshDesc desc) {
    if (const auto checked = check_host_mesh(desc); !checked) {
        return fail_in(checked.error(), "mesh {}", in_quotes(desc.name));
    }
    auto mesh = std::make_shared<Mesh>(Key{});
    mesh->desc_.name = std::move(desc.name);
    mesh->desc_.coarser = std::move(desc.coarser);
    mesh->host_handle_ = desc.handle;
    mesh->triangle_count_ = desc.triangle_count;
    mesh->bounds_ = desc.bounds;
    mesh->sphere_ = Sphere::around(desc.bounds);
    mesh->joint_bounds_.assign(desc.joint_count, desc.bounds);
    mesh->include_coarser_levels();
    return mesh;
}

Mesh::Mesh(Key /*key*/) {}
Mesh::~Mesh() {
    delete triangle_tree_.load();
}

const detail::TriangleTree& Mesh::triangle_tree() const {
    const detail::TriangleTree* tree = triangle_tree_.load();
    if (tree == nullptr) {
        // Two threads may both make one. The later takes the earlier's.
        auto made = std::make_unique<const detail::TriangleTree>(desc_);
        if (triangle_tree_.compare_exchange_strong(tree, made.get())) {
            tree = made.release();
        }
    }
    return *tree;
}

void Mesh::measure() {
    if (desc_.topology == Topology::Triangles) {
        triangle_count_ = static_cast<std::uint32_t>(desc_.indices.size() / 3);
    }
    byte_size_ = bytes_of_mesh(desc_);

    bounds_ = desc_.positions.empty() ? Sphere{.radius = 0.0}.box() : box_around(desc_.positions);
    sphere_.center = bounds_.center();
    double farthest = 0.0;
    for (const glm::vec3& position : desc_.positions) {
        const glm::dvec3 offset = glm::dvec3(position) - sphere_.center;
        farthest = std::max(farthest, glm::dot(offset, offset));
    }
    sphere_.radius = std::sqrt(farthest);

    if (!desc_.joints.empty()) {
        joint_bounds_.resize(std::ranges::max(desc_.joints) + std::size_t{1});
    }
    for (std::size_t i = 0; i < desc_.joints.size(); ++i) {
        if (desc_.weights[i] > 0.0F) {
            joint_bounds_[desc_.joints[i]].add(desc_.positions[i / desc_.influences]);
        }
    }

    for (const MorphTarget& target : desc_.morph_targets) {
        morph_bounds_.push_back(box_around(target.positions));
        morph_bounds_.back().add(glm::dvec3{0.0});
    }
}

void Mesh::include_coarser_levels() {
    const auto merge = [](std::vector<Box>& into, std::span<const Box> boxes) {
        into.resize(std::max(into.size(), boxes.size()));
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            into[i].add(boxes[i]);
        }
    };
    for (const DetailLevel& level : desc_.coarser) {
        bounds_.add(level.mesh->bounds_);
        sphere_.add(level.mesh->sphere_);
        merge(joint_bounds_, level.mesh->joint_bounds_);
        merge(morph_bounds_, level.mesh->morph_bounds_);
    }
}

} // namespace stillframe
