// Plays a script through Stillframe's public API.

#include "frame_loop.hpp"
#include "ordinary/contests.hpp"
#include "ordinary/pieces.hpp"
#include "random.hpp"

#include <stillframe/animation/playback.hpp>

namespace stillframe::bench {
namespace {

class ScriptTrial final : public Trial {
public:
    ScriptTrial(const Script& script, const Way& way)
        : script_(script), executor_(way.executor), loop_(way), objects_(script.actors.size()) {
        movers_.reserve(script.movers.size());
        stage(0);
    }

    std::size_t build_scene() override {
        const ObjectId parent =
            script_.parent ? must(scene_.create({.transform = *script_.parent})) : ObjectId{};
        for (std::size_t i = 0; i < objects_.size(); ++i) {
            objects_[i] = make(script_.actors[i], parent);
        }
        for (const std::uint32_t mover : script_.movers) {
            movers_.push_back(objects_[mover]);
            if (script_.actors[mover].role == Role::Character) {
                characters_.push_back(objects_[mover]);
            }
        }
        for (const ObjectId character : characters_) {
            equip(character);
        }
        if (script_.sun) {
            must(scene_.add_light(*script_.sun, script_.sun_place));
        }
        camera_ = loop_.add_camera(scene_, script_.lens, script_.camera(0));
        return objects_.size();
    }

    void stage(std::uint32_t frame) override {
        frame_ = frame;
        camera_place_ = script_.camera(frame + 1);
        moves_.clear();
        affines_.clear();
        animations_.clear();
        earlier_.clear();
        tints_.clear();
        for (const std::uint32_t mover : script_.movers) {
            const Actor& actor = script_.actors[mover];
            if (script_.calls == Calls::Affines) {
                affines_.emplace_back(script_.place(actor, frame + 1));
            } else {
                moves_.push_back(script_.place(actor, frame + 1));
            }
            if (actor.role == Role::Character) {
                animations_.push_back(script_.animation(actor, frame + 1));
                if (script_.tints) {
                    tints_.emplace_back(uniform(mover + frame, 0), uniform(mover, 1), 1, 1);
                }
                if (!script_.event_times.empty()) {
                    earlier_.emplace_back(script_.assets[actor.asset].model.get(),
                                          script_.animation(actor, frame));
                }
            }
        }
    }

    void run_frame() override {
        loop_.release();
        if (script_.fixed_step) {
            must(scene_.begin_step());
        }
        must(scene_.set_transform(camera_, camera_place_));
        follow_clips();
        if (script_.tints) {
            must(scene_.set_tints(characters_, tints_));
            must(scene_.set_values(characters_, tints_));
        }
        if (script_.calls == Calls::OneByOne) {
            edit_one_by_one();
        } else {
            must(script_.calls == Calls::Affines
                     ? scene_.set_affines(movers_, affines_)
                     : scene_.set_transforms(movers_, moves_, executor_));
            must(scene_.set_animations(characters_, animations_));
        }
        loop_.run(scene_, script_.fixed_step);
    }

    std::size_t finish_frame() override { return loop_.finish(); }

    Seen check() override {
        return check_frame(loop_.frame(), pieces_of(script_, objects_, frame_), script_.lens,
                           script_.shown_camera(frame_), script_.sun.has_value());
    }

private:
    ObjectId make(const Actor& actor, ObjectId parent) {
        const ModelRef& model = script_.assets[actor.asset].model;
        const Transform place = script_.place(actor, 0);
        if (actor.role == Role::Still) {
            return must(scene_.create({.appearance = {model},
                                       .transform = place,
                                       .mobility = Mobility::Still,
                                       .settings = {.casts_shadows = actor.casts_shadows}}));
        }
        const ObjectId object = must(scene_.spawn(model, place));
        if (parent && actor.role >= Role::Mover) {
            must(scene_.set_parent(object, parent));
        }
        if (actor.role == Role::Character) {
            must(scene_.set_animation(object, script_.animation(actor, 0)));
        }
        return object;
    }

    void equip(ObjectId character) {
        if (const auto& prop = script_.prop) {
            objects_.push_back(must(scene_.spawn(script_.assets[prop->asset].model, prop->grip)));
            must(scene_.set_parent(objects_.back(), character, prop->joint));
        }
        if (script_.hidden_part) {
            must(scene_.set_part_visible(character, *script_.hidden_part, false));
        }
    }

    /// The answers are only timed, since a character's path must depend on the step alone.
    void follow_clips() const {
        for (std::size_t i = 0; i < earlier_.size(); ++i) {
            const auto& [model, before] = earlier_[i];
            must(root_motion(*model, before, animations_[i]));
            must(events_between(*model, before.playing, animations_[i].playing.time,
                                script_.event_times));
        }
    }

    void edit_one_by_one() {
        for (std::size_t i = 0; i < movers_.size(); ++i) {
            must(scene_.set_transform(movers_[i], moves_[i]));
        }
        for (std::size_t i = 0; i < characters_.size(); ++i) {
            must(scene_.set_animation(characters_[i], animations_[i]));
        }
    }

    const Script& script_;
    Executor* executor_;
    Scene scene_;
    FrameLoop loop_;
    CameraId camera_;
    std::vector<ObjectId> objects_; ///< For each actor, and then for each character's prop.
    std::vector<ObjectId> movers_;
    std::vector<ObjectId> characters_;

    std::uint32_t frame_ = 0;
    Transform camera_place_;
    std::vector<Transform> moves_;
    std::vector<Affine> affines_;
    std::vector<glm::vec4> tints_;
    std::vector<Animation> animations_;
    std::vector<std::pair<const Model*, Animation>> earlier_; ///< A step before those.
};

} // namespace

std::unique_ptr<Trial> play_in_stillframe(const Script& script, const Way& way) {
    return std::make_unique<ScriptTrial>(script, way);
}

} // namespace stillframe::bench
