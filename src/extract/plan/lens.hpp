#pragma once

#include <stillframe/resource/camera.hpp>

namespace stillframe {

/// A projection in double precision, in one convention whatever it was given in: reversed depth,
/// and +Y up. Depths are in metres along the view's axis.
class Lens {
public:
    Lens() = default;
    Lens(const Projection& projection, Extent size);

    [[nodiscard]] const glm::dmat4& matrix() const { return matrix_; }
    [[nodiscard]] glm::mat4 matrix_for(ClipSpace clip) const;

    [[nodiscard]] bool is_perspective() const { return matrix_[2][3] != 0.0; }
    /// Whether its near plane is tilted, as for a mirror or water. It then has no one near or far
    /// depth.
    [[nodiscard]] bool is_oblique() const { return matrix_[0][2] != 0.0 || matrix_[1][2] != 0.0; }
    [[nodiscard]] double near_depth() const { return depth_at(1.0); }
    [[nodiscard]] double far_depth() const { return depth_at(0.0); } ///< May be infinite.
    /// How many pixels a metre covers: at a distance of one metre, if that matters. Where pixels
    /// are not square, this goes by their shorter side, and the next by their longer.
    [[nodiscard]] double pixels_per_metre() const { return pixels_per_metre_; }
    [[nodiscard]] double metres_per_pixel() const { return metres_per_pixel_; }
    /// As in `View`.
    [[nodiscard]] glm::mat3 intrinsics() const;

    /// The view-space point at that depth under a point of the screen, which spans [-1, 1]².
    [[nodiscard]] glm::dvec3 point_at(const glm::dvec2& screen, double depth) const;
    /// Those under the screen's corners, going round it.
    [[nodiscard]] std::array<glm::dvec3, 4> corners_at(double depth) const;

private:
    [[nodiscard]] double depth_at(double clip_depth) const;

    glm::dmat4 matrix_{1.0};
    glm::dmat4 inverse_{1.0};
    glm::dvec2 size_{1.0};
    double pixels_per_metre_ = 0.0;
    double metres_per_pixel_ = 0.0;
};

/// A rigid place to look from.
struct Viewpoint {
    glm::dvec3 position{0.0};
    glm::dmat3 facing{1.0};

    [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& point) const {
        return facing * point + position;
    }
    [[nodiscard]] glm::dvec3 forward() const { return -facing[2]; }
};

} // namespace stillframe
