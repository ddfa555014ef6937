#include "scene/queries/part_search.hpp"

#include "animation/poses/deformed_vertex.hpp"
#include "base/finite.hpp"
#include "resource/meshes/deformed_bounds.hpp"
#include "resource/meshes/triangle_tree.hpp"

namespace stillframe {
namespace {

glm::dmat4 matrix_of(const Affine& affine) {
    return matrix_of(Placement(affine));
}

/// One mesh as it is deformed and placed.
class PartSearch {
public:
    PartSearch(const Mesh& mesh, const glm::dmat4& to_world, Probe& probe)
        : mesh_(mesh), probe_(probe), reach_(probe.reach.within(to_world)), linear_(to_world),
          offset_(glm::dvec3(to_world[3]) - probe.reach.origin) {}

    std::span<const Matrix3x4> palette;
    std::span<const float> weights;

    void run(Against against, std::vector<glm::vec3>& room) {
        const Box box = bounds();
        if (!is_finite(box.size()) || !reach_.entry(box.min, box.max, probe_.length)) {
            return;
        }
        const auto is_zero = [](float weight) { return weight == 0.0F; };
        if (against == Against::Bounds || mesh_.host_handle()) {
            test_box(box);
        } else if (mesh_.triangle_count() == 0) {
            return;
        } else if (palette.empty() && std::ranges::all_of(weights, is_zero)) {
            walk(mesh_.triangle_tree());
        } else {
            test_deformed(room);
        }
    }

private:
    /// It is empty for a mesh that is.
    [[nodiscard]] Box bounds() const {
        if (mesh_.desc().positions.empty() && !mesh_.host_handle()) {
            return {};
        }
        return deformed_bounds(mesh_, weights, palette);
    }

    void test(std::uint32_t number, const Triangle& corners) {
        if (!probe_.is_done_with_object()) {
            probe_.subject.triangle = number;
            probe_.test({linear_ * corners[0] + offset_, linear_ * corners[1] + offset_,
                         linear_ * corners[2] + offset_});
        }
    }

    [[nodiscard]] Triangle corners_of(std::uint32_t number, const glm::vec3* vertices) const {
        const std::uint32_t* indices = &mesh_.desc().indices[3 * std::size_t{number}];
        return {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
    }

    void test_box(const Box& box) {
        if (box.contains(glm::inverse(linear_) * -offset_)) {
            probe_.subject.triangle = no_index;
            probe_.start_inside();
            return;
        }
        const auto corner = [&](unsigned bits) {
            return glm::mix(box.min, box.max, glm::bvec3(bits & 1U, bits & 2U, bits & 4U));
        };
        for (const auto& [u, v] : {std::pair{1U, 2U}, {2U, 4U}, {4U, 1U}}) {
            for (const unsigned face : {0U, 7U - u - v}) {
                test(no_index, {corner(face), corner(face + u), corner(face + u + v)});
                test(no_index, {corner(face), corner(face + u + v), corner(face + v)});
            }
        }
    }

    void walk(const detail::TriangleTree& tree) {
        const auto entry = [&](std::uint32_t at) {
            return probe_.is_done_with_object()
                       ? std::nullopt
                       : reach_.entry(tree.nodes[at].min, tree.nodes[at].max, probe_.length);
        };
        const auto visit = [&](std::uint32_t at) -> std::optional<std::array<std::uint32_t, 2>> {
            const auto& node = tree.nodes[at];
            if (node.count == 0) {
                return std::array{node.first, node.first + 1};
            }
            for (const std::uint32_t number : std::span(&tree.triangles[node.first], node.count)) {
                test(number, corners_of(number, mesh_.desc().positions.data()));
            }
            return std::nullopt;
        };
        walk_nearest_first<detail::TriangleTree::max_depth>(0, probe_.length, entry, visit);
    }

    void test_deformed(std::vector<glm::vec3>& vertices) {
        vertices.resize(mesh_.desc().positions.size());
        for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
            vertices[vertex] = deformed_vertex(mesh_.desc(), vertex, weights, palette);
        }
        for (std::uint32_t number = 0; number < mesh_.triangle_count(); ++number) {
            const Triangle corners = corners_of(number, vertices.data());
            if (reach_.entry(glm::min(glm::min(corners[0], corners[1]), corners[2]),
                             glm::max(glm::max(corners[0], corners[1]), corners[2]),
                             probe_.length)) {
                test(number, corners);
            }
        }
    }

    const Mesh& mesh_;
    Probe& probe_;
    Reach reach_; ///< In the mesh's space.
    // From there to the probe's.
    glm::dmat3 linear_;
    glm::dvec3 offset_;
};

} // namespace

void search_parts(World& world, Item item, const glm::dmat4& object, Against against,
                  Probe& probe) {
    const Slot slot = world.objects.slot(item.object);
    const Record& record = slot.record();
    const Shape& shape = world.shapes[record.shape];
    QueryMemory& memory = world.query_memory;
    probe.subject.object = {item.object, record.generation};
    probe.subject.user_data = record.user_data;

    const bool is_whole = item.part == no_index;
    const bool is_posed = is_whole && slot.is(&Page::posed);
    if (is_posed) {
        world.evaluate_pose(item.object, memory.pose, memory.palette);
    }
    world.find_hidden_parts(item.object, memory.pose.hidden_parts);
    const std::uint32_t end = is_whole ? shape.part_count : item.part + 1;
    for (std::uint32_t at = is_whole ? shape.separate_in(record) : item.part;
         at < end && !probe.is_done_with_object(); ++at) {
        const PartRecord& part = shape.records[at];
        if (std::ranges::binary_search(memory.pose.hidden_parts, part.part)) {
            continue;
        }
        const Mesh& mesh = *world.batches.level(shape.keys()[at]).finest;
        const Affine offset = is_posed && part.mount != no_index
                                  ? memory.pose.place(shape.model()->desc().parts[part.part].mount)
                                  : part.offset;
        PartSearch search(mesh, object * matrix_of(offset), probe);
        if (is_posed && part.skin_start != no_index && !memory.palette.empty()) {
            search.palette = {memory.palette.data() + part.skin_start, mesh.joint_bounds().size()};
        }
        if (is_posed && part.first_weight != no_index && !memory.pose.morph_weights.empty()) {
            search.weights = {memory.pose.morph_weights.data() + part.first_weight,
                              mesh.desc().morph_targets.size()};
        }
        probe.subject.part = part.part;
        search.run(against, memory.vertices);
    }
}

} // namespace stillframe
