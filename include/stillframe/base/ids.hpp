#pragma once

#include <compare>
#include <cstdint>

namespace stillframe {

/// The index that refers to nothing.
inline constexpr std::uint32_t no_index = 0xffffffff;

/// Names something in a scene. An index may be reused, but never with the same generation, so a
/// handle that outlives its object is recognised as stale. The default handle names nothing.
template <class Tag>
struct Handle {
    std::uint32_t index = no_index;
    std::uint32_t generation = 0;

    /// Whether it is not the default handle. To ask if its object still exists, use
    /// `Scene::contains`.
    explicit constexpr operator bool() const { return index != no_index; }
    /// The whole handle as one number, for a key or a ticket.
    [[nodiscard]] constexpr std::uint64_t bits() const {
        return std::uint64_t{index} << 32 | generation;
    }
    /// The handle whose `bits` are that number.
    [[nodiscard]] static constexpr Handle from_bits(std::uint64_t bits) {
        return {static_cast<std::uint32_t>(bits >> 32), static_cast<std::uint32_t>(bits)};
    }
    friend constexpr auto operator<=>(const Handle&, const Handle&) = default;
};

/// Names an object in a scene.
using ObjectId = Handle<struct ObjectTag>;
/// Names a mesh that has been added to a scene.
using MeshId = Handle<struct MeshTag>;
/// Names a material that has been added to a scene.
using MaterialId = Handle<struct MaterialTag>;

/// Names a camera. Cameras, lights and decals are objects, so their handles can be passed to any
/// call that moves, parents or destroys one.
struct CameraId : ObjectId {};
/// Names a light.
struct LightId : ObjectId {};
/// Names a decal.
struct DecalId : ObjectId {};

namespace detail {
[[nodiscard]] std::uint64_t next_identity();
}

/// A number that nothing else in this process has had or will have. Later ones compare greater. The
/// default identity names nothing.
template <class Tag>
struct Identity {
    std::uint64_t value = 0;

    /// A new identity. Safe on any thread.
    [[nodiscard]] static Identity fresh() { return {detail::next_identity()}; }

    /// Whether it is not the default identity.
    explicit constexpr operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const Identity&, const Identity&) = default;
};

using Version = Identity<struct VersionTag>;       ///< One immutable state of a resource.
using SceneGeneration = Identity<struct SceneTag>; ///< A scene, until it is cleared.
using ProducerId = Identity<struct ProducerTag>;   ///< A source of frames.
using TargetId = Identity<struct TargetTag>;       ///< Something drawn into, until it is replaced.

/// Which frame this is, who made it, and of what.
struct FrameId {
    ProducerId producer;
    std::uint64_t sequence = 0; ///< Rises with each of the producer's frames, from 1.
    SceneGeneration scene;

    friend constexpr bool operator==(const FrameId&, const FrameId&) = default;
};

} // namespace stillframe
