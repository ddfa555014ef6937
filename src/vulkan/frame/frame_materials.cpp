#include "vulkan/frame/frame_materials.hpp"

#include "base/round_up.hpp"
#include "vulkan/frame/frame_plan.hpp"

#include <cstring>

namespace stillframe::vulkan {
namespace {

/// A shader with no parameters is still given a block.
std::size_t bound_size(const MaterialProgram& program) {
    return std::max<std::size_t>(program.block_size, sizeof(glm::vec4));
}

Features features_of(Surface surface) {
    return (surface.alpha == AlphaMode::Mask ? feature::masked : 0) |
           (surface.alpha >= AlphaMode::Blend ? feature::blended : 0) |
           (surface.alpha == AlphaMode::Premultiplied ? feature::premultiplied : 0) |
           (surface.alpha == AlphaMode::Additive ? feature::additive : 0) |
           (surface.billboard ? feature::billboard : 0) | (surface.fog ? 0 : feature::fogless);
}

} // namespace

FrameMaterials::FrameMaterials(FramePlan& plan)
    : plan_(plan), layouts_(&plan.arena), materials_(plan.frame.materials().size(), &plan.arena) {
    for (const FrameLayout& used : plan.frame.layouts()) {
        layouts_.push_back({program_of(*used.layout)});
    }
    const std::span<const FrameMaterial> all = plan.frame.materials();
    std::pmr::vector<VersionStore::Item> items(all.size(), &plan.arena);
    for (std::size_t i = 0; i < all.size(); ++i) {
        items[i] = {all[i].version.value, round_up(bound_size(*layouts_[all[i].layout].program),
                                                   plan.limits.binding_alignment)};
    }
    plan.resources.materials.place(items, 0, plan.submission.staging, plan.submission.id.fence,
                                   [&](std::size_t index, std::byte* out) {
                                       std::ranges::copy(plan.frame.bytes_of(all[index]), out);
                                   });
    for (std::size_t i = 0; i < all.size(); ++i) {
        materials_[i].binding.block = static_cast<std::uint32_t>(items[i].offset);
    }
}

const MaterialProgram& FrameMaterials::program(std::uint32_t index) const {
    return *layouts_[plan_.frame.materials()[index].layout].program;
}

const PlannedMaterial& FrameMaterials::operator[](std::uint32_t index) {
    PlannedMaterial& planned = materials_[index];
    if (planned.binding.set || planned.postponed) {
        return planned;
    }
    const FrameMaterial& material = plan_.frame.materials()[index];
    auto& [program, untextured] = layouts_[material.layout];
    if (material.textures.count == 0 && !untextured) {
        untextured = set_of(material);
    }
    planned.binding.set = material.textures.count == 0 ? untextured : set_of(material);
    planned.postponed = !planned.binding.set;
    plan_.postponed += planned.postponed ? 1 : 0;

    std::uint32_t filled = 0;
    for (const FrameTexture& bound : plan_.frame[material.textures]) {
        filled |= 1U << bound.slot;
        if (const std::uint32_t at = program->uv_set_at[bound.slot]; at != 0) {
            float uv_set = 0.0F;
            std::memcpy(&uv_set, &plan_.frame.bytes_of(material)[at], sizeof uv_set);
            planned.reads_later_uv_sets |= uv_set != 0.0F;
        }
    }
    const std::uint32_t may_be_filled = plan_.limits.branches ? ~0U : filled;
    planned.features = features_of(material.surface) | program->features |
                       ((may_be_filled & program->normal_slots) != 0 ? feature::reads_tangents : 0);
    (plan_.limits.branches ? planned.binding.filled_slots : planned.features) |= filled;
    return planned;
}

/// Materials that differ only in their blocks share a set.
vk::DescriptorSet FrameMaterials::set_of(const FrameMaterial& material) {
    const MaterialProgram& program = *layouts_[material.layout].program;
    std::array<Descriptor, 1 + feature::texture_slots> contents;
    const std::span used =
        std::span(contents).first(1 + std::max<std::size_t>(program.texture_count, 1));
    std::ranges::fill(used, plan_.white());
    used[0] = plan_.resources.materials.array().window(0, bound_size(program));
    for (const FrameTexture& bound : plan_.frame[material.textures]) {
        const TextureRef& texture = plan_.frame.textures()[bound.texture];
        const ColorSpace space = (program.data_slots >> bound.slot & 1U) != 0
                                     ? ColorSpace::Linear
                                     : texture->desc().color_space;
        if (!plan_.affords(*texture, space)) {
            return nullptr;
        }
        used[1 + bound.slot] = plan_.texture(texture, space, bound.sampler);
    }
    return plan_.submission.sets.get(SetKind::Material, used);
}

} // namespace stillframe::vulkan
