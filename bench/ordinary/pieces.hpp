#pragma once

// The plain reference of the ordinary scenes: a list of every part of every object, and scalar
// arithmetic to say which of them a frame must draw.

#include "ordinary/script.hpp"
#include "trial.hpp"

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/scene/scene.hpp>

#include <span>

namespace stillframe::bench {

/// One part of one object, as it should be drawn.
struct Piece {
    ObjectId object;
    std::uint32_t part = 0;
    bool casts_shadows = true;
    const Mesh* mesh = nullptr; ///< Its finest level.
    Version material;
    Affine to_world;
    std::vector<Matrix3x4> palette; ///< Empty unless it is skinned.
    bool hidden = false;

    [[nodiscard]] glm::dvec3 vertex(std::size_t index) const;
    [[nodiscard]] Sphere sphere() const;
};

/// What a perspective camera sees.
class Sight {
public:
    Sight(const Camera& camera, const Transform& place);

    /// From the world to the camera's space, in which it faces along -Z.
    [[nodiscard]] const Affine& to_camera() const { return to_camera_; }
    /// Half the picture's width and height, one metre ahead.
    [[nodiscard]] glm::dvec2 spread() const { return spread_; }
    [[nodiscard]] double near_plane() const { return near_plane_; }

    [[nodiscard]] double depth(const glm::dvec3& point) const { return -to_camera_.apply(point).z; }
    /// How far a point is inside the nearest of the six planes. It is negative outside.
    [[nodiscard]] double clearance(const glm::dvec3& point) const;
    /// Whether any vertex of the piece is in view.
    [[nodiscard]] bool sees(const Piece& piece) const;
    /// How many pixels across a sphere would be, straight ahead at its distance.
    [[nodiscard]] double pixels(const Sphere& sphere) const;

private:
    Affine to_camera_;
    glm::dvec2 spread_;
    double near_plane_;
    double far_plane_;
    double height_;
};

// Both give the pieces in order of object and part.

/// From the script alone. `objects` has the handle of each actor, and then those of the
/// characters' props.
[[nodiscard]] std::vector<Piece> pieces_of(const Script& script, std::span<const ObjectId> objects,
                                           std::uint32_t frame);
/// For a scene with no script: from a frame with no culling, detail levels or occlusion.
[[nodiscard]] std::vector<Piece> pieces_of(Scene& scene, float blend = 1.0F);

/// Throws unless the camera draws each piece that it sees, once, and few that are well out of view;
/// unless those that cast shadows within their reach are in a cascade, where there is a sun; unless
/// blended pieces go from back to front; and unless each instance of each view has the right
/// material and matrices, and a mesh that is fine enough.
[[nodiscard]] Seen check_frame(const Snapshot& frame, std::span<const Piece> pieces,
                               const Camera& camera, const Transform& place, bool has_sun);

} // namespace stillframe::bench
