#include "frame_loop.hpp"

#include "placing.hpp"

namespace stillframe::bench {
namespace {

PreparerSettings settings_for(const Way& way) {
    PreparerSettings settings{.executor = way.executor};
    if (way.awake) {
        // It plans the same tests as the default, but never rests.
        settings.occlusion = OcclusionMode::Latent;
    }
    return settings;
}

} // namespace

std::vector<Contender>
our_contenders(Executor* executor, const std::function<std::unique_ptr<Trial>(const Way&)>& make) {
    const auto in = [&](const Way& way) { return [make, way] { return make(way); }; };
    return {{engines::stillframe, in({executor})},
            {.name = engines::serial, .make = in({}), .only_if_named = true},
            {engines::awake, in({.executor = executor, .awake = true})},
            {engines::draw, in({.executor = executor, .draws = true})}};
}

FrameLoop::FrameLoop(const Way& way) : preparer_(settings_for(way)) {
    if (way.draws) {
        renderer_.emplace();
    }
}

void FrameLoop::show(CameraId camera, Extent size) {
    if (renderer_) {
        renderer_->show(camera, size);
    }
}

CameraId FrameLoop::add_camera(Scene& scene, const Camera& camera, const Transform& transform) {
    const CameraId id = must(scene.add_camera(camera, transform));
    show(id, camera.size);
    return id;
}

void FrameLoop::run(Scene& scene, bool fixed_step) {
    frame_ = must(preparer_.prepare(scene, {.blend = fixed_step ? step_blend : 1.0F}));
    if (renderer_) {
        renderer_->draw(*frame_);
    }
}

std::size_t FrameLoop::finish(const std::function<bool(const OcclusionTest&)>& is_visible) {
    samples_.clear();
    for (const OcclusionTest& test : frame_->occlusion_tests()) {
        samples_.push_back(!is_visible || is_visible(test) ? 1 : 0);
    }
    frame_->reply().occlusion(0, samples_);
    if (renderer_) {
        renderer_->wait_for_device();
    }
    return samples_.size();
}

} // namespace stillframe::bench
