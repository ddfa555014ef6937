#include <stillframe/gltf/level.hpp>

#include "base/rollback.hpp"
#include "gltf/level/posing.hpp"

#include <algorithm>

namespace stillframe::gltf {

std::span<const Node> Level::nodes() const {
    return tree_ ? std::span(tree_->nodes) : std::span<const Node>();
}

Result<ObjectId> Level::find(std::string_view name, ObjectId within) const {
    if (!plan_) {
        return fail(ErrorCode::UnknownName, "an empty level has no node named {}", in_quotes(name));
    }
    const std::span all = nodes();
    const std::string& file = plan_->model->desc().name;
    const Node* top = node_of(within);
    if (top == nullptr && within && within != root_) {
        return fail(ErrorCode::InvalidArgument,
                    "{} cannot be looked for within object {}, which is not of this level of {}",
                    in_quotes(name), within.index, in_quotes(file));
    }
    const std::uint32_t first =
        top != nullptr ? static_cast<std::uint32_t>(top - all.data()) + 1 : 0;
    const std::size_t end = top != nullptr ? plan_->entries[first - 1].end : all.size();
    const auto found = std::ranges::lower_bound(
        plan_->by_name, std::pair(name, first), {},
        [&](std::uint32_t node) { return std::pair(std::string_view(all[node].name), node); });
    if (found == plan_->by_name.end() || all[*found].name != name || *found >= end) {
        return fail(ErrorCode::UnknownName, "{} has no node named {}{}", in_quotes(file),
                    in_quotes(name), top != nullptr ? " below " + in_quotes(top->name) : "");
    }
    return objects_[*found];
}

const Node* Level::node_of(ObjectId object) const {
    const auto found = std::ranges::lower_bound(by_object_, object, {},
                                                [&](std::uint32_t node) { return objects_[node]; });
    return found != by_object_.end() && objects_[*found] == object ? &nodes()[*found] : nullptr;
}

Result<> Level::set_animation(Scene& scene, const Animation& animation) const {
    return or_out_of_memory([&]() -> Result<> {
        if (!plan_ || !scene.contains(root_)) {
            return fail(ErrorCode::StaleHandle,
                        "the level's root is gone, or belongs to another scene");
        }
        STILLFRAME_TRY(pose_level(scene, objects_, *tree_, *plan_, animation));
        return plan_->parameters.play(scene, *plan_->model, animation, objects_, materials_);
    });
}

} // namespace stillframe::gltf
