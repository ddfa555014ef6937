#include "ordinary/contests.hpp"

#include "frame_loop.hpp"

#include <algorithm>

namespace stillframe::bench {

std::vector<std::string> ordinary_names() {
    std::vector<std::string> names = script_names();
    names.insert(names.begin(), "town");
#ifdef STILLFRAME_BENCH_ARENA
    names.insert(names.begin() + 1, "arena");
#endif
    return names;
}

Contest ordinary_contest(const std::string& name, double scale, const Variation& variation,
                         Executor* executor) {
    std::vector<Contender> all;
    if (name == "town") {
        all = our_contenders(executor, town_trials(scale, variation.seed));
        // Its occlusion pays, and so never rests.
        std::erase_if(all, [](const Contender& one) { return one.name == engines::awake; });
        return {name, std::move(all), true};
    }

#ifdef STILLFRAME_BENCH_ARENA
    if (name == "arena") {
        all = our_contenders(executor, arena_trials(scale));
        std::erase_if(all, [](const Contender& one) { return one.name == engines::awake; });
        return {name, std::move(all), true};
    }
#endif

    const auto script = std::make_shared<const Script>(make_script(name, scale, variation));
    all = our_contenders(executor,
                         [script](const Way& way) { return play_in_stillframe(*script, way); });
    std::ranges::find(all, engines::awake, &Contender::name)->only_if_named = true;
#ifdef STILLFRAME_BENCH_FILAMENT
    if ((name == "aerial" || name == "street") && scale <= largest_filament_scale) {
        all.push_back({.name = engines::filament,
                       .make = [script] { return play_in_filament(*script); },
                       .rival = engines::draw,
                       .has_threads = true});
    }
#endif
    return {name, std::move(all), true};
}

} // namespace stillframe::bench
