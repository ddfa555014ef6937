#include "vulkan/passes/shadow_pass.hpp"

#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/scene_draws.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace stillframe::vulkan {

ShadowPass::ShadowPass(FramePlan& plan, ShadowLayout layout)
    : layout_(std::move(layout)), size_(layout_.pack()),
      atlas_(&plan.attachment(
          {size_, depth_format,
           vk::ImageUsageFlagBits::eDepthStencilAttachment | vk::ImageUsageFlagBits::eSampled},
          AttachmentRole::Shadows)),
      maps_(&plan.arena) {
    for (const auto& [index, tile] : layout_.tiles()) {
        const View& view = plan.frame.views()[index];
        const DrawList casters =
            plan_draws(plan, view, {view.opaque, view.blended}, {Program::Shadow});
        if (!casters.empty()) {
            maps_.push_back({area_of({tile.side, tile.side}, tile.corner),
                             plan.tables.add_view({.to_clip = clip_from_eye(view, view)}),
                             casters});
        }
    }
}

glm::vec2 ShadowPass::texel() const {
    return 1.0F / glm::vec2(atlas_->desc().size.width, atlas_->desc().size.height);
}

ShadowRecord ShadowPass::record_of(const Snapshot& frame, std::uint32_t map,
                                   const View& camera) const {
    const View& view = frame.views()[map];
    const ShadowTile& tile = layout_.tiles().at(map);
    const auto side = static_cast<float>(tile.side);
    const glm::vec2 half = 0.5F * side * texel();
    const glm::vec2 centre = glm::vec2(tile.corner) * texel() + half;
    const glm::dmat4 to_tile =
        glm::scale(glm::translate(glm::dmat4(1.0), glm::dvec3(centre, 0.0)), glm::dvec3(half, 1.0));
    // The filter reaches one texel each way, and must not read the next tile.
    const glm::vec2 reach = glm::max(half - texel(), 0.0F);
    const float zoom = std::min(std::abs(view.projection[0][0]), std::abs(view.projection[1][1]));
    return {.rows = glm::transpose(to_tile * clip_from_eye(view, camera)),
            .tile = {centre - reach, centre + reach},
            .texel = 2.0F / (zoom * side),
            .cascade_end = view.cascade_end};
}

void ShadowPass::record(Recorder& recorder) const {
    recorder.use_shadows(*atlas_);
    atlas_->transition(recorder.commands(), use::discarded, use::depth_attachment);
    recorder.begin_pass(area_of(size_), {}, {atlas_->view(), empty_value});
    for (const Map& map : maps_) {
        recorder.set_viewport(map.area, map.area);
        recorder.bind_view(map.block);
        map.casters.record(recorder);
    }
    recorder.end_pass();
    atlas_->transition(recorder.commands(), use::depth_attachment, use::sampled);
}

} // namespace stillframe::vulkan
