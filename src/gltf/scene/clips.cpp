#include "gltf/scene/clips.hpp"

#include <algorithm>
#include <optional>

namespace stillframe::gltf {
namespace {

std::optional<Property> read_property(const Json& path) {
    const std::string_view name = path.text();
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
    const Json target = channel["target"];
    const std::optional<Property> property = read_property(target["path"]);
    const std::uint32_t node = target["node"] ? target["node"].index_in(root_["nodes"]) : no_index;
    const bool morphs = property == Property::MorphWeights;
    if (!property) {
        notes_.add(channel,
                   "the path {} is not translation, rotation, scale or weights, so the channel is "
                   "ignored",
                   excerpt(target["path"].text()));
    } else if (node == no_index) {
        notes_.add(channel, "a channel with no node is ignored");
    } else if (morphs && hierarchy_.matters(node) && !weight_runs.contains(node)) {
        notes_.add(channel, "its node has no morph targets, so the channel of weights is ignored");
    }
    if (!property || node == no_index ||
        !(morphs ? weight_runs.contains(node) : hierarchy_.matters(node))) {
        clip.other_times.push_back(&times);
        return;
    }

    ChannelPlan plan{*property, read_interpolation(sampler["interpolation"]), node, &times};
    if (morphs) {
        plan.target = weight_runs.at(node).first;
        plan_keys(plan, sampler, weight_runs.at(node).count);
    } else {
        hierarchy_.make_joint(node);
        plan_keys(plan, sampler, property == Property::Rotation ? 4 : 3);
    }
    clip.channels.push_back(plan);
}

void Clips::plan_keys(ChannelPlan& plan, const Json& sampler, std::uint32_t width) {
    const bool morphs = plan.property == Property::MorphWeights;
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
    const bool morphs = plan.property == Property::MorphWeights;
    Channel channel{.property = plan.property,
                    .target = morphs ? plan.target : hierarchy_.joint(plan.target),
                    .interpolation = plan.interpolation,
                    .times = read_floats<float>(plan.times->elements(), {plan.times->count()})};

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
        float kept_end = 0.0F;
        for (const ChannelPlan& channel : plan.channels) {
            desc.channels.push_back(decode_channel(channel));
            kept_end = std::max(kept_end, desc.channels.back().times.back());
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
