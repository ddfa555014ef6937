#pragma once

#include "viewer/mixer.hpp"

#include <stillframe/publish/events.hpp>

#include <atomic>
#include <cstdint>

namespace stillframe::app {

/// The consumer that plays footsteps, as the frame's first camera hears them. With no audio device
/// the events are still delivered, and nothing is heard. Make and destroy it on the main thread.
class Sound : public OrderedEvents<Footstep> {
public:
    Sound();
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;
    ~Sound();

    [[nodiscard]] Result<> consume(const Snapshot& frame, const Mark& mark);

    // These are safe on any thread.

    [[nodiscard]] bool audible() const { return device_ != 0; }
    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }
    void set_muted(bool muted) { mixer_.set_muted(muted); }

private:
    [[nodiscard]] Result<> hear(const Event<Footstep>& step);

    Mixer mixer_;
    const std::uint32_t device_;
    std::atomic<std::uint64_t> delivered_{0};
    SceneGeneration scene_;
    Listener listener_;
};

} // namespace stillframe::app
