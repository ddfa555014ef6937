#pragma once

#include "cli/options.hpp"
#include "viewer/camera_rig.hpp"
#include "viewer/controls.hpp"
#include "viewer/outline_view.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace stillframe::app {

/// A scene to look at, and what is particular to it. This base is an empty room. One may be made on
/// any thread, and is then used on one at a time.
class Subject {
public:
    virtual ~Subject() = default;

    /// Where the camera sees all of it.
    [[nodiscard]] virtual CameraRig home(Extent /*size*/) const { return {}; }
    /// Somewhere else to jump to.
    [[nodiscard]] virtual CameraRig cut_from(CameraRig rig);
    /// Where its own tour has got to. Only a town has one.
    [[nodiscard]] virtual CameraRig tour(double /*time*/) const { return {}; }
    /// A perspective camera whose near plane and shadows suit that place.
    [[nodiscard]] virtual Camera lens(const Transform& /*view*/, Extent size) const;

    /// Sets the scene to the direction's time. Gives the footsteps of the `elapsed` seconds before.
    [[nodiscard]] virtual Result<std::vector<Footstep>> advance(const Direction& /*direction*/,
                                                                double /*elapsed*/) {
        return {};
    }
    [[nodiscard]] virtual std::string name_of(const Pick& /*pick*/) const { return {}; }

    std::string name; ///< Safe to print.
    Scene scene;
    Direction opening;
    std::vector<ClipRef> clips;
    std::vector<OutlineView> outlines; ///< For a file, its nodes, joints and parts.
    bool is_town = false;
};

using SubjectRef = std::unique_ptr<Subject>;

[[nodiscard]] Result<SubjectRef> open_town(const TownSettings& settings);
/// Unless an animation is asked for, it plays the first.
[[nodiscard]] Result<SubjectRef> open_file(const ModelOptions& options);

} // namespace stillframe::app
