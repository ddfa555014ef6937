#include "vulkan/frame/frame_plan.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/resources/device_texture.hpp"
#include "vulkan/resources/target_image.hpp"

namespace stillframe::vulkan {
namespace {

/// So that even the smallest frame can have a few indirect calls.
constexpr std::size_t least_command_allowance = 1024;

std::uint64_t key_of(const Texture& texture, Reading reading) {
    return 8 * texture.version().value + 2 * static_cast<std::uint64_t>(reading.alpha) +
           (reading.space == ColorSpace::Srgb ? 1 : 0);
}

} // namespace

FramePlan::FramePlan(const Snapshot& snapshot, Resources& lasting, Submission& current,
                     std::pmr::memory_resource& memory, const PlanSettings& chosen)
    : frame(snapshot), resources(lasting), limits(lasting.device->limits()), submission(current),
      arena(memory), settings(chosen), tables(snapshot, limits, memory),
      instances(snapshot, lasting, current.staging, current.id.fence, memory), materials(*this),
      draws(memory), triangles(snapshot, draws.indices, memory),
      white_(resident(lasting.stock, lasting.white, {}).sampled_by(lasting.samplers.get({}))),
      reflections_(snapshot.sky().environment ? texture(snapshot.sky().environment->reflections(),
                                                        {}, {.mip = MipFilter::None})
                                              : white_),
      stock_bytes_(current.staging.copied_bytes()), meshes_(snapshot.meshes().size(), &memory) {
    std::size_t deferred = 0;
    for (const View& camera : frame.cameras()) {
        deferred += camera.deferred.count;
    }
    draws.gated.reserve(deferred);
    draws.commands.reserve(frame.draws().size() - std::min(frame.draws().size(), deferred));
}

bool FramePlan::has_budget() const {
    return submission.staging.copied_bytes() - stock_bytes_ <
           std::max<std::size_t>(settings.upload_budget, 1);
}

bool FramePlan::affords(const Texture& texture, Reading reading) {
    return has_budget() || texture.host_handle() ||
           resources.scene.textures.holds(key_of(texture, reading));
}

const DeviceMesh* FramePlan::plan_mesh(std::uint32_t index) {
    const MeshRef& source = frame.meshes()[index];
    if (has_budget() || resources.scene.meshes.holds(source->version().value)) {
        return meshes_[index].copy = &mesh(source);
    }
    meshes_[index].postponed = true;
    ++postponed;
    return nullptr;
}

vk::DescriptorSet FramePlan::extras_of(std::uint32_t mesh_index) {
    vk::DescriptorSet& set = meshes_[mesh_index].extras;
    if (!set) {
        set = submission.sets.get(SetKind::Pass, std::array{mesh(mesh_index)->extras(), white_});
    }
    return set;
}

std::uint32_t FramePlan::geometry_words_of(std::uint32_t mesh_index) {
    std::uint32_t& first = meshes_[mesh_index].geometry_words;
    if (first == no_index) {
        const Geometry& full = mesh(mesh_index)->full();
        first = count_of(tables.words());
        tables.words().insert(
            tables.words().end(),
            {full.index_count, full.first_index, static_cast<std::uint32_t>(full.first_vertex)});
    }
    return first;
}

const DeviceMesh& FramePlan::mesh(const MeshRef& mesh) {
    return resident(resources.scene, mesh);
}

const DeviceMesh& FramePlan::stock_mesh(const MeshRef& mesh) {
    return resident(resources.stock, mesh);
}

Descriptor FramePlan::texture(const TextureRef& texture, Reading reading, const Sampler& sampler) {
    TargetImage* shown = TargetImage::behind(texture);
    if (shown != nullptr) {
        submission.kept.push_back(texture);
    }
    const DeviceImage& image = shown != nullptr ? shown->sampled_copy(reading.space)
                                                : resident(resources.scene, texture, reading);
    // A wide filter would average away the pattern that keeps a cut-out's coverage.
    // One texel gains nothing by it either, and Mesa 25.0's lavapipe may then give black.
    const bool is_anisotropic =
        reading.alpha != AlphaMode::Mask && image.desc().size != Extent{1, 1};
    return image.sampled_by(resources.samplers.get(sampler, is_anisotropic));
}

Descriptor FramePlan::sky_image() {
    const EnvironmentRef& environment = frame.sky().environment;
    return environment ? texture(environment->background(), {},
                                 {.mip = MipFilter::Nearest, .wrap_v = Wrap::Clamp})
                       : white_;
}

vk::Pipeline FramePlan::pipeline(const PipelineKey& key) {
    if (settings.warms_up) [[unlikely]] {
        resources.pipelines.want(key);
        return nullptr;
    }
    return resources.pipelines.get(key);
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
    draws.upload_indices(ring);
    // Draws may add as much again as the instances took, with a word for each block taken off.
    const std::size_t allowance =
        instances.entry_bytes() + instances.own_bytes() + least_command_allowance;
    draws.upload_commands(
        ring, allowance - std::min(allowance, sizeof(std::uint32_t) * frame.blocks().size()));
    ring.flush();
    if (postponed > 0 || ring.reused_palettes()) {
        resources.shadows.forget();
    }
    return sent;
}

const DeviceMesh& FramePlan::resident(Store& store, const MeshRef& mesh) {
    return store.meshes.use(mesh->version().value, mesh, submission.id.fence,
                            [&] { return DeviceMesh(mesh->desc(), submission.staging); });
}

const DeviceImage& FramePlan::resident(Store& store, const TextureRef& texture, Reading reading) {
    return store.textures.use(key_of(*texture, reading), texture, submission.id.fence, [&] {
        return upload_texture(texture->desc(), reading, submission.staging);
    });
}

} // namespace stillframe::vulkan
