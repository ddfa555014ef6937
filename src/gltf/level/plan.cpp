#include "gltf/level/plan.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <numeric>

namespace stillframe::gltf {
namespace {

Result<> check_model_fits(const ModelDesc& model, const Tree& tree) {
    if (model.parts.size() != tree.part_count || model.joints.size() != tree.joint_count ||
        model.morph_weights.size() != tree.weight_count) {
        return fail(ErrorCode::InvalidArgument,
                    "model {} has {} parts, {} joints and {} morph weights, but the asset's nodes "
                    "were loaded with {}, {} and {}",
                    in_quotes(model.name), model.parts.size(), model.joints.size(),
                    model.morph_weights.size(), tree.part_count, tree.joint_count,
                    tree.weight_count);
    }
    return {};
}

void trace_branches(const Tree& tree, std::vector<LevelPlan::Entry>& entries) {
    for (const Tree::Mounted& mounted : tree.mounted) {
        entries[mounted.node].moves = mounted.is_animated;
    }
    for (std::uint32_t node = 0; node < entries.size(); ++node) {
        const std::uint32_t parent = tree.nodes[node].parent;
        entries[node].moves |= parent != no_index && entries[parent].moves;
        entries[node].end = node + 1;
    }
    for (std::size_t node = entries.size(); node-- > 0;) {
        if (const std::uint32_t parent = tree.nodes[node].parent; parent != no_index) {
            entries[parent].end = std::max(entries[parent].end, entries[node].end);
        }
    }
}

Result<> choose_looks(const Tree& tree, LevelPlan& plan) {
    const ModelDesc& whole = plan.model->desc();
    for (const Tree::Drawn& drawn : tree.drawn) {
        const Result<const Look*> look = plan.looks.of(drawn, tree, whole, plan.rest);
        STILLFRAME_TRY(look);
        const bool deforms = drawn.is_skinned || !(*look)->model->desc().morph_weights.empty();
        plan.entries[drawn.node].look = *look;
        plan.entries[drawn.node].moves |= deforms && !whole.clips.empty();
        if (deforms || drawn.is_switched) {
            plan.posed.push_back(drawn);
        }
    }
    return {};
}

} // namespace

Result<std::shared_ptr<const LevelPlan>> plan_of(const Asset& asset) {
    if (!asset.model || !asset.tree) {
        return fail(ErrorCode::InvalidArgument,
                    "the asset has no model or no nodes: it must come from a load");
    }
    const Tree& tree = *asset.tree;
    const std::scoped_lock lock(tree.plan_mutex);
    if (tree.plan && tree.plan->model == asset.model) {
        return tree.plan;
    }
    STILLFRAME_TRY(check_model_fits(asset.model->desc(), tree));
    Result<Pose> rest = evaluate_pose(*asset.model);
    STILLFRAME_TRY(rest);

    auto plan = std::make_shared<LevelPlan>();
    plan->model = asset.model;
    plan->rest = *std::move(rest);
    plan->parameters = DrivenParameters(*asset.model, tree);
    plan->entries.resize(tree.nodes.size());
    trace_branches(tree, plan->entries);
    STILLFRAME_TRY(choose_looks(tree, *plan));
    plan->by_name.resize(tree.nodes.size());
    std::iota(plan->by_name.begin(), plan->by_name.end(), 0U);
    std::ranges::sort(plan->by_name, {}, [&](std::uint32_t node) {
        return std::pair(std::string_view(tree.nodes[node].name), node);
    });
    tree.plan = std::move(plan);
    return tree.plan;
}

} // namespace stillframe::gltf
