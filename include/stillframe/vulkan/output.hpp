#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/publish/target.hpp>
#include <stillframe/vulkan/pass.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace stillframe::vulkan {

/// Something on the device that cameras are drawn into. It belongs to the renderer that made it,
/// which holds it until the device has finished with it. It may be let go on any thread.
class Image {
public:
    Image(const Image&) = delete;
    Image& operator=(const Image&) = delete;
    virtual ~Image() = default;

    /// Tells this image from every other.
    [[nodiscard]] TargetId id() const { return id_; }
    /// Its size in pixels, which never changes.
    [[nodiscard]] Extent size() const { return size_; }

private:
    friend class TargetImage;
    explicit Image(Extent size) : size_(size) {}

    TargetId id_ = TargetId::fresh();
    Extent size_;
};

/// Shared ownership of an image.
using ImageRef = std::shared_ptr<Image>;

/// A texture for materials and passes that shows the image, and keeps it alive. A camera that sees
/// it is drawn after those that draw into the image, in the same frame. Fails unless the image is
/// from `Renderer::create_image`. Safe on any thread.
[[nodiscard]] Result<TextureRef> texture_of(const ImageRef& image);

/// Holds an image that is sometimes replaced, as when a window is resized.
using ImageSlot = TargetSlot<Image>;

/// Which image a frame was made for.
class Target {
public:
    /// No image: the camera is only read back or picked.
    Target() = default;
    /// That image.
    Target(ImageRef image) : image_(std::move(image)) {}
    /// The image that the slot holds now. Once that is replaced, the frame fails with
    /// `StaleTarget`.
    Target(const std::shared_ptr<ImageSlot>& slot) : slot_(slot), binding_(slot->binding()) {}

    /// The image, or null if there is to be none. Fails with `StaleTarget` if its slot has another
    /// by now.
    [[nodiscard]] Result<ImageRef> hold() const {
        return slot_ ? slot_->hold(binding_) : Result<ImageRef>(image_);
    }

private:
    ImageRef image_;
    std::shared_ptr<const ImageSlot> slot_;
    TargetBinding binding_;
};

/// What to bring back of a view. See `Readback`.
struct Channels {
    bool color = false;
    bool depth = false;
    bool normals = false;
    bool objects = false;
    bool labels = false;
    /// From the first frame that asks for it, the renderer remembers what the camera draws.
    bool flow = false;
};

/// What becomes of one camera's view. A camera that has no output is not drawn.
struct Output {
    CameraId camera;
    Target target;
    /// Of the view's top left corner in the target, which must hold all of the camera's `size`. The
    /// view replaces those pixels and leaves the others, so several can share an image.
    glm::uvec2 offset{0};
    Channels read;
    /// Lays the view over those pixels instead, with no background of its own, as for a HUD.
    bool over = false;
    /// Those of one point run in this order. They reach the target and a colour read-back alike.
    std::vector<Pass> passes;
};

/// All of a frame's outputs. They are drawn in one submission and in this order, except that one
/// which draws into an image goes before those that see it as a texture.
using Outputs = std::vector<Output>;

} // namespace stillframe::vulkan
