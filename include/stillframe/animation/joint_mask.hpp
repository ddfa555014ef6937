#pragma once

#include <stillframe/resource/model.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace stillframe {

namespace detail {
struct MaskWeights;
}

/// A weight from 0 to 1 for each joint of a skeleton. It is immutable and cheap to copy, and fits
/// every model whose joints have the same names and parents.
class JointMask {
public:
    /// Every joint of any skeleton, at full weight.
    JointMask() = default;

    /// The joint of that name and all below it. The mask takes the joint's name.
    [[nodiscard]] static Result<JointMask> below(const Model& model, std::string_view joint);
    /// Fails unless there is one weight from 0 to 1 for each joint. Errors quote the name.
    [[nodiscard]] static Result<JointMask>
    create(const Model& model, std::span<const float> weights, std::string name = {});

    /// It is zero for a joint that the skeleton lacks.
    [[nodiscard]] float weight(std::uint32_t joint) const;
    /// In the library's own layout, or null for the default mask.
    [[nodiscard]] const detail::MaskWeights* weights() const { return weights_.get(); }

private:
    std::shared_ptr<const detail::MaskWeights> weights_;
};

} // namespace stillframe
