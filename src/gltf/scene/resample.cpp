#include "gltf/scene/resample.hpp"

#include "resource/clips/parameter_channels.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::gltf {
namespace {

struct Moment {
    float time = 0.0F;
    std::vector<float> numbers; ///< Of all the parameters, end to end.
    int splits_left = 0;        ///< Of the stretch that ends here.
};

bool lies_between(const Moment& middle, const Moment& from, const Moment& to) {
    const double share = (double{middle.time} - from.time) / (double{to.time} - from.time);
    for (std::size_t i = 0; i < middle.numbers.size(); ++i) {
        const double line = from.numbers[i] + share * (double{to.numbers[i]} - from.numbers[i]);
        if (std::abs(middle.numbers[i] - line) > 1e-3 * std::max(std::abs(line), 0.1)) {
            return false;
        }
    }
    return true;
}

/// Adds `end` to the moments, after as many others as it takes to follow the curve to it. A
/// stretch is tried at its thirds, where no cubic but a straight one can meet its chord twice.
template <class Sample>
void follow_curve(std::vector<Moment>& moments, Moment end, const Sample& sample) {
    std::vector<Moment> ahead;
    ahead.push_back(std::move(end));
    while (!ahead.empty()) {
        const Moment& from = moments.back();
        Moment& to = ahead.back();
        const float early = std::lerp(from.time, to.time, 1.0F / 3);
        const float late = std::lerp(from.time, to.time, 2.0F / 3);
        if (to.splits_left > 0 && from.time < early && early < late && late < to.time) {
            Moment first = sample(early, JumpSide::After);
            Moment second = sample(late, JumpSide::After);
            if (!lies_between(first, from, to) || !lies_between(second, from, to)) {
                first.splits_left = second.splits_left = --to.splits_left;
                ahead.push_back(std::move(second));
                ahead.push_back(std::move(first));
                continue;
            }
        }
        moments.push_back(std::move(to));
        ahead.pop_back();
    }
}

std::vector<Channel> channels_of(std::span<const Moment> moments, std::span<const Parameter> rest) {
    std::vector<Channel> channels;
    std::size_t first = 0;
    for (const Parameter& parameter : rest) {
        ParameterValue value = parameter.initial;
        const std::span<const float> at_rest = floats_of(value);
        const auto numbers_in = [&](const Moment& moment) {
            return std::span(moment.numbers).subspan(first, at_rest.size());
        };
        const auto has_moved = [&](const Moment& moment) {
            return !std::ranges::equal(numbers_in(moment), at_rest);
        };
        if (std::ranges::any_of(moments, has_moved)) {
            Channel& channel = channels.emplace_back(Channel{.parameter = parameter.name});
            for (const Moment& moment : moments) {
                channel.times.push_back(moment.time);
                std::ranges::copy(numbers_in(moment), std::back_inserter(channel.values));
            }
        }
        first += at_rest.size();
    }
    return channels;
}

} // namespace

std::vector<Channel> resample(std::span<const Driver> drivers, std::span<const Parameter> rest,
                              const std::function<std::vector<ParameterValue>()>& read,
                              Budget& budget, const Json& place) {
    std::vector<float> times;
    std::vector<std::vector<float>> saved;
    for (const auto& [keys, field] : drivers) {
        times.insert(times.end(), keys->times.begin(), keys->times.end());
        saved.emplace_back(field.numbers.begin(), field.numbers.end());
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    const auto sample = [&](float time, JumpSide side) {
        budget.spend(1, bytes_per_sample, place);
        for (const auto& [keys, field] : drivers) {
            glm::vec4 value = sample_channel(*keys, time, side);
            field.assign(numbers_of(value));
        }
        constexpr int most_splits = 6;
        Moment moment{.time = time, .splits_left = most_splits};
        for (ParameterValue& value : read()) {
            std::ranges::copy(floats_of(value), std::back_inserter(moment.numbers));
        }
        return moment;
    };
    std::vector<Moment> moments;
    for (const float time : times) {
        if (moments.empty()) {
            moments.push_back(sample(time, JumpSide::Before));
        } else {
            follow_curve(moments, sample(time, JumpSide::Before), sample);
        }
        const auto jumps = [&](const Driver& driver) {
            return sample_channel(*driver.keys, time, JumpSide::Before) !=
                   sample_channel(*driver.keys, time, JumpSide::After);
        };
        if (std::ranges::any_of(drivers, jumps)) {
            moments.push_back(sample(time, JumpSide::After));
        }
    }
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        std::ranges::copy(saved[i], drivers[i].field.numbers.begin());
    }
    return channels_of(moments, rest);
}

} // namespace stillframe::gltf
