#include "vulkan/passes/lighting/shadow_digest.hpp"

#include "vulkan/device/digest.hpp"
#include "vulkan/frame/view_block.hpp"

namespace stillframe::vulkan {
namespace {

template <class T>
void add_run(Digest& digest, std::span<const T> all, std::uint32_t first, std::size_t count) {
    if (first != no_index && count > 0) {
        digest.add_bytes(std::as_bytes(all.subspan(first, std::min(count, all.size() - first))));
    }
}

void add_instances(Digest& digest, const Snapshot& frame, const Draw& draw, bool shaded) {
    const Mesh& mesh = *frame.meshes()[draw.mesh];
    const std::span<const InstanceBlock> blocks = frame.blocks();
    for (const std::uint32_t entry : frame.entries().subspan(draw.first, draw.count)) {
        const InstanceBlock& block = blocks[entry / InstanceBlock::capacity];
        const std::uint32_t at = entry % InstanceBlock::capacity;
        if (block.version) {
            digest.add_word(block.version.value * InstanceBlock::capacity + at);
            continue;
        }
        const Instance& instance = block.instances[at];
        digest.add(block.placements[at]);
        add_run(digest, frame.palettes(), instance.palette, mesh.joint_bounds().size());
        add_run(digest, frame.morph_weights(), instance.morph_weights, mesh.morph_bounds().size());
        if (shaded) {
            digest.add(std::array{block.tints.empty() ? glm::vec4(1.0F) : block.tints[at],
                                  block.values.empty() ? glm::vec4(0.0F) : block.values[at]});
        }
    }
}

} // namespace

std::uint64_t digest_of_viewpoint(const View& map) {
    Digest digest;
    digest.add(clip_from_eye(map, map));
    digest.add(map.position);
    return digest.value();
}

std::uint64_t digest_of_casters(const FramePlan& plan, const View& map) {
    const Snapshot& frame = plan.frame;
    const auto shows_an_image = [&](const FrameTexture& bound) {
        return frame.textures()[bound.texture]->host_handle().has_value();
    };
    Digest digest;
    for (const Slice<Draw> draws : {map.opaque, map.blended}) {
        for (const Draw& draw : frame[draws]) {
            const FrameMaterial& material = frame.materials()[draw.material];
            const Surface surface = material.surface;
            if (!casts_shadows(surface)) {
                continue;
            }
            const MaterialProgram& program = plan.materials.program(draw.material);
            const bool shaded = shapes_shadow(surface, program);
            if (shaded && std::ranges::any_of(frame[material.textures], shows_an_image)) {
                return 0;
            }
            digest.add_word(frame.meshes()[draw.mesh]->version().value);
            digest.add_word((shaded ? material.version.value << 1 : 0) |
                            (surface.double_sided ? 1U : 0U));
            if (shaded && program.shadow_follows_time) {
                digest.add(frame.time());
            }
            digest.add(plan.materials.traits(draw.material));
            if (map.kind == ViewKind::Cascade && plan.materials.traits(draw.material).unlit) {
                digest.add(frame.find_view(map.camera)->position); // It may be a dome round that.
            }
            digest.add_word(draw.count);
            add_instances(digest, frame, draw, shaded);
        }
    }
    return digest.value();
}

} // namespace stillframe::vulkan
