#pragma once

// From channels' names to read-backs, and from those to stacked arrays.

#include "value.hpp"

#include <stillframe/vulkan/output.hpp>
#include <stillframe/vulkan/readback.hpp>

#include <span>

namespace stillframe::python {

/// From one name, or several.
[[nodiscard]] vulkan::Channels read_channels(const py::object& names);

/// The views must be as many as the batch, not none, and all of one size.
[[nodiscard]] py::dict stack_images(std::span<const vulkan::Readback> views, const Shape& batch,
                                    const vulkan::Channels& channels);

} // namespace stillframe::python
