#pragma once

// The channels of a clip that are not of its pose. They are few, so they are sampled as they are.

#include <stillframe/resource/model.hpp>

#include <span>
#include <string_view>

namespace stillframe {

[[nodiscard]] constexpr bool is_of_pose(Property property) {
    return property <= Property::MorphWeights;
}

/// Which value a channel has at the very time of a jump.
enum class JumpSide : std::uint8_t { Before, After };

/// For a checked channel of up to four numbers. The components that it lacks are zero.
[[nodiscard]] glm::vec4 sample_channel(const Channel& channel, float time,
                                       JumpSide side = JumpSide::After);

/// The numbers that `Channel::parameter` names. There are none if the name is not known.
[[nodiscard]] std::span<float> parameter_of(Light& light, std::string_view name);
[[nodiscard]] std::span<float> parameter_of(ModelCamera& camera, std::string_view name);

/// Those of a material's parameter. There are none unless it is a float or a vector.
[[nodiscard]] std::span<float> floats_of(ParameterValue& value);

/// The parts that are hidden at rest, or whose visibility or material a clip drives. They rise.
[[nodiscard]] std::vector<std::uint32_t> find_driven_parts(const ModelDesc& model);

} // namespace stillframe
