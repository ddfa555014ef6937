#include "vulkan/pipelines/material_program.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/pipelines/bindings.hpp"
#include "vulkan/pipelines/spirv.hpp"

#include <stillframe/resource/pbr.hpp>

#include <layered_pbr.glsl.hpp>
#include <pbr.glsl.hpp>

#include <bit>

namespace stillframe::vulkan {
namespace {

bool follows_time(const ShaderInterface& stage) {
    return stage.calls("time") || stage.calls("cycle");
}

// The constants that material.glsl declares.
constexpr std::uint32_t displacement_constant = 15;
constexpr std::uint32_t first_slot_constant = 16;
enum SlotKind : std::uint8_t { ColorSlot, DataSlot, NormalSlot };

void add_parameters(const ShaderInterface::Resource& block, MaterialLayoutDesc& desc) {
    for (const ShaderInterface::Member& member : block.members) {
        if (!member.zero) {
            raise(fail(ErrorCode::WrongType,
                       "the parameter {} must be a float, int, vec2, vec3, vec4 or mat4",
                       in_quotes(member.name)));
        }
        desc.parameters.push_back({std::string(member.name), *member.zero});
    }
    const MaterialLayoutRef packed = or_raise(MaterialLayout::create(desc));
    if (!std::ranges::equal(packed->offsets(), block.members, {}, {},
                            &ShaderInterface::Member::offset)) {
        raise(fail(ErrorCode::InvalidArgument, "its parameters may not be given offsets"));
    }
    if (packed->block_size() > most_material_bytes) {
        raise(fail(ErrorCode::LimitExceeded, "its parameters take {} bytes, and may take {}",
                   packed->block_size(), most_material_bytes));
    }
}

MaterialLayoutDesc declared_by(const ShaderInterface& shade) {
    MaterialLayoutDesc desc;
    for (const std::uint32_t set : shade.sets()) {
        for (const auto& [binding, resource] : shade.resources_in(set)) {
            if (set > 1 || (set == 0 && binding >= slots_of(SetKind::View).size())) {
                raise(fail(ErrorCode::InvalidArgument,
                           "{} must be declared with PARAMETERS or TEXTURE",
                           in_quotes(resource.name)));
            }
        }
    }
    for (const auto& [binding, resource] :
         shade.resources_in(static_cast<std::uint32_t>(SetKind::Material))) {
        if (binding == 0) {
            add_parameters(resource, desc);
        } else if (binding == desc.textures.size() + 1 && binding <= feature::texture_slots) {
            desc.textures.emplace_back(resource.name);
        } else {
            raise(fail(ErrorCode::InvalidArgument,
                       "the texture {} has slot {}: slots go from 0 to at most {}, with no gap",
                       in_quotes(resource.name), binding - 1, feature::texture_slots - 1));
        }
    }
    desc.max_displacement = std::bit_cast<float>(shade.constant(displacement_constant).value_or(0));
    return desc;
}

MaterialProgram program_for(const MaterialShader& code, const ShaderInterface& shade,
                            const MaterialLayout& layout) {
    const MaterialLayoutDesc& desc = layout.desc();
    const ShaderInterface mesh(code.mesh.words);
    if (desc.max_displacement > 0.0F && !mesh.calls("displace")) {
        raise(fail(ErrorCode::InvalidArgument, "MAX_DISPLACEMENT must be given with #define"));
    }
    MaterialProgram program{.code = code,
                            .features = desc.max_displacement > 0.0F ? feature::displaced : 0,
                            .shadow_follows_time = follows_time(mesh) || follows_time(shade),
                            .block_size = layout.block_size(),
                            .texture_count = desc.textures.size(),
                            .max_displacement = desc.max_displacement};
    for (const auto& [function, bit] : {std::pair{"slot_uv", feature::reads_slot_uvs},
                                        {"uv", feature::reads_uv},
                                        {"values", feature::reads_values},
                                        {"mesh_position", feature::reads_mesh_position}}) {
        program.features |= shade.calls(function) ? bit : 0;
    }
    for (std::uint32_t slot = 0; slot < desc.textures.size(); ++slot) {
        const std::uint32_t kind = shade.constant(first_slot_constant + slot).value_or(ColorSlot);
        program.data_slots |= kind != ColorSlot ? 1U << slot : 0;
        program.normal_slots |= kind == NormalSlot ? 1U << slot : 0;
        const auto mapping = layout.parameter(desc.textures[slot] + "_offset");
        if (mapping && layout.check(*mapping, glm::vec4(0.0F))) {
            program.uv_set_at[slot] = layout.offsets()[mapping->index] + offsetof(glm::vec4, z);
        }
    }
    return program;
}

/// The core makes the built-in layouts, and has no shaders. Each has a twin, made as any other is.
MaterialProgram built_in_program(const MaterialShader& shader, const MaterialLayout& layout) {
    const MaterialLayoutRef twin = must(make_layout(shader));
    auto program = std::any_cast<MaterialProgram>(twin->desc().shader);
    const auto offset_of = [&](std::string_view name) {
        const auto found = layout.parameter(name);
        return found ? layout.offsets()[found->index] : 0;
    };
    program.is_pbr = true;
    program.layers_at = offset_of("layers");
    program.data_slots_at = offset_of("data_slots");
    return program;
}

} // namespace

Result<MaterialLayoutRef> make_layout(const MaterialShader& shader) {
    auto layout = attempt([&] {
        const ShaderInterface shade(shader.shade.words);
        MaterialLayoutDesc desc = declared_by(shade);
        desc.name = shader.name;
        desc.shader = program_for(shader, shade, *or_raise(MaterialLayout::create(desc)));
        return or_raise(MaterialLayout::create(std::move(desc)));
    });
    return layout ? layout : fail_in(layout.error(), "the shader {}", in_quotes(shader.name));
}

const MaterialProgram* program_of(const MaterialLayout& layout) {
    if (&layout == pbr_layout().get()) {
        static const MaterialProgram program = built_in_program(shaders::pbr_glsl, layout);
        return &program;
    }
    if (&layout == layered_pbr_layout().get()) {
        static const MaterialProgram program = built_in_program(shaders::layered_pbr_glsl, layout);
        return &program;
    }
    const auto* program = std::any_cast<MaterialProgram>(&layout.desc().shader);
    const bool fits = program != nullptr && program->block_size == layout.block_size() &&
                      program->texture_count == layout.desc().textures.size() &&
                      program->max_displacement <= layout.desc().max_displacement;
    return fits ? program : nullptr;
}

} // namespace stillframe::vulkan
