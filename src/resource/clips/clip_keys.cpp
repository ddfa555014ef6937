#include "resource/clips/clip_keys.hpp"

#include "base/round_up.hpp"
#include "resource/clips/shared_times.hpp"

#include <glm/ext/quaternion_double.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace stillframe::detail {
namespace {

/// One joint's property, or one morph weight, in the channel that drives it.
struct Source {
    std::uint32_t target;
    const Channel* channel;
    std::size_t offset; ///< Within each of the channel's values.

    [[nodiscard]] bool is_spline() const {
        return channel->interpolation == Interpolation::CubicSpline;
    }
    /// A spline's key has three parts: the in-tangent, the value and the out-tangent.
    [[nodiscard]] const float* at(std::size_t key, std::size_t part = 1) const {
        return &channel->values[(is_spline() ? 3 * key + part : key) * width + offset];
    }
    [[nodiscard]] bool is_constant() const {
        const std::size_t count = components_of(channel->property);
        const auto is_flat = [&](const float* tangent) {
            return std::all_of(tangent, tangent + count, [](float slope) { return slope == 0.0F; });
        };
        for (std::size_t key = 1; key < channel->times.size(); ++key) {
            if (!std::equal(at(0), at(0) + count, at(key)) ||
                (is_spline() && !(is_flat(at(key - 1, 2)) && is_flat(at(key, 0))))) {
                return false;
            }
        }
        return true;
    }

    std::size_t width = width_of(*channel);
};

/// What the sources of one track have in common.
struct Kind {
    std::span<const float> times;
    Property property;
    Interpolation interpolation;

    /// Constants, which have the fewest keys, come first.
    friend bool operator<(const Kind& a, const Kind& b) {
        if (a.times.size() != b.times.size()) {
            return a.times.size() < b.times.size();
        }
        if (const auto [in_a, in_b] = std::ranges::mismatch(a.times, b.times);
            in_a != a.times.end()) {
            return *in_a < *in_b;
        }
        return std::tie(a.property, a.interpolation) < std::tie(b.property, b.interpolation);
    }
};

using Groups = std::map<Kind, std::vector<Source>>;

Groups group_sources(std::span<const Channel> channels, float& duration) {
    static constexpr std::array<float, 1> one_key{0.0F};
    Groups groups;
    std::set<std::pair<Property, std::uint32_t>> driven;
    for (const Channel& channel : channels) {
        auto& varying = groups[{channel.times, channel.property, channel.interpolation}];
        auto& constant = groups[{one_key, channel.property, Interpolation::Step}];
        const std::size_t run = channel.property == Property::MorphWeights ? width_of(channel) : 1;
        for (std::uint32_t i = 0; i < run; ++i) {
            if (driven.emplace(channel.property, channel.target + i).second) {
                const Source source{channel.target + i, &channel, i};
                (source.is_constant() ? constant : varying).push_back(source);
                duration = std::max(duration, channel.times.back());
            }
        }
    }
    std::erase_if(groups, [](const auto& group) { return group.second.empty(); });
    return groups;
}

/// Makes one group of those that differ only in their times, if that is cheap. Its sources are then
/// in the channels that are returned.
std::vector<Channel> merge_groups(Groups& groups, Property property, Interpolation interpolation) {
    // Two keys at one time make a jump, which one key at that time could not.
    const auto may_merge = [&](const Groups::value_type& group) {
        const Kind& kind = group.first;
        return kind.property == property && kind.interpolation == interpolation &&
               kind.times.size() > 1 && std::ranges::adjacent_find(kind.times) == kind.times.end();
    };
    if (std::ranges::count_if(groups, may_merge) < 2) {
        return {};
    }
    std::vector<Source> sources;
    std::vector<const Channel*> channels;
    for (const auto& group : groups) {
        if (may_merge(group)) {
            sources.insert(sources.end(), group.second.begin(), group.second.end());
        }
    }
    // The weights of one channel are neighbours.
    for (const Source& source : sources) {
        if (channels.empty() || channels.back() != source.channel) {
            channels.push_back(source.channel);
        }
    }
    std::vector<Channel> merged = on_shared_times(channels);
    if (!merged.empty()) {
        std::size_t index = 0;
        for (Source& source : sources) {
            index += source.channel == channels[index] ? 0 : 1;
            source.channel = &merged[index];
        }
        std::erase_if(groups, may_merge);
        groups[{merged[0].times, property, interpolation}] = std::move(sources);
    }
    return merged;
}

/// Adds the blocks of one track, and returns its width.
std::size_t add_blocks(std::span<const Source> sources, std::vector<TrackBlock>& blocks) {
    std::ptrdiff_t width = 0;
    for (const Source& source : sources) {
        const std::uint32_t block = source.target / block_lanes;
        const std::ptrdiff_t lane = source.target % block_lanes;
        if (width == 0 || blocks.back().block != block) {
            blocks.push_back({.block = block, .column = width - lane});
        }
        blocks.back().driven |= 1U << lane;
        width = blocks.back().column + lane + 1;
    }
    return static_cast<std::size_t>(width);
}

float even_rate_of(std::span<const float> times) {
    const double gap =
        (double{times.back()} - times.front()) / static_cast<double>(times.size() - 1);
    if (times.size() < 2 || !(gap > 1e-9 && gap < 1e9)) {
        return 0.0F;
    }
    for (std::size_t key = 0; key < times.size(); ++key) {
        if (std::abs(times.front() + gap * static_cast<double>(key) - times[key]) > gap / 4) {
            return 0.0F;
        }
    }
    return static_cast<float>(1.0 / gap);
}

void copy_column(const Track& track, const Source& source, float* column) {
    const std::size_t components = track.components();
    const bool spline = track.interpolation == Interpolation::CubicSpline;
    for (std::size_t key = 0; key < track.times.size(); ++key, column += track.key_size) {
        for (std::size_t part = 0; part < (spline ? 3 : 1); ++part) {
            const float* value = source.at(key, spline ? part : 1);
            for (std::size_t i = 0; i < components; ++i) {
                column[(part * components + i) * track.width] = value[i];
            }
        }
    }
}

/// Does once what a spherical blend would otherwise do at every sample.
void copy_slerp_column(const Track& track, const Source& source, float* column) {
    glm::dquat previous{};
    for (std::size_t key = 0; key < track.times.size(); ++key, column += track.key_size) {
        const float* xyzw = source.at(key);
        glm::dquat q = glm::normalize(glm::dquat{xyzw[3], xyzw[0], xyzw[1], xyzw[2]});
        if (key > 0) {
            const double cosine = glm::dot(previous, q);
            const double angle = std::acos(std::min(std::abs(cosine), 1.0));
            *(column - track.width) = static_cast<float>(angle * angle);
            q = cosine < 0.0 ? -q : q;
        }
        for (glm::length_t row = 0; row < 4; ++row) {
            column[row * track.width] = static_cast<float>(q[row]);
        }
        previous = q;
    }
}

void copy_keys(const Track& track, std::span<const Source> sources, float* values) {
    auto block = track.blocks.begin();
    for (const Source& source : sources) {
        block += block->block == source.target / block_lanes ? 0 : 1;
        float* column = values + (block->column + source.target % block_lanes);
        (track.is_slerp() ? copy_slerp_column : copy_column)(track, source, column);
    }
}

std::size_t rows_for(const Track& track) {
    return round_up(track.times.size() * track.key_size, std::size_t{block_lanes}) / block_lanes;
}

} // namespace

ClipKeys::ClipKeys(std::span<const Channel> channels) {
    Groups groups = group_sources(channels, duration);
    std::vector<std::vector<Channel>> merged;
    for (const Property property :
         {Property::Translation, Property::Rotation, Property::Scale, Property::MorphWeights}) {
        merged.push_back(merge_groups(groups, property, Interpolation::Linear));
        merged.push_back(merge_groups(groups, property, Interpolation::Step));
    }

    // The tracks refer to these arrays, so each is filled before they are told where.
    struct Place {
        std::size_t times;
        std::size_t first_block;
        std::size_t end_block;
    };
    std::vector<Place> places;
    std::size_t rows = 2;
    tracks.reserve(groups.size());
    for (auto& [kind, sources] : groups) {
        std::ranges::sort(sources, {}, &Source::target);
        if (tracks.empty() || !std::ranges::equal(kind.times, tracks.back().times)) {
            times_.insert(times_.end(), kind.times.begin(), kind.times.end());
        }
        const std::size_t first_block = blocks_.size();
        Track track{.property = kind.property,
                    .interpolation = kind.interpolation,
                    .keys_per_second = even_rate_of(kind.times),
                    .times = kind.times,
                    .width = add_blocks(sources, blocks_)};
        track.key_size =
            track.width * (track.components() + 2 * track.value_row() + (track.is_slerp() ? 1 : 0));
        rows += rows_for(track);
        constant_tracks += kind.times.size() == 1 ? 1 : 0;
        places.push_back({times_.size() - kind.times.size(), first_block, blocks_.size()});
        tracks.push_back(track);
    }

    values_.resize(rows);
    float* values = reinterpret_cast<float*>(values_.data()) + block_lanes;
    auto group = groups.begin();
    for (std::size_t i = 0; i < tracks.size(); ++i, ++group) {
        Track& track = tracks[i];
        const Place& place = places[i];
        track.times = std::span(times_).subspan(place.times, track.times.size());
        track.blocks =
            std::span(blocks_).subspan(place.first_block, place.end_block - place.first_block);
        track.values = values;
        copy_keys(track, group->second, values);
        values += rows_for(track) * block_lanes;
    }
}

} // namespace stillframe::detail
