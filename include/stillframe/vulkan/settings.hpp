#pragma once

#include <stillframe/upload/ring.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::vulkan {

/// How a renderer chooses and opens its device.
struct DeviceSettings {
    /// Part of its name, in any case, or its index. Empty takes the most capable one.
    std::string name;
    /// Turns on Vulkan's validation layer, with its synchronisation checks.
    bool validate = false;
    /// Gets the layer's warnings and errors, on any thread, until the renderer and all that it made
    /// are gone. It must not throw. Without one, they go to standard error.
    std::function<void(std::string_view)> on_message;
    /// With no `name`, takes an integrated GPU before a discrete one.
    bool low_power = false;
    /// Is told why, for each device that would have been taken first if it could be used. It must
    /// not throw. Without one, the reasons go to standard error.
    std::function<void(std::string_view)> on_passed_over;
};

/// What `Renderer::create` takes. The defaults suit most programs.
struct RendererSettings {
    DeviceSettings device;

    std::uint32_t samples = 4; ///< For each pixel: 1, 2 or 4, if the device has that many.
    /// How many frames may be on the device before the upload ring refuses the next.
    std::uint32_t frames_in_flight = 2;
    UploadPolicy upload = UploadPolicy::Wait;
    /// Holds each submission this long before the device may start it: a slow GPU on demand.
    std::chrono::milliseconds device_delay{0};

    /// The most that read-backs may hold between being asked for and being taken. A frame that
    /// would pass it fails preflight.
    std::size_t readback_capacity = std::size_t{2} << 30;

    /// Once a frame has uploaded this many bytes of meshes and textures, it leaves out the draws
    /// that need more, and later frames bring those in. It always uploads one. `render` and
    /// `warm_up` have no budget.
    std::size_t upload_budget = std::numeric_limits<std::size_t>::max();
    /// What `Renderer::pipeline_cache` gave in an earlier run. If it is damaged, or from another
    /// device or driver, it is ignored.
    std::vector<std::byte> pipeline_cache;
    /// On a software device, `draw` leaves out the triangles that cover no sample, where that pays.
    /// No pixel changes. It moves work to the calling thread, and saves the device several times as
    /// much.
    bool drop_idle_triangles = true;
};

} // namespace stillframe::vulkan
