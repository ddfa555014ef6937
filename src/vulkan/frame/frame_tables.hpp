#pragma once

#include "vulkan/frame/frame_upload.hpp"
#include "vulkan/pipelines/shader_data.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory_resource>
#include <vector>

namespace stillframe::vulkan {

/// Where a frame's tables went.
struct UploadedTables {
    Descriptor view_block; ///< The first. A dynamic offset chooses another.
    Descriptor vectors;
    Descriptor words;
    Descriptor palettes;
    Descriptor markers;
};

/// The views' own data, gathered while the passes plan.
class FrameTables {
public:
    FrameTables(const Snapshot& frame, const Limits& limits, std::pmr::memory_resource& arena);

    /// Gives the offset to bind.
    [[nodiscard]] std::uint32_t add_view(const ViewBlock& block);
    /// Gives its index among the markers. The next gives its first vector's.
    std::uint32_t add_marker(const InstanceRecord& record);
    template <class Record>
    std::uint32_t add_record(const Record& record) {
        return add_records(std::span(&record, 1));
    }
    template <class Record>
    std::uint32_t add_records(std::span<const Record> records) {
        static_assert(sizeof(Record) % sizeof(glm::vec4) == 0);
        const std::uint32_t first = vector_count();
        vectors_.resize(first + records.size_bytes() / sizeof(glm::vec4));
        std::ranges::copy(std::as_bytes(records),
                          std::as_writable_bytes(std::span(vectors_).subspan(first)).begin());
        return first;
    }
    /// Among the vectors, and only once however often it is given. For none this gives `no_index`,
    /// as does the next, which adds to the words.
    [[nodiscard]] std::uint32_t add_palette(std::span<const Matrix3x4> palette);
    std::uint32_t add_morph_weights(std::span<const float> weights);
    /// Among the vectors, one to each, and only once however often the mesh is given.
    [[nodiscard]] std::uint32_t add_positions(const Mesh& mesh);

    [[nodiscard]] std::uint32_t vector_count() const { return count_of(vectors_); }
    /// They start with the snapshot's morph weights.
    [[nodiscard]] std::pmr::vector<std::uint32_t>& words() { return words_; }

    /// All but the palettes and the markers, whose sizes are not rounded, and so go later.
    void upload_rounded(FrameUpload& upload, UploadedTables& sent) const;
    void upload_rest(FrameUpload& upload, UploadedTables& sent) const;

private:
    const Snapshot& frame_;
    std::size_t view_stride_;
    std::pmr::vector<ViewBlock> views_;
    std::pmr::vector<glm::vec4> vectors_; ///< A blank shadow record comes first.
    std::pmr::vector<std::uint32_t> words_;
    std::pmr::vector<InstanceRecord> markers_;
    std::pmr::map<const void*, std::uint32_t> added_; ///< Palettes and meshes.
};

} // namespace stillframe::vulkan
