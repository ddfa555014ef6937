#include "vulkan/preflight.hpp"

#include "base/fail.hpp"
#include "vulkan/mesh_packing.hpp"
#include "vulkan/readbacks.hpp"
#include "vulkan/target_image.hpp"

#include <stillframe/resource/pbr.hpp>

namespace stillframe::vulkan {
namespace {

bool is_past(Extent size, const Limits& limits) {
    return size.width > limits.image_side || size.height > limits.image_side;
}

Result<> check_mesh(const Mesh& mesh, const Limits& limits) {
    if (mesh.host_handle()) {
        return fail(ErrorCode::Unsupported,
                    "the mesh '{}' is a host's handle, which only the host's own renderer can draw",
                    mesh.desc().name);
    }
    if (const std::size_t size = extras_size(mesh.desc()); size > limits.storage_range) {
        return fail(ErrorCode::LimitExceeded,
                    "the mesh '{}' has {} bytes of morph targets, UV sets and joints, and the "
                    "device can bind {}: split it",
                    mesh.desc().name, size, limits.storage_range);
    }
    return {};
}

Result<> check_texture(const Texture& texture, const Limits& limits) {
    const TextureDesc& desc = texture.desc();
    if (texture.host_handle()) {
        return fail(ErrorCode::Unsupported,
                    "the texture '{}' is a host's handle, which only the host's own renderer can "
                    "draw",
                    desc.name);
    }
    if (is_past(desc.size, limits)) {
        return fail(ErrorCode::LimitExceeded,
                    "the texture '{}' is {}x{}, and the device allows {} a side: scale it down",
                    desc.name, desc.size.width, desc.size.height, limits.image_side);
    }
    return {};
}

Result<ImageRef> hold_target(const Output& output, Extent size, const Device& device) {
    if (is_past(size, device.limits())) {
        return fail(ErrorCode::LimitExceeded,
                    "its camera is {}x{}, and the device allows {} a side", size.width, size.height,
                    device.limits().image_side);
    }
    Result<ImageRef> image = output.target.hold();
    if (!image || !*image) {
        return image;
    }
    if (!TargetImage::of(**image).belongs_to(device)) {
        return fail(ErrorCode::StaleTarget, "its target belongs to another renderer");
    }
    const Extent room = (*image)->size();
    if (std::uint64_t{output.offset.x} + size.width > room.width ||
        std::uint64_t{output.offset.y} + size.height > room.height) {
        return fail(ErrorCode::StaleTarget,
                    "a view of {}x{} at ({}, {}) does not fit its target of {}x{}", size.width,
                    size.height, output.offset.x, output.offset.y, room.width, room.height);
    }
    return image;
}

} // namespace

Result<> check_contents(const Snapshot& frame, const Limits& limits) {
    if (frame.clip_space() != ClipSpace{}) {
        return fail(ErrorCode::Unsupported,
                    "the frame was prepared for another clip space: the Vulkan renderer takes "
                    "reversed depth with y up, the default of PreparerSettings::clip_space");
    }
    for (const FrameLayout& used : frame.layouts()) {
        if (used.layout->version() != pbr_layout()->version()) {
            return fail(ErrorCode::Unsupported,
                        "the material layout '{}' is not the built-in one, which is all that the "
                        "Vulkan renderer draws: use make_material, or a renderer of your own",
                        used.layout->desc().name);
        }
    }
    for (const MeshRef& mesh : frame.meshes()) {
        STILLFRAME_TRY(check_mesh(*mesh, limits));
    }
    for (const DebugMesh& debug : frame.debug_meshes()) {
        STILLFRAME_TRY(check_mesh(*debug.mesh, limits));
    }
    for (const TextureRef& texture : frame.textures()) {
        STILLFRAME_TRY(check_texture(*texture, limits));
    }
    if (frame.palettes().size() > limits.texel_elements / 3) {
        return fail(ErrorCode::LimitExceeded,
                    "the frame's palettes have {} joints, and the device can bind {}",
                    frame.palettes().size(), limits.texel_elements / 3);
    }
    return {};
}

Result<std::vector<ImageRef>> hold_targets(const Snapshot& frame, const Outputs& outputs,
                                           const Device& device, std::size_t readback_room) {
    std::vector<ImageRef> images;
    std::size_t readback_bytes = 0;
    for (const Output& output : outputs) {
        const View* view = frame.find_view(output.camera);
        if (view == nullptr) {
            return fail(ErrorCode::StaleHandle,
                        "output {}: the frame has no view of its camera, which is gone or is not "
                        "enabled",
                        images.size());
        }
        Result<ImageRef> image = hold_target(output, view->size, device);
        if (!image) {
            return fail_in(image.error(), "output {}", images.size());
        }
        images.push_back(*std::move(image));
        readback_bytes += ReadbackLayout(view->size, output.read).end;
    }
    if (readback_bytes > readback_room) {
        return fail(ErrorCode::LimitExceeded,
                    "the frame's read-backs need {} bytes, and {} are left of the read-back "
                    "capacity: take the earlier ones, or raise it",
                    readback_bytes, readback_room);
    }
    return images;
}

} // namespace stillframe::vulkan
