#include "vulkan/frame/triangle_filter.hpp"

#include "frame/entries.hpp"
#include "vulkan/frame/view_block.hpp"

#include <cstring>

namespace stillframe::vulkan {
namespace {

/// A frame's lists take at most 32 MiB. Instances that come after that are drawn whole.
constexpr std::size_t most_listed_indices = std::size_t{8} << 20;
/// Where a triangle has more samples than this, the device's time goes on those.
constexpr float most_samples_each = 256.0F;
/// What the host's and the device's arithmetic may differ by, as a share of the numbers in it.
constexpr float relative_error = 0x1p-21F;

/// The standard locations for one, two and four samples, one after another.
constexpr std::array<glm::vec2, 7> sample_locations{{{0.5F, 0.5F},
                                                     {0.75F, 0.75F},
                                                     {0.25F, 0.25F},
                                                     {0.375F, 0.125F},
                                                     {0.875F, 0.375F},
                                                     {0.125F, 0.625F},
                                                     {0.625F, 0.875F}}};

/// A bound on the sums in a row's product with a point whose coordinates are at most `reach`.
float magnitude_of(const glm::vec4& row, float reach) {
    return (std::abs(row.x) + std::abs(row.y) + std::abs(row.z)) * reach + std::abs(row.w);
}

float magnitude_of(const Matrix3x4& matrix, float reach) {
    return std::max({magnitude_of(matrix.rows[0], reach), magnitude_of(matrix.rows[1], reach),
                     magnitude_of(matrix.rows[2], reach)});
}

glm::mat4 rows_of(const Matrix3x4& matrix) {
    return {matrix.rows[0], matrix.rows[1], matrix.rows[2], {0, 0, 0, 1}};
}

float reach_of(const Mesh& mesh) {
    return static_cast<float>(glm::length(mesh.sphere().center) + mesh.sphere().radius);
}

/// It is never made smaller, since the arena would not take the memory back.
template <class T>
T* room_for(std::pmr::vector<T>& scratch, std::size_t count) {
    scratch.resize(std::max(scratch.size(), count));
    return scratch.data();
}

} // namespace

TriangleFilter::Screen::Screen(const View& view, Extent pixels,
                               vk::SampleCountFlagBits sample_count, bool clamps_depth,
                               const Limits& limits)
    : eye(view.position),
      grid{.size = {pixels.width, pixels.height}, .slack = limits.subpixel_step} {
    const auto count = static_cast<std::size_t>(sample_count);
    grid.samples = std::span(sample_locations).subspan(count - 1, count);
    const glm::dmat4 clip = glm::transpose(clip_from_eye(view, view));
    rows = glm::dmat4((clip[0] + clip[3]) * (0.5 * pixels.width),
                      (clip[1] + clip[3]) * (0.5 * pixels.height),
                      clamps_depth ? 0.5 * clip[3] : clip[2], clip[3]);
}

float TriangleFilter::pose(const Mesh& mesh, std::uint32_t first_joint) {
    const MeshDesc& desc = mesh.desc();
    const auto joints = frame_.palettes().subspan(first_joint, mesh.joint_bounds().size());
    const float reach = reach_of(mesh);
    float magnitude = 0.0F;
    palette_.clear();
    for (const Matrix3x4& joint : joints) {
        magnitude = std::max(magnitude, magnitude_of(joint, reach));
        palette_.push_back(glm::transpose(rows_of(joint)));
    }
    skin_points(desc, palette_.data(), room_for(posed_, desc.positions.size() + coverage_padding));
    return magnitude;
}

std::optional<Slice<std::uint32_t>> TriangleFilter::filter(const Screen& screen, const Shape& shape,
                                                           const DrawState& state,
                                                           std::uint32_t entry) {
    const MeshDesc& desc = shape.mesh.desc();
    const BlockElement element = element_of(frame_.blocks(), entry);
    const InstancePlacement& placement = element.placement();
    const Matrix3x4 placed = Matrix3x4::from({placement.linear, placement.position}, screen.eye);
    const glm::mat4 rows = rows_of(placed) * screen.rows;

    // The mesh's sphere at rest is only an estimate of where its points are.
    const auto radius = static_cast<float>(shape.mesh.sphere().radius);
    const glm::vec4 centre(shape.mesh.sphere().center, 1.0F);
    const float centre_w = glm::dot(rows[3], centre);
    const float radius_w = radius * glm::length(glm::vec3(rows[3]));
    const float w = std::max(centre_w, radius_w);
    const float across =
        2.0F * radius * glm::length(glm::vec3(rows[1] - rows[3] * (0.5F * screen.grid.size.y))) / w;
    const float pixels = std::min(across * across, screen.grid.size.x * screen.grid.size.y);
    const std::size_t triangles = desc.indices.size() / 3;
    if (!(pixels * static_cast<float>(screen.grid.samples.size()) <
          most_samples_each * static_cast<float>(triangles)) ||
        indices_.size() + desc.indices.size() > most_listed_indices) {
        return std::nullopt;
    }

    // Welded positions are fewer, and make the same triangles in the same order.
    const Outline& outline = shape.copy.host_outline();
    const bool is_welded = !outline.positions.empty();
    std::span<const glm::vec3> points = is_welded ? outline.positions : desc.positions;
    float reach = reach_of(shape.mesh);
    if (desc.influences > 0) {
        if (const std::uint32_t first_joint = element.instance().palette; first_joint != no_index) {
            reach = 2.0F * pose(shape.mesh, first_joint);
            points = std::span(posed_).first(points.size());
        }
    }

    const PixelProjection projection{rows[0], rows[1], rows[2], rows[3],
                                     std::max(0.75F * (centre_w - radius_w), 0.0625F * w)};
    const float distance = magnitude_of(placed, reach);
    SampleGrid grid = screen.grid;
    grid.slack +=
        relative_error / projection.least_w *
        (std::max(magnitude_of(screen.rows[0], distance), magnitude_of(screen.rows[1], distance)) +
         2.0F * std::max(grid.size.x, grid.size.y) * magnitude_of(screen.rows[3], distance));
    if (!(grid.slack < 0.25F)) {
        return std::nullopt;
    }
    if (state.cull == vk::CullModeFlagBits::eBack) {
        grid.culled_sign = state.clockwise ? -1.0F : 1.0F;
    }
    project_points(points, projection, grid.size,
                   room_for(pixels_, points.size() + coverage_padding));
    const std::size_t count = find_covering(is_welded ? outline.indices : desc.indices,
                                            pixels_.data(), grid, room_for(kept_, triangles));
    if (8 * count > 7 * triangles) {
        return std::nullopt;
    }

    const Slice<std::uint32_t> list{count_of(indices_), static_cast<std::uint32_t>(3 * count)};
    const std::uint32_t* all =
        (is_welded && shape.is_outline ? outline.indices : desc.indices).data();
    indices_.resize(indices_.size() + list.count);
    std::uint32_t* out = indices_.data() + list.first;
    for (const std::uint32_t triangle : std::span(kept_).first(count)) {
        std::memcpy(out, all + std::size_t{3} * triangle, 3 * sizeof *out);
        out += 3;
    }
    dropped_ += triangles - count;
    return list;
}

} // namespace stillframe::vulkan
