#include "vulkan/frame/readbacks.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

Affine opencv_pose(const View& camera) {
    const glm::mat3 axes = glm::transpose(glm::mat3(camera.view));
    return {{axes[0], -axes[1], -axes[2]}, camera.position};
}

} // namespace

// The widest come first, since a copy's offset must be a multiple of its texel's size.
ReadbackLayout::ReadbackLayout(Extent size, const Channels& read) {
    const auto length = [&](bool wanted, std::size_t texel) {
        return wanted ? texel * size.width * size.height : 0;
    };
    flow = normals + length(read.normals, sizeof(glm::vec4));
    color = flow + length(read.flow, sizeof(glm::vec2));
    depth = color + length(read.color, 4);
    objects = depth + length(read.depth, sizeof(float));
    end = objects + length(needs_objects(read), sizeof(std::uint32_t));
    handed_over = end + length(read.objects && read.labels, sizeof(std::uint32_t));
}

std::size_t byte_size(const Readback& readback) {
    return readback.rgba.size_bytes() + readback.depth.size_bytes() +
           readback.normals.size_bytes() + readback.objects.size_bytes() +
           readback.labels.size_bytes() + readback.flow.size_bytes();
}

const Allocation& Readbacks::add_view(const Snapshot& frame, std::uint32_t view,
                                      const Channels& read, std::optional<double> flow_since) {
    const View& camera = frame.views()[view];
    const ReadbackLayout at(camera.size, read);
    if (needs_objects(read) && !instances_) {
        instances_ = std::make_shared<std::vector<Instance>>(frame.instances().begin(),
                                                             frame.instances().end());
    }
    const auto& owner = owners_.emplace_back(std::make_shared<Owner>(
        Owner{device_, device_->memory().allocate(MemoryUse::Readback, at.end),
              needs_objects(read) ? instances_ : nullptr}));

    const Allocation& memory = owner->memory;
    const std::size_t pixels = std::size_t{camera.size.width} * camera.size.height;
    if (read.labels) {
        owner->labels.resize(pixels);
        owner->objects = memory.as<const std::uint32_t>(at.objects, pixels);
    }
    views_.push_back({
        .frame = frame.id(),
        .time = frame.time(),
        .camera = camera.camera,
        .view = view,
        .size = camera.size,
        .rgba = memory.as<const std::uint8_t>(at.color, read.color ? 4 * pixels : 0),
        .depth = memory.as<const float>(at.depth, read.depth ? pixels : 0),
        .normals = memory.as<const glm::vec4>(at.normals, read.normals ? pixels : 0),
        .objects = memory.as<const std::uint32_t>(at.objects, read.objects ? pixels : 0),
        .instances = read.objects ? std::span(*instances_) : std::span<const Instance>(),
        .owner = owner,
        .labels = owner->labels,
        .flow = memory.as<const glm::vec2>(at.flow, read.flow ? pixels : 0),
        .flow_since = flow_since,
        .intrinsics = camera.intrinsics,
        .orthographic = camera.projection[2][3] == 0.0F,
        .pose = opencv_pose(camera),
    });
    return memory;
}

const Allocation& Readbacks::add_picks(std::vector<std::uint32_t> picks, bool by_entry) {
    const std::size_t size = picks.size() * sizeof(PickedPixel);
    picks_.push_back(
        {std::move(picks), device_->memory().allocate(MemoryUse::Readback, size), by_entry});
    return picks_.back().samples;
}

std::size_t Readbacks::byte_size() const {
    std::size_t bytes = 0;
    for (const Readback& view : views_) {
        bytes += vulkan::byte_size(view);
    }
    return bytes;
}

void Readbacks::answer(const Reply& reply) const {
    for (const auto& owner : owners_) {
        owner->memory.invalidate();
        std::ranges::transform(owner->objects, owner->labels.begin(), [&](std::uint32_t index) {
            return index == no_index ? 0
                                     : static_cast<std::uint32_t>((*instances_)[index].user_data);
        });
    }
    for (const Picks& picks : picks_) {
        picks.samples.invalidate();
        const auto samples = picks.samples.as<const PickedPixel>(0, picks.indices.size());
        for (std::size_t i = 0; i < samples.size(); ++i) {
            PickSample found;
            if (samples[i].number != no_index) {
                (picks.by_entry ? found.entry : found.instance) = samples[i].number;
                found.depth = samples[i].depth;
            }
            reply.pick(picks.indices[i], found);
        }
    }
}

void Readbacks::clear() {
    instances_.reset();
    owners_.clear();
    views_.clear();
    picks_.clear();
}

} // namespace stillframe::vulkan
