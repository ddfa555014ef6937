#include "viewer/sound.hpp"

#include <SDL.h>

namespace stillframe::app {
namespace {

void SDLCALL feed_speakers(void* mixer, Uint8* bytes, int count) {
    static_cast<Mixer*>(mixer)->mix(
        {reinterpret_cast<glm::vec2*>(bytes), count / sizeof(glm::vec2)});
}

/// Zero if there are none.
SDL_AudioDeviceID open_speakers(Mixer& mixer) {
    // Asked to open a device that is not there, ALSA fills the terminal with complaints.
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0 || SDL_GetNumAudioDevices(0) == 0) {
        return 0;
    }
    const SDL_AudioSpec format{.freq = Mixer::sample_rate,
                               .format = AUDIO_F32SYS,
                               .channels = 2,
                               .samples = 1024,
                               .callback = feed_speakers,
                               .userdata = &mixer};
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
    SDL_PauseAudioDevice(device, 0);
    return device;
}

} // namespace

Sound::Sound()
    : OrderedEvents([this](const Event<Footstep>& step) { return hear(step); }),
      device_(open_speakers(mixer_)) {}

Sound::~Sound() {
    SDL_CloseAudioDevice(device_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

Result<> Sound::consume(const Snapshot& frame, const Mark& mark) {
    scene_ = frame.id().scene;
    listener_ = Listener::at(frame.cameras().front());
    return OrderedEvents::consume(frame, mark);
}

Result<> Sound::hear(const Event<Footstep>& step) {
    ++delivered_;
    // A step in a scene that has since gone has no place in this one.
    if (audible() && step.scene == scene_) {
        mixer_.play(step.value, listener_);
    }
    return {};
}

} // namespace stillframe::app
