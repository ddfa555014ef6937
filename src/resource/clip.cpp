#include <stillframe/resource/clip.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "resource/track.hpp"

#include <stillframe/base/ids.hpp>

#include <glm/ext/quaternion_double.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace stillframe {
namespace {

using detail::Track;

std::size_t values_per_element(const Channel& channel) {
    return channel.times.size() * (channel.interpolation == Interpolation::CubicSpline ? 3 : 1);
}

/// How many floats make one value: 3, 4, or the length of a run of weights.
std::size_t width_of(const Channel& channel) {
    return channel.values.size() / values_per_element(channel);
}

glm::quat quat_at(const float* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

Result<> check_channel(const Channel& channel) {
    if (channel.times.empty()) {
        return fail(ErrorCode::InvalidArgument, "it has no keys");
    }
    if (!all_finite(channel.times) || !all_finite(channel.values)) {
        return fail(ErrorCode::NotFinite, "a key is NaN or infinity");
    }
    if (!std::ranges::is_sorted(channel.times)) {
        return fail(ErrorCode::InvalidArgument, "its key times fall");
    }
    const std::size_t width = width_of(channel);
    const bool fits = channel.property == Property::MorphWeights
                          ? width > 0
                          : width == Track{.property = channel.property}.components();
    if (!fits || width * values_per_element(channel) != channel.values.size()) {
        return fail(ErrorCode::InvalidArgument, "{} values do not fit its {} keys",
                    channel.values.size(), channel.times.size());
    }
    if (channel.target + std::uint64_t{width} >= no_index) {
        return fail(ErrorCode::OutOfRange, "its target, {}, is past any model's", channel.target);
    }
    if (channel.property == Property::Rotation) {
        const bool spline = channel.interpolation == Interpolation::CubicSpline;
        for (std::size_t key = 0; key < channel.times.size(); ++key) {
            if (!is_rotation(quat_at(&channel.values[spline ? key * 12 + 4 : key * 4]))) {
                return fail(ErrorCode::InvalidArgument, "key {} is not a rotation", key);
            }
        }
    }
    return {};
}

/// Where one of a track's columns comes from.
struct Column {
    std::uint32_t target;
    const Channel* channel;
    std::size_t offset; ///< Within each of the channel's values.
};

void copy_column(Track& track, std::size_t column, const Column& source) {
    const std::size_t width = width_of(*source.channel);
    const std::size_t per_key = values_per_element(*source.channel) / track.times.size();
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        for (std::size_t row = 0; row < per_key * track.components(); ++row) {
            const std::size_t value = key * per_key + row / track.components();
            track.values[track.index_of(key, row, column)] =
                source.channel->values[value * width + source.offset + row % track.components()];
        }
    }
}

/// Does once what a spherical blend would otherwise do at every sample.
void copy_slerp_column(Track& track, std::size_t column, const Channel& channel) {
    glm::dquat previous{};
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        glm::dquat q = glm::normalize(glm::dquat(quat_at(&channel.values[key * 4])));
        if (key > 0) {
            const double cosine = glm::dot(previous, q);
            const double angle = std::acos(std::min(std::abs(cosine), 1.0));
            track.values[track.index_of(key - 1, 4, column)] = static_cast<float>(angle * angle);
            q = cosine < 0.0 ? -q : q;
        }
        for (glm::length_t row = 0; row < 4; ++row) {
            track.values[track.index_of(key, row, column)] = static_cast<float>(q[row]);
        }
        previous = q;
    }
}

Track make_track(std::vector<Column>& columns) {
    std::ranges::sort(columns, {}, &Column::target);
    const Channel& any = *columns.front().channel;
    Track track{.property = any.property, .interpolation = any.interpolation, .times = any.times};
    for (const Column& column : columns) {
        track.targets.push_back(column.target);
    }
    track.values.resize(track.index_of(track.times.size(), 0, 0) + detail::widest_vector);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (track.is_slerp()) {
            copy_slerp_column(track, i, *columns[i].channel);
        } else {
            copy_column(track, i, columns[i]);
        }
    }
    return track;
}

std::vector<Track> group_into_tracks(std::span<const Channel> channels) {
    const auto by_timeline = [](const Channel* a, const Channel* b) {
        return std::tie(a->property, a->interpolation, a->times) <
               std::tie(b->property, b->interpolation, b->times);
    };
    std::map<const Channel*, std::vector<Column>, decltype(by_timeline)> groups(by_timeline);
    std::set<std::pair<Property, std::uint32_t>> driven;
    for (const Channel& channel : channels) {
        std::vector<Column>& group = groups[&channel];
        const std::size_t run = channel.property == Property::MorphWeights ? width_of(channel) : 1;
        for (std::uint32_t i = 0; i < run; ++i) {
            if (driven.emplace(channel.property, channel.target + i).second) {
                group.push_back({channel.target + i, &channel, i});
            }
        }
    }
    std::vector<Track> tracks;
    for (auto& [timeline, columns] : groups) {
        if (!columns.empty()) {
            tracks.push_back(make_track(columns));
        }
    }
    return tracks;
}

} // namespace

Clip::Clip(Key /*key*/, std::string name, std::vector<Track> tracks)
    : name_(std::move(name)), tracks_(std::move(tracks)) {
    for (const Track& track : tracks_) {
        duration_ = std::max(duration_, track.times.back());
    }
}

Clip::~Clip() = default;

Result<ClipRef> Clip::create(const ClipDesc& desc) {
    for (std::size_t i = 0; i < desc.channels.size(); ++i) {
        if (const auto checked = check_channel(desc.channels[i]); !checked) {
            return fail_in(checked.error(), "clip {}, channel {}", in_quotes(desc.name), i);
        }
    }
    return std::make_shared<const Clip>(Key{}, desc.name, group_into_tracks(desc.channels));
}

std::span<const Track> Clip::tracks() const {
    return tracks_;
}

} // namespace stillframe
