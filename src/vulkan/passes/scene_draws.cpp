#include "vulkan/passes/scene_draws.hpp"

#include "vulkan/frame/view_block.hpp"

#include <depth.vert.hpp>

namespace stillframe::vulkan {
namespace {

/// How a material draws a mesh for one purpose.
struct Technique {
    PipelineKey key;
    MaterialBinding material;
    bool draws_outline = false;
};

bool has_triangles(const DeviceMesh& mesh) {
    return (mesh.features() & (feature::lines | feature::points)) == 0;
}

bool takes_part(Surface surface, MaterialTraits traits, const DeviceMesh& mesh,
                const DrawPurpose& purpose) {
    if (purpose.solid_only) {
        // Two triangles cannot hide each other.
        return surface.alpha == AlphaMode::Blend && !surface.transmits && traits.may_be_solid &&
               has_triangles(mesh) && mesh.full().index_count > 6;
    }
    switch (purpose.destination) {
    case Destination::Shadow:
        // Lines and points have no width in the world, so they block no light.
        return has_triangles(mesh) && casts_shadows(surface);
    case Destination::UnlitMarks:
        // What is blended over an unlit surface takes its share.
        return surface.alpha != AlphaMode::Additive &&
               (traits.unlit || surface.alpha >= AlphaMode::Blend);
    case Destination::Inspection:
        return surface.alpha != AlphaMode::Additive;
    default:
        return true;
    }
}

const InstancePlacement& placement_of(const Snapshot& frame, std::uint32_t entry) {
    return frame.blocks()[entry / InstanceBlock::capacity]
        .placements[entry % InstanceBlock::capacity];
}

bool encloses(const Box& box, const glm::dvec3& point) {
    return glm::all(glm::lessThan(box.min, point)) && glm::all(glm::lessThan(point, box.max));
}

/// Nothing, if it is left out.
std::optional<Technique> technique_of(FramePlan& plan, std::uint32_t index, const DeviceMesh& mesh,
                                      const DrawPurpose& purpose) {
    const Surface surface = plan.frame.materials()[index].surface;
    const MaterialProgram& program = plan.materials.program(index);
    const bool is_shadow = purpose.destination == Destination::Shadow;
    const bool needs_material = !is_shadow || shapes_shadow(surface, program);
    // Under a budget, a shadow waits for its caster's textures too.
    const bool may_wait = plan.settings.upload_budget != PlanSettings{}.upload_budget;
    if (!takes_part(surface, plan.materials.traits(index), mesh, purpose) ||
        ((needs_material || may_wait) && plan.materials[index].postponed)) {
        return std::nullopt;
    }
    PipelineKey key{.features = mesh.features(),
                    .destination = purpose.destination,
                    .vertices = Vertices::Full,
                    .clamps_depth = purpose.clamps_depth};
    if (!needs_material) {
        const bool rigid = mesh.features() == 0;
        key.vertex = shaders::depth_vert.words;
        key.vertices = rigid ? mesh.outline_vertices() : Vertices::Full;
        return Technique{.key = key, .draws_outline = rigid};
    }

    const PlannedMaterial& material = plan.materials[index];
    const bool deforms = (mesh.features() & (feature::skinned | feature::extras)) != 0;
    key.vertex = program.code.mesh.words;
    key.features |= (material.features & ~(deforms ? feature::billboard : 0)) | purpose.shading;
    key.features |= material.reads_later_uv_sets && mesh.has_later_uv_sets() ? feature::extras : 0;
    if (purpose.solid_only) {
        key.fragment = program.code.cutout.words;
        key.features |= feature::solid_only;
    } else if (!is_shadow && purpose.destination != Destination::Inspection) {
        key.features |= purpose.destination == Destination::UnlitMarks ? feature::marks_unlit : 0;
        key.fragment = program.code.shade.words;
        key.blend = surface.alpha >= AlphaMode::Blend ? AlphaMode::Premultiplied : key.blend;
    } else {
        key.features &= ~(feature::premultiplied | feature::fogless);
        if (!is_shadow || surface.alpha != AlphaMode::Opaque || surface.transmits) {
            key.fragment = (is_shadow ? program.code.cutout : program.code.inspect).words;
        }
    }
    return Technique{key, material.binding};
}

/// Turns one view's draws into a list. They come grouped by state, which is worked out only where
/// it may have changed.
class DrawPlanner {
public:
    DrawPlanner(FramePlan& plan, const View& view, DrawPurpose purpose)
        : plan_(plan), view_(view), purpose_(purpose),
          offset_(plan.instances.add_view(view).offset) {}

    void add(const Draw& draw) {
        const DeviceMesh* mesh = plan_.mesh(draw.mesh);
        if (mesh == nullptr || mesh->full().index_count == 0) {
            return;
        }
        if (const Look look{draw.material, mesh->features(), mesh->outline_vertices(),
                            mesh->has_later_uv_sets(), draw.mirrored};
            look != look_) {
            take_on(look, *mesh);
        }
        if (!technique_) {
            return;
        }
        const Geometry& geometry = technique_->draws_outline ? mesh->outline() : mesh->full();
        state_.geometry = geometry.buffer;
        state_.extras = (technique_->key.features & feature::extras) != 0
                            ? plan_.extras_of(draw.mesh)
                            : nullptr;

        const bool triangles = has_triangles(*mesh);
        std::uint32_t test = no_index;
        if (purpose_.gated) {
            // A line or a point is a pixel wide, so it can show where its proxy covers no sample.
            test = triangles && draw.test != no_index ? draw.test - view_.tests.first : no_index;
            test = test < GatedDraw::no_test ? test : no_index;
            add_gated(draw, static_cast<std::uint16_t>(test));
        } else if (shows_far_side_ && geometry.index_count > 6) {
            add_far_side_first(draw, geometry);
        } else {
            list.add(plan_, state_, geometry, {draw.first + offset_, draw.count});
        }
        if (purpose_.queries != nullptr && triangles) {
            plan_.submission.queries.count_triangles(
                *purpose_.queries, test, std::uint64_t{geometry.index_count / 3} * draw.count);
        }
    }

    void add_on_layers(const Draw& draw) {
        add_those(draw, [&](std::uint32_t entry) {
            const InstanceBlock& block = plan_.frame.blocks()[entry / InstanceBlock::capacity];
            return (block.instances[entry % InstanceBlock::capacity].layers & purpose_.layers) != 0;
        });
    }

    void add_flagged(const Draw& draw) {
        add_those(draw, [&](std::uint32_t entry) {
            return placement_of(plan_.frame, entry).*purpose_.flag == purpose_.flag_value;
        });
    }

    /// What stands for a light must not block it: the bulb or the housing round a lamp, which is
    /// small or glows, and the large unlit dome round a camera under a sun.
    void add_caster(const Draw& draw) {
        constexpr double widest_housing = 0.5;
        constexpr double narrowest_dome = 15.0;
        const MaterialTraits traits = plan_.materials.traits(draw.material);
        if (view_.kind == ViewKind::LocalShadow) {
            add_those(draw, [&](std::uint32_t entry) {
                const Box box = box_of(plan_.frame, draw, entry);
                return !encloses(box, view_.position) ||
                       (!traits.glows &&
                        glm::any(glm::greaterThan(box.size(), glm::dvec3(widest_housing))));
            });
        } else if (traits.unlit) {
            const glm::dvec3 eye = plan_.frame.find_view(view_.camera)->position;
            add_those(draw, [&](std::uint32_t entry) {
                const Box box = box_of(plan_.frame, draw, entry);
                return !encloses(box, eye) ||
                       glm::any(glm::lessThan(box.size(), glm::dvec3(narrowest_dome)));
            });
        } else {
            add(draw);
        }
    }

    DrawList list;

private:
    /// All of a draw that its technique and its state depend on.
    struct Look {
        std::uint32_t material = no_index;
        Features mesh = 0;
        Vertices outline = Vertices::None;
        bool has_later_uv_sets = false;
        bool mirrored = false;

        friend bool operator==(const Look&, const Look&) = default;
    };

    /// Adds each run of the draw's entries that are wanted.
    template <class Predicate>
    void add_those(const Draw& draw, const Predicate& is_wanted) {
        const auto entries = plan_.frame.entries().subspan(draw.first, draw.count);
        for (auto first = std::ranges::find_if(entries, is_wanted); first != entries.end();) {
            const auto end = std::find_if_not(first + 1, entries.end(), is_wanted);
            Draw run = draw;
            run.first += static_cast<std::uint32_t>(first - entries.begin());
            run.count = static_cast<std::uint32_t>(end - first);
            add(run);
            first = std::find_if(end, entries.end(), is_wanted);
        }
    }

    void take_on(const Look& look, const DeviceMesh& mesh) {
        look_ = look;
        technique_ = technique_of(plan_, look.material, mesh, purpose_);
        if (technique_) {
            const Surface surface = plan_.frame.materials()[look.material].surface;
            const std::size_t compiled = plan_.resources.pipelines.compiled_on_demand();
            const bool blends = technique_->key.blend != AlphaMode::Opaque;
            state_ = {.pipeline = plan_.pipeline(technique_->key),
                      .material = technique_->material,
                      .cull = surface.double_sided ? vk::CullModeFlagBits::eNone
                                                   : vk::CullModeFlagBits::eBack,
                      .clockwise = look.mirrored != view_mirrors_,
                      .writes_depth = !blends && purpose_.destination != Destination::UnlitMarks};
            shows_far_side_ = blends && surface.double_sided && has_triangles(mesh) &&
                              surface.alpha != AlphaMode::Additive;
            if (plan_.resources.pipelines.compiled_on_demand() > compiled &&
                plan_.limits.branches && (purpose_.shading & feature::lit) != 0) {
                compile_for_lamps(look.material, mesh);
            }
        }
    }

    /// With a new pipeline go those of its shadows, so that a lamp's coming into view makes none.
    void compile_for_lamps(std::uint32_t material, const DeviceMesh& mesh) {
        if (auto shadow = technique_of(plan_, material, mesh, {Destination::Shadow})) {
            for (const Vertices vertices :
                 {Vertices::Full, shadow->draws_outline ? Vertices::Welded : Vertices::Full}) {
                shadow->key.vertices = vertices;
                static_cast<void>(plan_.pipeline(shadow->key));
            }
        }
    }

    /// In a crowd, instances go a few at a time, since each turn costs two draws.
    void add_far_side_first(const Draw& draw, const Geometry& geometry) {
        const std::uint32_t at_once = (draw.count + 63) / 64;
        for (std::uint32_t done = 0; done < draw.count; done += at_once) {
            for (const auto side : {vk::CullModeFlagBits::eFront, vk::CullModeFlagBits::eBack}) {
                DrawState state = state_;
                state.cull = side;
                list.add(plan_, state, geometry,
                         {draw.first + offset_ + done, std::min(at_once, draw.count - done)});
            }
        }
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
    std::optional<Technique> technique_;
    DrawState state_;
    bool shows_far_side_ = false;
};

} // namespace

Box box_of(const Snapshot& frame, const Draw& draw, std::uint32_t entry) {
    const InstancePlacement& placement = placement_of(frame, entry);
    return frame.meshes()[draw.mesh]->bounds().transformed({placement.linear, placement.position});
}

DrawList plan_draws(FramePlan& plan, const View& view, std::initializer_list<Slice<Draw>> lists,
                    DrawPurpose purpose) {
    DrawPlanner planner(plan, view, purpose);
    for (const Slice<Draw> draws : lists) {
        for (const Draw& draw : plan.frame[draws]) {
            if (purpose.layers != all_layers) {
                planner.add_on_layers(draw);
            } else if (purpose.flag != nullptr) {
                planner.add_flagged(draw);
            } else if (purpose.destination == Destination::Shadow) {
                planner.add_caster(draw);
            } else {
                planner.add(draw);
            }
        }
    }
    return planner.list;
}

void warm_draws(FramePlan& plan, DrawPurpose purpose) {
    for (const Draw& draw : plan.frame.draws()) {
        const auto warm = [&](const MeshRef& mesh) {
            if (const auto technique =
                    technique_of(plan, draw.material, plan.mesh(mesh), purpose)) {
                static_cast<void>(plan.pipeline(technique->key));
            }
        };
        const MeshRef& finest = plan.frame.meshes()[draw.mesh];
        warm(finest);
        for (const DetailLevel& level : finest->desc().coarser) {
            warm(level.mesh);
        }
    }
}

} // namespace stillframe::vulkan
