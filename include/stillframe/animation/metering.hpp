#pragma once

#include <stillframe/resource/model.hpp>

#include <optional>

namespace stillframe {

/// Exporters disagree on the units of lights by a factor of hundreds. This gives the model the
/// `light_scale` at which its lights bring its brighter surfaces, at rest, close to white at the
/// default exposure. With a `view`, which is in the model's space, only what faces that view
/// counts.
///
/// If its lights reach none of those surfaces, the result is `model` itself. It fails on a null
/// model, and is safe on any thread.
[[nodiscard]] Result<ModelRef> with_metered_lights(const ModelRef& model,
                                                   const std::optional<Transform>& view = {});

} // namespace stillframe
