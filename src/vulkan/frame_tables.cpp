#include "vulkan/frame_tables.hpp"

#include "base/round_up.hpp"
#include "vulkan/upload_pages.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace stillframe::vulkan {
namespace {

std::vector<PaletteRun> palette_runs(const Snapshot& frame) {
    std::vector<PaletteRun> runs;
    for (const Palette& palette : frame.palette_table()) {
        const std::uint64_t object =
            std::uint64_t{palette.object.index} << 32 | palette.object.generation;
        runs.push_back({{frame.id().scene.value, object, palette.model.value, palette.skin},
                        palette.first_joint,
                        palette.joint_count});
    }
    return runs;
}

} // namespace

FrameTables::FrameTables(const Snapshot& frame, const Limits& limits)
    : frame_(frame), limits_(limits), instances_(1), commands_(1), blocks_(sizeof(ViewBlock)),
      vectors_(sizeof(ShadowRecord)), words_(frame.morph_weights().size() + 1) {
    instances_.reserve(frame.instance_order().size() + frame.occlusion_tests().size() + 1);
    std::ranges::transform(frame.morph_weights(), words_.begin(),
                           [](float weight) { return std::bit_cast<std::uint32_t>(weight); });
}

std::uint32_t FrameTables::add_block(std::span<const std::byte> bytes) {
    blocks_.resize(round_up(blocks_.size(), limits_.binding_alignment));
    const std::uint32_t offset = count_of(blocks_);
    append(blocks_, bytes);
    return offset;
}

std::uint32_t FrameTables::add_instances(std::span<const std::uint32_t> indices) {
    const std::span<const Instance> instances = frame_.instances();
    const std::span<const Matrix3x4> transforms = frame_.transforms();
    const std::uint32_t first = count_of(instances_);
    for (const std::uint32_t index : indices) {
        const Instance& instance = instances[index];
        if (instance.palette != no_index) {
            skinned_.push_back(count_of(instances_));
        }
        instances_.push_back(
            {transforms[index], {index, instance.palette, instance.morph_weights, 0}});
    }
    return first;
}

std::uint32_t FrameTables::add_instance(const InstanceRecord& record) {
    instances_.push_back(record);
    return count_of(instances_) - 1;
}

void FrameTables::append(std::vector<std::byte>& table, std::span<const std::byte> bytes) {
    table.insert(table.end(), bytes.begin(), bytes.end());
}

UploadedTables FrameTables::upload(Recording& recording, UploadPolicy policy) const {
    check_sizes();
    const std::size_t alignment = limits_.binding_alignment;
    const auto part = [&](const auto& table) {
        return BatchPart{std::as_bytes(std::span(table)), alignment};
    };
    const std::array parts{part(instances_), part(commands_), part(blocks_), part(vectors_),
                           part(words_)};
    std::array<Lease, parts.size()> slices;
    const auto runs =
        policy == UploadPolicy::Reuse ? palette_runs(frame_) : std::vector<PaletteRun>();
    const PaletteSlice palettes = or_raise(recording.upload(
        parts, slices,
        {.joints = std::as_bytes(frame_.palettes()), .runs = runs, .alignment = alignment}));
    if (palettes.lease.reused()) {
        point_at_reused(palettes.first_joints, or_raise(recording.bytes(slices[0])));
    }
    for (const Lease& written : recording.written()) {
        written.page<MappedPage>().memory.flush(written.offset(), written.size());
    }
    return {.instances = range_of(slices[0]),
            .commands = range_of(slices[1]),
            .blocks = range_of(slices[2]),
            .vectors = range_of(slices[3]),
            .words = range_of(slices[4]),
            .palettes = range_of(frame_.palettes().empty() ? slices[3] : palettes.lease),
            .slot = slices[0].slot(),
            .slot_generation = slices[0].generation()};
}

void FrameTables::check_sizes() const {
    // Records name each other in floats, which count exactly up to here.
    const std::size_t most = std::min(limits_.storage_range, sizeof(glm::vec4) << 24);
    if (vectors_.size() > most || words_.size() * sizeof(std::uint32_t) > most) {
        raise(fail(ErrorCode::LimitExceeded,
                   "the frame's lights and morph weights need more than the {} bytes that the "
                   "device allows a table: draw fewer cameras at once",
                   most));
    }
    if (commands_.size() * sizeof(Command) > limits_.storage_range) {
        raise(fail(ErrorCode::LimitExceeded,
                   "the frame's {} draws are more than the device can bind: draw fewer cameras at "
                   "once",
                   commands_.size()));
    }
}

void FrameTables::point_at_reused(std::span<const std::uint32_t> first_joints,
                                  std::span<std::byte> uploaded) const {
    const std::span<const Palette> table = frame_.palette_table();
    for (const std::uint32_t index : skinned_) {
        InstanceRecord record = instances_[index];
        const auto run =
            std::ranges::upper_bound(table, record.data.y, {}, &Palette::first_joint) - 1;
        record.data.y += first_joints[run - table.begin()] - run->first_joint;
        std::memcpy(uploaded.data() + index * sizeof record, &record, sizeof record);
    }
}

} // namespace stillframe::vulkan
