#include <stillframe/animation/playback.hpp>

#include "animation/playback/clip_time.hpp"
#include "animation/poses/pose_state.hpp"
#include "base/fail.hpp"

#include <algorithm>
#include <tuple>

namespace stillframe {
namespace {

constexpr double most_events = 1e6;

Result<> check_event_times(const Clip& clip, std::span<const float> times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
        if (!(times[i] >= 0.0F && times[i] <= clip.duration())) {
            return fail(ErrorCode::OutOfRange, "event {} is at {} s, and clip {} lasts {} s", i,
                        times[i], in_quotes(clip.name()), clip.duration());
        }
    }
    return {};
}

} // namespace

// How often an event has been passed depends on the time alone. A step gives the difference of two
// such counts, so no way of cutting up the steps can lose an event or repeat one.
Result<std::vector<std::uint32_t>> events_between(const Model& model, const Playback& from,
                                                  double until, std::span<const float> times) {
    STILLFRAME_TRY(check_animation(model, {from, {from.clip, until}}));
    std::vector<std::uint32_t> events;
    if (from.clip == no_index) {
        return events;
    }
    const Clip& clip = *model.desc().clips[from.clip];
    STILLFRAME_TRY(check_event_times(clip, times));
    const Laps early = laps_of(std::min(from.time, until), from.ending, clip.duration());
    const Laps late = laps_of(std::max(from.time, until), from.ending, clip.duration());
    const double laps = late.whole - early.whole;
    if (!(laps * static_cast<double>(times.size()) <= most_events)) {
        return fail(ErrorCode::LimitExceeded,
                    "from {} s to {} s, clip {} passes more than a million events", from.time,
                    until, in_quotes(clip.name()));
    }

    const auto last = times.empty() ? 0 : static_cast<std::uint32_t>(laps);
    for (std::uint32_t lap = 0; lap <= last; ++lap) {
        const auto first = static_cast<std::ptrdiff_t>(events.size());
        for (std::uint32_t i = 0; i < times.size(); ++i) {
            if ((lap > 0 || times[i] >= early.seconds) && (lap < last || times[i] < late.seconds)) {
                events.push_back(i);
            }
        }
        std::ranges::sort(events.begin() + first, events.end(), {},
                          [&](std::uint32_t i) { return std::tuple{times[i], i}; });
    }
    if (until < from.time) {
        std::ranges::reverse(events);
    }
    return events;
}

} // namespace stillframe
