// The scripts of the ordinary scenes.

#include "ordinary/script.hpp"
#include "placing.hpp"
#include "trial.hpp"

#include <algorithm>
#include <array>

namespace stillframe::bench {
namespace {

/// Writes one script, at a scale and with a variation.
class Writer {
public:
    Writer(double scale, const Variation& variation)
        : variation_(variation), next_key_(scramble(variation.seed)),
          scale_(scale * (variation.seed == 0 ? 1.0 : 0.75 + 0.5 * uniform(next_key_, 0))) {}

    Script script{.camera = city_camera};

    [[nodiscard]] const Variation& variation() const { return variation_; }
    [[nodiscard]] std::uint32_t scaled(std::uint32_t count) const {
        return static_cast<std::uint32_t>(std::ceil(count * scale_));
    }
    [[nodiscard]] std::uint32_t key() { return next_key_++; }

    std::uint32_t add_asset(Asset asset) {
        script.assets.push_back(std::move(asset));
        return static_cast<std::uint32_t>(script.assets.size() - 1);
    }

    std::uint32_t add_car() {
        return add_asset(variation_.car.empty() ? make_car(key())
                                                : load_asset(variation_.car, 3.5));
    }

    std::uint32_t add_character(Asset (*make)(std::uint32_t)) {
        const std::filesystem::path& file = variation_.character;
        Asset asset = file.empty() ? make(key()) : load_asset(file, 1.9);
        require(!asset.model->desc().clips.empty(), "{} has no animation", file.string());
        return add_asset(std::move(asset));
    }

    /// Adds `count` actors, each of one of the `kinds` assets from `first` on. `place` is given an
    /// actor's number and its key.
    template <class Place>
    void add_actors(std::uint32_t count, Role role, std::uint32_t first, std::size_t kinds,
                    const Place& place) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t own = key();
            script.actors.push_back({.asset = first + one_of(kinds, own, 7),
                                     .role = role,
                                     .key = own,
                                     .home = turned(place(i, own), angle_of(own))});
        }
    }

    /// Still actors on a square grid, of all the assets so far.
    void add_grid(std::uint32_t count, double spacing) {
        add_actors(count, Role::Still, 0, script.assets.size(), [&](std::uint32_t i, auto /*key*/) {
            const glm::dvec2 site = spacing * on_grid(i, side_for(count));
            return glm::dvec3{site.x, 0, site.y};
        });
    }

    /// With a seed, actors of every role are made in no order, as in a game that has run a while.
    void list_movers() {
        if (variation_.seed != 0) {
            shuffle(script.actors);
        }
        for (std::uint32_t i = 0; i < script.actors.size(); ++i) {
            if (script.actors[i].role >= Role::Mover) {
                script.movers.push_back(i);
            }
        }
        if (shuffles_movers) {
            shuffle(script.movers);
        }
    }

    bool shuffles_movers = false;

private:
    template <class T>
    void shuffle(std::vector<T>& all) {
        for (std::size_t left = all.size(); left > 1; --left) {
            std::swap(all[left - 1], all[one_of(left, key(), 0)]);
        }
    }

    const Variation& variation_;
    std::uint32_t next_key_;
    double scale_;
};

/// Each plays a clip of its own. That share of them is always fading into another.
auto playing_clips(const Asset& asset, double fading_share) {
    return [clips = asset.model->desc().clips.size(), fading_share](const Actor& actor,
                                                                    std::uint32_t step) {
        const double time = 2 * uniform(actor.key, 4) + step / 60.0;
        Animation animation{.playing = {one_of(clips, actor.key, 5), time}};
        if (uniform(actor.key, 6) < fading_share) {
            animation.fading_in = {one_of(clips, actor.key, 1), time + 0.3};
            animation.fade = static_cast<float>(0.05 + 0.9 * glm::fract(time));
        }
        return animation;
    };
}

/// Places actors at random on a square of the ground.
auto scattered(const glm::dvec3& center, double side) {
    return [center, side](std::uint32_t /*i*/, std::uint32_t key) {
        return center + in_cube(key, side) * glm::dvec3{1, 0, 1};
    };
}

/// Walks or drives the way that it faces, and turns slowly.
Transform roaming(const Actor& actor, std::uint32_t step) {
    const double radius = actor.role == Role::Character ? 2.0 : 12.0;
    const double heading = angle_of(actor.key) + 0.012 * step;
    return turned(actor.home.position +
                      radius * glm::dvec3{-std::cos(heading), 0, std::sin(heading)},
                  heading);
}

void add_buildings(Writer& writer, std::span<const std::uint32_t> part_counts, float width) {
    for (const std::filesystem::path& file : writer.variation().buildings) {
        writer.add_asset(load_asset(file, width));
    }
    if (writer.script.assets.empty()) {
        for (const std::uint32_t parts : part_counts) {
            writer.add_asset(make_building(writer.key(), parts, width));
        }
    }
}

/// Fills a district with the assets so far, and adds its traffic.
void populate_district(Writer& writer) {
    writer.add_grid(writer.scaled(50'000), 4);
    // A game keeps its traffic near the player, and its people in sight.
    writer.add_actors(writer.scaled(1'000), Role::Mover, writer.add_car(), 1, scattered({}, 600));
    const std::uint32_t knight = writer.add_character(make_knight);
    writer.add_actors(writer.scaled(300), Role::Character, knight, 1, scattered({0, 0, -60}, 100));

    Script& script = writer.script;
    script.path = roaming;
    script.animation = playing_clips(script.assets[knight], 0);
    script.sun.emplace();
    script.fixed_step = true;
}

constexpr std::array<std::uint32_t, 8> district_parts{1, 1, 1, 1, 1, 2, 3, 5};

void district(Writer& writer) {
    add_buildings(writer, district_parts, 3);
    populate_district(writer);
}

void varied(Writer& writer) {
    for (std::uint32_t i = 0; i < std::min(512U, writer.scaled(5'000)); ++i) {
        writer.add_asset(make_building(writer.key(), district_parts[i % district_parts.size()], 3));
    }
    populate_district(writer);
}

void forest(Writer& writer) {
    const std::filesystem::path& file = writer.variation().tree;
    Asset tree = file.empty() ? make_tree(writer.key()) : load_asset(file, 5);
    if (!file.empty()) {
        tree.model = must(with_detail_levels(tree.model));
    }
    writer.add_asset(std::move(tree));
    const std::uint32_t count = writer.scaled(1'000'000);
    writer.add_actors(count, Role::Still, 0, 1, scattered({}, 4.0 * side_for(count)));
    for (Actor& actor : writer.script.actors) {
        actor.home.scale = glm::vec3(static_cast<float>(0.8 + 0.4 * uniform(actor.key, 4)));
    }
    writer.script.lens.projection = Perspective{};
}

void level(Writer& writer) {
    const std::filesystem::path& file = writer.variation().level;
    writer.add_asset(file.empty() ? make_level(writer.key(), writer.scaled(40'000))
                                  : load_asset(file, 0));
    writer.script.actors.push_back({.role = Role::Spawned});
}

void add_crowd(Writer& writer, std::uint32_t knight) {
    writer.add_actors(writer.scaled(1'000), Role::Character, knight, 1,
                      [](std::uint32_t i, auto /*key*/) { return in_crowd(i); });
    Script& script = writer.script;
    script.camera = wall_camera;
    script.path = roaming;
    script.animation = playing_clips(script.assets[knight], 1.0 / 3);
    script.sun.emplace();
}

void knights(Writer& writer) {
    add_crowd(writer, writer.add_character(make_knight));
}

// These name the knight's joints and parts, so no file takes its place.

void layered(Writer& writer) {
    add_crowd(writer, writer.add_asset(make_knight(writer.key())));
    Script& script = writer.script;
    const Model& knight = *script.assets[0].model;
    std::vector<float> weights(knight.desc().joints.size());
    std::fill(&weights[joint::chest], &weights[joint::left_leg], 1.0F);
    script.animation = [base = script.animation, upper = must(JointMask::create(knight, weights))](
                           const Actor& actor, std::uint32_t step) {
        Animation animation = base(actor, step);
        const double time = animation.playing.time;
        animation.layers = {{.playback = {one_of(4, actor.key, 2), time}, .mask = upper},
                            {.playback = {4, time}, .weight = 0.5F, .additive = true}};
        animation.overrides = {{.joint = joint::head,
                                .rotation = turned({}, std::sin(time)).rotation,
                                .additive = true}};
        return animation;
    };
}

void armed(Writer& writer) {
    add_crowd(writer, writer.add_asset(make_knight(writer.key())));
    writer.script.prop = {writer.add_asset(make_pebble(writer.key(), AlphaMode::Opaque)),
                          joint::right_grip, turned({0, 0.2, 0}, 0.5)};
}

void bareheaded(Writer& writer) {
    constexpr std::uint32_t helmet = 13;
    add_crowd(writer, writer.add_asset(make_knight(writer.key())));
    writer.script.hidden_part = helmet;
}

void tinted(Writer& writer) {
    add_crowd(writer, writer.add_asset(make_knight(writer.key())));
    writer.script.tints = true;
}

void striding(Writer& writer) {
    add_crowd(writer, writer.add_asset(make_knight(writer.key())));
    Script& script = writer.script;
    script.animation = [base = script.animation](const Actor& actor, std::uint32_t step) {
        Animation animation = base(actor, step);
        animation.root_joint = joint::root;
        return animation;
    };
    script.event_times = {0.0F, 0.3F};
}

/// Armed knights, all behind the camera.
void offstage(Writer& writer) {
    armed(writer);
    writer.script.camera = [](std::uint32_t /*step*/) { return turned({0, 2, 0}, full_turn / 2); };
    writer.script.sun.reset();
}

/// Small movers that circle about places in a cube.
void add_swarm(Writer& writer, std::uint32_t count, AlphaMode alpha, const glm::dvec3& center,
               double side) {
    constexpr std::uint32_t kinds = 4;
    for (std::uint32_t kind = 0; kind < kinds; ++kind) {
        writer.add_asset(make_pebble(writer.key(), alpha));
    }
    const auto place = [&](std::uint32_t /*i*/, std::uint32_t key) {
        return center + in_cube(key, side);
    };
    writer.add_actors(writer.scaled(count), Role::Mover, 0, kinds, place);
    if (writer.variation().seed != 0) {
        // They leave gaps among the movers' handles.
        writer.add_actors(writer.scaled(count / 20), Role::Spawned, 0, kinds, place);
    }
    writer.script.calls = Calls::Batch;
    writer.script.path = [](const Actor& actor, std::uint32_t step) {
        return circling(actor.home.position, 2, angle_of(actor.key, step));
    };
}

void smoke(Writer& writer) {
    add_swarm(writer, 20'000, AlphaMode::Blend, {0, 0, -150}, 100);
    writer.script.camera = wall_camera;
}

void batch(Writer& writer) {
    add_swarm(writer, 100'000, AlphaMode::Opaque, {0, 0, 0}, 500);
}

void stepped(Writer& writer) {
    batch(writer);
    writer.script.fixed_step = true;
}

void parented(Writer& writer) {
    batch(writer);
    writer.script.parent = turned({3, 1, -2}, 0.3);
}

void affines(Writer& writer) {
    batch(writer);
    writer.script.calls = Calls::Affines;
}

void one_by_one(Writer& writer) {
    batch(writer);
    writer.script.calls = Calls::OneByOne;
}

void shuffled(Writer& writer) {
    batch(writer);
    writer.shuffles_movers = true;
}

/// Large buildings of one part, on open ground under a sun.
void add_city(Writer& writer) {
    std::array<std::uint32_t, 8> one_each{};
    one_each.fill(1);
    add_buildings(writer, one_each, 10);
    writer.add_grid(writer.scaled(3'025), 18);
    Script& script = writer.script;
    script.actors.push_back({.asset = writer.add_asset(make_ground(1200)), .casts_shadows = false});
    script.sun.emplace();
}

void aerial(Writer& writer) {
    add_city(writer);
    Script& script = writer.script;
    script.lens = {.projection = Perspective{.near_plane = 50, .far_plane = 1200},
                   .cascades = {.count = 1, .distance = 1200}};
    script.sun->shadow_resolution = 2048;
    script.camera = [](std::uint32_t step) { return look_at({2.0 * step, 220, 560}, {0, 0, 180}); };
}

void street(Writer& writer) {
    add_city(writer);
    const std::uint32_t walker = writer.add_character(make_walker);
    writer.add_actors(writer.scaled(300), Role::Character, walker, 1,
                      [](std::uint32_t /*i*/, std::uint32_t key) {
                          return glm::dvec3{5.5 + 4 * uniform(key, 0), 0, -140 * uniform(key, 2)};
                      });
    writer.add_actors(writer.scaled(100), Role::Mover, writer.add_car(), 1,
                      [](std::uint32_t i, auto /*key*/) { return glm::dvec3{11.5, 0, -5.0 * i}; });
    Script& script = writer.script;
    script.lens = {.projection = Perspective{.near_plane = 1, .far_plane = 300},
                   .cascades = {.count = 4, .distance = 300}};
    script.camera = [](std::uint32_t step) { return turned({9, 2.5, 9 - 0.05 * step}, 0.14); };
    script.path = [](const Actor& actor, std::uint32_t step) {
        const double speed = actor.role == Role::Character ? 0.04 : 0.1;
        return Transform{actor.home.position + glm::dvec3{0, 0, speed * step}};
    };
    script.animation = [](const Actor& actor, std::uint32_t step) {
        return Animation{.playing = {0, 2 * uniform(actor.key, 4) + step / 30.0}};
    };
    script.calls = Calls::Batch;
}

struct Entry {
    const char* name;
    void (*write)(Writer&);
};

constexpr std::array<Entry, 20> scripts{
    {{"district", district}, {"varied", varied},         {"forest", forest},
     {"level", level},       {"knights", knights},       {"layered", layered},
     {"armed", armed},       {"bareheaded", bareheaded}, {"tinted", tinted},
     {"striding", striding}, {"offstage", offstage},     {"smoke", smoke},
     {"batch", batch},       {"stepped", stepped},       {"parented", parented},
     {"affines", affines},   {"one-by-one", one_by_one}, {"shuffled", shuffled},
     {"aerial", aerial},     {"street", street}}};

} // namespace

std::vector<std::string> script_names() {
    std::vector<std::string> names(scripts.size());
    std::ranges::transform(scripts, names.begin(), &Entry::name);
    return names;
}

Script make_script(const std::string& name, double scale, const Variation& variation) {
    Writer writer(scale, variation);
    std::ranges::find(scripts, name, &Entry::name)->write(writer);
    writer.list_movers();
    return std::move(writer.script);
}

} // namespace stillframe::bench
