#pragma once

#include <stillframe/resource/model.hpp>

#include <optional>

namespace stillframe {

/// A copy of the model with a new `light_scale`, at which its own lights bring its brighter
/// surfaces close to white at the default exposure. This is needed because exporters disagree on
/// the units of lights by a factor of hundreds. With a `view`, which is in the model's space, only
/// the surfaces that face that view count.
///
/// The model is measured in its rest pose. If its lights reach none of those surfaces, the result
/// is `model` itself. It fails on a null model, and is safe on any thread.
[[nodiscard]] Result<ModelRef> with_metered_lights(const ModelRef& model,
                                                   const std::optional<Transform>& view = {});

} // namespace stillframe
