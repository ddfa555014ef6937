#include "vulkan/frame/frame_instances.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/frame/recorder.hpp"

#include <expand.comp.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace stillframe::vulkan {
namespace {

// In the store an instance is its placement, then its tint if its block has any, then where its
// joints and morph weights start if its block is posed, and then its values if its block has any.
// expand.comp counts in units of 16 bytes.
constexpr std::size_t store_unit = sizeof(glm::vec4);
static_assert(sizeof(InstancePlacement) == 4 * store_unit &&
              sizeof(InstanceRecord) == 5 * store_unit);
static_assert(offsetof(InstancePlacement, linear) == sizeof(glm::dvec3) &&
              InstanceBlock::capacity == 256);

std::size_t stored_size(const InstanceBlock& block, bool posed) {
    return block.placements.size() * store_unit *
           (4 + (block.tints.empty() ? 0 : 1) + (posed ? 1 : 0) + (block.values.empty() ? 0 : 1));
}

std::uint32_t block_word(const InstanceBlock& block, bool posed, std::size_t offset) {
    return static_cast<std::uint32_t>(offset / store_unit << 3) | (block.values.empty() ? 0U : 4U) |
           (posed ? 2U : 0U) | (block.tints.empty() ? 0U : 1U);
}

/// `posed_by` is null unless the block is posed.
void write_block(const InstanceBlock& block, const FrameUpload* posed_by, std::byte* out) {
    const auto write = [&](const auto& value) {
        std::memcpy(out, &value, sizeof value);
        out += sizeof value;
    };
    if (block.tints.empty() && block.values.empty() && posed_by == nullptr) {
        std::ranges::copy(std::as_bytes(block.placements), out);
        return;
    }
    for (std::size_t i = 0; i < block.placements.size(); ++i) {
        write(block.placements[i]);
        if (!block.tints.empty()) {
            write(block.tints[i]);
        }
        if (posed_by != nullptr) {
            const Instance& instance = block.instances[i];
            write(
                glm::uvec4(posed_by->first_joint(instance.palette), instance.morph_weights, 0, 0));
        }
        if (!block.values.empty()) {
            write(block.values[i]);
        }
    }
}

} // namespace

FrameInstances::FrameInstances(const Snapshot& frame, Resources& resources, Staging& staging,
                               std::uint64_t fence, std::pmr::memory_resource& arena)
    : frame_(frame), resources_(resources), fence_(fence),
      posed_(!frame.palettes().empty() || !frame.morph_weights().empty()), blocks_(&arena),
      runs_(&arena) {
    const std::span<const InstanceBlock> all = frame.blocks();
    std::size_t own = 0;
    for (; own < all.size() && !all[own].version; ++own) {
        own_bytes_ += stored_size(all[own], posed_);
    }
    const std::span<const InstanceBlock> shared = all.subspan(own);
    std::pmr::vector<VersionStore::Item> items(shared.size(), &arena);
    std::ranges::transform(shared, items.begin(), [](const InstanceBlock& block) {
        return VersionStore::Item{block.version.value, stored_size(block, false)};
    });
    own_offset_ = resources.blocks.place(
        items, own_bytes_, staging, fence,
        [&](std::size_t index, std::byte* out) { write_block(shared[index], nullptr, out); });

    blocks_.resize(all.size());
    std::size_t offset = own_offset_;
    for (std::size_t i = 0; i < own; ++i) {
        blocks_[i] = block_word(all[i], posed_, offset);
        offset += stored_size(all[i], posed_);
    }
    for (std::size_t i = 0; i < shared.size(); ++i) {
        blocks_[own + i] = block_word(shared[i], false, items[i].offset);
    }
}

PipelineKey FrameInstances::expansion() {
    return {.vertex = shaders::expand_comp, .destination = Destination::Buffers};
}

FrameInstances::Run FrameInstances::add_view(const View& view) {
    if (!runs_.empty() && runs_.back().view == &view) {
        return runs_.back();
    }
    std::uint32_t first = no_index;
    std::uint32_t end = 0;
    for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
        for (const Draw& draw : frame_[draws]) {
            first = std::min(first, draw.first);
            end = std::max(end, draw.first + draw.count);
        }
    }
    if (end <= first) {
        return {};
    }
    const Limits& limits = resources_.device->limits();
    const std::size_t most = std::min(limits.buffer_bytes / sizeof(InstanceRecord),
                                      limits.storage_range / sizeof(std::uint32_t));
    if (std::size_t{count_} + (end - first) > most) {
        raise(
            fail(ErrorCode::LimitExceeded,
                 "the frame's views draw more than the {} instances that the device can hold: draw "
                 "fewer cameras at once",
                 most));
    }
    runs_.push_back({&view, first, end - first, count_ - first});
    count_ += end - first;
    return runs_.back();
}

void FrameInstances::finish(std::pmr::vector<std::uint32_t>& words) {
    const std::size_t needed = count_ * sizeof(InstanceRecord);
    resources_.stream.fit(needed, needed + needed / 4 + (64 << 10), fence_);
    if (count_ == 0) {
        return;
    }
    pipeline_ = resources_.pipelines.get(expansion());
    blocks_at_ = count_of(words);
    words.insert(words.end(), blocks_.begin(), blocks_.end());
    views_at_ = count_of(words);
    for (const Run& run : runs_) {
        const auto position = std::bit_cast<std::array<std::uint32_t, 6>>(run.view->position);
        words.push_back(run.first + run.offset);
        words.insert(words.end(), position.begin(), position.end());
    }
}

void FrameInstances::upload_entries(FrameUpload& upload) {
    const FrameUpload::Room room = upload.table(entry_bytes(), "entries");
    std::byte* out = room.bytes.data();
    for (const Run& run : runs_) {
        out = std::ranges::copy(std::as_bytes(frame_.entries().subspan(run.first, run.count)), out)
                  .out;
    }
    entries_ = room.range;
}

void FrameInstances::upload_own(FrameUpload& upload) {
    if (count_ == 0 || own_bytes_ == 0) {
        return;
    }
    const FrameUpload::Room room = upload.room(own_bytes_);
    std::size_t written = 0;
    for (auto block = frame_.blocks().begin(); written < own_bytes_; ++block) {
        write_block(*block, posed_ ? &upload : nullptr, room.bytes.data() + written);
        written += stored_size(*block, posed_);
    }
    own_ = room.range;
}

void FrameInstances::record(Recorder& recorder) const {
    if (count_ == 0) {
        return;
    }
    const vk::CommandBuffer commands = recorder.commands();
    const DeviceArray& store = resources_.blocks.array();
    if (own_bytes_ > 0) {
        barrier(commands, use::any_buffer, use::copy_destination);
        commands.copyBuffer(
            own_.buffer, store.memory().buffer(),
            vk::BufferCopy{own_.offset, store.memory().offset() + own_offset_, own_bytes_});
    }

    // Windows of the store overlap by more than an instance, so that none is cut.
    constexpr std::size_t overlap = 256;
    const std::size_t window =
        std::min(std::bit_floor(resources_.device->limits().storage_range), std::size_t{1} << 27);
    const auto most_records =
        static_cast<std::uint32_t>(std::bit_floor(window / sizeof(InstanceRecord)));
    const std::uint32_t views = count_of(runs_);
    for (std::uint32_t first = 0; first < count_; first += most_records) {
        const std::uint32_t count = std::min(count_ - first, most_records);
        for (std::size_t start = 0; start < own_offset_ + own_bytes_; start += window - overlap) {
            barrier(commands, use::any_buffer, use::compute);
            recorder.dispatch(pipeline_,
                              {entries_, store.window(start, window),
                               resources_.stream.window(first * sizeof(InstanceRecord), window)},
                              {first, count, static_cast<std::uint32_t>(start / store_unit),
                               static_cast<std::uint32_t>((window - overlap) / store_unit),
                               blocks_at_, views_at_, views, std::bit_floor(views - 1)},
                              count);
        }
    }
    // Draws bind whole buffers, in which the store lies too.
    barrier(commands, use::copy_destination | use::compute, use::draw_input);
}

} // namespace stillframe::vulkan
