// Plays the demo's town as `stillframe demo --path street` does.

#include "frame_loop.hpp"
#include "ordinary/contests.hpp"
#include "ordinary/depth_picture.hpp"
#include "town/town.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace stillframe::bench {
namespace {

constexpr double frames_per_second = 30;
/// The camera walks half a metre in this many frames, so one depth picture serves them all.
constexpr std::uint32_t frames_per_picture = 10;

/// Drawn in the first run and kept for the others, by the first frame that each serves.
using DepthPictures = std::map<std::uint32_t, DepthPicture>;

class TownTrial final : public Trial {
public:
    TownTrial(const app::TownSettings& settings, DepthPictures& pictures, const Way& way)
        : settings_(settings), pictures_(pictures), loop_(way) {}

    std::size_t build_scene() override {
        town_ = must(app::Town::build(scene_, settings_));
        lens_ = town_->camera(app::Path::Street);
        camera_ = loop_.add_camera(scene_, lens_, camera_at(0));
        return scene_.object_count();
    }

    void stage(std::uint32_t frame) override {
        frame_ = frame;
        camera_place_ = camera_at(frame);
    }

    /// The town works out where its walkers are as it moves them, so that is timed too.
    void run_frame() override {
        loop_.release();
        must(town_->pose(scene_, frame_ / frames_per_second));
        must(scene_.set_transform(camera_, camera_place_));
        loop_.run(scene_, false);
    }

    std::size_t finish_frame() override {
        const DepthPicture& picture = current_picture();
        const glm::dvec3 origin = loop_.frame().cameras().front().origin;
        return loop_.finish([&](const OcclusionTest& test) {
            return !picture.hides({origin + glm::dvec3(test.min), origin + glm::dvec3(test.max)});
        });
    }

    Seen check() override {
        return check_frame(loop_.frame(), pieces_of(scene_), lens_, camera_place_, true);
    }

private:
    [[nodiscard]] Transform camera_at(std::uint32_t frame) const {
        return town_->shot(app::Path::Street, frame / frames_per_second).transform;
    }

    const DepthPicture& current_picture() {
        const std::uint32_t first = frame_ - frame_ % frames_per_picture;
        if (!pictures_.contains(first)) {
            const Sight sight(lens_, camera_at(first + frames_per_picture / 2));
            pictures_.try_emplace(first, sight, pieces_of(scene_));
        }
        return pictures_.at(first);
    }

    const app::TownSettings& settings_;
    DepthPictures& pictures_;
    Scene scene_;
    FrameLoop loop_;
    std::optional<app::Town> town_;
    Camera lens_;
    CameraId camera_;
    std::uint32_t frame_ = 0;
    Transform camera_place_;
};

} // namespace

std::function<std::unique_ptr<Trial>(const Way&)> town_trials(double scale, std::uint32_t seed) {
    app::TownSettings settings;
    settings.seed += seed;
    settings.blocks =
        std::max(1, static_cast<int>(std::lround(settings.blocks * std::sqrt(scale))));
    settings.walkers = static_cast<std::size_t>(std::ceil(double(settings.walkers) * scale));
    return [settings, pictures = std::make_shared<DepthPictures>()](const Way& way) {
        return std::make_unique<TownTrial>(settings, *pictures, way);
    };
}

} // namespace stillframe::bench
