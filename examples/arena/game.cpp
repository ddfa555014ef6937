#include "game.hpp"

#include <stillframe/animation/playback.hpp>
#include <stillframe/resource/pbr.hpp>

#include <enemy.glsl.hpp>
#include <glm/gtc/constants.hpp>

#include <algorithm>

namespace arena {
namespace {

enum Layer : std::uint8_t { Scenery = 1, Hero = 2, Enemies = 4, Sparks = 8, Map = 16, Hud = 32 };

constexpr int foes_to_defeat = 30;
constexpr auto step_time = float(Game::step_seconds);
constexpr double swing_seconds = 0.5;
constexpr std::array swing_strikes{0.25F};
constexpr glm::dvec3 up{0, 1, 0};

glm::quat turned(float heading) {
    return glm::angleAxis(heading, glm::vec3(up));
}
glm::dvec3 ahead(float heading) {
    return turned(heading) * glm::vec3{0, 0, -1};
}
float heading_of(const glm::dvec3& direction) {
    return float(std::atan2(-direction.x, -direction.z));
}

/// A health bar and a number, for a view that is 100 units high with its origin at the top left.
MeshRef hud_mesh(float health, std::string_view digits) {
    MeshDesc mesh;
    const auto add = [&](glm::vec2 corner, glm::vec2 size, glm::vec3 color) {
        for (const int i : {0, 2, 1, 1, 2, 3}) {
            const glm::vec2 point = corner + size * glm::vec2(i % 2, i / 2);
            mesh.positions.emplace_back(point.x, -point.y, -1);
            mesh.colors.emplace_back(color, 1);
        }
    };
    add({3, 3}, {40 * health, 3}, {1 - health, health, 0.05});
    add({3 + 40 * health, 3}, {40 - 40 * health, 3}, glm::vec3{0.02F});
    // Each octal digit is a row of three dots.
    constexpr std::array font{075557, 026227, 071747, 071317, 055711,
                              074717, 074757, 071111, 075757, 075717};
    for (int dot = 0; dot < 15 * std::ssize(digits); ++dot) {
        if ((font[digits[dot / 15] - '0'] >> (14 - dot % 15) & 1) != 0) {
            add({3 + dot / 15 * 4 + dot % 3, 8 + dot % 15 / 3}, {1, 1}, {1, 1, 1});
        }
    }
    return must(Mesh::create(std::move(mesh)));
}

} // namespace

Game::Game(std::size_t enemies)
    : level_(must(gltf::instantiate(scene, must(gltf::load(ARENA_ASSETS "/level.gltf"))))),
      knight_(must(gltf::load(ARENA_ASSETS "/knight.gltf")).model) {
    must(scene.set_mobility(must(level_.find("door")), Mobility::Moving));
    must(scene.add_light({.color = {1, 0.9, 0.75}}, look_at({3, 4, 2}, {})));

    const MaterialLayoutRef burning = must(vulkan::make_layout(shaders::enemy_glsl));
    ModelDesc enemy = knight_->desc();
    enemy.parts[0].material = Material(burning, {AlphaMode::Mask});
    enemy_model_ = must(Model::create(enemy));

    const auto desc = [&](const std::vector<glm::vec3>& corners, const Pbr& pbr, Layer layer) {
        const MeshId mesh = must(scene.add_mesh(must(Mesh::create({.positions = corners}))));
        const MaterialId material = must(scene.add_material(must(make_material(pbr))));
        return ObjectDesc{.appearance = {.mesh = mesh, .material = material},
                          .settings = {.layers = layer, .casts_shadows = false}};
    };
    const Surface glow{.alpha = AlphaMode::Additive, .billboard = true};
    const Pbr ember{.base_color = {0, 0, 0, 1}, .emissive = {30, 12, 2}, .surface = glow};
    spark_ = desc({{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, ember, Sparks);
    marker_ = desc({{-0.7, 5, 1}, {0.7, 5, 1}, {0, 5, -1}}, {}, Map);
    const ObjectDesc panel = desc({}, {.unlit = true}, Hud);
    must(scene.create(panel));
    hud_mesh_ = panel.appearance.mesh;
    eye_ = must(scene.add_camera({}));
    map_ = must(scene.add_camera({}, look_at({0, 40, 0}, {})));
    hud_ = must(scene.add_camera({}));

    hero_ = spawn(knight_, Hero, {0.15, 0.4, 1.2, 1});
    const Playback swing{must(knight_->find_clip("swing")), swing_seconds, Ending::Clamp};
    hero_.animation.layers = {{swing, 0, must(JointMask::below(*knight_, "spine"))}};
    const ModelRef sword = must(gltf::load(ARENA_ASSETS "/sword.gltf")).model;
    sword_ = must(scene.spawn(sword, look_at({}, {0, -1, -0.8})));
    must(scene.set_setting(sword_, &ObjectSettings::layers, Hero));
    must(scene.set_parent(sword_, hero_.object, "hand"));
    start_round();
    std::generate_n(std::back_inserter(enemies_), enemies, [&] { return spawn_enemy(); });
}

glm::dvec3 Game::place_of(std::string_view node) const {
    return must(scene.world_transform(must(level_.find(node)))).position;
}

Game::Body Game::spawn(const ModelRef& model, std::uint32_t layer, const glm::vec4& color) {
    const ObjectId object = must(scene.spawn(model));
    must(scene.set_setting(object, &ObjectSettings::layers, layer));
    marker_.parent = object;
    marker_.transform.scale = glm::vec3(layer == Hero ? 2.5F : 0.7F);
    must(
        scene.set_tints(std::array{object, must(scene.create(marker_))}, std::array{color, color}));
    const Playback run{must(model->find_clip("run")), random(0, 1)};
    return {.object = object, .animation = {.fading_in = run}};
}

Game::Enemy Game::spawn_enemy() {
    const glm::vec4 color{random(0.5, 1), random(0.02F, 0.45F), random(0.02F, 0.1F), 1};
    Enemy enemy{spawn(enemy_model_, Enemies, color)};
    enemy.bearing = random(0, glm::two_pi<float>());
    enemy.position = ahead(enemy.bearing) * double{random(14, 28)};
    must(scene.teleport(enemy.object, {enemy.position}));
    return enemy;
}

void Game::start_round() {
    defeated = 0;
    health_ = 1;
    hero_.position = place_of("start");
    must(scene.teleport(hero_.object, {hero_.position}));
    must(scene.teleport(eye_, camera_place()));
}

FrameRequest Game::advance(double seconds, const std::optional<Input>& input) {
    for (now_ += seconds; simulated_ < now_; simulated_ += step_seconds) {
        step(input.value_or(autopilot()));
    }
    return {.time = now_, .blend = std::max(float(1 - (simulated_ - now_) / step_seconds), 0.0F)};
}

Input Game::autopilot() const {
    if (defeated < foes_to_defeat) {
        return {0.4F, 0.5F, true};
    }
    glm::dvec3 way = place_of("exit") - hero_.position;
    way.z = std::abs(way.x) < 1 ? way.z : -3;
    const float error = std::remainder(heading_of(way) - hero_.heading, glm::two_pi<float>());
    return {1, std::clamp(3 * error, -1.0F, 1.0F), true};
}

void Game::step(const Input& input) {
    must(scene.begin_step());
    move_hero(input);
    move_enemies();
    move_sparks();
    const int left = std::max(foes_to_defeat - defeated, 0);
    door_angle_ = std::clamp(door_angle_ + (left > 0 ? -step_time : step_time), 0.0F, 1.7F);
    const ObjectId door = must(level_.find("door"));
    must(scene.set_transform(door, {must(scene.transform(door)).position, turned(door_angle_)}));
    must(scene.set_transform(eye_, camera_place()));

    if (health_ <= 0 || glm::distance(hero_.position, place_of("exit")) < 2) {
        escapes += health_ > 0 ? 1 : 0;
        start_round();
    }
    must(scene.replace_mesh(hud_mesh_, hud_mesh(health_, std::to_string(left))));
}

/// It slides along a wall, and stops in a corner.
void Game::walk(Body& body, glm::dvec3 velocity) {
    for (int contact = 0; contact < 2 && glm::length(velocity) > 0.01; ++contact) {
        if (const auto hit = must(scene.cast_ray({body.position + up, velocity, 0.8}, {Scenery}))) {
            const glm::dvec3 normal = hit->normal;
            velocity -= contact == 0 ? normal * glm::dot(velocity, normal) : velocity;
        }
    }
    body.position += velocity * step_seconds;
    const float pace = std::min(float(glm::length(velocity)) / 2.4F, 1.0F);
    body.animation.fading_in.time += step_seconds;
    body.animation.fade = glm::mix(body.animation.fade, pace, 0.3F);
    must(scene.set_transform(body.object, {body.position, turned(body.heading)}));
    must(scene.set_animation(body.object, body.animation));
}

void Game::move_hero(const Input& input) {
    ClipLayer& swing = hero_.animation.layers[0];
    if (input.swings && swing.playback.time >= swing_seconds) {
        swing.playback.time = 0;
    }
    const Playback before = swing.playback;
    const double time = swing.playback.time += step_seconds;
    swing.weight = std::clamp(10 * float(std::min(time, swing_seconds - time)), 0.0F, 1.0F);
    hero_.heading += 3 * input.turn * step_time;
    walk(hero_, ahead(hero_.heading) * double{6 * input.forward});
    if (!must(events_between(*knight_, before, time, swing_strikes)).empty()) {
        strike();
    }
}

void Game::strike() {
    const Sphere sweep{must(scene.world_transform(sword_)).apply({0, 0, -0.8}), 1.2};
    for (const ObjectId object : must(scene.overlapping(sweep, {Enemies}))) {
        Enemy& enemy = *std::ranges::find(enemies_, object, &Enemy::object);
        if (enemy.health > 0) {
            enemy.flash = 1;
            defeated += --enemy.health == 0 ? 1 : 0;
            spark_.transform = {.position = enemy.position + 1.3 * up, .scale = glm::vec3(0.05F)};
            for (int i = 0; i < 24; ++i) {
                const glm::dvec3 velocity{random(-4, 4), random(1, 6), random(-4, 4)};
                sparks_.push_back({must(scene.create(spark_)), spark_.transform, velocity});
            }
        }
    }
}

void Game::move_enemies() {
    for (std::size_t rank = 0; rank < enemies_.size(); ++rank) {
        Enemy& enemy = enemies_[rank];
        const double room = 1.2 + 0.9 * std::sqrt(std::max(double(rank) - 5, 0.0));
        const glm::dvec3 way = hero_.position + ahead(enemy.bearing) * room - enemy.position;
        const double speed = enemy.health > 0 ? 4 : 0;
        enemy.heading = heading_of(hero_.position - enemy.position);
        walk(enemy, way * speed / std::max(glm::length(way), 1.0));
        if (enemy.health > 0 && glm::distance(enemy.position, hero_.position) < 1.5) {
            health_ -= 0.008F * step_time;
        }
        enemy.flash = std::max(enemy.flash - 5 * step_time, 0.0F);
        enemy.burnt += enemy.health > 0 ? 0 : step_time;
        must(scene.set_values(enemy.object, {enemy.burnt, enemy.flash, 0, 0}));
        must(enemy.burnt < 1 ? Result<>{} : scene.destroy(enemy.object));
    }
    const auto gone = std::erase_if(enemies_, [](const Enemy& enemy) { return enemy.burnt >= 1; });
    std::generate_n(std::back_inserter(enemies_), gone, [&] { return spawn_enemy(); });
}

void Game::move_sparks() {
    const auto is_out = [](const Spark& spark) { return spark.place.scale.x <= 0; };
    for (Spark& spark : sparks_) {
        spark.velocity -= up * (14 * step_seconds);
        spark.place.position += spark.velocity * step_seconds;
        spark.place.scale -= 0.075F * step_time;
        must(is_out(spark) ? scene.destroy(spark.object)
                           : scene.set_transform(spark.object, spark.place));
    }
    std::erase_if(sparks_, is_out);
}

/// Behind the hero, and in front of any wall that would hide him.
Transform Game::camera_place() {
    const glm::dvec3 head = hero_.position + 1.8 * up;
    const glm::dvec3 boom = 2.9 * up - 5.3 * ahead(hero_.heading);
    const auto wall = must(scene.cast_ray({head, boom, glm::length(boom)}, {Scenery}));
    return look_at(wall ? glm::mix(head + 0.01 * up, wall->position, 0.9) : head + boom, head);
}

vulkan::Outputs Game::outputs(Extent size, const vulkan::Target& target) {
    const std::uint32_t side = (std::min(size.width, size.height) + 2) / 3;
    Camera eye{Perspective{}, size, Scenery | Hero | Enemies | Sparks};
    eye.cascades = {.count = 2, .distance = 60};
    eye.style.post.bloom = 0.4F;
    Camera map{Orthographic{68}, {side, side}, Scenery | Map};
    Camera hud{Orthographic{100}, size, Hud};
    map.cascades.count = hud.cascades.count = 0;
    map.style.shading = hud.style.shading = Shading::BaseColor;
    must(scene.set_camera(eye_, eye));
    must(scene.set_camera(map_, map));
    must(scene.set_camera(hud_, hud));
    must(scene.teleport(hud_, {.position = {50.0 * size.width / size.height, -50, 0}}));
    const vulkan::Output overlay{.camera = hud_, .target = target, .over = true};
    return {{eye_, target}, {map_, target, {size.width - side, 0}}, overlay};
}

} // namespace arena
