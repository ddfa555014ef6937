#include "extract/draws/overlays.hpp"

#include "scene/edits/checks.hpp"

namespace stillframe {

void Decals::gather(const FrameWork& work, const Plan& plan, const Components<Decal>& decals,
                    const ObjectStore& objects, Spaces& spaces) {
    candidates_.clear();
    for (const auto& [object, decal] : decals.entries()) {
        if (const auto bounds = spaces.riding_bounds(object.index, glm::length(decal.size) / 2);
            bounds && !plan.may_show(work, *bounds)) {
            continue;
        }
        Affine box = spaces.of_object(object.index).affine();
        for (glm::length_t axis = 0; axis < 3; ++axis) {
            box.linear[axis] *= decal.size[axis];
        }
        // A box with no volume holds no surface, and has no inverse to project with.
        if (objects.slot(object.index).is(&Page::visible) &&
            std::isnormal(glm::determinant(glm::dmat3(box.linear)))) {
            const Box unit{glm::dvec3{-0.5}, glm::dvec3{0.5}};
            candidates_.push_back({{decal.order, candidates_.count()},
                                   &decal,
                                   {object},
                                   box,
                                   Sphere::around(unit.transformed(box))});
        }
    }
    if (!std::ranges::is_sorted(candidates_, {}, &Candidate::paint_order)) {
        std::ranges::sort(candidates_, {}, &Candidate::paint_order);
    }
}

void Decals::select(const FrameWork& work, const Plan& plan, bool all_receive,
                    Retention& retention) const {
    FrameStorage& frame = work.frame;
    for (std::uint32_t index = 0; index < frame.views.count(); ++index) {
        View& view = frame.views[index];
        if (view.kind != ViewKind::Camera && view.kind != ViewKind::WholeScene) {
            continue;
        }
        const std::uint32_t first = frame.decals.count();
        for (const Candidate& candidate : candidates_) {
            if ((candidate.decal->layers & view.layers) != 0 &&
                plan.views[index].volume.may_touch(candidate.sphere)) {
                frame.decals.push_back({candidate.id, candidate.box,
                                        retention.material(candidate.decal->material.index)});
            }
        }
        view.decals = {first, frame.decals.count() - first};
        view.all_receive_decals = all_receive;
    }
}

Result<> copy_debug_draws(const FrameWork& work) {
    const std::span lines = work.request.debug_lines;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!is_finite(lines[i].from) || !is_finite(lines[i].to) || !is_finite(lines[i].color)) {
            return fail(ErrorCode::NotFinite, "debug line {} has NaN or infinity", i);
        }
    }
    const std::span meshes = work.request.debug_meshes;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (!meshes[i].mesh) {
            return fail(ErrorCode::InvalidArgument, "debug mesh {} is null", i);
        }
        if (!is_finite(meshes[i].color)) {
            return fail(ErrorCode::NotFinite, "debug mesh {}: its colour has NaN or infinity", i);
        }
        if (const Result<> checked = check_placement(meshes[i].transform); !checked) {
            return fail_in(checked.error(), "debug mesh {}", i);
        }
    }
    work.frame.debug_lines.assign(lines);
    work.frame.debug_meshes.assign(meshes);
    return {};
}

} // namespace stillframe
