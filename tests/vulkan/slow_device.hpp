#pragma once

#include "fixture.hpp"

#include <optional>

namespace stillframe::test {

/// A renderer whose queue starts nothing until the test lets it. When the renderer itself waits,
/// the oldest submission is let through, so the device is always as late as it can be.
class SlowDevice {
public:
    explicit SlowDevice(const vulkan::RendererSettings& settings = {.samples = 1},
                        bool strict = false);
    SlowDevice(const SlowDevice&) = delete;

    /// Lets the device finish all but that many of the latest submissions, and collects them.
    void leave_pending(std::uint64_t count);
    /// Lets it finish everything, and takes the read-backs.
    std::vector<vulkan::Readback> finish();

    /// Makes one call fail, after that many more have succeeded.
    void fail_after(std::size_t calls, vulkan::Fault fault);
    /// Which call failed, if any did. None will from now on.
    std::optional<vulkan::DeviceCall> disarm();
    /// From now on, a wait returns at once and lets nothing through.
    void skip_waits() { skips_waits_ = true; }
    [[nodiscard]] std::size_t waits() const { return waits_; }

    vulkan::Renderer* operator->() { return &renderer_; }
    vulkan::Renderer& operator*() { return renderer_; }

private:
    vulkan::Fault before(vulkan::DeviceCall call);
    void let_through(std::uint64_t fence);

    std::uint64_t let_through_ = 0;
    std::size_t waits_ = 0;
    bool skips_waits_ = false;
    vulkan::Fault fault_ = vulkan::Fault::None;
    std::size_t calls_until_fault_ = 0;
    std::optional<vulkan::DeviceCall> failed_;
    vulkan::Renderer renderer_;
};

/// A studio whose pictures are small and unlit, so that its shaders are quick to compile.
struct PlainStudio : Studio {
    explicit PlainStudio(Extent size = {16, 16}) {
        lens.size = size;
        lens.style.shading = Shading::BaseColor;
    }

    [[nodiscard]] vulkan::Outputs color() const {
        return {{.camera = camera, .read = {.color = true}}};
    }
};

/// A cube of side 1 with enough triangles to be worth an occlusion test.
[[nodiscard]] MeshDesc heavy_cube();
/// One texel, with that byte of red.
[[nodiscard]] TextureRef red_texel(std::size_t level);
[[nodiscard]] std::size_t pixels_of(const vulkan::Picture& picture, const glm::vec4& color);

} // namespace stillframe::test
