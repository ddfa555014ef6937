#include "vulkan/passes/lighting/shadow_digest.hpp"

#include "frame/entries.hpp"
#include "vulkan/device/digest.hpp"
#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/lighting/light_blockers.hpp"

namespace stillframe::vulkan {
namespace {

template <class T>
void add_run(Digest& digest, std::span<const T> run) {
    if (!run.empty()) {
        digest.add_bytes(std::as_bytes(run));
    }
}

void add_instances(Digest& digest, const Snapshot& frame, const Draw& draw, bool shaded) {
    const Mesh& mesh = *frame.meshes()[draw.mesh];
    for (const std::uint32_t entry : frame.entries().subspan(draw.first, draw.count)) {
        const BlockElement element = element_of(frame.blocks(), entry);
        const auto& [block, at] = element;
        if (block.version) {
            digest.add_word(block.version.value * InstanceBlock::capacity + at);
            continue;
        }
        const Instance& instance = element.instance();
        digest.add(element.placement());
        add_run(digest, pose_run(frame.palettes(), instance.palette, mesh.joint_bounds().size()));
        add_run(digest, pose_run(frame.morph_weights(), instance.morph_weights,
                                 mesh.morph_bounds().size()));
        if (shaded) {
            digest.add(std::array{block.tints.empty() ? glm::vec4(1.0F) : block.tints[at],
                                  element.values()});
        }
    }
}

/// Says whether any of the draw's entries blocks the light only where it is dark.
bool add_blockings(Digest& digest, const Snapshot& frame, const Draw& draw,
                   const LightBlockers& blockers) {
    if (!blockers.may_shine(draw)) {
        return false;
    }
    bool lets_light_out = false;
    for (const std::uint32_t entry : frame.entries().subspan(draw.first, draw.count)) {
        const Blocking blocking = blockers.blocking_of(draw, entry);
        digest.add_word(static_cast<std::uint64_t>(blocking));
        lets_light_out |= blocking == Blocking::WhereDark;
    }
    return lets_light_out;
}

} // namespace

std::uint64_t digest_of_viewpoint(const View& map) {
    Digest digest;
    digest.add(clip_from_eye(map, map));
    digest.add(map.position);
    return digest.value();
}

std::uint64_t digest_of_casters(const FramePlan& plan, const View& map, float housing_size) {
    const Snapshot& frame = plan.frame;
    const LightBlockers blockers(plan, map, housing_size);
    Digest digest;
    digest.add(housing_size);
    for (const Slice<Draw> draws : {map.opaque, map.blended}) {
        for (const Draw& draw : frame[draws]) {
            const FrameMaterial& material = frame.materials()[draw.material];
            const Surface surface = material.surface;
            if (!casts_shadows(surface)) {
                continue;
            }
            const MaterialProgram& program = plan.materials.program(draw.material);
            const bool lets_light_out = add_blockings(digest, frame, draw, blockers);
            const bool shaded = lets_light_out || shapes_shadow(surface, program);
            if (shaded && shows_an_image(frame, material)) {
                return 0;
            }
            digest.add_word(frame.meshes()[draw.mesh]->version().value);
            digest.add_word((shaded ? material.version.value << 1 : 0) |
                            (surface.double_sided ? 1U : 0U));
            if (shaded && program.shadow_follows_time) {
                digest.add(frame.time());
            }
            digest.add(plan.materials.traits(draw.material));
            digest.add_word(draw.count);
            add_instances(digest, frame, draw, shaded);
        }
    }
    return digest.value();
}

} // namespace stillframe::vulkan
