#include "extract/plan/lens.hpp"

#include <glm/mat2x2.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace stillframe {
namespace {

/// From our clip space to another. Each of these is exact in floating point.
glm::dmat4 conversion_to(ClipSpace clip) {
    glm::dmat4 conversion{1.0};
    conversion[1][1] = clip.y_down ? -1.0 : 1.0;
    if (clip.depth != DepthRange::Reversed) {
        conversion[2][2] = clip.depth == DepthRange::ZeroToOne ? -1.0 : -2.0;
        conversion[3][2] = 1.0;
    }
    return conversion;
}

/// The rows of a perspective projection that give clip depth and w.
glm::dmat4 perspective_depths(double start, double end) {
    const double near_share = start / (end - start); // Zero for an infinite far plane.
    glm::dmat4 matrix{0.0};
    matrix[2][2] = near_share;
    matrix[2][3] = -1.0;
    matrix[3][2] = start * (1.0 + near_share);
    return matrix;
}

glm::dmat4 projection_matrix(const Perspective& lens, const glm::dvec2& size) {
    glm::dmat4 matrix = perspective_depths(lens.near_plane, lens.far_plane);
    matrix[1][1] = 1.0 / std::tan(lens.vertical_fov * 0.5);
    matrix[0][0] = matrix[1][1] / (size.x / size.y);
    return matrix;
}

glm::dmat4 projection_matrix(const Pinhole& lens, const glm::dvec2& size) {
    glm::dmat4 matrix = perspective_depths(lens.near_plane, lens.far_plane);
    matrix[0][0] = 2.0 * lens.fx / size.x;
    matrix[1][1] = 2.0 * lens.fy / size.y;
    matrix[2][0] = 1.0 - (2.0 * lens.cx + 1.0) / size.x;
    matrix[2][1] = (2.0 * lens.cy + 1.0) / size.y - 1.0;
    return matrix;
}

glm::dmat4 projection_matrix(const Orthographic& lens, const glm::dvec2& size) {
    const double span = double{lens.far_plane} - lens.near_plane;
    glm::dmat4 matrix{1.0};
    matrix[1][1] = 2.0 / lens.height;
    matrix[0][0] = matrix[1][1] / (size.x / size.y);
    matrix[2][2] = 1.0 / span;
    matrix[3][2] = lens.far_plane / span;
    return matrix;
}

glm::dmat4 projection_matrix(const CustomProjection& lens, const glm::dvec2& /*size*/) {
    return glm::inverse(conversion_to(lens.clip)) * glm::dmat4(lens.matrix);
}

} // namespace

Lens::Lens(const Projection& projection, Extent size) : size_(size.width, size.height) {
    matrix_ =
        std::visit([&](const auto& lens) { return projection_matrix(lens, size_); }, projection);
    inverse_ = glm::inverse(matrix_);
    const double across = std::hypot(matrix_[0][0], matrix_[1][0]) * size_.x * 0.5;
    const double down = std::hypot(matrix_[0][1], matrix_[1][1]) * size_.y * 0.5;
    pixels_per_metre_ = std::max(across, down);
    metres_per_pixel_ = 1.0 / std::min(across, down);
}

glm::mat3 Lens::intrinsics() const {
    const auto in_pixels = [&](const glm::dvec4& clip) {
        return glm::dvec3(0.5 * (size_ * glm::dvec2(clip.x, -clip.y) + (size_ - 1.0) * clip.w),
                          clip.w);
    };
    const glm::dmat3 scaled{in_pixels(matrix_[0]), in_pixels(-matrix_[1]),
                            in_pixels(is_perspective() ? -matrix_[2] : matrix_[3])};
    // The sum turns -0 into 0, for those who print it.
    return glm::mat3(scaled / scaled[2][2] + 0.0);
}

glm::mat4 Lens::matrix_for(ClipSpace clip) const {
    return glm::mat4(conversion_to(clip) * matrix_);
}

double Lens::depth_at(double clip_depth) const {
    const glm::dvec4 point = inverse_ * glm::dvec4{0.0, 0.0, clip_depth, 1.0};
    return point.w > 0.0 ? -point.z / point.w : std::numeric_limits<double>::infinity();
}

glm::dvec3 Lens::point_at(const glm::dvec2& screen, double depth) const {
    // It lies on one plane for each of the screen's axes, neither of which involves clip depth.
    const glm::dmat4 rows = glm::transpose(matrix_);
    const glm::dvec4 across = rows[0] - screen.x * rows[3];
    const glm::dvec4 up = rows[1] - screen.y * rows[3];
    const glm::dvec2 known{across.z * depth - across.w, up.z * depth - up.w};
    return {glm::inverse(glm::dmat2{across.x, up.x, across.y, up.y}) * known, -depth};
}

std::array<glm::dvec3, 4> Lens::corners_at(double depth) const {
    return {point_at({-1, -1}, depth), point_at({1, -1}, depth), point_at({1, 1}, depth),
            point_at({-1, 1}, depth)};
}

} // namespace stillframe
