#include "resource/clips/shared_times.hpp"

#include <stillframe/base/math.hpp>

#include "resource/clips/clip_keys.hpp"

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_double.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe {
namespace {

constexpr std::size_t most_growth = 6;

void add_rotation_between(const float* from, const float* to, double share,
                          std::vector<float>& values) {
    const auto unit = [](const float* xyzw) {
        return glm::normalize(glm::dquat{xyzw[3], xyzw[0], xyzw[1], xyzw[2]});
    };
    const glm::quat q{glm::slerp(unit(from), unit(to), share)};
    values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

/// `times` holds all of the channel's own.
Channel with_times(const Channel& channel, const std::vector<float>& times) {
    const std::size_t width = detail::width_of(channel);
    const std::size_t last = channel.times.size() - 1;
    Channel dense{channel.property, channel.target, channel.interpolation, times};
    dense.values.reserve(times.size() * width);
    std::size_t key = 0;
    for (const double time : times) {
        key += key < last && channel.times[key + 1] <= time ? 1 : 0;
        const float* from = &channel.values[key * width];
        if (channel.interpolation == Interpolation::Step || key == last ||
            time <= channel.times[key]) {
            dense.values.insert(dense.values.end(), from, from + width);
            continue;
        }
        const double start = channel.times[key];
        const double share = (time - start) / (channel.times[key + 1] - start);
        if (channel.property == Property::Rotation) {
            add_rotation_between(from, from + width, share, dense.values);
            continue;
        }
        for (std::size_t i = 0; i < width; ++i) {
            dense.values.push_back(
                static_cast<float>(std::lerp(double{from[i]}, double{from[width + i]}, share)));
        }
    }
    return dense;
}

} // namespace

std::vector<Channel> on_shared_times(std::span<const Channel* const> channels) {
    std::vector<float> times;
    std::size_t values = 0;
    std::size_t width = 0;
    for (const Channel* channel : channels) {
        times.insert(times.end(), channel->times.begin(), channel->times.end());
        values += channel->values.size();
        width += detail::width_of(*channel);
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    std::vector<Channel> dense;
    if (times.size() * width <= most_growth * values) {
        for (const Channel* channel : channels) {
            dense.push_back(with_times(*channel, times));
        }
    }
    return dense;
}

} // namespace stillframe
