#pragma once

#include "gltf/io/accessors.hpp"
#include "gltf/scene/hierarchy.hpp"

#include <map>
#include <vector>

namespace stillframe::gltf {

/// The skins that a scene uses.
class Skins {
public:
    Skins(const Json& root, Accessors& accessors, Hierarchy& hierarchy)
        : root_(root), accessors_(accessors), hierarchy_(hierarchy) {}

    /// The model's number for the skin that `index` refers to. Its nodes become joints.
    [[nodiscard]] std::uint32_t plan(const Json& index);
    [[nodiscard]] std::size_t joint_count(std::uint32_t skin) const {
        return plans_[skin].nodes.size();
    }
    /// Call it after `Hierarchy::fold`.
    [[nodiscard]] std::vector<Skin> decode() const;

private:
    struct Plan {
        Json json;
        std::vector<std::uint32_t> nodes;
        Accessor* inverse_binds = nullptr;
    };

    Json root_;
    Accessors& accessors_;
    Hierarchy& hierarchy_;
    std::map<std::uint32_t, std::uint32_t> numbers_;
    std::vector<Plan> plans_;
};

} // namespace stillframe::gltf
