#include "vulkan/passes/scene/scene_draws.hpp"

#include "frame/entries.hpp"
#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/lighting/light_blockers.hpp"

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
    case Destination::Scene:
        return purpose.writes == 0 || (surface.alpha < AlphaMode::Blend && !surface.transmits);
    case Destination::Shadow:
        // Lines and points have no width in the world, so they block no light.
        return has_triangles(mesh) && casts_shadows(surface) &&
               (!purpose.lets_light_out || traits.glow == Glow::InPlaces);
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

/// Ground, a wall or a dome, with the camera inside its sphere. It is behind much of the rest, so
/// it goes last, when fewer of its pixels are left to shade.
bool surrounds(const Snapshot& frame, const View& camera, const Draw& draw) {
    constexpr std::uint32_t most_triangles = 256;
    if (draw.count != 1 || frame.meshes()[draw.mesh]->triangle_count() > most_triangles) {
        return false;
    }
    const Box box = box_of(frame, draw, frame.entries()[draw.first]);
    return 2.0 * glm::distance(0.5 * (box.min + box.max), camera.position) <
           glm::length(box.size());
}

/// What would look wrong with light from its vertices is lit at each pixel under any camera.
bool can_light_vertices(Surface surface, const MaterialProgram& program, const DeviceMesh& mesh) {
    return has_triangles(mesh) && (mesh.facts() & feature::known(feature::with_normals)) != 0 &&
           !surface.double_sided && program.layers_at == 0;
}

/// Tells a software device's shaders what they need not ask of the mesh and the material.
Features with_facts(Features features, const MaterialProgram& program, MaterialTraits traits,
                    const DeviceMesh& mesh) {
    using namespace feature;
    const bool may_lose_directions = ((mesh.features() & extras) | (features & displaced)) != 0;
    features |= mesh.facts() & (may_lose_directions ? known(without_colors) : ~Features{0});
    features &= mesh.has_tangents() ? ~Features{0} : ~reads_tangents;
    if (!program.is_pbr) {
        return features;
    }
    if (traits.unlit || (features & (lit | marks_unlit)) == 0) {
        return (features & ~known(lit_per_vertex)) | known(known_unlit);
    }
    return features | known(known_lit | (traits.emits || traits.may_be_metal ? 0 : dull_surface));
}

/// Nothing, if it is left out.
std::optional<Technique> technique_of(FramePlan& plan, std::uint32_t index, const DeviceMesh& mesh,
                                      const DrawPurpose& purpose) {
    const Surface surface = plan.frame.materials()[index].surface;
    const MaterialProgram& program = plan.materials.program(index);
    const bool is_shadow = purpose.destination == Destination::Shadow;
    const bool needs_material =
        !is_shadow || purpose.lets_light_out || shapes_shadow(surface, program);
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
    if (!can_light_vertices(surface, program, mesh)) {
        key.features &= ~feature::known(feature::lit_per_vertex);
    }
    if (purpose.solid_only) {
        key.fragment = program.code.cutout.words;
        key.features |= feature::solid_only;
    } else if (!is_shadow && purpose.destination != Destination::Inspection) {
        key.features |= purpose.destination == Destination::UnlitMarks ? feature::marks_unlit : 0;
        key.features |= purpose.writes;
        key.fragment = program.code.shade.words;
        key.blend = surface.alpha >= AlphaMode::Blend ? AlphaMode::Premultiplied : key.blend;
    } else {
        key.features &= ~(feature::premultiplied | feature::fogless);
        key.features |= is_shadow ? 0 : feature::usual_findings | purpose.writes;
        key.features |= purpose.lets_light_out ? feature::lets_light_out : 0;
        if (!is_shadow || purpose.lets_light_out || surface.alpha != AlphaMode::Opaque ||
            surface.transmits) {
            key.fragment = (is_shadow ? program.code.cutout : program.code.inspect).words;
        }
    }
    if (!plan.limits.branches && !purpose.lets_light_out) {
        key.features = with_facts(key.features, program, plan.materials.traits(index), mesh);
    }
    if ((key.features & feature::known(feature::lit_per_vertex)) != 0) {
        key.vertex = program.code.lit_mesh.words;
    }
    return Technique{key, material.binding};
}

/// Turns one view's draws into a list. They come grouped by state, which is worked out only where
/// it may have changed.
class DrawPlanner {
public:
    DrawPlanner(FramePlan& plan, const View& view, DrawPurpose purpose)
        : plan_(plan), view_(view), purpose_(purpose),
          offset_(plan.instances.add_view(view).offset) {
        if (purpose.destination == Destination::Shadow) {
            blockers_.emplace(plan, view, purpose.housing_size);
        }
    }

    void add(const Draw& draw) {
        const DeviceMesh* mesh = plan_.mesh(draw.mesh);
        if (mesh == nullptr || mesh->full().index_count == 0) {
            return;
        }
        if (const Look look{draw.material, mesh->features() | mesh->facts(),
                            mesh->outline_vertices(), mesh->has_tangents(),
                            mesh->has_later_uv_sets(), draw.mirrored, purpose_.lets_light_out};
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
            test = triangles && draw.test != no_index
                       ? plan_.submission.queries.place_of(*purpose_.queries, draw.test)
                       : no_index;
            test = test < GatedDraw::no_test ? test : no_index;
            add_gated(draw, static_cast<std::uint16_t>(test));
        } else if (shows_far_side_ && geometry.index_count > 6) {
            add_far_side_first(draw, geometry);
        } else if (may_filter_ && TriangleFilter::suits(geometry)) {
            add_filtered(draw, *mesh, geometry);
        } else {
            list.add(plan_, state_, geometry, {draw.first + offset_, draw.count});
        }
        if (purpose_.queries != nullptr && triangles) {
            plan_.submission.queries.count_triangles(
                *purpose_.queries, test, std::uint64_t{geometry.index_count / 3} * draw.count);
        }
    }

    /// Adds those of the draw's instances that the purpose has a use for.
    void add_wanted(const Draw& draw) {
        if (purpose_.layers != all_layers) {
            add_on_layers(draw);
        } else if (purpose_.flag != nullptr) {
            add_flagged(draw);
        } else if (blockers_) {
            add_caster(draw, *blockers_);
        } else {
            add(draw);
        }
    }

    void add_on_layers(const Draw& draw) {
        add_those(draw, [&](std::uint32_t entry) {
            const Instance& instance = element_of(plan_.frame.blocks(), entry).instance();
            return (instance.layers & purpose_.layers) != 0;
        });
    }

    void add_flagged(const Draw& draw) {
        add_those(draw, [&](std::uint32_t entry) {
            return element_of(plan_.frame.blocks(), entry).placement().*purpose_.flag ==
                   purpose_.flag_value;
        });
    }

    void add_caster(const Draw& draw, const LightBlockers& blockers) {
        if (!blockers.may_spare(draw)) {
            add(draw);
            return;
        }
        const auto add_blocking = [&](Blocking wanted) {
            add_those(draw, [&](std::uint32_t entry) {
                return blockers.blocking_of(draw, entry) == wanted;
            });
        };
        add_blocking(Blocking::Wholly);
        if (plan_.materials.traits(draw.material).glow == Glow::InPlaces) {
            purpose_.lets_light_out = true;
            add_blocking(Blocking::WhereDark);
            purpose_.lets_light_out = false;
        }
    }

    DrawList list;

private:
    /// All of a draw that its technique and its state depend on.
    struct Look {
        std::uint32_t material = no_index;
        Features mesh = 0;
        Vertices outline = Vertices::None;
        bool has_tangents = false;
        bool has_later_uv_sets = false;
        bool mirrored = false;
        bool lets_light_out = false;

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
            may_filter_ = plan_.settings.drops_triangles && is_foreseeable(mesh);
            if (plan_.resources.pipelines.compiled_on_demand() > compiled &&
                plan_.limits.branches && (purpose_.shading & feature::lit) != 0) {
                compile_for_lamps(look.material, mesh);
            }
        }
    }

    /// Whether the host can tell where the technique puts the mesh's triangles.
    [[nodiscard]] bool is_foreseeable(const DeviceMesh& mesh) const {
        const Features stale = plan_.settings.reuses_palettes ? feature::skinned : 0;
        return has_triangles(mesh) && (mesh.features() & (feature::extras | stale)) == 0 &&
               technique_ &&
               (technique_->key.features & (feature::displaced | feature::billboard)) == 0;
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
        if (const auto shade =
                technique_of(plan_, material, mesh,
                             {.destination = Destination::Shadow, .lets_light_out = true})) {
            static_cast<void>(plan_.pipeline(shade->key));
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

    void add_filtered(const Draw& draw, const DeviceMesh& mesh, const Geometry& geometry) {
        if (!screen_) {
            const bool is_shadow = purpose_.destination == Destination::Shadow;
            screen_.emplace(view_, is_shadow ? purpose_.size : view_.size,
                            plan_.resources.pipelines.samples_of(purpose_.destination),
                            purpose_.clamps_depth, plan_.limits);
        }
        const TriangleFilter::Shape shape{*plan_.frame.meshes()[draw.mesh], mesh,
                                          &geometry == &mesh.outline()};
        DrawState filtered = state_;
        filtered.is_filtered = true;
        std::uint32_t whole = draw.first;
        const auto add_whole_until = [&](std::uint32_t end) {
            if (end > whole) {
                list.add(plan_, state_, geometry, {whole + offset_, end - whole});
            }
            whole = end + 1;
        };
        for (std::uint32_t i = draw.first; i < draw.first + draw.count; ++i) {
            if (const auto kept =
                    plan_.triangles.filter(*screen_, shape, state_, plan_.frame.entries()[i])) {
                add_whole_until(i);
                if (kept->count > 0) {
                    list.add(plan_, filtered,
                             {geometry.buffer, kept->count, kept->first, geometry.first_vertex},
                             {i + offset_, 1});
                }
            }
        }
        add_whole_until(draw.first + draw.count);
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
    std::optional<LightBlockers> blockers_;
    Look look_;
    std::optional<Technique> technique_;
    DrawState state_;
    bool shows_far_side_ = false;
    bool may_filter_ = false;
    std::optional<TriangleFilter::Screen> screen_;
};

} // namespace

Box box_of(const Snapshot& frame, const Draw& draw, std::uint32_t entry) {
    const InstancePlacement& placement = element_of(frame.blocks(), entry).placement();
    return frame.meshes()[draw.mesh]->bounds().transformed({placement.linear, placement.position});
}

DrawList plan_draws(FramePlan& plan, const View& view, std::initializer_list<Slice<Draw>> lists,
                    DrawPurpose purpose) {
    DrawPlanner planner(plan, view, purpose);
    const bool is_deep = view.kind == ViewKind::Camera && view.projection[2][3] != 0.0F;
    std::pmr::vector<const Draw*> last(&plan.arena);
    for (const Slice<Draw>& draws : lists) {
        const bool is_opaque = draws.first == view.opaque.first && draws.count == view.opaque.count;
        for (const Draw& draw : plan.frame[draws]) {
            if (is_deep && is_opaque && surrounds(plan.frame, view, draw)) {
                last.push_back(&draw);
            } else {
                planner.add_wanted(draw);
            }
        }
        for (const Draw* draw : last) {
            planner.add_wanted(*draw);
        }
        last.clear();
    }
    return planner.list;
}

DrawList plan_draws_in_order(FramePlan& plan, const View& view, std::span<const Draw> draws,
                             DrawPurpose purpose) {
    DrawPlanner planner(plan, view, purpose);
    for (const Draw& draw : draws) {
        planner.add_wanted(draw);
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
