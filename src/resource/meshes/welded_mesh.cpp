#include "resource/meshes/welded_mesh.hpp"

#include <algorithm>
#include <compare>
#include <utility>

namespace stillframe {
namespace {

/// Orders vertices by their attributes, stopping at the first that differs.
class VertexOrder {
public:
    VertexOrder(const MeshDesc& mesh, std::size_t a, std::size_t b) : mesh_(mesh), a_(a), b_(b) {}

    /// All that must be equal for two vertices to be welded.
    VertexOrder& by_surface() {
        by(mesh_.positions).by(mesh_.colors);
        for (const auto& set : mesh_.uv_sets) {
            by(set);
        }
        by(mesh_.joints, mesh_.influences).by(mesh_.weights, mesh_.influences);
        for (std::size_t i = 0; i < mesh_.morph_targets.size() && is_equal(); ++i) {
            by(mesh_.morph_targets[i].positions);
        }
        return *this;
    }
    VertexOrder& by_shading() {
        by(mesh_.normals).by(mesh_.tangents);
        for (std::size_t i = 0; i < mesh_.morph_targets.size() && is_equal(); ++i) {
            by(mesh_.morph_targets[i].normals).by(mesh_.morph_targets[i].tangents);
        }
        return *this;
    }

    [[nodiscard]] bool is_equal() const { return std::is_eq(order_); }
    [[nodiscard]] bool is_less() const { return std::is_lt(order_); }

private:
    template <class T>
    VertexOrder& by(const std::vector<T>& values, std::size_t count = 1) {
        for (std::size_t i = 0; !values.empty() && i < count && is_equal(); ++i) {
            const T& first = values[a_ * count + i];
            const T& second = values[b_ * count + i];
            if constexpr (std::is_arithmetic_v<T>) {
                order_ = first <=> second;
            } else {
                for (glm::length_t k = 0; k < T::length() && is_equal(); ++k) {
                    order_ = first[k] <=> second[k];
                }
            }
        }
        return *this;
    }

    const MeshDesc& mesh_;
    std::size_t a_;
    std::size_t b_;
    std::partial_ordering order_ = std::partial_ordering::equivalent;
};

/// Its length is twice the triangle's area.
glm::dvec3 normal_of(std::span<const glm::vec3> positions, const std::uint32_t* corners) {
    const glm::dvec3 first = positions[corners[0]];
    return glm::cross(glm::dvec3(positions[corners[1]]) - first,
                      glm::dvec3(positions[corners[2]]) - first);
}

} // namespace

WeldedMesh::WeldedMesh(const MeshDesc& source) {
    std::vector<glm::dvec3> facings(source.positions.size(), glm::dvec3{0.0});
    std::vector<std::uint32_t> welded(source.positions.size(), no_index);
    std::vector<std::uint32_t> used;
    for (std::size_t i = 0; i < source.indices.size(); i += 3) {
        const glm::dvec3 normal = normal_of(source.positions, &source.indices[i]);
        for (const std::uint32_t vertex : std::span(source.indices).subspan(i, 3)) {
            facings[vertex] += normal;
            if (std::exchange(welded[vertex], 0) == no_index) {
                used.push_back(vertex);
            }
        }
    }
    std::ranges::sort(used, [&](std::uint32_t a, std::uint32_t b) {
        VertexOrder order(source, a, b);
        return order.by_surface().by_shading().is_equal() ? a < b : order.is_less();
    });

    for (const std::uint32_t vertex : used) {
        const std::uint32_t last = wedges_.empty() ? vertex : wedges_.back().vertex;
        VertexOrder order(source, last, vertex);
        const bool joins = !wedges_.empty() && order.by_surface().is_equal();
        if (!joins) {
            // The simplifier finds seams by the bits of positions, and this makes -0 into 0.
            positions_.push_back(source.positions[vertex] + 0.0F);
            first_wedges_.push_back(static_cast<std::uint32_t>(wedges_.size()));
        }
        if (joins && order.by_shading().is_equal()) {
            facings[last] += facings[vertex];
        } else {
            wedges_.push_back({vertex});
        }
        welded[vertex] = static_cast<std::uint32_t>(positions_.size() - 1);
    }
    first_wedges_.push_back(static_cast<std::uint32_t>(wedges_.size()));

    for (Wedge& wedge : wedges_) {
        const double length = glm::length(facings[wedge.vertex]);
        wedge.facing = length > 0.0 ? facings[wedge.vertex] / length : glm::dvec3{0.0};
    }
    indices_.reserve(source.indices.size());
    for (const std::uint32_t vertex : source.indices) {
        indices_.push_back(welded[vertex]);
    }
}

double WeldedMesh::area_of(std::span<const std::uint32_t> triangles) const {
    double area = 0.0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        area += glm::length(normal_of(positions_, &triangles[i])) / 2;
    }
    return area;
}

void WeldedMesh::split(std::span<std::uint32_t> triangles) const {
    // Where very many faces meet, as at the tip of a fine cone, a sample of them is near enough.
    constexpr std::uint32_t most_tried = 64;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const glm::dvec3 normal = normal_of(positions_, &triangles[i]);
        const auto fit = [&](std::size_t wedge) {
            return glm::dot(normal, glm::dvec3(wedges_[wedge].facing));
        };
        for (std::uint32_t& corner : triangles.subspan(i, 3)) {
            std::size_t best = first_wedges_[corner];
            const std::size_t end = first_wedges_[corner + 1];
            const std::size_t stride = 1 + (end - best) / most_tried;
            for (std::size_t wedge = best + stride; wedge < end; wedge += stride) {
                best = fit(wedge) > fit(best) ? wedge : best;
            }
            corner = wedges_[best].vertex;
        }
    }
}

} // namespace stillframe
