#include "gltf/scene/visibility.hpp"

#include "gltf/scene/pointer.hpp"
#include "resource/clips/parameter_channels.hpp"

#include <algorithm>
#include <set>

namespace stillframe::gltf {
namespace {

Channel held_at(bool shows) {
    return {.times = {0.0F}, .values = {shows ? 1.0F : 0.0F}};
}

Channel while_both(const Channel& first, const Channel& second) {
    Channel both{.property = Property::Visibility, .interpolation = Interpolation::Step};
    std::ranges::set_union(first.times, second.times, std::back_inserter(both.times));
    for (const float time : both.times) {
        const bool shows =
            sample_channel(first, time).x != 0.0F && sample_channel(second, time).x != 0.0F;
        both.values.push_back(shows ? 1.0F : 0.0F);
    }
    return both;
}

} // namespace

Visibility::Visibility(const Json& root, const Hierarchy& hierarchy)
    : nodes_(root["nodes"].size()) {
    std::set<std::uint32_t> animated;
    for (const Json& animation : root["animations"].items()) {
        for (const Json& channel : animation["channels"].items()) {
            if (const Pointer pointer(channel["target"], root); pointer.is_visibility()) {
                animated.insert(pointer.index);
            }
        }
    }
    const Json list = root["nodes"];
    for (const std::uint32_t index : hierarchy.shown()) {
        const std::uint32_t parent = hierarchy.parent(index);
        Node& node = nodes_[index] = parent == no_index ? Node{} : nodes_[parent];
        const Json visible = list.at(index).extension("KHR_node_visibility")["visible"];
        const bool is_on = !visible || visible.flag();
        node.at_rest &= is_on;
        node.is_off = !is_on && !animated.contains(index);
        if (animated.contains(index)) {
            switches_.push_back({index, std::exchange(node.nearest_switch, index), is_on});
        } else {
            node.may_show &= is_on;
        }
    }
}

Visibility::Curves Visibility::combine(std::span<const Channel> channels, Budget& budget,
                                       const Json& place) const {
    std::map<std::uint32_t, const Channel*> given;
    for (const Channel& channel : channels) {
        if (channel.property == Property::Visibility) {
            given.emplace(channel.target, &channel);
        }
    }
    Curves curves;
    if (given.empty()) {
        return curves;
    }
    budget.spend(switches_.size(), sizeof(Channel), place);
    for (const auto& [node, above, is_on] : switches_) {
        const auto own = given.find(node);
        const auto inherited = curves.find(above);
        if (own != given.end() || inherited != curves.end()) {
            const Channel first = own != given.end() ? *own->second : held_at(is_on);
            const Channel second = inherited != curves.end()
                                       ? inherited->second
                                       : held_at(above == no_index || shows_at_rest(above));
            budget.spend(first.times.size() + second.times.size(), 8 * sizeof(float), place);
            curves.emplace(node, while_both(first, second));
        }
    }
    return curves;
}

} // namespace stillframe::gltf
