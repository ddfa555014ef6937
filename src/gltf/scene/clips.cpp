#include "gltf/scene/clips.hpp"

#include "gltf/scene/resample.hpp"
#include "resource/clips/parameter_channels.hpp"

#include <algorithm>
#include <optional>

namespace stillframe::gltf {
namespace {

std::optional<Property> read_property(std::string_view name) {
    if (name == "translation") {
        return Property::Translation;
    }
    if (name == "rotation") {
        return Property::Rotation;
    }
    if (name == "scale") {
        return Property::Scale;
    }
    return name == "weights" ? std::optional(Property::MorphWeights) : std::nullopt;
}

Interpolation read_interpolation(const Json& json) {
    const std::string_view name = json.text("LINEAR");
    if (name == "STEP") {
        return Interpolation::Step;
    }
    if (name == "CUBICSPLINE") {
        return Interpolation::CubicSpline;
    }
    if (name != "LINEAR") {
        json.malformed("{} is not an interpolation", excerpt(name));
    }
    return Interpolation::Linear;
}

float last_time(Accessor& times) {
    const auto last = static_cast<std::uint32_t>(times.count() - 1);
    return read_floats<float>(times.elements(), {1, std::span(&last, 1)}).front();
}

/// A clip lasts as long as its longest channel. If that one was left out, this keeps the length.
void hold_until(Channel& channel, float time) {
    const std::size_t key_size = channel.values.size() / channel.times.size();
    std::vector<float> key(channel.values.end() - key_size, channel.values.end());
    if (channel.interpolation == Interpolation::CubicSpline) {
        const std::size_t tangent_size = key_size / 3;
        std::fill_n(key.begin(), tangent_size, 0.0F);
        std::fill_n(channel.values.rbegin(), tangent_size, 0.0F);
    }
    channel.times.push_back(time);
    channel.values.insert(channel.values.end(), key.begin(), key.end());
}

} // namespace

void Clips::plan(const WeightRuns& weight_runs) {
    for (const Json& animation : root_["animations"].items()) {
        ClipPlan& clip = plans_.emplace_back(ClipPlan{animation});
        for (const Json& channel : animation["channels"].items()) {
            plan_channel(clip, channel, weight_runs);
        }
    }
}

void Clips::plan_channel(ClipPlan& clip, const Json& channel, const WeightRuns& weight_runs) {
    const Json sampler = channel["sampler"].item_of(clip.json["samplers"]);
    Accessor& times = accessors_.open(sampler["input"], {1});
    if (times.count() == 0) {
        notes_.add(channel, "a channel with no keys is ignored");
        return;
    }
    const Pointer pointer(channel["target"], root_);
    const bool poses =
        pointer.text.empty() || (pointer.kind == Pointer::Kind::Node && !pointer.is_visibility());
    ChannelPlan plan{.times = &times};
    const bool is_kept = poses ? plan_pose(plan, channel, sampler, pointer, weight_runs)
                               : plan_parameter(plan, channel, sampler, pointer);
    if (is_kept) {
        clip.channels.push_back(plan);
    }
    if (!is_kept || !poses) {
        clip.other_times.push_back(&times);
    }
}

bool Clips::plan_pose(ChannelPlan& plan, const Json& channel, const Json& sampler,
                      const Pointer& pointer, const WeightRuns& weight_runs) {
    const Json target = channel["target"];
    std::string_view path = target["path"].text();
    std::uint32_t node = target["node"] ? target["node"].index_in(root_["nodes"]) : no_index;
    std::uint32_t one_weight = no_index;
    if (!pointer.text.empty()) {
        node = pointer.index;
        path = pointer.within.substr(pointer.within.starts_with('/') ? 1 : 0);
        if (constexpr std::string_view weights = "weights/"; path.starts_with(weights)) {
            std::string_view number = path.substr(weights.size());
            one_weight = take_index(number);
            path = number.empty() && one_weight != no_index ? "weights" : path;
        }
    }
    const std::optional<Property> property = read_property(path);
    if (!property) {
        notes_.add(
            channel,
            "the path {} is not translation, rotation, scale or weights, so the channel is ignored",
            excerpt(path));
        return false;
    }
    if (node == no_index) {
        notes_.add(channel, "a channel with no node is ignored");
        return false;
    }
    plan.property = *property;
    if (property != Property::MorphWeights) {
        if (hierarchy_.matters(node)) {
            plan.target = node;
            hierarchy_.animate(node);
            plan_keys(plan, sampler, property == Property::Rotation ? 4 : 3);
        }
        return hierarchy_.matters(node);
    }
    const auto run = weight_runs.find(node);
    if (run == weight_runs.end()) {
        if (hierarchy_.matters(node)) {
            notes_.add(channel,
                       "its node has no morph targets, so the channel of weights is ignored");
        }
        return false;
    }
    if (one_weight != no_index && one_weight >= run->second.count) {
        target.malformed("{} names nothing, as the node has {} weights", excerpt(pointer.text),
                         run->second.count);
    }
    plan.target = run->second.first + (one_weight == no_index ? 0 : one_weight);
    plan_keys(plan, sampler, one_weight == no_index ? run->second.count : 1);
    return true;
}

bool Clips::plan_parameter(ChannelPlan& plan, const Json& channel, const Json& sampler,
                           const Pointer& pointer) {
    using Kind = Pointer::Kind;
    const std::optional<std::uint32_t> width = pointer.kind == Kind::Node ? 1U
                                               : pointer.kind == Kind::Other
                                                   ? 0U
                                                   : targets_.plan(pointer);
    if (width == 0U) {
        notes_.add(channel, "{} cannot be animated, so the channel is ignored",
                   excerpt(pointer.text));
    }
    if (width.value_or(0) == 0) {
        return false;
    }
    plan.property = pointer.kind == Kind::Node       ? Property::Visibility
                    : pointer.kind == Kind::Material ? Property::Material
                    : pointer.kind == Kind::Light    ? Property::Light
                                                     : Property::Camera;
    plan.target = pointer.index;
    plan.parameter = pointer.within;
    plan_keys(plan, sampler, *width);
    if (plan.property != Property::Visibility) {
        budget_.spend(plan.times->count(), bytes_per_sample, sampler);
    }
    return true;
}

void Clips::plan_keys(ChannelPlan& plan, const Json& sampler, std::uint32_t width) {
    const bool morphs = plan.property == Property::MorphWeights;
    plan.interpolation = read_interpolation(sampler["interpolation"]);
    plan.values = &accessors_.open(sampler["output"], morphs ? Widths{1, 4} : Widths{width});
    plan.floats_per_key =
        std::uint64_t{width} * (plan.interpolation == Interpolation::CubicSpline ? 3 : 1);

    const std::uint64_t keys = plan.times->count();
    const std::uint64_t floats = plan.values->count() * plan.values->format().width;
    // Spare keys at the end are harmless, but spare weights would shift every key after the first.
    if (floats / keys < plan.floats_per_key || (morphs && floats / keys > plan.floats_per_key)) {
        sampler["output"].malformed("has {} numbers for {} keys of {} numbers each", floats, keys,
                                    plan.floats_per_key);
    }
    if (floats / plan.floats_per_key > keys) {
        notes_.add(sampler, "it has more values than times, and the spare ones are ignored");
    }
    // The clip copies the keys into a layout of its own, with an entry for each thing driven.
    constexpr std::uint64_t bytes_per_entry = 64;
    budget_.spend(width, bytes_per_entry, sampler);
    budget_.spend(keys, 2 * (1 + plan.floats_per_key) * sizeof(float), sampler);
}

Channel Clips::decode_channel(const ChannelPlan& plan) const {
    const bool moves = plan.property < Property::MorphWeights;
    Channel channel{.property = plan.property,
                    .target = moves ? hierarchy_.joint(plan.target) : plan.target,
                    .interpolation = plan.interpolation,
                    .times = read_floats<float>(plan.times->elements(), {plan.times->count()}),
                    .parameter = std::string(plan.parameter)};

    const std::size_t floats = channel.times.size() * plan.floats_per_key;
    const std::size_t width = plan.values->format().width;
    const std::size_t elements = (floats + width - 1) / width;
    channel.values.resize(elements * width);
    convert_to_floats(plan.values->elements(), {elements},
                      reinterpret_cast<std::byte*>(channel.values.data()), width * sizeof(float));
    channel.values.resize(floats);
    return channel;
}

std::vector<ClipRef> Clips::decode() const {
    std::vector<ClipRef> clips;
    for (const ClipPlan& plan : plans_) {
        ClipDesc desc{std::string(plan.json.name())};
        ClipDesc pointed{desc.name};
        for (const ChannelPlan& channel : plan.channels) {
            (is_of_pose(channel.property) ? desc : pointed)
                .channels.push_back(decode_channel(channel));
        }
        if (!pointed.channels.empty()) {
            const ClipRef checked = plan.json.check(Clip::create(pointed));
            std::ranges::move(targets_.translate(checked->parameter_channels(), plan.json),
                              std::back_inserter(desc.channels));
        }
        float kept_end = 0.0F;
        for (const Channel& channel : desc.channels) {
            kept_end = std::max(kept_end, channel.times.back());
        }
        float end = kept_end;
        for (Accessor* times : plan.other_times) {
            end = std::max(end, last_time(*times));
        }
        if (end > kept_end && !desc.channels.empty()) {
            hold_until(desc.channels.front(), end);
        }
        clips.push_back(plan.json.check(Clip::create(desc)));
    }
    return clips;
}

} // namespace stillframe::gltf
