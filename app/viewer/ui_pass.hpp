#pragma once

#include "viewer/ui_frame.hpp"

#include <stillframe/vulkan/pass.hpp>

#include <memory>

namespace stillframe::app {

/// The glyphs of Dear ImGui's context, whose fonts must be chosen.
[[nodiscard]] Result<TextureRef> font_atlas();

/// Paints the part of the UI that lies over one camera, whose top left corner is at `offset` in the
/// window. Dear ImGui's own Vulkan back end changes its interface from one release to the next, and
/// its draw data does not.
[[nodiscard]] vulkan::Pass ui_pass(std::shared_ptr<const UiFrame> ui, TextureRef atlas,
                                   glm::uvec2 offset);

} // namespace stillframe::app
