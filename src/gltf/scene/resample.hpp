#pragma once

#include "gltf/io/budget.hpp"
#include "gltf/materials/material_values.hpp"

#include <stillframe/resource/clip.hpp>

#include <functional>
#include <span>
#include <vector>

namespace stillframe::gltf {

/// A channel as the file has it, and what it writes to.
struct Driver {
    const Channel* keys = nullptr;
    Field field;
};

/// What one sample is charged. It stands for the time taken as much as for the room.
inline constexpr std::uint64_t bytes_per_sample = 2048;

/// A file animates its own numbers, and a model's parameters are not always those: an emission is
/// a product of two, and a texture's matrix comes from an angle. This moves the drivers' fields
/// through time, has `read` give the parameters that follow from them, and returns a linear channel
/// for each that leaves its value in `rest`. Steps and straight lines come out exactly, and curves
/// to about a part in a thousand. The fields are left as they were.
[[nodiscard]] std::vector<Channel>
resample(std::span<const Driver> drivers, std::span<const Parameter> rest,
         const std::function<std::vector<ParameterValue>()>& read, Budget& budget,
         const Json& place);

} // namespace stillframe::gltf
