#include <stillframe/vulkan/swapchain.hpp>

#include "vulkan/backend.hpp"
#include "vulkan/preflight.hpp"
#include "vulkan/resources/target_image.hpp"
#include "vulkan/window/image_chain.hpp"
#include "vulkan/window/surface_choices.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace stillframe::vulkan {
namespace {

bool has_pixels(Extent size) {
    return size.width > 0 && size.height > 0;
}

bool is_placeholder(const ImageRef& image) {
    return image && TargetImage::of(*image).is_placeholder();
}

} // namespace

/// A frame is made and checked before its image is acquired, and perhaps on another thread. So the
/// slot holds a placeholder of the window's size and format, and `show` puts an image in its place.
class Swapchain::State {
public:
    State(WindowDevice window, const RendererSettings& settings)
        : window_(std::move(window)), renderer_(Backend::make_renderer(window_.device, settings)) {
        constexpr Extent usual{1280, 720};
        const Extent found = choose_extent(window_.capabilities(), usual);
        set_size(has_pixels(found) ? found : usual);
    }
    ~State() { queue().settle(); }

    [[nodiscard]] Renderer& renderer() { return renderer_; }
    [[nodiscard]] const std::shared_ptr<ImageSlot>& slot() const { return slot_; }
    void set_vsync(bool on) { vsync_ = on; }

    Extent resize(Extent pixels) {
        const std::lock_guard lock(size_mutex_);
        if (std::exchange(reported_, pixels) != pixels) {
            set_size(pixels);
        }
        return slot_->binding().size;
    }

    /// False if the window has no image of the size that the frame was made for.
    [[nodiscard]] Result<bool> show(const Snapshot& frame, const Outputs& outputs,
                                    std::span<const ImageRef> images) {
        const auto placeholder = std::ranges::find_if(images, is_placeholder);
        Result<bool> shown = attempt([&] {
            if (placeholder == images.end()) {
                or_raise(Backend::of(renderer_).consume(frame, outputs, images));
                return true;
            }
            const ImageRef image = acquire(*placeholder);
            if (!image) {
                return false;
            }
            std::ranges::replace_copy_if(images, std::back_inserter(images_), is_placeholder,
                                         image);
            or_raise(Backend::of(renderer_).consume(frame, outputs, images_, chain_->semaphores()));
            chain_->present();
            return true;
        });
        images_.clear();
        if (!shown && shown.error().code == ErrorCode::DeviceLost) {
            Backend::of(renderer_).lose_device(shown.error());
            frame.reply().device_lost();
        }
        return shown;
    }

    [[nodiscard]] Result<bool> draw(const Snapshot& frame, const Outputs& outputs) {
        Result<bool> shown = Backend::of(renderer_).preflight(frame, outputs, held_).and_then([&] {
            return show(frame, outputs, held_);
        });
        held_.clear();
        // A camera that is too large for a current target is the caller's mistake, and is reported.
        const auto is_stale = [](const Output& output) { return !output.target.hold(); };
        if (!shown && shown.error().code == ErrorCode::StaleTarget &&
            std::ranges::any_of(outputs, is_stale)) {
            return false;
        }
        return shown;
    }

private:
    [[nodiscard]] Queue& queue() const { return Backend::of(renderer_).queue(); }

    void set_size(Extent size) {
        if (size != slot_->binding().size) {
            placeholder_ =
                has_pixels(size)
                    ? std::make_shared<TargetImage>(window_.device, window_.image_of(size),
                                                    TargetImage::Placeholder{})
                    : nullptr;
            slot_->replace(placeholder_, size);
        }
    }

    /// Null if the surface is not of the placeholder's size.
    [[nodiscard]] ImageRef acquire(const ImageRef& placeholder) {
        queue().wait_until_none_held();
        // A chain may turn out to be out of date only when it is asked for an image.
        for (int chains = 0; chains < 2 && fit_chain(placeholder); ++chains) {
            if (ImageRef image = chain_->acquire()) {
                return image;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool fit_chain(const ImageRef& placeholder) {
        const Extent size = placeholder->size();
        const bool vsync = vsync_;
        if (chain_ && chain_->serves(size, vsync)) {
            return true;
        }
        // The surface is asked last, since a window that is being dragged changes during the wait.
        or_raise(renderer_.wait_idle());
        const vk::SurfaceCapabilitiesKHR can = window_.capabilities();
        if (const Extent found = choose_extent(can, size); found != size) {
            const std::lock_guard lock(size_mutex_);
            // With no pixels, no later frame would come here to find that the window is back.
            if (placeholder == placeholder_ && has_pixels(found)) {
                set_size(found);
            }
            return false;
        }
        const std::unique_ptr<ImageChain> old = std::move(chain_);
        chain_ = std::make_unique<ImageChain>(window_, queue(), can, size, vsync, old.get());
        return true;
    }

    WindowDevice window_;
    Renderer renderer_;
    std::unique_ptr<ImageChain> chain_;
    std::vector<ImageRef> held_;   ///< Between the two steps of `draw`.
    std::vector<ImageRef> images_; ///< A frame's, with the acquired one among them.
    std::atomic<bool> vsync_ = true;
    const std::shared_ptr<ImageSlot> slot_ = std::make_shared<ImageSlot>();

    std::mutex size_mutex_; ///< Guards the two below, and keeps the slot in step with them.
    std::optional<Extent> reported_;
    ImageRef placeholder_;
};

Result<Swapchain> Swapchain::create(const HostWindow& window, const RendererSettings& settings) {
    return attempt([&] {
        return Swapchain(std::make_unique<State>(WindowDevice(window, settings.device), settings));
    });
}

Result<Swapchain> Swapchain::adopt(const HostDevice& host, VkSurfaceKHR surface,
                                   const RendererSettings& settings) {
    return attempt(
        [&] { return Swapchain(std::make_unique<State>(WindowDevice(host, surface), settings)); });
}

Swapchain::Swapchain(std::unique_ptr<State> state) : state_(std::move(state)) {}
Swapchain::Swapchain(Swapchain&&) noexcept = default;
Swapchain& Swapchain::operator=(Swapchain&&) noexcept = default;
Swapchain::~Swapchain() = default;

Renderer& Swapchain::renderer() const {
    return state_->renderer();
}

Extent Swapchain::resize(Extent pixels) {
    return state_->resize(pixels);
}

Extent Swapchain::size() const {
    return state_->slot()->binding().size;
}

Target Swapchain::target() const {
    return state_->slot();
}

void Swapchain::set_vsync(bool on) {
    state_->set_vsync(on);
}

Result<bool> Swapchain::draw(const Snapshot& frame, const Outputs& outputs) {
    return state_->draw(frame, outputs);
}

Result<std::vector<ImageRef>> Swapchain::preflight(const Snapshot& frame,
                                                   const Outputs& outputs) const {
    return renderer().preflight(frame, outputs);
}

Result<> Swapchain::consume(const Snapshot& frame, const Outputs& outputs,
                            const std::vector<ImageRef>& images) {
    STILLFRAME_TRY(check_preflighted(frame, outputs, images));
    const Result<bool> shown = state_->show(frame, outputs, images);
    STILLFRAME_TRY(shown);
    if (!*shown) {
        return fail(ErrorCode::StaleTarget,
                    "the window has changed since the frame was made for it: make the next one for "
                    "the swapchain's size");
    }
    return {};
}

} // namespace stillframe::vulkan
