#include "vulkan/backend.hpp"

#include "vulkan/passes/frame_passes.hpp"
#include "vulkan/passes/warm_up.hpp"
#include "vulkan/preflight.hpp"
#include "vulkan/resources/target_image.hpp"

namespace stillframe::vulkan {
namespace {

/// About what the calling thread takes to test a triangle. A device that draws one in less, as it
/// may with many processors, is left to do so.
constexpr double host_triangle_milliseconds = 3e-6;

UploadRing make_ring(UploadPages& pages, const RendererSettings& settings) {
    if (settings.frames_in_flight == 0) {
        raise(fail(ErrorCode::InvalidArgument, "a renderer needs at least one frame in flight"));
    }
    return or_raise(
        UploadRing::create(pages, {.slots = settings.frames_in_flight, .policy = settings.upload}));
}

} // namespace

Renderer Backend::make_renderer(DeviceRef device, const RendererSettings& settings) {
    return Renderer(std::make_unique<Backend>(std::move(device), settings));
}

Backend::Backend(DeviceRef device, const RendererSettings& settings)
    : resources_(std::move(device), settings), queue_(*resources_.device),
      pages_(*resources_.device, queue_), ring_(make_ring(pages_, settings)),
      palettes_(or_raise(PaletteCache::create(pages_, ring_.settings()))), policy_(settings.upload),
      readback_capacity_(settings.readback_capacity), upload_budget_(settings.upload_budget),
      may_drop_triangles_(settings.drop_idle_triangles &&
                          resources_.device->limits().idle_triangles_cost) {
    queue_.set_delay(settings.device_delay);
    publish_figures();
}

Backend::~Backend() {
    queue_.settle();
    if (!loss_) {
        // What the device has finished still deserves its answers.
        static_cast<void>(poll());
    }
    ring_.device_lost();
    palettes_.ring().device_lost();
}

template <class Work>
auto Backend::guarded(const Work& work) {
    const std::lock_guard lock(work_mutex_);
    const Allocator::Reclaiming reclaiming(device()->memory(), *this);
    may_wait_ = true;
    auto result = attempt([&] {
        if (loss_) {
            raise(Failure(*loss_));
        }
        return work();
    });
    if (!result) {
        recover(result.error());
    }
    publish_figures();
    return result;
}

Result<> Backend::preflight(const Snapshot& frame, const Outputs& outputs,
                            std::vector<ImageRef>& images) const {
    if (loss_) {
        // No later step will see this frame, and its picks must not wait for an answer.
        frame.reply().device_lost();
        return Failure(*loss_);
    }
    const vk::SampleCountFlagBits samples = resources_.pipelines.samples();
    STILLFRAME_TRY(check_contents(frame, device()->limits(), samples));
    const std::size_t room = readback_capacity_ - std::min(readback_capacity_, readback_bytes());
    return hold_targets(frame, outputs, *device(), samples, room, images);
}

Result<> Backend::draw(const Snapshot& frame, const Outputs& outputs,
                       const HostSemaphores& semaphores) {
    Result<> drawn = preflight(frame, outputs, held_images_).and_then([&] {
        return consume(frame, outputs, held_images_, semaphores).map([](const auto& /*none*/) {});
    });
    held_images_.clear();
    return drawn;
}

Result<std::vector<Readback>> Backend::consume(const Snapshot& frame, const Outputs& outputs,
                                               std::span<const ImageRef> images,
                                               const HostSemaphores& semaphores,
                                               Handover handover) {
    auto drawn = guarded([&] {
        collect();
        release_unwanted();
        device()->memory().age_spares();
        std::unique_ptr<Submission> submission = begin_submission();
        // Flow is worked out from the snapshot's poses, so the picture must show those.
        const bool is_remembered = resources_.motion.stage(frame, outputs);
        const UploadPolicy policy = policy_;
        ring_.set_policy(is_remembered && policy == UploadPolicy::Reuse ? UploadPolicy::Grow
                                                                        : policy);
        FrameUpload upload(ring_, palettes_, {.value = submission->id.fence}, device()->limits());
        PlanSettings settings{.drops_triangles = may_drop_triangles_ && dropping_pays_,
                              .reuses_palettes = ring_.settings().policy == UploadPolicy::Reuse};
        if (handover == Handover::Later) {
            settings.upload_budget = upload_budget_;
        }
        record(*submission, upload, frame, outputs, images, settings);
        auto returned =
            handover == Handover::Returned ? submission->readbacks.take() : std::vector<Readback>();
        // The ring may have waited for an earlier frame, whose answers are now due. Collecting
        // comes first, so that a frame that has been submitted is never reported as failed.
        collect();
        submit(std::move(submission), semaphores);
        resources_.motion.commit(frame);
        upload.submit();
        for (const ImageRef& image : images) {
            if (image) {
                TargetImage::of(*image).drawn();
            }
        }
        return returned;
    });
    if (loss_) {
        frame.reply().device_lost();
    }
    return drawn;
}

void Backend::record(Submission& submission, FrameUpload& upload, const Snapshot& frame,
                     const Outputs& outputs, std::span<const ImageRef> images,
                     const PlanSettings& settings) {
    arena_.reset();
    submission.timer.start(submission.commands);
    FramePlan plan(frame, resources_, submission, arena_, settings);
    FramePasses passes(plan, outputs, images);
    Recorder recorder(plan, plan.upload(upload));

    submission.queries.reset_pool(submission.commands);
    plan.instances.record(recorder);
    recorder.lap(&DeviceTimes::upload);
    passes.record(recorder);
    submission.timer.finish(submission.commands);

    submission.kept.insert(submission.kept.end(), images.begin(), images.end());
    submission.reply = frame.reply();
    submission.id = {frame.id().sequence, submission.id.fence, upload.latest().slot(),
                     upload.latest().generation()};
    running_.upload_bytes = upload.byte_size() + submission.staging.byte_size();
    running_.draws = recorder.draws();
    running_.draw_calls = recorder.draw_calls();
    running_.triangles_dropped = plan.triangles.dropped();
    running_.uploads_postponed = plan.postponed;
    running_.shadow_maps_drawn = plan.shadow_maps_drawn;
    running_.shadow_maps_halved = plan.shadow_maps_halved;
}

Result<> Backend::warm_up(const Snapshot& frame, const Outputs& outputs, Executor* executor) {
    std::vector<ImageRef> images;
    STILLFRAME_TRY(preflight(frame, outputs, images));
    return guarded([&] {
        collect();
        release_unwanted();
        std::unique_ptr<Submission> submission = begin_submission();
        arena_.reset();
        FramePlan plan(frame, resources_, *submission, arena_, {.warms_up = true});
        const FramePasses planned(plan, outputs, images);
        warm_frame(plan);

        // Only the uploads go to the device, and it works on them while the pipelines compile.
        resources_.shadows.forget();
        submission->queries.clear();
        submission->readbacks.clear();
        submission->staging.finish();
        submit(std::move(submission), {});
        resources_.pipelines.compile_wanted(executor);
        queue_.wait(queue_.submitted());
        collect();
    });
}

Result<ImageRef> Backend::create_image(Extent size, std::string name) {
    return attempt([&]() -> ImageRef {
        const std::unique_lock lock(work_mutex_, std::try_to_lock);
        std::optional<Allocator::Reclaiming> reclaiming;
        if (lock) {
            reclaiming.emplace(device()->memory(), static_cast<Reclaimer&>(*this));
            may_wait_ = false;
        }
        return std::make_shared<TargetImage>(device(), size, std::move(name));
    });
}

Result<Picture> Backend::read(const ImageRef& image) {
    const TargetImage* target = image ? &TargetImage::of(*image) : nullptr;
    if (target == nullptr || !target->belongs_to(*device()) || target->own() == nullptr) {
        return fail(ErrorCode::InvalidArgument,
                    "only an image from this renderer's create_image can be read");
    }
    return guarded([&] {
        const Extent size = image->size();
        Picture picture{size, std::vector<std::uint8_t>(std::size_t{4} * size.width * size.height)};
        if (target->blank()) {
            return picture;
        }
        const auto memory = std::make_shared<Allocation>(
            device()->memory().allocate(MemoryUse::Readback, picture.rgba.size()));
        std::unique_ptr<Submission> submission = begin_submission();
        submission->kept = {image, memory};
        target->own()->copy_out(submission->commands, area_of(size), *memory, 0);
        submit(std::move(submission), {});
        queue_.wait(queue_.submitted());
        collect();
        memory->invalidate();
        std::ranges::copy(memory->as<const std::uint8_t>(0, picture.rgba.size()),
                          picture.rgba.begin());
        return picture;
    });
}

Result<> Backend::poll() {
    return guarded([&] {
        collect();
        release_unwanted();
    });
}

Result<> Backend::wait_idle() {
    return guarded([&] {
        queue_.wait(queue_.submitted());
        collect();
        release_unwanted();
    });
}

void Backend::lose_device(const Error& error) {
    static_cast<void>(guarded([&] { raise(Failure(error)); }));
}

std::unique_ptr<Submission> Backend::begin_submission() {
    if (spares_.empty()) {
        spares_.push_back(std::make_unique<Submission>(device(), queue_, resources_.bindings));
    }
    std::unique_ptr<Submission> submission = std::move(spares_.back());
    spares_.pop_back();
    submission->begin(queue_.submitted() + 1);
    if (queue_.has_gate()) {
        // Memory is reused only after the host has waited for its last writer. Validation layer
        // 1.4.341 loses track of such waits once two submissions have been held together, and
        // crashes in reporting the hazard that it then sees. So the device is told as well.
        barrier(submission->commands, use::copy_destination | use::compute, use::copy_destination);
    }
    return submission;
}

void Backend::submit(std::unique_ptr<Submission> submission, const HostSemaphores& semaphores) {
    submission->end();
    // Its place is made first: once the device has it, nothing may fail and let it go.
    Submission& pending = *in_flight_.emplace_back(std::move(submission));
    try {
        queue_.submit(pending.commands, semaphores);
    } catch (...) {
        if (queue_.submitted() < pending.id.fence) {
            in_flight_.pop_back();
        }
        throw;
    }
    running_.staged_bytes += pending.staging.copied_bytes();
    running_.descriptor_sets_written += pending.sets.take_write_count();
}

void Backend::collect() {
    finish_completed();
    const std::uint64_t completed = running_.completed_fence;
    for (UploadRing* ring : {&ring_, &palettes_.ring()}) {
        if (!ring->timelines().reached({.value = completed})) {
            or_raise(ring->advance({.value = completed}));
        }
    }
}

void Backend::release_unwanted() {
    resources_.scene.release_dead(running_.completed_fence);
    resources_.attachments.release_unwanted(running_.completed_fence);
}

void Backend::finish_completed() {
    const std::uint64_t completed = queue_.completed();
    running_.completed_fence = completed;
    while (!in_flight_.empty() && in_flight_.front()->id.fence <= completed) {
        std::unique_ptr<Submission> finished = std::move(in_flight_.front());
        in_flight_.erase(in_flight_.begin());
        const DeviceTimes before = running_.times;
        std::vector<Readback> readbacks = finished->finish(running_.times);
        if (running_.times.frames > before.frames && finished->triangles > 0) {
            dropping_pays_ = running_.times.submission - before.submission >
                             host_triangle_milliseconds * static_cast<double>(finished->triangles);
        }
        if (spares_.size() <= ring_.settings().slots) {
            spares_.push_back(std::move(finished));
        }
        const std::lock_guard lock(shared_mutex_);
        std::ranges::move(readbacks, std::back_inserter(ready_));
    }
    for (DeviceArray* array : resources_.arrays()) {
        array->release_retired(completed);
    }
}

bool Backend::reclaim(Shortage shortage, std::size_t bytes) {
    std::uint64_t through = running_.completed_fence;
    bool released = false;
    for (DeviceArray* array : resources_.arrays()) {
        released |= array->release_retired(through);
    }
    if (shortage == Shortage::Mild && through == queue_.submitted() && through > 0) {
        --through; // What the last frame drew, this one will probably draw too.
    }
    const std::size_t attachments = resources_.attachments.byte_size();
    resources_.attachments.release_through(through);
    if (released || resources_.attachments.byte_size() < attachments) {
        return true;
    }
    if (const std::size_t evicted = resources_.scene.evict(through, bytes); evicted > 0) {
        running_.evicted_bytes += evicted;
        return true;
    }
    if (shortage == Shortage::Mild || !may_wait_ || in_flight_.empty()) {
        return false;
    }
    queue_.wait(queue_.submitted());
    finish_completed();
    return in_flight_.empty();
}

void Backend::recover(const Error& error) {
    const std::uint64_t unsubmitted = queue_.submitted() + 1;
    resources_.abandon(unsubmitted);

    std::uint64_t finished = running_.completed_fence;
    if (error.code == ErrorCode::DeviceLost) {
        loss_ = error;
        queue_.settle();
        for (const auto& submission : in_flight_) {
            submission->reply.device_lost();
        }
        in_flight_.clear();
        ring_.device_lost();
        palettes_.ring().device_lost();
        finished = unsubmitted;
    } else if (error.code != ErrorCode::OutOfMemory) {
        return;
    }
    // What is only cached makes room for the next frame, or the next renderer.
    resources_.scene.release_idle(finished);
    for (DeviceArray* array : resources_.arrays()) {
        array->retire(queue_.submitted());
        array->release_retired(finished);
    }
    resources_.attachments.release_through(in_flight_.empty() ? unsubmitted : finished);
}

std::size_t Backend::readback_bytes() const {
    std::size_t bytes = 0;
    for (const auto& submission : in_flight_) {
        bytes += submission->readbacks.byte_size();
    }
    const std::lock_guard lock(shared_mutex_);
    for (const Readback& readback : ready_) {
        bytes += byte_size(readback);
    }
    return bytes;
}

void Backend::publish_figures() {
    const Allocator::Totals allocated = device()->memory().totals();
    running_.submitted_fence = queue_.submitted();
    running_.in_flight.clear();
    for (const auto& submission : in_flight_) {
        running_.in_flight.push_back(submission->id);
    }
    running_.upload = palettes_.figures(ring_.figures());
    running_.memory = {.meshes = resources_.scene.meshes.byte_size(),
                       .textures = resources_.scene.textures.byte_size(),
                       .attachments = resources_.attachments.byte_size(),
                       .readbacks = readback_bytes(),
                       .allocated = allocated.bytes,
                       .allocations = allocated.blocks,
                       .displaced = allocated.displaced};
    for (const DeviceArray* array : resources_.arrays()) {
        running_.memory.instances += array->memory().size();
    }
    running_.resident_meshes = resources_.scene.meshes.count();
    running_.resident_textures = resources_.scene.textures.count();
    running_.pipelines_in_frames = resources_.pipelines.compiled_on_demand();
    running_.pipelines = resources_.pipelines.compiled_ahead() + running_.pipelines_in_frames;
    running_.pipeline_cache_used = pipeline_cache().restored();
    running_.device_allocations = allocated.ever_allocated;

    const std::lock_guard lock(shared_mutex_);
    published_ = running_;
}

std::vector<Readback> Backend::take_readbacks() {
    const std::lock_guard lock(shared_mutex_);
    return std::exchange(ready_, {});
}

RendererFigures Backend::figures() const {
    const std::lock_guard lock(shared_mutex_);
    return published_;
}

} // namespace stillframe::vulkan
