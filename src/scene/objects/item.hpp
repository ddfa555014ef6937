#pragma once

#include <stillframe/base/ids.hpp>

namespace stillframe {

/// What is culled as one: an object, or one part of a large model.
struct Item {
    std::uint32_t object = 0;
    /// A record of the model's `PartTable`; or `no_index`, for all that are not items of their own.
    std::uint32_t part = no_index;
};

} // namespace stillframe
