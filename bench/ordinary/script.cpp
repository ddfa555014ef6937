#include "ordinary/script.hpp"

#include "placing.hpp"

namespace stillframe::bench {

Transform Script::place(const Actor& actor, std::uint32_t step) const {
    Transform transform = actor.role >= Role::Mover ? path(actor, step) : actor.home;
    transform.scale = actor.home.scale * assets[actor.asset].scale;
    return transform;
}

Affine Script::shown_place(const Actor& actor, std::uint32_t frame) const {
    const Transform last = place(actor, frame + 1);
    const Affine local(fixed_step ? between_steps(place(actor, frame), last) : last);
    return parent && actor.role >= Role::Mover ? Affine(*parent) * local : local;
}

Animation Script::shown_animation(const Actor& actor, std::uint32_t frame) const {
    if (actor.role != Role::Character) {
        return {};
    }
    Animation shown = animation(actor, frame + 1);
    if (fixed_step) {
        shown.playing.time =
            glm::mix(animation(actor, frame).playing.time, shown.playing.time, double{step_blend});
    }
    return shown;
}

Transform Script::shown_camera(std::uint32_t frame) const {
    return fixed_step ? between_steps(camera(frame), camera(frame + 1)) : camera(frame + 1);
}

} // namespace stillframe::bench
