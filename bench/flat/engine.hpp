#pragma once

#include "flat/workload.hpp"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace stillframe::bench {

struct Way;

/// One instance, as a device would find it in the upload buffer.
struct Drawn {
    std::uint32_t material = 0;
    std::uint32_t mesh = 0;
    std::vector<Affine> to_world; ///< One matrix, or one for each bone.
    std::optional<glm::vec4> color;
};

/// What one frame draws, in the order that it draws it.
struct Output {
    std::vector<std::vector<Drawn>> cameras;
    std::vector<std::vector<Drawn>> cascades;
};

/// One engine with one workload. The constructor starts the engine and allocates what belongs to
/// the game, so that memory taken after it is the scene's. Failures are thrown.
class Engine {
public:
    virtual ~Engine() = default;

    virtual void build_scene() = 0;
    /// The game's own arithmetic: puts the changes into the engine's types. It is not timed.
    virtual void stage(const Changes& changes) = 0;
    /// All that is timed: writes the changes, selects and groups what is seen, and copies its
    /// matrices into the upload buffer.
    virtual void run_frame(const Changes& changes) = 0;
    /// As `Trial::finish_frame`.
    virtual std::size_t finish_frame() { return 0; }
    /// Reads the last frame back from the upload buffer.
    [[nodiscard]] virtual Output output() const = 0;
};

/// What an engine borrows for as long as it lives.
struct Setting {
    const Workload& workload;
    std::span<Matrix3x4> upload; ///< Aligned to 16 bytes, and large enough for the whole scene.
};

[[nodiscard]] std::unique_ptr<Engine> make_stillframe(const Setting& setting, const Way& way);
[[nodiscard]] std::unique_ptr<Engine> make_osg(const Setting& setting);
[[nodiscard]] std::unique_ptr<Engine> make_ogre(const Setting& setting);
[[nodiscard]] std::unique_ptr<Engine> make_filament(const Setting& setting);

} // namespace stillframe::bench
