#pragma once

#include "vulkan/device/device.hpp"

namespace stillframe::vulkan {

/// Whether the device can draw all that the frame holds.
[[nodiscard]] Result<> check_contents(const Snapshot& frame, const Limits& limits,
                                      vk::SampleCountFlagBits samples);

/// Gives `images` each output's, if they can all be drawn and their read-backs fit in that many
/// bytes.
[[nodiscard]] Result<> hold_targets(const Snapshot& frame, const Outputs& outputs,
                                    const Device& device, vk::SampleCountFlagBits samples,
                                    std::size_t readback_room, std::vector<ImageRef>& images);

/// Catches a `consume` whose images cannot have come from a preflight of the same frame.
[[nodiscard]] Result<> check_preflighted(const Snapshot& frame, const Outputs& outputs,
                                         std::span<const ImageRef> images);

} // namespace stillframe::vulkan
