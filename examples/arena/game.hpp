#pragma once

#include <stillframe/extract/preparer.hpp>
#include <stillframe/gltf/level.hpp>
#include <stillframe/vulkan/output.hpp>

#include <random>

namespace arena {

using namespace stillframe;

struct Input {
    float forward = 0.0F; ///< From -1 to 1.
    float turn = 0.0F;    ///< From -1 to 1, to the left.
    bool swings = false;
};

/// The rules, and the scene that shows them. It knows nothing of windows, devices or threads.
class Game {
public:
    static constexpr double step_seconds = 1.0 / 30;

    explicit Game(std::size_t enemies = 300);

    /// Runs the fixed steps that are due. With no input, it plays itself.
    FrameRequest advance(double seconds, const std::optional<Input>& input = {});
    /// Fits the three cameras to a picture of that size, and lays them out in it.
    vulkan::Outputs outputs(Extent size, const vulkan::Target& target);

    Scene scene;
    int defeated = 0; ///< In this round.
    int escapes = 0;

private:
    struct Body {
        ObjectId object;
        glm::dvec3 position{0.0};
        float heading = 0.0F; ///< In radians to the left of -Z.
        Animation animation;
    };
    struct Enemy : Body {
        float bearing = 0.0F; ///< Of its place in the mob, from the hero.
        int health = 2;
        float flash = 0.0F, burnt = 0.0F;
    };
    struct Spark {
        ObjectId object;
        Transform place;
        glm::dvec3 velocity;
    };

    float random(float from, float to) { return glm::mix(from, to, float(dice_() % 1000) / 1000); }
    glm::dvec3 place_of(std::string_view node) const;
    Body spawn(const ModelRef& model, std::uint32_t layer, const glm::vec4& color);
    Enemy spawn_enemy();
    void start_round();
    Input autopilot() const;
    void step(const Input& input);
    void walk(Body& body, glm::dvec3 velocity);
    void move_hero(const Input& input);
    void strike();
    void move_enemies();
    void move_sparks();
    Transform camera_place();

    std::minstd_rand dice_;
    gltf::Level level_;
    ModelRef knight_, enemy_model_;
    ObjectDesc spark_, marker_;
    MeshId hud_mesh_;
    ObjectId sword_;
    CameraId eye_, map_, hud_;

    Body hero_;
    std::vector<Enemy> enemies_; ///< The first are nearest to the hero.
    std::vector<Spark> sparks_;
    float health_ = 1.0F, door_angle_ = 0.0F;
    double now_ = 0.0, simulated_ = 0.0;
};

} // namespace arena
