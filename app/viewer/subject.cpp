#include "viewer/subject.hpp"

#include "cli/model_file.hpp"
#include "common/fail.hpp"
#include "stage/studio.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe::app {
namespace {

class TownSubject final : public Subject {
public:
    TownSubject(Scene built, Town town) : town_(std::move(town)) {
        name = "The town";
        scene = std::move(built);
        opening.camera = CameraMode::Tour;
        is_town = true;
    }

    [[nodiscard]] CameraRig home(Extent /*size*/) const override {
        const Transform above = town_.shot(Path::Aerial, 0).transform;
        // The pivot is where it looks at the ground.
        const glm::vec3 back = above.rotation * glm::vec3{0, 0, 1};
        return {above, above.position.y / back.y};
    }
    [[nodiscard]] CameraRig cut_from(CameraRig /*rig*/) override {
        return {town_.shot(Path::Cuts, ++takes_, 1).transform, street_reach};
    }
    [[nodiscard]] CameraRig tour(double time) const override {
        return {town_.shot(Path::Street, time).transform, street_reach};
    }

    [[nodiscard]] Camera lens(const Transform& view, Extent size) const override {
        Camera camera = town_.camera(Path::Street);
        camera.size = size;
        // From higher up, the ground that is seen lies farther off.
        camera.cascades.distance += 4 * static_cast<float>(std::abs(view.position.y));
        return camera;
    }

    [[nodiscard]] Result<std::vector<Footstep>> advance(const Direction& direction,
                                                        double elapsed) override {
        constexpr std::uint64_t buildings_a_frame = 2;
        STILLFRAME_TRY(town_.rebuild(scene, direction.rebuilding ? buildings_a_frame : 0));
        STILLFRAME_TRY(town_.pose(scene, direction.time));
        return town_.crowd().footsteps(direction.time - elapsed, direction.time);
    }
    [[nodiscard]] std::string name_of(const Pick& pick) const override {
        return town_.name_of(pick.user_data);
    }

private:
    static constexpr double street_reach = 20;

    Town town_;
    int takes_ = 0;
};

class ModelSubject final : public Subject {
public:
    [[nodiscard]] Result<> stage(const ModelFile& file) {
        model_ = file.asset.model;
        outlines.emplace_back(outline_of_nodes(file.asset));
        outlines.emplace_back(outline_of_joints(model_->desc()));
        outlines.emplace_back(outline_of_parts(model_->desc()));
        clips = model_->desc().clips;
        opening_clips_ = file.clips.empty() && !clips.empty() ? std::vector{0U} : file.clips;
        opening.clip = longest_of(*model_, opening_clips_);
        STILLFRAME_TRY(motion_bounds(*model_, opening_clips_).map([&](const Box& box) {
            whole_ = reach_ = box;
        }));
        STILLFRAME_TRY(
            subject_bounds(*model_, opening_clips_).map([&](const Box& box) { framed_ = box; }));
        is_in_studio_ = !file.lighting.environment;
        return stage_model(scene, model_, home({16, 9}).view(), file.lighting)
            .map([&](ObjectId spawned) { object_ = spawned; });
    }

    [[nodiscard]] CameraRig home(Extent size) const override {
        const Transform view = frame_subject(framed_, studio_fov, size);
        const glm::dvec3 back(view.rotation * glm::vec3{0, 0, 1});
        return {view, glm::dot(view.position - framed_.center(), back)};
    }
    [[nodiscard]] Camera lens(const Transform& view, Extent size) const override {
        Camera camera = studio_camera(reach_, framed_, view, studio_fov, size);
        if (!is_in_studio_) {
            camera.style.post = {};
        }
        return camera;
    }

    [[nodiscard]] Result<std::vector<Footstep>> advance(const Direction& direction,
                                                        double /*elapsed*/) override {
        const ClipList chosen(&direction.clip, direction.clip == no_index ? 0 : 1);
        const Animation animation = playing(
            *model_, direction.clip == opening.clip ? opening_clips_ : chosen, direction.time);
        STILLFRAME_TRY(scene.set_animation(object_, animation));
        // Exact bounds of another clip would take long enough to stall the window.
        reach_ = whole_;
        if (direction.clip != opening.clip) {
            const Result<Sphere> bounds = culling_bounds(*model_, animation);
            STILLFRAME_TRY(bounds);
            reach_.add(bounds->box());
        }
        return {};
    }
    [[nodiscard]] std::string name_of(const Pick& pick) const override {
        return gltf::printable(model_->desc().parts.at(pick.part).name);
    }

private:
    ModelRef model_;
    ObjectId object_;
    /// They play together while the longest of them is the one that is chosen.
    std::vector<std::uint32_t> opening_clips_;
    Box framed_; ///< Around the subject, in the opening clip.
    Box whole_;  ///< Around all of the model, in that clip.
    Box reach_;  ///< Around the present one too.
    bool is_in_studio_ = true;
};

} // namespace

CameraRig Subject::cut_from(CameraRig rig) {
    constexpr double golden_angle = 2.39996;
    rig.swing(golden_angle);
    return rig;
}

Camera Subject::lens(const Transform& /*view*/, Extent size) const {
    return {.size = size,
            .style = {.background = Background::Color, .background_color = glm::vec3{0.015F}}};
}

Result<SubjectRef> open_town(const TownSettings& settings) {
    Scene scene;
    auto town = Town::build(scene, settings);
    STILLFRAME_TRY(town);
    return std::make_unique<TownSubject>(std::move(scene), *std::move(town));
}

Result<SubjectRef> open_file(const ModelOptions& options) {
    const Result<ModelFile> file = open_model(options);
    STILLFRAME_TRY(file);
    auto subject = std::make_unique<ModelSubject>();
    subject->name = gltf::printable(options.file.filename().string());
    if (const Result<> staged = subject->stage(*file); !staged) {
        return fail_in(staged.error(), "{}", options.file.string());
    }
    return subject;
}

} // namespace stillframe::app
