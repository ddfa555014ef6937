#pragma once

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/scene/scene.hpp>

#include <span>
#include <vector>

namespace stillframe::app {

/// What one frame's first camera drew, moved to a layer of its own, so that a camera can go round
/// it and see either what was kept or what was culled. The scene must have been wholly on
/// `culled_layer`.
class FrozenView {
public:
    static constexpr std::uint32_t culled_layer = 1;
    static constexpr std::uint32_t kept_layer = 2;

    /// `depth` is how far out to draw the outline of the camera's volume.
    [[nodiscard]] static Result<FrozenView> freeze(Scene& scene, const Snapshot& frame,
                                                   double depth);
    /// Puts everything back on one layer.
    [[nodiscard]] Result<> thaw(Scene& scene) const { return move_to(scene, culled_layer); }

    [[nodiscard]] std::span<const DebugLine> outline() const { return outline_; }
    [[nodiscard]] std::size_t kept() const { return objects_.size(); }

private:
    [[nodiscard]] Result<> move_to(Scene& scene, std::uint32_t layer) const;

    std::vector<ObjectId> objects_;
    std::vector<DecalId> decals_;
    std::vector<DebugLine> outline_;
};

} // namespace stillframe::app
