#include "vulkan/passes/scene_draws.hpp"

#include "vulkan/frame/view_block.hpp"

#include <stillframe/resource/pbr.hpp>

namespace stillframe::vulkan {
namespace {

constexpr Features slot_bit(PbrSlot slot) {
    return 1U << static_cast<unsigned>(slot);
}

Program shadow_program(Surface surface, Features deformation) {
    if (surface.alpha != AlphaMode::Opaque) {
        return Program::CutoutShadow;
    }
    return deformation != 0 ? Program::DeformedShadow : Program::Shadow;
}

/// Turns one view's draws into a list. They come grouped by state, which is worked out only where
/// it may have changed.
class DrawPlanner {
public:
    DrawPlanner(FramePlan& plan, const View& view, DrawPurpose purpose)
        : plan_(plan), view_(view), purpose_(purpose),
          offset_(plan.instances.add_view(view).offset) {}

    void add(const Draw& draw) {
        const DeviceMesh& mesh = plan_.mesh(draw.mesh);
        const bool triangles = (mesh.features() & (feature::lines | feature::points)) == 0;
        // Lines and points have no width in the world, so they block no light.
        if (mesh.full().index_count == 0 || (!triangles && purpose_.program == Program::Shadow)) {
            return;
        }
        if (const Look look{draw.material, mesh.features(), mesh.has_later_uv_sets(),
                            draw.mirrored};
            look != look_) {
            take_on(look);
        }
        const Geometry& geometry = key_.program == Program::Shadow ? mesh.outline() : mesh.full();
        state_.geometry = geometry.buffer;
        state_.extras =
            (key_.features & feature::extras) != 0 ? plan_.extras_of(draw.mesh) : nullptr;

        std::uint32_t test = no_index;
        if (purpose_.gated) {
            // A line or a point is a pixel wide, so it can show where its proxy covers no sample.
            test = triangles && draw.test != no_index ? draw.test - view_.tests.first : no_index;
            test = test < GatedDraw::no_test ? test : no_index;
            add_gated(draw, static_cast<std::uint16_t>(test));
        } else {
            list.add(plan_, state_, geometry, {draw.first + offset_, draw.count});
        }
        if (purpose_.queries != nullptr && triangles) {
            plan_.submission.queries.count_triangles(
                *purpose_.queries, test, std::uint64_t{geometry.index_count / 3} * draw.count);
        }
    }

    DrawList list;

private:
    /// All of a draw that its pipeline and its material's binding depend on.
    struct Look {
        std::uint32_t material = no_index;
        Features mesh = 0;
        bool has_later_uv_sets = false;
        bool mirrored = false;

        friend bool operator==(const Look&, const Look&) = default;
    };

    void take_on(const Look& look) {
        look_ = look;
        const Surface surface = plan_.frame.materials()[look.material].surface;
        key_ = {purpose_.program, look.mesh};
        if (purpose_.program == Program::Shadow) {
            key_.program = shadow_program(surface, look.mesh);
            key_.clamps_depth = view_.kind == ViewKind::Cascade;
        }
        state_ = {.cull = surface.double_sided ? vk::CullModeFlagBits::eNone
                                               : vk::CullModeFlagBits::eBack,
                  .clockwise = look.mirrored != view_mirrors_,
                  .writes_depth =
                      purpose_.program != Program::Shade || surface.alpha != AlphaMode::Blend};
        if (key_.program != Program::Shadow && key_.program != Program::DeformedShadow) {
            const PlannedMaterial& material = plan_.material(look.material);
            state_.material = material.binding;
            key_.features |= material_features(material, purpose_);
            key_.features |=
                material.reads_later_uv_sets && look.has_later_uv_sets ? feature::extras : 0;
        }
        state_.pipeline = plan_.pipeline(key_);
    }

    void add_gated(const Draw& draw, std::uint16_t test) {
        const std::uint32_t geometry = plan_.geometry_words_of(draw.mesh);
        for (std::uint32_t done = 0; done < draw.count; done += GatedDraw::most_instances) {
            const std::uint32_t count = std::min(draw.count - done, GatedDraw::most_instances);
            list.add(
                plan_, state_,
                {geometry, draw.first + offset_ + done, static_cast<std::uint16_t>(count), test});
        }
    }

    FramePlan& plan_;
    const View& view_;
    DrawPurpose purpose_;
    std::uint32_t offset_;
    bool view_mirrors_ = mirrors(view_);
    Look look_;
    PipelineKey key_;
    DrawState state_;
};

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
    DrawPlanner planner(plan, view, purpose);
    for (const Slice<Draw> draws : lists) {
        for (const Draw& draw : plan.frame[draws]) {
            planner.add(draw);
        }
    }
    return planner.list;
}

} // namespace stillframe::vulkan
