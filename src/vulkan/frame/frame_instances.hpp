#pragma once

#include "vulkan/frame/frame_upload.hpp"
#include "vulkan/resources/resources.hpp"

namespace stillframe::vulkan {

class Recorder;

/// Brings a frame's instances to the vertex shaders. Shared blocks stay on the device, and the
/// frame's own are copied in after them. Of each view only the entries are sent, and a compute pass
/// expands those into a stream of records that are relative to the view.
class FrameInstances {
public:
    /// The entries of one view.
    struct Run {
        const View* view = nullptr;
        std::uint32_t first = 0; ///< In `Snapshot::entries`.
        std::uint32_t count = 0;
        std::uint32_t offset = 0; ///< From an entry's index to its record's. It may wrap.
    };

    /// Stages the shared blocks that the device lacks.
    FrameInstances(const Snapshot& frame, Resources& resources, Staging& staging,
                   std::uint64_t fence, std::pmr::memory_resource& arena);

    /// The pipeline of the compute pass.
    [[nodiscard]] static PipelineKey expansion();

    /// Gives the view a place in the stream. Calls in a row for one view give the same.
    [[nodiscard]] Run add_view(const View& view);
    /// After the last view. Adds what the compute pass reads to the words.
    void finish(std::pmr::vector<std::uint32_t>& words);

    /// What the instances take of the ring.
    [[nodiscard]] std::size_t entry_bytes() const { return count_ * sizeof(std::uint32_t); }
    [[nodiscard]] std::size_t own_bytes() const { return own_bytes_; }

    void upload_entries(FrameUpload& upload);
    /// After the palettes.
    void upload_own(FrameUpload& upload);
    /// Before the first draw.
    void record(Recorder& recorder) const;

private:
    const Snapshot& frame_;
    Resources& resources_;
    std::uint64_t fence_;
    bool posed_;
    std::pmr::vector<std::uint32_t> blocks_; ///< Where each lies in the store, and its columns.
    std::pmr::vector<Run> runs_;
    std::uint32_t count_ = 0;
    std::size_t own_offset_ = 0; ///< In the store.
    std::size_t own_bytes_ = 0;
    std::uint32_t blocks_at_ = 0; ///< Among the words, as is the next.
    std::uint32_t views_at_ = 0;
    vk::Pipeline pipeline_;
    Descriptor entries_;
    Descriptor own_;
};

} // namespace stillframe::vulkan
