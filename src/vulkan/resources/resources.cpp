#include "vulkan/resources/resources.hpp"

#include "vulkan/device/errors.hpp"

#include <map>

namespace stillframe::vulkan {
namespace {

vk::SampleCountFlagBits sample_count_of(const Device& device, std::uint32_t samples) {
    if (samples != 1 && samples != 2 && samples != 4) {
        raise(fail(ErrorCode::InvalidArgument, "a pixel may have 1, 2 or 4 samples, not {}",
                   samples));
    }
    const auto count = static_cast<vk::SampleCountFlagBits>(samples);
    if (!(device.limits().samples & count)) {
        raise(fail(ErrorCode::Unsupported, "the device '{}' cannot take {} samples: use 1 or 4",
                   device.name(), samples));
    }
    return count;
}

MeshRef make_stock_cube() {
    MeshDesc cube{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                              2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
    for (int corner = 0; corner < 8; ++corner) {
        cube.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F);
    }
    return or_raise(Mesh::create(std::move(cube)));
}

} // namespace

void Store::abandon(std::uint64_t fence) {
    meshes.abandon(fence);
    textures.abandon(fence);
    evicted_through_ = 0;
}

void Store::release_dead(std::uint64_t completed) {
    meshes.release_dead(completed);
    textures.release_dead(completed);
}

void Store::release_idle(std::uint64_t completed) {
    meshes.release_idle(completed);
    textures.release_idle(completed);
}

std::size_t Store::evict(std::uint64_t through, std::size_t bytes) {
    if (through <= evicted_through_) {
        return 0;
    }
    std::map<std::uint64_t, std::size_t> idle_since;
    std::size_t idle = 0;
    const auto note = [&](std::uint64_t last_use, std::size_t size) {
        if (last_use <= through) {
            idle_since[last_use] += size;
            idle += size;
        }
    };
    meshes.for_each_use(note);
    textures.for_each_use(note);

    // A share of them all goes at once, so that few allocations pay for such a search.
    const std::size_t wanted = std::max(bytes, idle / 8);
    std::size_t evicted = 0;
    for (const auto& [fence, size] : idle_since) {
        if (evicted >= wanted) {
            through = fence - 1;
            break;
        }
        evicted += size;
    }
    release_idle(through);
    evicted_through_ = through;
    return evicted;
}

Resources::Resources(DeviceRef shared_device, const RendererSettings& settings)
    : device(std::move(shared_device)), bindings(*device),
      pipelines(*device, bindings, sample_count_of(*device, settings.samples),
                settings.pipeline_cache),
      samplers(*device), attachments(*device),
      blocks(*device, device->memory().usual_block_size(MemoryUse::Geometry) / 8),
      materials(*device, device->memory().usual_block_size(MemoryUse::Geometry) / 64),
      stream(*device), gated_commands(*device), cube(make_stock_cube()),
      segment(or_raise(
          Mesh::create({.topology = Topology::Lines, .positions = {{0, 0, 0}, {1, 0, 0}}}))),
      white(or_raise(Texture::create({.size = {1, 1}, .rgba = {255, 255, 255, 255}}))) {}

void Resources::abandon(std::uint64_t fence) {
    scene.abandon(fence);
    stock.abandon(fence);
    shadows.forget();
    blocks.forget();
    materials.forget();
}

} // namespace stillframe::vulkan
