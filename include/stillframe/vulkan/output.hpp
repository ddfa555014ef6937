#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/publish/target.hpp>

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

    [[nodiscard]] TargetId id() const { return id_; }
    [[nodiscard]] Extent size() const { return size_; }

private:
    friend class TargetImage;
    explicit Image(Extent size) : size_(size) {}

    TargetId id_ = TargetId::fresh();
    Extent size_;
};

using ImageRef = std::shared_ptr<Image>;
/// The place of an image that is replaced now and then, as when a window is resized.
using ImageSlot = TargetSlot<Image>;

/// Which image a frame was made for.
class Target {
public:
    /// None: the camera is only read back or picked.
    Target() = default;
    /// That very image.
    Target(ImageRef image) : image_(std::move(image)) {}
    /// The slot's present occupant. Once that is replaced, the frame fails with `StaleTarget`.
    Target(const std::shared_ptr<ImageSlot>& slot) : slot_(slot), binding_(slot->binding()) {}

    /// The image, or null if there is to be none.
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
};

/// What becomes of one camera's view. A camera that has no output is not drawn.
struct Output {
    CameraId camera;
    Target target;
    /// Of the view's top left corner in the target, which must hold all of the camera's `size`. The
    /// view replaces those pixels and leaves the others, so several can share an image.
    glm::uvec2 offset{0};
    Channels read;
};

/// They are drawn in this order, in one submission.
using Outputs = std::vector<Output>;

} // namespace stillframe::vulkan
