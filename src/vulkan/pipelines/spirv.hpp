#pragma once

#include <stillframe/resource/material.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::vulkan {

using ShaderCode = std::span<const std::uint32_t>;

/// What a SPIR-V module declares, as glslc writes it. Its names point into the module's words.
class ShaderInterface {
public:
    struct Member {
        std::string_view name;
        std::optional<ParameterValue> zero; ///< Of its type, if a parameter can have that.
        std::uint32_t offset = 0;
    };
    struct Resource {
        std::string_view name;
        std::vector<Member> members; ///< If it is a block.
    };

    /// Raises `InvalidArgument` if the words are not SPIR-V.
    explicit ShaderInterface(ShaderCode code);

    /// One bit for each location.
    [[nodiscard]] std::uint32_t inputs() const;
    [[nodiscard]] std::uint32_t outputs() const;
    /// The location of each output that has one, by its id.
    [[nodiscard]] std::map<std::uint32_t, std::uint32_t> output_locations() const;
    /// Where its push constants end, in bytes.
    [[nodiscard]] std::uint64_t constant_bytes() const;
    [[nodiscard]] std::set<std::uint32_t> sets() const;
    /// By binding.
    [[nodiscard]] std::map<std::uint32_t, Resource> resources_in(std::uint32_t set) const;
    /// The bits of a specialisation constant's default.
    [[nodiscard]] std::optional<std::uint32_t> constant(std::uint32_t id) const;
    /// The compiler leaves out the functions that `main` never reaches.
    [[nodiscard]] bool calls(std::string_view function) const;

private:
    /// All that is known of one result id.
    struct Thing {
        std::string_view name;
        ShaderCode definition; ///< From its opcode on.
        std::map<std::uint32_t, std::uint32_t> decorations;
        std::map<std::uint32_t, Member> members;
    };

    void read(ShaderCode instruction);
    [[nodiscard]] const Thing& thing(std::uint32_t id) const;
    [[nodiscard]] std::uint32_t locations_in(std::uint32_t storage) const;
    [[nodiscard]] std::optional<ParameterValue> zero_of(const Thing& type) const;

    std::map<std::uint32_t, Thing> things_;
};

/// A copy of a valid module with only those outputs, one bit for each location, which then follow
/// each other from location 0. The module must do nothing with the others but write them whole.
[[nodiscard]] std::vector<std::uint32_t> with_outputs(ShaderCode code, std::uint32_t locations);

} // namespace stillframe::vulkan
