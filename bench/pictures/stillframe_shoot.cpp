#include "pictures/shoot.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/vulkan/renderer.hpp>

namespace stillframe::bench {
namespace {

class StillframeShoot final : public Trial {
public:
    StillframeShoot(const Shoot& shoot, Shading shading, Film& film)
        : shoot_(shoot), script_(shoot.script), shading_(shading), film_(film) {
        film.color.resize(4 * shoot.pixels());
        film.depth.resize(shoot.is_sensor ? shoot.pixels() : 0);
    }

    std::size_t build_scene() override {
        std::vector<ObjectId> objects;
        for (const Actor& actor : script_.actors) {
            const Appearance look{script_.assets[actor.asset].model};
            objects.push_back(must(scene_.create(
                {.appearance = look,
                 .transform = script_.place(actor, 0),
                 .mobility = actor.role == Role::Still ? Mobility::Still : Mobility::Moving,
                 .settings = {.casts_shadows = actor.casts_shadows}})));
        }
        for (const std::uint32_t mover : script_.movers) {
            moved_.push_back(objects[mover]);
            if (script_.actors[mover].role == Role::Character) {
                characters_.push_back(objects[mover]);
            }
        }
        if (script_.sun) {
            must(scene_.add_light(*script_.sun, script_.sun_place));
        }
        Camera lens = script_.lens;
        lens.style = {
            .shading = shading_,
            .background = shoot_.is_sensor ? Background::Color : Background::Sky,
            .post = {.tone_mapping = shoot_.is_sensor ? ToneMapping::Neutral : ToneMapping::None}};
        for (std::uint32_t i = 0; i < shoot_.cameras; ++i) {
            const CameraId camera = must(scene_.add_camera(lens));
            moved_.push_back(camera);
            outputs_.push_back(
                {.camera = camera, .read = {.color = true, .depth = shoot_.is_sensor}});
        }
        return objects.size();
    }

    void stage(std::uint32_t frame) override {
        places_.clear();
        animations_.clear();
        for (const std::uint32_t mover : script_.movers) {
            const Actor& actor = script_.actors[mover];
            places_.push_back(script_.place(actor, frame + 1));
            if (actor.role == Role::Character) {
                animations_.push_back(script_.shown_animation(actor, frame));
            }
        }
        for (std::uint32_t i = 0; i < shoot_.cameras; ++i) {
            places_.push_back(shoot_.camera(i, frame));
        }
    }

    void run_frame() override {
        must(scene_.set_transforms(moved_, places_));
        must(scene_.set_animations(characters_, animations_));
        must(renderer_.draw(must(preparer_.prepare(scene_)), outputs_));
        must(renderer_.wait_idle());
        auto color = film_.color.begin();
        auto depth = film_.depth.begin();
        for (const vulkan::Readback& view : renderer_.take_readbacks()) {
            color = std::copy(view.rgba.begin(), view.rgba.end(), color);
            depth = std::copy(view.depth.begin(), view.depth.end(), depth);
        }
    }

    std::size_t finish_frame() override { return 0; }
    Seen check() override { return {}; }

private:
    const Shoot& shoot_;
    const Script& script_;
    Shading shading_;
    Film& film_;
    vulkan::Renderer renderer_ =
        must(vulkan::Renderer::create({.device = {.name = "llvmpipe"}, .samples = 1}));
    Scene scene_;
    Preparer preparer_;
    vulkan::Outputs outputs_;
    std::vector<ObjectId> moved_; ///< The movers, and then the cameras.
    std::vector<ObjectId> characters_;
    std::vector<Transform> places_;
    std::vector<Animation> animations_;
};

} // namespace

std::unique_ptr<Trial> film_in_stillframe(const Shoot& shoot, Shading shading, Film& film) {
    return std::make_unique<StillframeShoot>(shoot, shading, film);
}

} // namespace stillframe::bench
