#include <stillframe/vulkan/renderer.hpp>

#include "vulkan/backend.hpp"
#include "vulkan/preflight.hpp"
#include "vulkan/resources/device_texture.hpp"

namespace stillframe::vulkan {

Result<Renderer> Renderer::create(const RendererSettings& settings) {
    return create_probed(settings, {});
}

Renderer::Renderer(std::unique_ptr<Backend> backend) : backend_(std::move(backend)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Result<Picture> Renderer::render(const Snapshot& frame, CameraId camera) {
    if (!camera && frame.cameras().empty()) {
        return fail(ErrorCode::InvalidArgument, "the frame has no camera: add one to the scene");
    }
    const Outputs outputs{
        {.camera = camera ? camera : frame.cameras()[0].camera, .read = {.color = true}}};
    return attempt([&] {
        const std::vector<Readback> drawn = or_raise(backend_->consume(
            frame, outputs, or_raise(preflight(frame, outputs)), {}, Backend::Handover::Returned));
        or_raise(wait_idle());
        return Picture{drawn[0].size, {drawn[0].rgba.begin(), drawn[0].rgba.end()}};
    });
}

Result<> Renderer::draw(const Snapshot& frame, const Outputs& outputs) {
    return backend_->draw(frame, outputs, {});
}

Result<std::vector<ImageRef>> Renderer::preflight(const Snapshot& frame,
                                                  const Outputs& outputs) const {
    std::vector<ImageRef> images;
    STILLFRAME_TRY(backend_->preflight(frame, outputs, images));
    return images;
}

Result<> Renderer::consume(const Snapshot& frame, const Outputs& outputs,
                           const std::vector<ImageRef>& images) {
    STILLFRAME_TRY(check_preflighted(frame, outputs, images));
    STILLFRAME_TRY(backend_->consume(frame, outputs, images));
    return {};
}

Result<> Renderer::warm_up(const Snapshot& frame, const Outputs& outputs, Executor* executor) {
    return backend_->warm_up(frame, outputs, executor);
}

Result<std::vector<std::byte>> Renderer::pipeline_cache() const {
    return attempt([&] { return backend_->pipeline_cache().save(); });
}

Result<> Renderer::poll() {
    return backend_->poll();
}

Result<> Renderer::wait_idle() {
    return backend_->wait_idle();
}

std::vector<Readback> Renderer::take_readbacks() {
    return backend_->take_readbacks();
}

Result<ImageRef> Renderer::create_image(Extent size, std::string name) {
    return backend_->create_image(size, std::move(name));
}

Result<Picture> Renderer::read(const ImageRef& image) {
    return backend_->read(image);
}

void Renderer::set_upload_policy(UploadPolicy policy) {
    backend_->set_upload_policy(policy);
}

void Renderer::set_device_delay(std::chrono::milliseconds delay) {
    backend_->queue().set_delay(delay);
}

const std::string& Renderer::device_name() const {
    return backend_->device()->name();
}

bool Renderer::supports(TextureFormat format) const {
    return can_sample(*backend_->device(), format);
}

RendererFigures Renderer::figures() const {
    return backend_->figures();
}

Result<Renderer> create_probed(const RendererSettings& settings, Probes probes) {
    return attempt([&] {
        return Backend::make_renderer(std::make_shared<Device>(settings.device, std::move(probes)),
                                      settings);
    });
}

bool is_software(Renderer& renderer) {
    return !Backend::of(renderer).device()->limits().branches;
}

void hold_queue_after(Renderer& renderer, std::uint64_t fence) {
    Backend::of(renderer).queue().hold_after(fence);
}

void release_queue(Renderer& renderer) {
    hold_queue_after(renderer, QueueGate::no_limit);
}

} // namespace stillframe::vulkan
