#include "vulkan/pipelines/pass_shaders.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/pipelines/bindings.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {
namespace {

bool is_given_to_passes(std::uint32_t set, std::uint32_t binding,
                        const ShaderInterface::Resource& resource) {
    if (set == static_cast<std::uint32_t>(SetKind::Pass)) {
        return binding > 0 && binding < slots_of(SetKind::Pass).size() && resource.members.empty();
    }
    // What view.glsl and sky.glsl declare. A block is known by its first member.
    constexpr std::array<std::pair<std::uint32_t, std::string_view>, 6> declared{
        {{0, "to_clip"},
         {2, "vector_texels"},
         {3, "word_texels"},
         {6, "stored_vectors"},
         {7, "stored_words"},
         {8, "environment_maps"}}};
    const std::string_view name =
        resource.members.empty() ? resource.name : resource.members[0].name;
    return set == static_cast<std::uint32_t>(SetKind::View) &&
           std::ranges::count(declared, std::pair(binding, name)) > 0;
}

void check_pass_stage(const ShaderInterface& stage) {
    for (const std::uint32_t set : stage.sets()) {
        for (const auto& [binding, resource] : stage.resources_in(set)) {
            if (!is_given_to_passes(set, binding, resource)) {
                raise(fail(ErrorCode::InvalidArgument,
                           "a shader's uniform {} must be declared with INPUT or CONSTANTS",
                           in_quotes(resource.name)));
            }
        }
    }
    if (stage.constant_bytes() > Bindings::draw_constant_bytes) {
        raise(fail(ErrorCode::InvalidArgument,
                   "a shader's CONSTANTS take {} bytes, and may take {}", stage.constant_bytes(),
                   Bindings::draw_constant_bytes));
    }
}

} // namespace

void check_pass_shaders(ShaderCode vertex, ShaderCode fragment) {
    const ShaderInterface first(vertex);
    const ShaderInterface second(fragment);
    check_pass_stage(first);
    check_pass_stage(second);
    if (first.inputs() != 0) {
        raise(fail(ErrorCode::InvalidArgument,
                   "a vertex shader may have no inputs: read the vertices with `word`"));
    }
    if (const std::uint32_t unfed = second.inputs() & ~first.outputs(); unfed != 0) {
        raise(fail(ErrorCode::InvalidArgument,
                   "a fragment shader reads location {}, which its vertex shader does not write",
                   std::countr_zero(unfed)));
    }
}

} // namespace stillframe::vulkan
