#pragma once

#include "vulkan/device/device_image.hpp"

#include <list>

namespace stillframe::vulkan {

/// Images that are in use at the same time have different roles, so they are never one, however
/// alike. From `Backdrop` on they have just the size asked for. Atlases count up from `Shadows`,
/// and a canvas's images from `Canvas`.
enum class AttachmentRole : std::uint16_t {
    Camera,
    Layers,
    TargetCopy,
    Shadows,
    Backdrop = Shadows + 3,
    Canvas
};

/// The images that passes draw into on the way to a picture. Every view and every frame in flight
/// uses the same ones in turn, from `use::discarded`, so a hundred cameras cost what one does.
class Attachments {
public:
    explicit Attachments(const Device& device) : device_(device) {}

    /// An image of at least that size, which stays until that fence has completed.
    [[nodiscard]] const DeviceImage& get(const ImageDesc& desc, AttachmentRole role,
                                         std::uint64_t fence);
    /// Frees those that the device has finished with, and that are outgrown or long unused.
    void release_unwanted(std::uint64_t completed);
    /// Frees those that were last used no later than that fence, which must have completed.
    void release_through(std::uint64_t fence);
    [[nodiscard]] std::size_t byte_size() const;

private:
    struct Entry {
        DeviceImage image;
        AttachmentRole role;
        std::uint64_t last_use;
        std::uint64_t last_filled; ///< When all of it was last asked for.
        bool outgrown = false;     ///< A later one serves in its place.
    };

    const Device& device_;
    std::list<Entry> entries_;
};

} // namespace stillframe::vulkan
