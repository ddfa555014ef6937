#include "extract/draws/retention.hpp"

#include "base/prefetch.hpp"

namespace stillframe {

void Retention::start(const FrameWork& work, const BatchTable& batches, const DrawOrder& order) {
    frame_ = &work.frame;
    batches_ = &batches;
    sequence_ = work.sequence();
    known_meshes_.resize(order.mesh_count());
    known_materials_.resize(batches.materials.size());
    for (VersionTable* table : {&materials_, &textures_, &layouts_}) {
        table->clear();
    }
    clear_all(blocks_, mesh_keys_);
}

/// Taking a reference stalls until its count is in the cache, so all are fetched first.
void Retention::retain_meshes() {
    mesh_refs_.resize(mesh_keys_.size());
    std::ranges::transform(mesh_keys_, mesh_refs_.begin(), [&](DrawKey key) {
        const MeshRef& mesh = batches_->mesh_of(key);
        prefetch(mesh);
        return &mesh;
    });
    constexpr std::size_t look_ahead = 16;
    MeshRef* retained = frame_->meshes.extend(mesh_refs_.size());
    for (std::size_t i = 0; i < mesh_refs_.size(); ++i) {
        // A mesh starts just after its count, and mostly on the same line.
        prefetch(**mesh_refs_[std::min(i + look_ahead, mesh_refs_.size() - 1)]);
        retained[i] = *mesh_refs_[i];
    }
}

std::uint32_t Retention::retain(const Material& material) {
    FrameStorage& frame = *frame_;
    const std::uint32_t index = materials_.number_of(material.version());
    if (index < frame.materials.count()) {
        return index;
    }
    const std::uint32_t layout = layouts_.number_of(material.layout()->version());
    if (layout == frame.layouts.count()) {
        frame.layouts.push_back({.layout = material.layout()});
    }
    const std::uint32_t first_texture = frame.material_textures.count();
    for (const TextureBinding& binding : material.textures()) {
        const std::uint32_t texture = textures_.number_of(binding.texture->version());
        if (texture == frame.textures.count()) {
            frame.textures.push_back(binding.texture);
        }
        frame.material_textures.push_back({binding.slot, texture, binding.sampler});
    }
    // For now the offset is from the start of its layout's group.
    frame.materials.push_back(
        {.version = material.version(),
         .layout = layout,
         .byte_offset = frame.layouts[layout].block_count++ * material.layout()->block_size(),
         .textures = {first_texture, frame.material_textures.count() - first_texture},
         .surface = material.surface()});
    blocks_.push_back(material.bytes().data());
    return index;
}

Result<> Retention::finish() {
    FrameStorage& frame = *frame_;
    retain_meshes();
    std::uint64_t bytes = 0;
    for (FrameLayout& group : frame.layouts) {
        group.byte_offset = static_cast<std::uint32_t>(bytes);
        bytes += std::uint64_t{group.block_count} * group.layout->block_size();
    }
    if (bytes >= no_index) {
        return fail(ErrorCode::LimitExceeded, "a frame holds at most 4 GiB of material parameters");
    }
    frame.material_bytes.resize(bytes);
    for (std::size_t i = 0; i < frame.materials.size(); ++i) {
        FrameMaterial& material = frame.materials[i];
        const FrameLayout& group = frame.layouts[material.layout];
        material.byte_offset += group.byte_offset;
        std::copy_n(blocks_[i], group.layout->block_size(),
                    frame.material_bytes.begin() + material.byte_offset);
    }
    return {};
}

} // namespace stillframe
