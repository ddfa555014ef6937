#include "vulkan/frame/frame_plan.hpp"

#include "base/round_up.hpp"
#include "vulkan/device/errors.hpp"
#include "vulkan/resources/device_texture.hpp"

#include <stillframe/resource/pbr.hpp>

#include <cstring>

namespace stillframe::vulkan {
namespace {

/// So that even the smallest frame can have a few indirect calls.
constexpr std::size_t least_command_allowance = 1024;

/// Normals, roughness and occlusion are numbers, whatever their texture says of itself.
ColorSpace space_in(PbrSlot slot, const Texture& texture) {
    const bool is_color = slot == PbrSlot::BaseColor || slot == PbrSlot::Emissive;
    return is_color ? texture.desc().color_space : ColorSpace::Linear;
}

} // namespace

FramePlan::FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current,
                     std::pmr::memory_resource& memory)
    : frame(snapshot), resources(lasting), limits(lasting.device->limits()), submission(current),
      arena(memory), tables(snapshot, limits, memory),
      instances(snapshot, lasting, current.staging, current.id.fence, memory), draws(memory),
      white_(resident(lasting.stock, lasting.white, ColorSpace::Linear, {})),
      meshes_(snapshot.meshes().size(), &memory), materials_(snapshot.materials().size(), &memory) {
    std::size_t deferred = 0;
    for (const View& camera : frame.cameras()) {
        deferred += camera.deferred.count;
    }
    draws.gated.reserve(deferred);
    draws.commands.reserve(frame.draws().size() - std::min(frame.draws().size(), deferred));
    place_materials();
}

void FramePlan::place_materials() {
    const std::span<const FrameMaterial> all = frame.materials();
    const std::size_t stride = round_up(sizeof(PbrBlock), limits.binding_alignment);
    std::pmr::vector<VersionStore::Item> items(all.size(), &arena);
    for (std::size_t i = 0; i < all.size(); ++i) {
        items[i] = {all[i].version.value, stride};
    }
    resources.materials.place(items, 0, submission.staging, submission.id.fence,
                              [&](std::size_t index, std::byte* out) {
                                  std::ranges::copy(frame.bytes_of(all[index]), out);
                              });
    for (std::size_t i = 0; i < all.size(); ++i) {
        materials_[i].binding.block = static_cast<std::uint32_t>(items[i].offset);
    }
}

vk::DescriptorSet FramePlan::extras_of(std::uint32_t mesh_index) {
    vk::DescriptorSet& set = meshes_[mesh_index].extras;
    if (!set) {
        set = submission.sets.get(SetKind::Pass, std::array{mesh(mesh_index).extras(), white_});
    }
    return set;
}

std::uint32_t FramePlan::geometry_words_of(std::uint32_t mesh_index) {
    std::uint32_t& first = meshes_[mesh_index].geometry_words;
    if (first == no_index) {
        const Geometry& full = mesh(mesh_index).full();
        first = count_of(tables.words());
        tables.words().insert(
            tables.words().end(),
            {full.index_count, full.first_index, static_cast<std::uint32_t>(full.first_vertex)});
    }
    return first;
}

const PlannedMaterial& FramePlan::material(std::uint32_t index) {
    PlannedMaterial& planned = materials_[index];
    if (planned.binding.set) {
        return planned;
    }
    const FrameMaterial& material = frame.materials()[index];
    if (material.textures.count == 0) {
        untextured_ = untextured_ ? untextured_ : material_set(material);
        planned.binding.set = untextured_;
    } else {
        planned.binding.set = material_set(material);
        PbrBlock values;
        std::memcpy(&values, frame.bytes_of(material).data(), sizeof values);
        for (const FrameTexture& bound : frame[material.textures]) {
            planned.features |= 1U << bound.slot;
            planned.reads_later_uv_sets |= values.mappings[bound.slot].offset.z != 0.0F;
        }
    }
    planned.features |= material.surface.alpha == AlphaMode::Mask ? feature::masked : 0;
    planned.features |= material.surface.alpha == AlphaMode::Blend ? feature::blended : 0;
    return planned;
}

/// Materials that differ only in their blocks share a set.
vk::DescriptorSet FramePlan::material_set(const FrameMaterial& material) {
    std::array<Descriptor, 1 + pbr_slot_count> contents;
    contents.fill(white_);
    contents[0] = resources.materials.array().window(0, sizeof(PbrBlock));
    for (const FrameTexture& bound : frame[material.textures]) {
        const TextureRef& texture = frame.textures()[bound.texture];
        contents[1 + bound.slot] =
            resident(resources.scene, texture, space_in(static_cast<PbrSlot>(bound.slot), *texture),
                     bound.sampler);
    }
    return submission.sets.get(SetKind::Material, contents);
}

const DeviceMesh& FramePlan::mesh(const MeshRef& mesh) {
    return resident(resources.scene, mesh);
}

const DeviceMesh& FramePlan::stock_mesh(const MeshRef& mesh) {
    return resident(resources.stock, mesh);
}

const DeviceImage& FramePlan::attachment(const ImageDesc& desc, AttachmentRole role) {
    return resources.attachments.get(desc, role, submission.id.fence);
}

UploadedTables FramePlan::upload(FrameUpload& ring) {
    instances.finish(tables.words());
    const std::size_t gated = draws.most_gated * sizeof(DrawTable::Command);
    if (gated > std::min(limits.storage_range, most_invocations * sizeof(DrawTable::Command))) {
        raise(fail(
            ErrorCode::LimitExceeded,
            "a camera's {} deferred draws are more than the device can bind: turn occlusion off",
            draws.most_gated));
    }
    resources.gated_commands.fit(gated, 2 * gated + (64 << 10), submission.id.fence);
    submission.staging.finish();

    // What has a rounded size goes first, so that its offsets seldom change.
    UploadedTables sent;
    tables.upload_rounded(ring, sent);
    instances.upload_entries(ring);
    draws.upload_gated(ring);
    tables.upload_rest(ring, sent);
    instances.upload_own(ring);
    // Draws may add as much again as the instances took, with a word for each block taken off.
    const std::size_t allowance =
        instances.entry_bytes() + instances.own_bytes() + least_command_allowance;
    draws.upload_commands(
        ring, allowance - std::min(allowance, sizeof(std::uint32_t) * frame.blocks().size()));
    ring.flush();
    return sent;
}

const DeviceMesh& FramePlan::resident(Store& store, const MeshRef& mesh) {
    return store.meshes.use(mesh->version().value, mesh, submission.id.fence,
                            [&] { return DeviceMesh(mesh->desc(), submission.staging); });
}

Descriptor FramePlan::resident(Store& store, const TextureRef& texture, ColorSpace space,
                               const Sampler& sampler) {
    // A texture that serves both as colours and as data has a copy for each, since mipmaps differ.
    const std::uint64_t key = 2 * texture->version().value + (space == ColorSpace::Srgb ? 1 : 0);
    const DeviceImage& image = store.textures.use(key, texture, submission.id.fence, [&] {
        return upload_texture(texture->desc(), space, submission.staging);
    });
    return image.sampled_by(resources.samplers.get(sampler));
}

} // namespace stillframe::vulkan
