#pragma once

#include "gltf/io/accessors.hpp"
#include "gltf/io/notes.hpp"

#include <stillframe/base/math.hpp>

#include <vector>

namespace stillframe::gltf {

/// The copies of a node's mesh: those of EXT_mesh_gpu_instancing, or else just one.
class Instances {
public:
    Instances(const Json& node, Accessors& accessors, Notes& notes);

    [[nodiscard]] std::size_t count() const { return count_; }
    /// Whether the extension places them.
    [[nodiscard]] bool are_listed() const {
        return translations_ != nullptr || rotations_ != nullptr || scales_ != nullptr;
    }
    /// Where one stands within the node.
    [[nodiscard]] glm::dmat4 matrix(std::uint32_t instance) const;

private:
    Accessor* translations_ = nullptr;
    Accessor* rotations_ = nullptr;
    Accessor* scales_ = nullptr;
    std::size_t count_ = 1;
};

} // namespace stillframe::gltf
