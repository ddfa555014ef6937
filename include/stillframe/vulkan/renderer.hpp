#pragma once

#include <stillframe/base/executor.hpp>
#include <stillframe/frame/snapshot.hpp>
#include <stillframe/vulkan/figures.hpp>
#include <stillframe/vulkan/output.hpp>
#include <stillframe/vulkan/readback.hpp>
#include <stillframe/vulkan/settings.hpp>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace stillframe::vulkan {

class Backend;

/// Draws snapshots with Vulkan 1.3. It knows no scene, so one renderer can serve many, with one
/// copy of the meshes and textures that they share. Answers to a frame's picks and occlusion tests
/// go back through its `Reply`. To use a device or images of your own, see interop.hpp.
///
/// Use it from one thread at a time, except where a call says otherwise. A frame that fails leaves
/// nothing behind, and the next may succeed. After `DeviceLost` every frame fails: make a new
/// renderer, and draw the same scene. One that has been moved from may only be assigned to or
/// destroyed.
class Renderer {
public:
    /// Opens the best device, or the one that the settings name. Fails with `NoDevice`, saying what
    /// to install, if there is no driver, no suitable device, or no validation layer when one is
    /// asked for.
    [[nodiscard]] static Result<Renderer> create(const RendererSettings& settings = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    /// Waits for the device.
    ~Renderer();

    /// Draws one camera, by default the first, and waits for its pixels.
    [[nodiscard]] Result<Picture> render(const Snapshot& frame, CameraId camera = {});

    /// Records and submits a frame: `preflight`, then `consume`. It waits for the device only when
    /// the upload policy says to, in a large load, or for memory. The snapshot is not needed once
    /// it returns.
    [[nodiscard]] Result<> draw(const Snapshot& frame, const Outputs& outputs);

    /// Compiles every pipeline and uploads every mesh and texture that those outputs could need for
    /// what the frame holds, under any of its lights and for picks too, and waits. It draws nothing
    /// and answers nothing. For a whole scene, prepare the frame with `FrameRequest::whole_scene`
    /// and `DetailPolicy::Off`. The executor, if there is one, shares out the compiling.
    [[nodiscard]] Result<> warm_up(const Snapshot& frame, const Outputs& outputs,
                                   Executor* executor = nullptr);
    /// What the driver has compiled, to be saved for `RendererSettings::pipeline_cache`. Safe on
    /// any thread.
    [[nodiscard]] Result<std::vector<std::byte>> pipeline_cache() const;

    // A renderer is a consumer for a `Publisher`.

    using Payload = Outputs;
    /// Checks that the frame can be drawn, and returns each output's image. It refuses a material
    /// layout with no shader, a mesh or texture from `from_host`, a clip space other than the
    /// default, a camera that the frame lacks, a target that is stale or too small, images that
    /// show each other, and whatever is past the device's limits or the read-back capacity.
    [[nodiscard]] Result<std::vector<ImageRef>> preflight(const Snapshot& frame,
                                                          const Outputs& outputs) const;
    /// Records and submits a frame that has passed `preflight`. `images` is what `preflight` gave
    /// for the same frame and outputs.
    [[nodiscard]] Result<> consume(const Snapshot& frame, const Outputs& outputs,
                                   const std::vector<ImageRef>& images);

    /// Collects the frames that the device has finished, without waiting: posts their answers,
    /// makes their read-backs ready and frees what only they were using. Every frame does this too.
    [[nodiscard]] Result<> poll();
    /// Waits for all that was submitted, and collects it.
    [[nodiscard]] Result<> wait_idle();
    /// Hands over the read-backs that have been collected, oldest first. Safe on any thread.
    [[nodiscard]] std::vector<Readback> take_readbacks();

    /// Makes a transparent 8-bit sRGB image to draw into. Error messages call it by `name`. Safe on
    /// any thread.
    [[nodiscard]] Result<ImageRef> create_image(Extent size, std::string name = {});
    /// Waits for the device, and returns the pixels of an image that `create_image` made.
    [[nodiscard]] Result<Picture> read(const ImageRef& image);

    /// Changes `RendererSettings::upload` from the next frame on. Safe on any thread.
    void set_upload_policy(UploadPolicy policy);
    /// Changes `RendererSettings::device_delay` from the next frame on. Safe on any thread.
    void set_device_delay(std::chrono::milliseconds delay);

    /// The name that the driver gives the device. Safe on any thread.
    [[nodiscard]] const std::string& device_name() const;
    /// Whether the device can draw textures of that format. Safe on any thread.
    [[nodiscard]] bool supports(TextureFormat format) const;
    /// Its statistics as of the last frame or `poll`. Safe on any thread, and never waits for the
    /// device.
    [[nodiscard]] RendererFigures figures() const;

private:
    friend class Backend;
    explicit Renderer(std::unique_ptr<Backend> backend);

    std::unique_ptr<Backend> backend_;
};

} // namespace stillframe::vulkan
