#include "vulkan/frame/frame_tables.hpp"

#include "base/round_up.hpp"
#include "vulkan/device/errors.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {

FrameTables::FrameTables(const Snapshot& frame, const Limits& limits,
                         std::pmr::memory_resource& arena)
    : frame_(frame), view_stride_(round_up(sizeof(ViewBlock), limits.binding_alignment)),
      views_(&arena), vectors_(sizeof(ShadowRecord) / sizeof(glm::vec4), glm::vec4(0.0F), &arena),
      words_(&arena), markers_(&arena), added_(&arena) {
    markers_.reserve(frame.occlusion_tests().size());
    add_morph_weights(frame.morph_weights());
}

std::uint32_t FrameTables::add_palette(std::span<const Matrix3x4> palette) {
    if (palette.empty()) {
        return no_index;
    }
    const auto [place, is_new] = added_.try_emplace(palette.data(), vector_count());
    if (is_new) {
        add_records(palette);
    }
    return place->second;
}

std::uint32_t FrameTables::add_morph_weights(std::span<const float> weights) {
    const std::uint32_t first = count_of(words_);
    words_.resize(first + weights.size());
    std::ranges::transform(weights, words_.begin() + first,
                           [](float weight) { return std::bit_cast<std::uint32_t>(weight); });
    return weights.empty() ? no_index : first;
}

std::uint32_t FrameTables::add_positions(const Mesh& mesh) {
    const auto [place, is_new] = added_.try_emplace(&mesh, vector_count());
    if (is_new) {
        const std::vector<glm::vec3>& positions = mesh.desc().positions;
        vectors_.resize(place->second + positions.size());
        std::ranges::transform(positions, vectors_.begin() + place->second,
                               [](const glm::vec3& position) { return glm::vec4(position, 0.0F); });
    }
    return place->second;
}

std::uint32_t FrameTables::add_view(const ViewBlock& block) {
    views_.push_back(block);
    return static_cast<std::uint32_t>((views_.size() - 1) * view_stride_);
}

std::uint32_t FrameTables::add_marker(const InstanceRecord& record) {
    markers_.push_back(record);
    return count_of(markers_) - 1;
}

void FrameTables::upload_rounded(FrameUpload& upload, UploadedTables& sent) const {
    // Records name each other in floats, which count exactly up to here.
    if (vectors_.size() > std::size_t{1} << 24) {
        raise(fail(ErrorCode::LimitExceeded,
                   "the frame's cameras see too many lights, or follow too "
                   "many instances for flow: draw fewer of them at once"));
    }
    const FrameUpload::Room views = upload.table(views_.size() * view_stride_, "views");
    for (std::size_t i = 0; i < views_.size(); ++i) {
        std::memcpy(&views.bytes[i * view_stride_], &views_[i], sizeof(ViewBlock));
    }
    sent.view_block = views.range;
    sent.view_block.size = sizeof(ViewBlock);
    sent.vectors = upload.table(std::as_bytes(std::span(vectors_)), "lights and records for flow");
    sent.words =
        upload.table(std::as_bytes(std::span(words_)), "lists of lights and morph weights");
}

void FrameTables::upload_rest(FrameUpload& upload, UploadedTables& sent) const {
    sent.palettes = frame_.palettes().empty()
                        ? sent.vectors
                        : upload.palettes(frame_, *markers_.get_allocator().resource());
    const FrameUpload::Room markers = upload.room(markers_.size() * sizeof(InstanceRecord));
    std::ranges::copy(std::as_bytes(std::span(markers_)), markers.bytes.data());
    sent.markers = markers.range;
}

} // namespace stillframe::vulkan
