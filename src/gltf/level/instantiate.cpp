#include <stillframe/gltf/level.hpp>

#include "base/rollback.hpp"
#include "gltf/level/posing.hpp"
#include "gltf/scene/placement.hpp"

#include <algorithm>
#include <numeric>

namespace stillframe::gltf {
namespace {

/// Takes the first of a list that is in order of node, if it is that node's.
template <class Entry>
const Entry* take_entry(std::span<const Entry>& left, std::uint32_t node) {
    if (left.empty() || left.front().node != node) {
        return nullptr;
    }
    return std::exchange(left, left.subspan(1)).data();
}

/// Makes the objects of a tree's nodes, which it must be given in order.
class ObjectMaker {
public:
    ObjectMaker(Scene& scene, const Tree& tree, const LevelPlan& plan,
                std::span<MaterialId> materials)
        : scene_(scene), tree_(tree), plan_(plan), materials_(materials), lamps_(tree.lamps),
          mounted_(tree.mounted), sheared_(tree.sheared) {}

    /// `desc` has the parent, and what the whole level was asked to be. Whatever a failure leaves
    /// behind is a child of that parent.
    Result<ObjectId> make(std::uint32_t node, ObjectDesc desc) {
        const LevelPlan::Entry& entry = plan_.entries[node];
        desc.appearance = {.model = entry.look != nullptr ? entry.look->model : nullptr};
        desc.transform = tree_.nodes[node].transform;
        desc.mobility = entry.moves ? Mobility::Moving : desc.mobility;
        desc.settings.visible = !std::ranges::binary_search(tree_.waiting, node);

        const std::optional<Affine> placement = placement_of(node);
        if (placement) {
            desc.transform = placement->decomposed();
        }
        const Tree::Lamp* lamp = take_entry(lamps_, node);
        Result<ObjectId> object = lamp != nullptr ? make_light(*lamp, desc) : scene_.create(desc);
        STILLFRAME_TRY(object);
        if (std::ranges::binary_search(tree_.switched_off, node)) {
            STILLFRAME_TRY(scene_.set_visible(*object, false));
        }
        if (placement && has_shear(placement->linear)) {
            STILLFRAME_TRY(scene_.set_affine(*object, *placement));
        }
        if (entry.look != nullptr) {
            STILLFRAME_TRY(pose_skin(scene_, *object, *entry.look, plan_.rest));
            STILLFRAME_TRY(plan_.parameters.dress(scene_, *object, *entry.look->model, materials_));
        }
        return object;
    }

private:
    /// Lacking where the node's own transform will do.
    std::optional<Affine> placement_of(std::uint32_t node) {
        const Tree::Sheared* sheared = take_entry(sheared_, node);
        const Tree::Mounted* mounted = take_entry(mounted_, node);
        if (mounted == nullptr) {
            return sheared != nullptr ? std::optional(sheared->placement) : std::nullopt;
        }
        if (mounted->starts_as_node) {
            return std::nullopt;
        }
        return placement_in(plan_.rest, *mounted).value_or(Affine());
    }

    Result<ObjectId> make_light(const Tree::Lamp& lamp, const ObjectDesc& desc) {
        const Result<LightId> made =
            scene_.add_light(scaled_for(plan_.model->desc(), lamp.light), desc.transform);
        STILLFRAME_TRY(made);
        const ObjectId object = *made;
        Rollback added([&] { std::ignore = scene_.destroy(object); });
        STILLFRAME_TRY(scene_.set_settings(object, desc.settings));
        STILLFRAME_TRY(scene_.set_mobility(object, desc.mobility));
        STILLFRAME_TRY(scene_.set_appearance(object, desc.appearance));
        STILLFRAME_TRY(scene_.set_parent(object, desc.parent));
        added.commit();
        return object;
    }

    Scene& scene_;
    const Tree& tree_;
    const LevelPlan& plan_;
    std::span<MaterialId> materials_;
    std::span<const Tree::Lamp> lamps_;
    std::span<const Tree::Mounted> mounted_;
    std::span<const Tree::Sheared> sheared_;
};

} // namespace

Result<Level> instantiate(Scene& scene, const Asset& asset, const Transform& transform,
                          Mobility mobility, const ObjectSettings& settings) {
    return or_out_of_memory([&]() -> Result<Level> {
        const auto plan = plan_of(asset);
        STILLFRAME_TRY(plan);
        const std::span nodes = asset.nodes();
        Level level;
        level.tree_ = asset.tree;
        level.plan_ = *plan;
        level.objects_.reserve(nodes.size());
        level.by_object_.resize(nodes.size());
        level.materials_.resize((*plan)->parameters.material_count());

        ObjectDesc desc{.transform = transform, .mobility = mobility, .settings = settings};
        const Result<ObjectId> root = scene.create(desc);
        if (!root) {
            return fail_in(root.error(), "the root of {}", in_quotes(asset.model->desc().name));
        }
        Rollback made([&] { std::ignore = scene.destroy(*root); });
        STILLFRAME_TRY(scene.set_visible(*root, settings.visible));
        ObjectMaker maker(scene, *asset.tree, **plan, level.materials_);
        for (std::uint32_t node = 0; node < nodes.size(); ++node) {
            const std::uint32_t parent = nodes[node].parent;
            desc.parent = parent == no_index ? *root : level.objects_[parent];
            const Result<ObjectId> object = maker.make(node, desc);
            if (!object) {
                return fail_in(object.error(), "node {} ({}) of {}", node,
                               in_quotes(nodes[node].name), in_quotes(asset.model->desc().name));
            }
            level.objects_.push_back(*object);
        }
        made.commit();

        level.root_ = *root;
        std::iota(level.by_object_.begin(), level.by_object_.end(), 0U);
        if (!std::ranges::is_sorted(level.objects_)) {
            std::ranges::sort(level.by_object_, {},
                              [&](std::uint32_t node) { return level.objects_[node]; });
        }
        return level;
    });
}

} // namespace stillframe::gltf
