#include "vulkan/frame/coverage_kernels.hpp"

#include "base/simd.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vulkan/frame/coverage_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace stillframe::HWY_NAMESPACE {
namespace {

constexpr CappedTag<float, vulkan::coverage_padding> wide;
using Floats = Vec<decltype(wide)>;
using Truths = Mask<decltype(wide)>;

/// One for each lane.
struct Points {
    Floats x;
    Floats y;
};

struct Triangles {
    Points a;
    Points b;
    Points c;
};

HWY_INLINE void project_vector(const glm::vec3* points, const vulkan::PixelProjection& projection,
                               glm::vec2 size, glm::vec2* pixels) {
    Floats x, y, z;
    LoadInterleaved3(wide, &points->x, x, y, z);
    const auto along = [&](const glm::vec4& row) HWY_ATTR {
        return MulAdd(x, Set(wide, row.x),
                      MulAdd(y, Set(wide, row.y), MulAdd(z, Set(wide, row.z), Set(wide, row.w))));
    };
    const Floats w = along(projection.w);
    const Floats depth = along(projection.z);
    const Floats scale = Set(wide, 1.0F) / w;
    const Points at{along(projection.x) * scale, along(projection.y) * scale};
    const Truths is_close = And(Abs(at.x - Set(wide, 0.5F * size.x)) < Set(wide, 1.5F * size.x),
                                Abs(at.y - Set(wide, 0.5F * size.y)) < Set(wide, 1.5F * size.y));
    const Truths is_unclipped = And(depth > Zero(wide), depth < w);
    const Truths is_sure = And(And(is_close, is_unclipped), w > Set(wide, projection.least_w));
    StoreInterleaved2(IfThenElse(is_sure, at.x, Set(wide, std::numeric_limits<float>::quiet_NaN())),
                      at.y, wide, &pixels->x);
}

/// Whether one of the four corners of a rectangle is within `margin` of being on the inner side of
/// every edge. `turn` has the sign of each triangle's area.
HWY_INLINE Truths holds_a_corner(const Triangles& t, Floats turn, Floats margin, const Points& low,
                                 const Points& high) {
    Floats low_low = margin;
    Floats low_high = margin;
    Floats high_low = margin;
    Floats high_high = margin;
    const auto cut_by = [&](const Points& from, const Points& to) HWY_ATTR {
        const Points edge{(to.x - from.x) * turn, (to.y - from.y) * turn};
        const Points lower{edge.y * (low.x - from.x), edge.x * (low.y - from.y)};
        const Points higher{edge.y * (high.x - from.x), edge.x * (high.y - from.y)};
        low_low = Min(low_low, lower.y - lower.x);
        low_high = Min(low_high, higher.y - lower.x);
        high_low = Min(high_low, lower.y - higher.x);
        high_high = Min(high_high, higher.y - higher.x);
    };
    cut_by(t.a, t.b);
    cut_by(t.b, t.c);
    cut_by(t.c, t.a);
    return Max(Max(low_low, low_high), Max(high_low, high_high)) >= Neg(margin);
}

HWY_INLINE Truths may_cover(const Triangles& t, const vulkan::SampleGrid& grid) {
    const Floats slack = Set(wide, grid.slack);
    const Floats one = Set(wide, 1.0F);
    const Points size{Set(wide, grid.size.x), Set(wide, grid.size.y)};
    const Points least{Min(Min(t.a.x, t.b.x), t.c.x) - slack,
                       Min(Min(t.a.y, t.b.y), t.c.y) - slack};
    const Points most{Max(Max(t.a.x, t.b.x), t.c.x) + slack, Max(Max(t.a.y, t.b.y), t.c.y) + slack};
    const Floats area = (t.b.x - t.a.x) * (t.c.y - t.a.y) - (t.b.y - t.a.y) * (t.c.x - t.a.x);
    // Moving each vertex by the slack changes that cross product by less than this.
    const Floats margin = (slack + slack) * ((most.x - least.x) + (most.y - least.y));
    // Clipping makes new triangles, and snapping may turn a thin one of those over.
    const Truths is_whole =
        And(Min(least.x, least.y) > Zero(wide), And(most.x < size.x, most.y < size.y));
    const Truths is_culled = And(is_whole, area * Set(wide, grid.culled_sign) > margin);

    Truths covers = FirstN(wide, 0);
    for (const glm::vec2 sample : grid.samples) {
        const Points offset{Set(wide, sample.x), Set(wide, sample.y)};
        const Points first{Max(Ceil(least.x - offset.x), Zero(wide)) + offset.x,
                           Max(Ceil(least.y - offset.y), Zero(wide)) + offset.y};
        const Points last{Min(Floor(most.x - offset.x), size.x - one) + offset.x,
                          Min(Floor(most.y - offset.y), size.y - one) + offset.y};
        const Points span{last.x - first.x, last.y - first.y};
        const Truths is_near = AndNot(is_culled, Min(span.x, span.y) >= Zero(wide));
        if (!AllFalse(wide, is_near)) {
            const Truths is_large = Max(span.x, span.y) > one;
            const Truths holds = holds_a_corner(t, CopySign(one, area), margin, first, last);
            covers = Or(covers, And(is_near, Or(is_large, holds)));
        }
    }
    return Or(covers, IsNaN(area));
}

} // namespace

void skin_points(const MeshDesc& mesh, const glm::mat4* palette, glm::vec3* points) {
    const std::uint16_t* joint = mesh.joints.data();
    const float* weight = mesh.weights.data();
    const std::uint32_t influences = mesh.influences;
    for (const glm::vec3& position : mesh.positions) {
        const Block x = Set(block, position.x);
        const Block y = Set(block, position.y);
        const Block z = Set(block, position.z);
        Block sum = Zero(block);
        for (std::uint32_t i = 0; i < influences; ++i, ++joint, ++weight) {
            const float* columns = &palette[*joint][0].x;
            const Block moved =
                MulAdd(x, LoadU(block, columns),
                       MulAdd(y, LoadU(block, columns + 4),
                              MulAdd(z, LoadU(block, columns + 8), LoadU(block, columns + 12))));
            sum = MulAdd(moved, Set(block, *weight), sum);
        }
        StoreU(sum, block, &points++->x);
    }
}

void project_points(std::span<const glm::vec3> points, const vulkan::PixelProjection& projection,
                    glm::vec2 size, glm::vec2* pixels) {
    // The stores cannot change a copy, so its numbers stay in registers.
    const vulkan::PixelProjection rows = projection;
    std::size_t done = 0;
    for (; done + MaxLanes(wide) <= points.size(); done += MaxLanes(wide)) {
        project_vector(&points[done], rows, size, pixels + done);
    }
    if (done < points.size()) {
        std::array<glm::vec3, MaxLanes(wide)> rest{};
        std::ranges::copy(points.subspan(done), rest.begin());
        project_vector(rest.data(), rows, size, pixels + done);
    }
}

std::size_t find_covering(std::span<const std::uint32_t> indices, const glm::vec2* pixels,
                          const vulkan::SampleGrid& grid, std::uint32_t* triangles) {
    // Plain copies are as fast as the best gather instructions, and far faster than the worst.
    constexpr std::size_t batch = 128;
    alignas(64) std::array<std::array<glm::vec2, batch>, 3> corners;
    std::size_t found = 0;
    for (std::size_t first = 0; first < indices.size() / 3; first += batch) {
        const std::size_t count = std::min(indices.size() / 3 - first, batch);
        const std::uint32_t* index = &indices[3 * first];
        for (std::size_t i = 0; i < count; ++i, index += 3) {
            corners[0][i] = pixels[index[0]];
            corners[1][i] = pixels[index[1]];
            corners[2][i] = pixels[index[2]];
        }
        for (std::size_t i = count; i % MaxLanes(wide) != 0; ++i) {
            corners[0][i] = corners[1][i] = corners[2][i] = glm::vec2(0.0F);
        }
        for (std::size_t i = 0; i < count; i += MaxLanes(wide)) {
            Triangles t;
            LoadInterleaved2(wide, &corners[0][i].x, t.a.x, t.a.y);
            LoadInterleaved2(wide, &corners[1][i].x, t.b.x, t.b.y);
            LoadInterleaved2(wide, &corners[2][i].x, t.c.x, t.c.y);
            const Truths kept = And(may_cover(t, grid), FirstN(wide, count - i));
            for (std::uint32_t lanes = bits_of(wide, kept); lanes != 0; lanes &= lanes - 1) {
                triangles[found++] = static_cast<std::uint32_t>(first + i) +
                                     static_cast<std::uint32_t>(std::countr_zero(lanes));
            }
        }
    }
    return found;
}

} // namespace stillframe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillframe {

HWY_EXPORT(skin_points);
HWY_EXPORT(project_points);
HWY_EXPORT(find_covering);

void vulkan::skin_points(const MeshDesc& mesh, const glm::mat4* palette, glm::vec3* points) {
    HWY_DYNAMIC_DISPATCH(skin_points)(mesh, palette, points);
}

void vulkan::project_points(std::span<const glm::vec3> points, const PixelProjection& projection,
                            glm::vec2 size, glm::vec2* pixels) {
    HWY_DYNAMIC_DISPATCH(project_points)(points, projection, size, pixels);
}

std::size_t vulkan::find_covering(std::span<const std::uint32_t> indices, const glm::vec2* pixels,
                                  const SampleGrid& grid, std::uint32_t* triangles) {
    return HWY_DYNAMIC_DISPATCH(find_covering)(indices, pixels, grid, triangles);
}

} // namespace stillframe
#endif
