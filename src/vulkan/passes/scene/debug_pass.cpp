#include "vulkan/passes/scene/debug_pass.hpp"

#include <debug.frag.hpp>
#include <debug.vert.hpp>
#include <meshoptimizer.h>

#include <algorithm>

namespace stillframe::vulkan {
namespace {

enum class DebugLayer : std::uint8_t { Solid, SeenThrough, OnTop };

template <class Item>
bool is_in(const Item& item, const View& view, DebugLayer layer) {
    const DebugLayer by_alpha = item.color.a < 1.0F ? DebugLayer::SeenThrough : DebugLayer::Solid;
    return (item.layers & view.layers) != 0 &&
           layer == (item.on_top ? DebugLayer::OnTop : by_alpha);
}

std::uint32_t add_marker(FramePlan& plan, const View& view, const Affine& placement,
                         const glm::vec4& color) {
    InstanceRecord marker{Matrix3x4::from(placement, view.position)};
    for (int i = 0; i < 4; ++i) {
        marker.tint[i] = meshopt_quantizeHalf(std::clamp(color[i], 0.0F, 1.0F));
    }
    return plan.tables.add_marker(marker);
}

void add_layer(FramePlan& plan, const View& view, DebugLayer layer, DrawList& list) {
    const auto add = [&](const DeviceMesh& mesh, Slice<InstanceRecord> markers) {
        const DrawState state{.pipeline = plan.pipeline({.vertex = shaders::debug_vert.words,
                                                         .fragment = shaders::debug_frag.words,
                                                         .features = mesh.features(),
                                                         .blend = AlphaMode::Premultiplied,
                                                         .vertices = mesh.outline_vertices()}),
                              .geometry = mesh.outline().buffer,
                              .tests_depth = layer != DebugLayer::OnTop,
                              .writes_depth = layer == DebugLayer::Solid,
                              .draws_markers = true};
        list.add(plan, state, mesh.outline(), markers);
    };
    for (const DebugMesh& item : plan.frame.debug_meshes()) {
        if (is_in(item, view, layer)) {
            add(plan.mesh(item.mesh),
                {add_marker(plan, view, Affine(item.transform), item.color), 1});
        }
    }

    // Each line is an instance of one segment.
    std::uint32_t last = 0;
    std::uint32_t lines = 0;
    for (const DebugLine& line : plan.frame.debug_lines()) {
        if (is_in(line, view, layer)) {
            const glm::mat3 along(glm::vec3(line.to - line.from), glm::vec3(0.0F), glm::vec3(0.0F));
            last = add_marker(plan, view, {along, line.from}, line.color);
            ++lines;
        }
    }
    if (lines > 0) {
        add(plan.stock_mesh(plan.resources.segment), {last + 1 - lines, lines});
    }
}

} // namespace

DebugPass::DebugPass(FramePlan& plan, const View& view) {
    add_layer(plan, view, DebugLayer::Solid, solid);
    add_layer(plan, view, DebugLayer::SeenThrough, overlaid);
    add_layer(plan, view, DebugLayer::OnTop, overlaid);
}

} // namespace stillframe::vulkan
