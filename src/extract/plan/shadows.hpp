#pragma once

#include "extract/plan/plan.hpp"

namespace stillframe {

/// A directional light's views for one camera. They do not shimmer: their size depends on the lens
/// alone, and they move in whole texels.
[[nodiscard]] Slice<View> plan_cascades(const FrameWork& work, Plan& plan, std::uint32_t camera,
                                        const FrameLight& light);

/// A spot or point light's views, at that camera's origin.
[[nodiscard]] Slice<View> plan_local_shadow(const FrameWork& work, Plan& plan, std::uint32_t camera,
                                            const FrameLight& light);

} // namespace stillframe
