#include "extract/model/frame_check.hpp"

#include <cstring>
#include <utility>

namespace stillframe::test {
namespace {

/// Zero for the mesh itself, and negative for a mesh that is none of its levels.
int level_of(const Mesh& finest, const Mesh* drawn) {
    const std::vector<DetailLevel>& coarser = finest.desc().coarser;
    for (std::size_t i = 0; i < coarser.size(); ++i) {
        if (coarser[i].mesh.get() == drawn) {
            return int(i) + 1;
        }
    }
    return drawn == &finest ? 0 : -1;
}

/// Whether one part is smaller than the other, and has its centre in the other's box.
bool lies_inside(const ShownPart& inner, const ShownPart& outer) {
    const auto diagonal = [](const ShownPart& part) {
        const glm::dvec3 size = part.mesh->bounds().size();
        const glm::dmat3 axes = part.world.matrix.linear();
        return std::hypot(glm::length(axes[0]) * size.x, glm::length(axes[1]) * size.y,
                          glm::length(axes[2]) * size.z);
    };
    const glm::dvec3 center =
        glm::inverse(outer.world.matrix.linear()) *
        (inner.world.matrix.apply(inner.mesh->bounds().center()) - outer.world.matrix.position());
    return diagonal(inner) < diagonal(outer) && outer.mesh->bounds().contains(center);
}

} // namespace

void FrameCheck::check_list(const View& view, const Duty& duty, Slice<Draw> View::* list) {
    const bool by_depth = list == &View::blended && view.kind == ViewKind::Camera;
    std::vector<const ShownPart*> blended;
    AlphaMode last_alpha = AlphaMode::Opaque;
    for (const Draw& draw : frame_[view.*list]) {
        part_ = nullptr;
        if (draw.count == 0 || draw.first + draw.count > frame_.instance_order().size() ||
            draw.mesh >= frame_.meshes().size() || draw.material >= frame_.materials().size()) {
            fail("a draw is empty, or names something past the end of an array");
        }
        const FrameMaterial& material = frame_.materials()[draw.material];
        const AlphaMode alpha = material.surface.alpha;
        if ((alpha == AlphaMode::Blend) != (list == &View::blended) ||
            alpha < std::exchange(last_alpha, alpha)) {
            fail("a draw is in the wrong list for its alpha mode, or an opaque follows a masked");
        }
        for (const std::uint32_t index : frame_.instances_of(draw)) {
            const ShownPart& part = check_entry(view, duty, draw, index);
            if (list == &View::deferred) {
                check_proxy(view, draw, part);
            }
            if (by_depth) {
                blended.push_back(&part);
            }
        }
        const std::span bytes = part_->material->bytes();
        if (material.surface != part_->material->surface() ||
            frame_.bytes_of(material).size() != bytes.size() ||
            std::memcmp(frame_.bytes_of(material).data(), bytes.data(), bytes.size()) != 0) {
            fail("its material has the right version and the wrong values");
        }
    }
    check_depth_order(view, blended);
}

/// From back to front, except that what lies inside something may come before it.
void FrameCheck::check_depth_order(const View& view, std::span<const ShownPart* const> blended) {
    const auto is_known = [&](const ShownPart* part) {
        return !part->is_deformed() && shown_.objects[part->object].pose_is_known;
    };
    double farthest_later = -Box::infinity;
    for (std::size_t i = blended.size(); i-- > 0;) {
        part_ = blended[i];
        if (!is_known(part_)) {
            continue;
        }
        const glm::dvec3 offset = part_->sphere.center - eye_of(view);
        const double depth = glm::dot(offset, forward_of(view));
        const double slack =
            2 * part_->world.tolerance + 0.01 * part_->world.stretch + 1e-4 * glm::length(offset);
        if (depth + slack < farthest_later &&
            std::ranges::none_of(
                blended.subspan(i + 1),
                [&](const ShownPart* later) {
                    return !shown_.objects[later->object].pose_is_known ||
                           lies_inside(*part_, *later);
                })) {
            fail(fmt::format("it is blended at depth {}, before something at depth {}", depth,
                             farthest_later));
        }
        farthest_later = std::max(farthest_later, depth - slack);
    }
}

const ShownPart& FrameCheck::check_entry(const View& view, const Duty& duty, const Draw& draw,
                                         std::uint32_t index) {
    part_ = nullptr;
    if (index >= checked_for_.size()) {
        fail(fmt::format("a draw names instance {} of {}", index, checked_for_.size()));
    }
    const Instance& instance = frame_.instances()[index];
    const auto found = by_handle_.find(instance.object.bits());
    if (found == by_handle_.end() || instance.part >= found->second->listed->materials.size()) {
        fail(fmt::format("it draws part {} of handle {}, and the scene has no such thing",
                         instance.part, instance.object.index));
    }
    const ShownObject& object = *found->second;
    const ShownPart& part = shown_.parts[object.first_part + instance.part];
    part_ = &part;

    int& level = levels_in(view)[object.first_part + instance.part];
    if (level != not_drawn) {
        fail("it is drawn twice");
    }
    if (level = level_of(*part.mesh, frame_.meshes()[draw.mesh].get()); level < 0) {
        fail("it is drawn with the wrong mesh");
    }
    if (frame_.materials()[draw.material].version != part.material->version()) {
        fail("it is drawn with the wrong material");
    }
    if (!is_eligible(view, duty, *object.listed)) {
        fail("it is drawn, though it is invisible, on other layers, or casts no shadow");
    }
    if (checked_for_[index] == nullptr || checked_for_[index]->origin != view.origin) {
        check_instance(view, part, index);
    }
    checked_for_[index] = &view;
    if (object.pose_is_known) {
        check_winding(draw, part);
    }
    // Selection may keep what is not seen, but not what is nowhere near.
    const Sphere& bounds = object.rigid_bounds;
    if (duty.camera != nullptr && settings_.culling && !bounds.empty() && !object.world.in_motion &&
        duty.region.distance_outside(bounds.center) >
            3 * bounds.radius + 1 + 3e-6 * distance_between(bounds.center, {0, 0, 0})) {
        fail("it is drawn, though it is far outside the view");
    }
    count(view, draw, part);
    return part;
}

void FrameCheck::check_instance(const View& view, const ShownPart& part, std::uint32_t index) {
    const ShownObject& object = shown_.objects[part.object];
    const Instance& instance = frame_.instances()[index];
    if (instance.user_data != object.listed->settings.user_data ||
        instance.layers != object.listed->settings.layers) {
        fail("its instance has the wrong user data or layers");
    }
    if (!object.pose_is_known) {
        return;
    }
    const Matrix matrix(frame_.transforms()[index], view.origin);
    if (!part.world.matches(matrix, distance_between(matrix.position(), view.origin))) {
        fail("its matrix is " + text_of(matrix));
    }

    if ((instance.palette == no_index) != part.palette.empty()) {
        fail(part.palette.empty() ? "it has a palette, and no skin" : "it has no palette");
    }
    if (!part.palette.empty()) {
        const std::span table = frame_.palette_table();
        const auto run =
            std::ranges::lower_bound(table, instance.palette, {}, &Palette::first_joint);
        if (run == table.end() || run->first_joint != instance.palette ||
            run->object != instance.object || run->joint_count != part.palette.size() ||
            run->first_joint + run->joint_count > frame_.palettes().size()) {
            fail("the palette table does not list its palette");
        }
    }
    for (std::size_t i = 0; i < part.palette.size(); ++i) {
        const Matrix joint(frame_.palettes()[instance.palette + i]);
        if (!joint.is_near(part.palette[i], 1e-3, 5e-3)) {
            fail(fmt::format("joint {} of its palette is {}, and should be {}", i, text_of(joint),
                             text_of(part.palette[i])));
        }
    }

    const std::size_t targets = part.mesh->desc().morph_targets.size();
    const bool has_weights = instance.morph_weights != no_index;
    if (has_weights && instance.morph_weights + targets > frame_.morph_weights().size()) {
        fail("its morph weights run past the end of the frame's");
    }
    for (std::size_t i = 0; i < targets; ++i) {
        const float found = has_weights ? frame_.morph_weights()[instance.morph_weights + i] : 0.0F;
        const float wanted = part.weights.empty() ? 0.0F : part.weights[i];
        if (!(std::abs(found - wanted) < 1e-3F)) {
            fail(fmt::format("its morph weight {} is {}, and should be {}", i, found, wanted));
        }
    }
}

void FrameCheck::check_winding(const Draw& draw, const ShownPart& part) {
    const double volume = part.world.matrix.determinant();
    const double stretch = part.world.stretch;
    const bool skin_is_mirrored = !part.palette.empty() && part.palette[0].determinant() < 0.0;
    // The winding of what is nearly flat is a matter of rounding.
    if (std::abs(volume) > 1e-4 * stretch * stretch * stretch &&
        draw.mirrored != ((volume < 0.0) != skin_is_mirrored)) {
        fail(draw.mirrored ? "it is drawn mirrored" : "it is not drawn mirrored");
    }
}

/// A deferred draw changes no picture only if its test's box holds it, and is seen from outside.
void FrameCheck::check_proxy(const View& view, const Draw& draw, const ShownPart& part) {
    if (draw.test - view.tests.first >= view.tests.count) {
        fail("it is deferred on a test that is not one of the view's");
    }
    const OcclusionTest& test = frame_.occlusion_tests()[draw.test];
    const bool is_perspective = view.projection[2][3] != 0.0F;
    if ((shown_.objects[part.object].pose_is_known && !encloses(view, test, part)) ||
        (is_perspective && Box{test.min, test.max}.contains(view.eye))) {
        fail(fmt::format("its proxy, from {} to {}, does not hold it, or holds the eye",
                         text_of(view.origin + glm::dvec3(test.min)),
                         text_of(view.origin + glm::dvec3(test.max))));
    }
    ++coverage_.deferred;
}

bool FrameCheck::encloses(const View& view, const OcclusionTest& test, const ShownPart& part) {
    const glm::dvec3 min = view.origin + glm::dvec3(test.min) - part.world.tolerance;
    const glm::dvec3 max = view.origin + glm::dvec3(test.max) + part.world.tolerance;
    return std::ranges::all_of(part.points, [&](const glm::dvec3& p) {
        return p.x >= min.x && p.y >= min.y && p.z >= min.z && p.x <= max.x && p.y <= max.y &&
               p.z <= max.z;
    });
}

void FrameCheck::count(const View& view, const Draw& draw, const ShownPart& part) {
    const ShownObject& object = shown_.objects[part.object];
    ++entries_;
    ++coverage_.entries;
    coverage_.blended += part.material->surface().alpha == AlphaMode::Blend ? 1 : 0;
    coverage_.mirrored += draw.mirrored ? 1 : 0;
    coverage_.of_large_models += object.listed->materials.size() >= 100 ? 1 : 0;
    coverage_.skinned += object.pose_is_known && !part.palette.empty() ? 1 : 0;
    coverage_.morphed += object.pose_is_known && !part.weights.empty() ? 1 : 0;
    coverage_.children += object.listed->parent != nullptr ? 1 : 0;
    coverage_.between_steps += object.world.in_motion && request_.blend < 1.0F ? 1 : 0;
    coverage_.in_cascades += view.kind == ViewKind::Cascade ? 1 : 0;
    coverage_.in_local_shadows += view.kind == ViewKind::LocalShadow ? 1 : 0;
}

} // namespace stillframe::test
