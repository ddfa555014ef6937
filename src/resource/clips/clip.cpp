#include <stillframe/resource/clip.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "resource/clips/clip_keys.hpp"
#include "resource/clips/parameter_channels.hpp"

#include <stillframe/base/ids.hpp>

#include <algorithm>
#include <set>
#include <tuple>

namespace stillframe {
namespace {

std::size_t values_per_element(const Channel& channel) {
    return channel.times.size() * (channel.interpolation == Interpolation::CubicSpline ? 3 : 1);
}

glm::quat quat_at(const float* xyzw) {
    return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

bool takes_width(Property property, std::size_t width) {
    if (!is_of_pose(property)) {
        return width > 0 && width <= (property == Property::Visibility ? 1U : 4U);
    }
    return property == Property::MorphWeights ? width > 0
                                              : width == detail::components_of(property);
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
    const std::size_t width = detail::width_of(channel);
    if (!takes_width(channel.property, width) ||
        width * values_per_element(channel) != channel.values.size()) {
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

} // namespace

Clip::Clip(Key /*key*/, const ClipDesc& desc) : name_(desc.name) {
    std::set<std::tuple<Property, std::uint32_t, std::string_view>> driven;
    for (const Channel& channel : desc.channels) {
        if (!is_of_pose(channel.property) &&
            driven.emplace(channel.property, channel.target, channel.parameter).second) {
            parameter_channels_.push_back(channel);
            duration_ = std::max(duration_, channel.times.back());
        }
    }
    std::vector<Channel> of_pose;
    if (!driven.empty()) {
        std::ranges::copy_if(desc.channels, std::back_inserter(of_pose), is_of_pose,
                             &Channel::property);
    }
    auto keys = std::make_unique<detail::ClipKeys>(driven.empty() ? desc.channels : of_pose);
    keys->duration = duration_ = std::max(duration_, keys->duration);
    keys_ = std::move(keys);
}

Clip::~Clip() = default;

Result<ClipRef> Clip::create(const ClipDesc& desc) {
    for (std::size_t i = 0; i < desc.channels.size(); ++i) {
        if (const auto checked = check_channel(desc.channels[i]); !checked) {
            return fail_in(checked.error(), "clip {}, channel {}", in_quotes(desc.name), i);
        }
    }
    return std::make_shared<const Clip>(Key{}, desc);
}

} // namespace stillframe
