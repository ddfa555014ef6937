#include "vulkan/passes/lighting/shadow_pass.hpp"

#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/lighting/shadow_digest.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace stillframe::vulkan {

static_assert(static_cast<std::uint32_t>(AttachmentRole::Shadows) + KeptShadows::atlas_count ==
              static_cast<std::uint32_t>(AttachmentRole::Backdrop));

ShadowPass::ShadowPass(FramePlan& plan, ShadowLayout layout, std::uint32_t atlas)
    : layout_(std::move(layout)), size_(layout_.pack()),
      atlas_(&plan.attachment(
          {size_, depth_format,
           vk::ImageUsageFlagBits::eDepthStencilAttachment | vk::ImageUsageFlagBits::eSampled},
          static_cast<AttachmentRole>(static_cast<std::uint32_t>(AttachmentRole::Shadows) +
                                      atlas))),
      maps_(&plan.arena) {
    const std::span<const KeptShadows::Tile> kept = plan.resources.shadows.tiles_in(atlas, *atlas_);
    std::pmr::vector<KeptShadows::Tile> tiles(&plan.arena);
    for (const auto& [index, placed] : layout_.tiles()) {
        const View& view = plan.frame.views()[index];
        const vk::Rect2D area = area_of({placed.side, placed.side}, placed.corner);
        const auto found = std::ranges::find(kept, area, &KeptShadows::Tile::area);
        const KeptShadows::Tile* before = found != kept.end() ? &*found : nullptr;
        const KeptShadows::Tile& tile =
            tiles.emplace_back(tile_of(plan, view, area, placed.housing_size, before));
        if (before != nullptr && !tile.view_moved && tile.casters != 0 &&
            tile.casters == before->casters) {
            keeps_some_ = true;
            continue;
        }
        maps_.push_back({area, plan.tables.add_view(view_block(view, plan.frame)),
                         plan_draws(plan, view, {view.opaque, view.blended},
                                    {.destination = Destination::Shadow,
                                     .clamps_depth = view.kind == ViewKind::Cascade,
                                     .size = {placed.side, placed.side},
                                     .housing_size = placed.housing_size})});
    }
    plan.shadow_maps_drawn += maps_.size();
    plan.shadow_maps_halved += layout_.halved_count();
    if (!tiles.empty()) {
        plan.resources.shadows.keep(atlas, *atlas_, tiles);
    }
}

KeptShadows::Tile ShadowPass::tile_of(const FramePlan& plan, const View& map,
                                      const vk::Rect2D& area, float housing_size,
                                      const KeptShadows::Tile* before) {
    KeptShadows::Tile tile{area, digest_of_viewpoint(map)};
    tile.view_moved = before != nullptr && before->view != tile.view;
    // A view that keeps moving, as a travelling camera's cascades do, is not worth the time.
    if (!tile.view_moved || !before->view_moved) {
        tile.casters = digest_of_casters(plan, map, housing_size);
    }
    return tile;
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
    if (keeps_some_ && maps_.empty()) {
        return;
    }
    atlas_->transition(recorder.commands(), keeps_some_ ? use::sampled : use::discarded,
                       use::depth_attachment);
    recorder.begin_pass(area_of(size_), {},
                        {atlas_->view(), keeps_some_ ? std::nullopt : std::optional(empty_value)});
    for (const Map& map : maps_) {
        if (keeps_some_) {
            recorder.commands().clearAttachments(
                vk::ClearAttachment{.aspectMask = vk::ImageAspectFlagBits::eDepth},
                vk::ClearRect{.rect = map.area, .layerCount = 1});
        }
        recorder.set_viewport(map.area, map.area);
        recorder.bind_view(map.block);
        map.casters.record(recorder);
    }
    recorder.end_pass();
    atlas_->transition(recorder.commands(), use::depth_attachment, use::sampled);
}

} // namespace stillframe::vulkan
