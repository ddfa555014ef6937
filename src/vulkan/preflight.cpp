#include "vulkan/preflight.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/frame/readbacks.hpp"
#include "vulkan/passes/output_order.hpp"
#include "vulkan/passes/sensors/findings.hpp"
#include "vulkan/pipelines/material_program.hpp"
#include "vulkan/resources/device_mesh.hpp"
#include "vulkan/resources/device_texture.hpp"
#include "vulkan/resources/mesh_packing.hpp"
#include "vulkan/resources/target_image.hpp"

namespace stillframe::vulkan {
namespace {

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
    if (const std::size_t count = mesh.desc().positions.size();
        count > std::size_t{limits.index_value} + 1) {
        return fail(ErrorCode::LimitExceeded,
                    "the mesh '{}' has {} vertices, and the device's indices stop at {}: split it",
                    mesh.desc().name, count, limits.index_value);
    }
    if (const std::size_t size = DeviceMesh::most_bytes(mesh.desc()); size > limits.buffer_bytes) {
        return fail(ErrorCode::LimitExceeded,
                    "the mesh '{}' takes {} bytes in one piece, and the device allows {}: split it",
                    mesh.desc().name, size, limits.buffer_bytes);
    }
    return {};
}

/// Checks the largest of the images, and the read-back, that an output needs.
Result<> check_camera(const Output& output, Extent size, const Limits& limits,
                      vk::SampleCountFlagBits samples, bool has_target) {
    const Channels& read = output.read;
    Result<> fits = check_image({size, depth_format}, limits);
    if (fits && (has_target || read.color)) {
        fits = check_image({.size = size, .format = scene_format, .samples = samples}, limits);
    }
    if (fits && Findings::features_for(read) != 0) {
        fits = check_image({size, inspection_formats[Findings::Normal]}, limits);
    }
    if (!fits) {
        return fail(fits.error().code, "its camera {}", fits.error().message);
    }
    if (const std::size_t bytes = ReadbackLayout(size, read).end; bytes > limits.buffer_bytes) {
        return fail(ErrorCode::LimitExceeded,
                    "its read-back takes {} bytes in one piece, and the device allows {}", bytes,
                    limits.buffer_bytes);
    }
    return {};
}

Result<ImageRef> hold_target(const Output& output, Extent size, const Device& device,
                             vk::SampleCountFlagBits samples) {
    Result<ImageRef> image = output.target.hold();
    STILLFRAME_TRY(check_camera(output, size, device.limits(), samples, image && *image));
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

Result<> check_contents(const Snapshot& frame, const Limits& limits,
                        vk::SampleCountFlagBits samples) {
    if (frame.clip_space() != ClipSpace{}) {
        return fail(ErrorCode::Unsupported,
                    "the frame was prepared for another clip space: the Vulkan renderer takes "
                    "reversed depth with y up, the default of PreparerSettings::clip_space");
    }
    for (const FrameLayout& used : frame.layouts()) {
        if (program_of(*used.layout) == nullptr) {
            return fail(ErrorCode::Unsupported,
                        "the material layout '{}' has no shader that fits it: use make_material or "
                        "vulkan::make_layout, or a renderer of your own",
                        used.layout->desc().name);
        }
    }
    for (const MeshRef& mesh : frame.meshes()) {
        STILLFRAME_TRY(check_mesh(*mesh, limits));
    }
    for (const DebugMesh& debug : frame.debug_meshes()) {
        STILLFRAME_TRY(check_mesh(*debug.mesh, limits));
    }
    if (const std::size_t most = limits.storage_range / sizeof(Matrix3x4);
        frame.palettes().size() > most) {
        return fail(ErrorCode::LimitExceeded,
                    "the frame's palettes have {} joints, and the device can bind {}",
                    frame.palettes().size(), most);
    }
    const auto has_decals = [](const View& camera) { return camera.decals.count > 0; };
    if (!limits.standard_sample_locations && samples != vk::SampleCountFlagBits::e1 &&
        std::ranges::any_of(frame.cameras(), has_decals)) {
        return fail(ErrorCode::Unsupported,
                    "decals need standardSampleLocations, which the device lacks: use 1 sample");
    }
    return {};
}

Result<> hold_targets(const Snapshot& frame, const Outputs& outputs, const Device& device,
                      vk::SampleCountFlagBits samples, std::size_t readback_room,
                      std::vector<ImageRef>& images) {
    images.clear();
    if (const EnvironmentRef& environment = frame.sky().environment) {
        STILLFRAME_TRY(check_texture(environment->background(), device));
    }
    for (const TextureRef& texture : frame.textures()) {
        STILLFRAME_TRY(check_texture(texture, device));
    }
    std::size_t readback_bytes = 0;
    for (const Output& output : outputs) {
        const View* view = frame.find_view(output.camera);
        if (view == nullptr) {
            return fail(ErrorCode::StaleHandle,
                        "output {}: the frame has no view of its camera, which is gone or is not "
                        "enabled",
                        images.size());
        }
        Result<ImageRef> image = hold_target(output, view->size, device, samples);
        if (!image) {
            return fail_in(image.error(), "output {}", images.size());
        }
        images.push_back(*std::move(image));
        readback_bytes += ReadbackLayout(view->size, output.read).handed_over;
    }
    if (readback_bytes > readback_room) {
        return fail(ErrorCode::LimitExceeded,
                    "the frame's read-backs need {} bytes, and {} are left of the read-back "
                    "capacity: take the earlier ones, or raise it",
                    readback_bytes, readback_room);
    }
    if (!shows_images(frame)) {
        return {};
    }
    return attempt([&] {
        std::array<std::byte, 2048> room;
        std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
        static_cast<void>(order_outputs(frame, outputs, images, memory));
    });
}

Result<> check_preflighted(const Snapshot& frame, const Outputs& outputs,
                           std::span<const ImageRef> images) {
    const auto has_view = [&](const Output& output) { return frame.find_view(output.camera); };
    if (images.size() != outputs.size() || !std::ranges::all_of(outputs, has_view)) {
        return fail(ErrorCode::InvalidArgument,
                    "these outputs did not pass preflight with this frame: use draw, which does "
                    "both steps");
    }
    return {};
}

} // namespace stillframe::vulkan
