#include "slow_device.hpp"

#include <thread>

namespace stillframe::test {

using vulkan::DeviceCall;
using vulkan::Fault;

SlowDevice::SlowDevice(const vulkan::RendererSettings& settings, bool strict)
    : renderer_([&] {
          vulkan::Probes probes = tested_device();
          probes.before = [this](DeviceCall call) { return before(call); };
          probes.strict |= strict;
          return ok(vulkan::create_probed(validated(settings), probes));
      }()) {
    let_through(0);
}

void SlowDevice::leave_pending(std::uint64_t count) {
    const std::uint64_t submitted = renderer_.figures().submitted_fence;
    let_through(submitted - std::min(submitted, count));
    for (ok(renderer_.poll()); renderer_.figures().completed_fence < let_through_;) {
        std::this_thread::sleep_for(std::chrono::microseconds(50));
        ok(renderer_.poll());
    }
}

std::vector<vulkan::Readback> SlowDevice::finish() {
    leave_pending(0);
    return renderer_.take_readbacks();
}

void SlowDevice::fail_after(std::size_t calls, Fault fault) {
    fault_ = fault;
    calls_until_fault_ = calls;
}

std::optional<DeviceCall> SlowDevice::disarm() {
    fault_ = Fault::None;
    return std::exchange(failed_, {});
}

Fault SlowDevice::before(DeviceCall call) {
    if (fault_ != Fault::None && calls_until_fault_-- == 0) {
        failed_ = call;
        return std::exchange(fault_, Fault::None);
    }
    if (call != DeviceCall::Wait) {
        return Fault::None;
    }
    ++waits_;
    if (skips_waits_) {
        return Fault::SkipWait;
    }
    let_through(let_through_ + 1);
    return Fault::None;
}

void SlowDevice::let_through(std::uint64_t fence) {
    let_through_ = std::max(let_through_, fence);
    vulkan::hold_queue_after(renderer_, let_through_);
}

MeshDesc heavy_cube() {
    MeshDesc mesh = cube();
    for (std::uint32_t index = 0; index < 22 * 36; ++index) {
        mesh.indices.push_back(index % 36);
    }
    return mesh;
}

TextureRef red_texel(std::size_t level) {
    return ok(
        Texture::create({.size = {1, 1}, .rgba = {static_cast<std::uint8_t>(level), 0, 0, 255}}));
}

std::size_t pixels_of(const vulkan::Picture& picture, const glm::vec4& color) {
    std::size_t count = 0;
    for (std::uint32_t y = 0; y < picture.size.height; ++y) {
        for (std::uint32_t x = 0; x < picture.size.width; ++x) {
            count += color_at(picture, {x, y}) == color ? 1 : 0;
        }
    }
    return count;
}

} // namespace stillframe::test
