#pragma once

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/resource/model.hpp>

#include <cstdint>

namespace stillframe {

/// Whether an object is dynamic or static. Either kind costs nothing while it stays where it is and
/// is out of sight.
enum class Mobility : std::uint8_t {
    /// Dynamic: its moves are blended between fixed steps.
    Moving,
    /// Static: it is tested for occlusion together with its neighbours. It may still be moved, but
    /// no move is blended, and each discards the occlusion results about it.
    Still,
};

/// What an object draws: a model, or a mesh with a material, or nothing at all.
struct Appearance {
    ModelRef model;
    MeshId mesh;
    MaterialId material;
};

/// One object's switches. Its children do not inherit them.
struct ObjectSettings {
    std::uint32_t layers = 1; ///< A mask. Cameras and queries take it if they share a bit.
    bool visible = true;      ///< For it alone. `Scene::set_visible` reaches its descendants too.
    bool casts_shadows = true;
    /// Multiplies its size on screen when a detail level is chosen. Infinity keeps it at the
    /// finest, and zero at the coarsest.
    float detail_bias = 1.0F;
    /// The host's own. It comes back in instances and picks, and its low 32 bits as a label.
    std::uint64_t user_data = 0;
    bool pickable = true; ///< If not, a pick finds what lies behind it.
    bool receives_decals = true;

    friend constexpr bool operator==(const ObjectSettings&, const ObjectSettings&) = default;
};

/// What `Scene::create` takes.
struct ObjectDesc {
    Appearance appearance;
    Transform transform; ///< Relative to the parent, if there is one.
    ObjectId parent;
    Mobility mobility = Mobility::Moving;
    ObjectSettings settings;
};

/// A material projected along its object's -Z onto the opaque surfaces inside a box.
struct Decal {
    MaterialId material;
    glm::vec3 size{1.0F};     ///< Of the box, which is centred on the object.
    std::uint32_t layers = 1; ///< Which cameras see it.
    std::int32_t order = 0;   ///< A higher one is painted over a lower.
};

} // namespace stillframe
