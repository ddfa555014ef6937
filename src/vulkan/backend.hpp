#pragma once

#include "vulkan/frame/frame_arena.hpp"
#include "vulkan/frame/frame_plan.hpp"
#include "vulkan/frame/frame_upload.hpp"
#include "vulkan/resources/resources.hpp"
#include "vulkan/resources/upload_pages.hpp"

#include <atomic>
#include <mutex>

namespace stillframe::vulkan {

/// A renderer's state: the life of each submission, from recording until it is collected.
class Backend final : private Reclaimer {
public:
    /// Whether a frame's read-backs wait for `take_readbacks`, or come back from the call.
    enum class Handover : std::uint8_t { Later, Returned };

    [[nodiscard]] static Renderer make_renderer(DeviceRef device, const RendererSettings& settings);
    [[nodiscard]] static Backend& of(const Renderer& renderer) { return *renderer.backend_; }

    Backend(DeviceRef device, const RendererSettings& settings);
    Backend(const Backend&) = delete;
    ~Backend();

    [[nodiscard]] const DeviceRef& device() const { return resources_.device; }
    [[nodiscard]] Queue& queue() { return queue_; }
    void set_upload_policy(UploadPolicy policy) { policy_ = policy; }

    /// Gives `images` each output's.
    [[nodiscard]] Result<> preflight(const Snapshot& frame, const Outputs& outputs,
                                     std::vector<ImageRef>& images) const;
    /// Both steps.
    [[nodiscard]] Result<> draw(const Snapshot& frame, const Outputs& outputs,
                                const HostSemaphores& semaphores);
    /// Read-backs that are returned hold nothing until the frame has been collected.
    [[nodiscard]] Result<std::vector<Readback>>
    consume(const Snapshot& frame, const Outputs& outputs, std::span<const ImageRef> images,
            const HostSemaphores& semaphores = {}, Handover handover = Handover::Later);
    [[nodiscard]] Result<> warm_up(const Snapshot& frame, const Outputs& outputs,
                                   Executor* executor);
    [[nodiscard]] const PipelineCache& pipeline_cache() const {
        return resources_.pipelines.cache();
    }
    [[nodiscard]] Result<ImageRef> create_image(Extent size, std::string name);
    [[nodiscard]] Result<Picture> read(const ImageRef& image);
    [[nodiscard]] Result<> poll();
    [[nodiscard]] Result<> wait_idle();
    /// For a loss that a call outside the renderer has met.
    void lose_device(const Error& error);

    [[nodiscard]] std::vector<Readback> take_readbacks();
    [[nodiscard]] RendererFigures figures() const;

private:
    /// Does work on the device, and leaves the renderer in order however that ends.
    template <class Work>
    auto guarded(const Work& work);
    [[nodiscard]] std::unique_ptr<Submission> begin_submission();
    void record(Submission& submission, FrameUpload& upload, const Snapshot& frame,
                const Outputs& outputs, std::span<const ImageRef> images,
                const PlanSettings& settings);
    void submit(std::unique_ptr<Submission> submission, const HostSemaphores& semaphores);
    void collect();
    /// The part of collecting that leaves the ring alone, which may itself be allocating.
    void finish_completed();
    /// Frees what the device has finished with, and what is dead or has long gone unused.
    void release_unwanted();
    bool reclaim(Shortage shortage, std::size_t bytes) override;
    void recover(const Error& error);
    void publish_figures();
    [[nodiscard]] std::size_t readback_bytes() const;

    Resources resources_;
    Queue queue_;
    UploadPages pages_;
    UploadRing ring_;
    PaletteCache palettes_;
    std::atomic<UploadPolicy> policy_;
    std::size_t readback_capacity_;
    std::size_t upload_budget_;
    bool may_drop_triangles_;
    bool dropping_pays_ = true; ///< By the device's time for the latest frame that it finished.

    FrameArena arena_;
    std::vector<ImageRef> held_images_;                  ///< Between the two steps of `draw`.
    std::vector<std::unique_ptr<Submission>> in_flight_; ///< Oldest first.
    std::vector<std::unique_ptr<Submission>> spares_;
    std::optional<Error> loss_;
    RendererFigures running_;
    /// Held by `guarded`, so that `create_image` can tell whether it may evict.
    std::mutex work_mutex_;
    bool may_wait_ = false; ///< Whether `reclaim` is on the renderer's own thread.

    mutable std::mutex shared_mutex_; ///< Guards the two below. It is never held across a wait.
    std::vector<Readback> ready_;
    RendererFigures published_;
};

} // namespace stillframe::vulkan
