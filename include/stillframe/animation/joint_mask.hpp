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
    /// The mask that gives every joint of any skeleton full weight.
    JointMask() = default;

    /// A mask of the joint with that name and all its descendants. It takes the joint's name as its
    /// own. Fails with `UnknownName` if there is no such joint.
    [[nodiscard]] static Result<JointMask> below(const Model& model, std::string_view joint);
    /// A mask with a weight for each of the model's joints. Fails unless there is exactly one for
    /// each, from 0 to 1. Error messages call the mask by `name`.
    [[nodiscard]] static Result<JointMask>
    create(const Model& model, std::span<const float> weights, std::string name = {});

    /// That joint's weight. It is zero for a joint that the skeleton lacks.
    [[nodiscard]] float weight(std::uint32_t joint) const;
    /// For the library's own use. It is null for the default mask.
    [[nodiscard]] const detail::MaskWeights* weights() const { return weights_.get(); }

private:
    std::shared_ptr<const detail::MaskWeights> weights_;
};

} // namespace stillframe
