#include "vulkan/frame/frame_materials.hpp"

#include "base/round_up.hpp"
#include "vulkan/frame/frame_plan.hpp"

#include <stillframe/resource/pbr.hpp>

#include <cstring>

namespace stillframe::vulkan {
namespace {

/// A shader with no parameters is still given a block.
std::size_t bound_size(const MaterialProgram& program) {
    return std::max<std::size_t>(program.block_size, sizeof(glm::vec4));
}

template <class T>
T parameter_at(std::span<const std::byte> block, std::size_t offset) {
    T value;
    std::memcpy(&value, &block[offset], sizeof value);
    return value;
}

MaterialTraits traits_of(const Snapshot& frame, const FrameMaterial& material) {
    const std::span<const std::byte> block = frame.bytes_of(material);
    const bool unlit = parameter_at<std::int32_t>(block, offsetof(PbrBlock, unlit)) != 0;
    const auto emissive = parameter_at<glm::vec3>(block, offsetof(PbrBlock, emissive));
    Glow glow = unlit ? Glow::AllOver : Glow::None;
    if (!unlit && glm::any(glm::greaterThanEqual(emissive, glm::vec3(feature::least_glow)))) {
        const bool is_mapped = std::ranges::count(frame[material.textures],
                                                  static_cast<std::uint32_t>(PbrSlot::Emissive),
                                                  &FrameTexture::slot) > 0;
        glow = is_mapped ? Glow::InPlaces : Glow::AllOver;
    }
    return {unlit, emissive != glm::vec3(0.0F), glow,
            parameter_at<glm::vec4>(block, offsetof(PbrBlock, base_color)).a > 0.99F,
            parameter_at<float>(block, offsetof(PbrBlock, metallic)) > 0.0F};
}

Reading reading_of(const Texture& texture, std::uint32_t slot, Surface surface,
                   const MaterialProgram& program, std::span<const std::byte> block) {
    const std::uint32_t data_slots =
        program.data_slots |
        (program.data_slots_at != 0 ? parameter_at<std::uint32_t>(block, program.data_slots_at)
                                    : 0);
    Reading reading{(data_slots >> slot & 1U) != 0 ? ColorSpace::Linear
                                                   : texture.desc().color_space};
    if (program.is_pbr && slot == static_cast<std::uint32_t>(PbrSlot::BaseColor) &&
        (surface.alpha == AlphaMode::Blend ||
         (surface.alpha == AlphaMode::Mask &&
          parameter_at<float>(block, offsetof(PbrBlock, alpha_cutoff)) > 0.0F))) {
        reading.alpha = surface.alpha;
    }
    return reading;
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
    : plan_(plan), layouts_(&plan.arena), materials_(plan.frame.materials().size(), &plan.arena),
      traits_(materials_.size(), &plan.arena) {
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
        const bool is_pbr = layouts_[all[i].layout].program->is_pbr;
        if (is_pbr) {
            traits_[i] = traits_of(plan.frame, all[i]);
            any_unlit_ |= traits_[i].unlit;
        }
        // Shadows are drawn before the images that such a material shows.
        if (traits_[i].glow == Glow::InPlaces && shows_an_image(plan.frame, all[i])) {
            traits_[i].glow = is_pbr ? Glow::AllOver : Glow::None;
        }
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

    const std::span<const std::byte> block = plan_.frame.bytes_of(material);
    std::uint32_t filled = 0;
    for (const FrameTexture& bound : plan_.frame[material.textures]) {
        filled |= 1U << bound.slot;
        if (const std::uint32_t at = program->uv_set_at[bound.slot]; at != 0) {
            planned.reads_later_uv_sets |= parameter_at<float>(block, at) != 0.0F;
        }
    }
    const bool branches = plan_.limits.branches;
    const std::uint32_t layers =
        program->layers_at != 0 ? parameter_at<std::uint32_t>(block, program->layers_at) & 0xffU
                                : 0;
    const bool reads_tangents =
        ((branches ? ~0U : filled) & program->normal_slots) != 0 ||
        (layers & (feature::anisotropy_layer | feature::clearcoat_layer)) != 0;
    planned.binding.filled_slots = branches ? filled : 0;
    planned.features = features_of(material.surface) | program->features |
                       (reads_tangents ? feature::reads_tangents : 0) |
                       feature::variant(branches ? 0 : filled, layers);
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
        const Reading reading = reading_of(*texture, bound.slot, material.surface, program,
                                           plan_.frame.bytes_of(material));
        if (!plan_.affords(*texture, reading)) {
            return nullptr;
        }
        used[1 + bound.slot] = plan_.texture(texture, reading, bound.sampler);
    }
    return plan_.submission.sets.get(SetKind::Material, used);
}

} // namespace stillframe::vulkan
