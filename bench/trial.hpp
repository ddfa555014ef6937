#pragma once

// What is measured, whatever the kind of workload: one engine, playing one scene.

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::bench {

/// What a checked frame draws.
struct Seen {
    std::size_t visible = 0;      ///< By the first camera.
    std::size_t draw_entries = 0; ///< By all views.
};

/// The constructor starts the engine and allocates what belongs to the game, so that memory taken
/// after it is the scene's. Frames are played in order from 0. Failures are thrown.
class Trial {
public:
    virtual ~Trial() = default;

    /// Gives the number of objects.
    virtual std::size_t build_scene() = 0;
    /// The game's own arithmetic, which is not timed.
    virtual void stage(std::uint32_t frame) = 0;
    /// All that is timed.
    virtual void run_frame() = 0;
    /// Plays the device's part, untimed. Gives the number of occlusion tests that it answered.
    virtual std::size_t finish_frame() = 0;
    /// Throws unless the last frame is what a plain reference says that it should be.
    [[nodiscard]] virtual Seen check() = 0;
};

/// How a check fails.
template <class... Args>
void require(bool holds, fmt::format_string<Args...> fault, Args&&... args) {
    if (!holds) {
        throw std::runtime_error(fmt::format(fault, std::forward<Args>(args)...));
    }
}

/// The names of the engines, and of the ways that Stillframe is run.
namespace engines {
/// Edits and `prepare`. A flat workload ends by copying what a renderer needs.
inline constexpr const char* stillframe = "stillframe";
/// The same, with no executor whatever the number of workers.
inline constexpr const char* serial = "stillframe-serial";
/// The same, with occlusion tests planned in every frame. By default they rest while they save
/// nothing.
inline constexpr const char* awake = "stillframe-awake";
/// Ends by writing a record for each draw entry in the order of the draws, as the peers do.
inline constexpr const char* gather = "stillframe-gather";
/// Ends with `Renderer::draw`.
inline constexpr const char* draw = "stillframe-draw";
inline constexpr const char* ogre = "ogre-next";
inline constexpr const char* osg = "osg";
inline constexpr const char* filament = "filament";
} // namespace engines

/// Filament's entities and buffers have fixed limits, so it sits out scenes that are scaled
/// further.
inline constexpr double largest_filament_scale = 1.25;

struct Contender {
    std::string name;
    std::function<std::unique_ptr<Trial>()> make;
    /// For a peer, the way of running Stillframe that does the same work.
    std::string rival;
    bool only_if_named = false;
    bool has_threads = false; ///< It starts threads of its own, whose time counts too.
};

/// One workload at one size, and all that can run it.
struct Contest {
    std::string workload;
    std::vector<Contender> contenders;
    bool also_cold = false; ///< Whether it is timed with cold caches too.
};

} // namespace stillframe::bench
