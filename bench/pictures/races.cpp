#include "pictures/races.hpp"

#include "ordinary/contests.hpp"
#include "pictures/shoot.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

namespace stillframe::bench {
namespace {

constexpr const char* per_vertex = "stillframe-per-vertex";

/// By engine.
using Films = std::map<std::string, Film>;

Contest race_of(const std::string& name, const Shoot& shoot, Films& films) {
    Contest contest{name};
    const auto enter = [&](const char* engine, const auto& make) {
        contest.contenders.push_back({.name = engine,
                                      .make = [make, film = &films[engine]] { return make(*film); },
                                      .has_threads = true});
    };
    enter(engines::stillframe,
          [&shoot](Film& film) { return film_in_stillframe(shoot, Shading::Lit, film); });
    if (shoot.is_sensor) {
        enter(per_vertex, [&shoot](Film& film) {
            return film_in_stillframe(shoot, Shading::LitPerVertex, film);
        });
#ifdef STILLFRAME_BENCH_MUJOCO
        enter("mujoco", [&shoot](Film& film) { return film_in_mujoco(shoot, film); });
#endif
    } else {
#ifdef STILLFRAME_BENCH_FILAMENT
        enter(engines::filament,
              [&shoot](Film& film) { return play_in_filament(shoot.script, &film.color); });
#endif
    }
    return contest;
}

/// Sensors are shaded unalike, so it is their depths that must agree.
void require_alike(const Shoot& shoot, const std::string& engine, const Film& theirs,
                   const Film& ours) {
    const auto pixels = static_cast<double>(shoot.pixels());
    if (shoot.is_sensor) {
        const float far = 0.99F * std::get<Perspective>(shoot.script.lens.projection).far_plane;
        double wrong = 0;
        for (std::size_t i = 0; i < ours.depth.size(); ++i) {
            const float error = std::min(theirs.depth[i], far) - std::min(ours.depth[i], far);
            wrong += std::abs(error) < 0.05F ? 0 : 1;
        }
        require(wrong < 0.01 * pixels, "{} has other depths in {} pixels", engine, wrong);
        return;
    }
    double sum = 0;
    for (std::size_t i = 0; i < ours.color.size(); ++i) {
        sum += i % 4 < 3 ? std::abs(theirs.color[i] - ours.color[i]) : 0;
    }
    require(sum < 12 * 3 * pixels, "the colours of {} are off by a mean of {:.1f} in 255", engine,
            sum / (3 * pixels));
}

void save_first_picture(const std::filesystem::path& path, const Shoot& shoot, const Film& film) {
    const Extent size = shoot.script.lens.size;
    const std::size_t stride = film.color.size() / shoot.pixels();
    std::ofstream file(path, std::ios::binary);
    file << fmt::format("P6 {} {} 255\n", size.width, size.height);
    for (std::size_t pixel = 0; pixel < shoot.pixels() / shoot.cameras; ++pixel) {
        file.write(reinterpret_cast<const char*>(&film.color[stride * pixel]), 3);
    }
    require(file.flush().good(), "cannot write {}", path.string());
}

void print_race(const Comparison& race) {
    const Measurement& peer = race.engines.back();
    const bool has_peer = !peer.engine.starts_with(engines::stillframe);
    for (const Measurement& each : race.engines) {
        fmt::print("| {} | {} | {:.1f} |", race.workload, each.engine, each.median_ms);
        if (has_peer && &each != &peer) {
            const Range range = peer.ratios_to(each);
            fmt::print(" {:.2f} | {:.2f} to {:.2f} |\n", peer.median_ms / each.median_ms,
                       range.lowest, range.highest);
        } else {
            fmt::print(" | |\n");
        }
    }
    std::fflush(stdout);
}

} // namespace

void race_pictures(const RaceOptions& options, const Variation& variation) {
    std::vector<std::string> names = options.shoots;
    if (names.empty()) {
        names = shoot_names();
        std::erase(names, options.model.empty() ? "model" : "");
    }
    require(!options.model.empty() || std::ranges::count(names, "model") == 0,
            "the scene model needs a file: give --model");
    fmt::print("| Scene | Engine | CPU ms | The peer's over it | Range |\n"
               "| --- | --- | --: | --: | --: |\n");
    for (const std::string& name : names) {
        const Shoot shoot = make_shoot(name, variation, options.model);
        Films films;
        const Comparison race = compare(race_of(name, shoot, films), options.plan);
        for (const auto& [engine, film] : films) {
            if (!options.folder.empty()) {
                save_first_picture(options.folder / fmt::format("{}-{}.ppm", name, engine), shoot,
                                   film);
            }
        }
        for (const auto& [engine, film] : films) {
            require_alike(shoot, engine, film, films.at(engines::stillframe));
        }
        print_race(race);
    }
}

} // namespace stillframe::bench
