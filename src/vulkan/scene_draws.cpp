#include "vulkan/scene_draws.hpp"

#include "vulkan/view_block.hpp"

namespace stillframe::vulkan {
namespace {

constexpr Features slot_bit(PbrSlot slot) {
    return 1U << static_cast<unsigned>(slot);
}

Features deformation_of(const MeshDesc& mesh) {
    const bool has_extras = !mesh.morph_targets.empty() || mesh.influences > 4;
    return (mesh.influences > 0 ? feature::skinned : 0) | (has_extras ? feature::extras : 0);
}

Program shadow_program(Surface surface, Features deformation) {
    if (surface.alpha != AlphaMode::Opaque) {
        return Program::CutoutShadow;
    }
    return deformation != 0 ? Program::DeformedShadow : Program::Shadow;
}

void add_draw(FramePlan& plan, DrawList& list, const View& view, const Draw& draw,
              DrawPurpose purpose) {
    const MeshDesc& desc = plan.frame.meshes()[draw.mesh]->desc();
    const Surface surface = plan.frame.materials()[draw.material].surface;
    const bool triangles = desc.topology == Topology::Triangles;
    PipelineKey key{purpose.program, deformation_of(desc) | features_of(desc.topology)};
    if (purpose.program == Program::Shadow) {
        if (!triangles) {
            return; // They have no width in the world, so they block no light.
        }
        key.program = shadow_program(surface, key.features);
        key.clamps_depth = view.kind == ViewKind::Cascade;
    }

    DrawState state{
        .cull = surface.double_sided ? vk::CullModeFlagBits::eNone : vk::CullModeFlagBits::eBack,
        .clockwise = draw.mirrored != mirrors(view),
        .writes_depth = purpose.program != Program::Shade || surface.alpha != AlphaMode::Blend};
    if (key.program != Program::Shadow && key.program != Program::DeformedShadow) {
        const PlannedMaterial& material = plan.material(draw.material);
        state.material = draw.material;
        key.features |= material_features(material, purpose);
        key.features |=
            material.reads_later_uv_sets && desc.uv_sets.size() > 1 ? feature::extras : 0;
    }
    const DeviceMesh& mesh = plan.mesh(draw.mesh);
    state.extras = (key.features & feature::extras) != 0 ? &mesh : nullptr;
    state.pipeline = plan.pipeline(key);

    const Geometry& geometry = key.program == Program::Shadow ? mesh.outline() : mesh.full();
    std::uint32_t query = no_index;
    // A line or a point is a pixel wide, so it can show where its proxy covers no sample.
    if (purpose.queries != nullptr && triangles) {
        if (draw.test != no_index) {
            query = purpose.queries->first_query + draw.test - view.tests.first;
        }
        plan.submission.queries.count_triangles(
            *purpose.queries, query, std::uint64_t{geometry.index_count} / 3 * draw.count);
    }
    list.add(plan, state,
             {.geometry = geometry,
              .instances = {plan.tables.add_instances(plan.frame.instances_of(draw)), draw.count},
              .query = query});
}

} // namespace

Features material_features(const PlannedMaterial& material, DrawPurpose purpose) {
    Features kept = feature::masked | feature::blended | slot_bit(PbrSlot::BaseColor);
    if ((purpose.shading & feature::lit) != 0) {
        kept = ~Features{0};
    } else if (purpose.program == Program::Inspect ||
               (purpose.shading & feature::shows_normals) != 0) {
        kept |= slot_bit(PbrSlot::Normal);
    }
    return (material.features & kept) | purpose.shading;
}

DrawList plan_draws(FramePlan& plan, const View& view, std::initializer_list<Slice<Draw>> lists,
                    DrawPurpose purpose) {
    DrawList list;
    for (const Slice<Draw> draws : lists) {
        for (const Draw& draw : plan.frame[draws]) {
            add_draw(plan, list, view, draw, purpose);
        }
    }
    return list;
}

} // namespace stillframe::vulkan
