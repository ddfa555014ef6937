#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/upload/fence.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace stillframe {

/// A mapped buffer. Derive from it to keep the graphics API's handles beside the bytes, and free
/// them in the destructor: the ring destroys a page only when the device has finished with it.
class UploadPage {
public:
    /// For the constructor of a derived class, which maps the buffer.
    UploadPage() = default;
    UploadPage(const UploadPage&) = delete;
    UploadPage& operator=(const UploadPage&) = delete;
    virtual ~UploadPage() = default;

    /// The mapped memory, which must stay the same for as long as the page lives. Offsets are
    /// aligned relative to its start.
    [[nodiscard]] virtual std::span<std::byte> bytes() = 0;
};

/// All that a ring needs from a graphics API. It is called on the ring's thread, and must not call
/// back into the ring. An error reaches the ring's caller; `DeviceLost` also ends the ring.
class UploadBackend {
public:
    virtual ~UploadBackend() = default;

    /// Makes a page of at least that size.
    [[nodiscard]] virtual Result<std::unique_ptr<UploadPage>> allocate(std::size_t bytes) = 0;

    /// Blocks until the fence has completed. It is always one that has been submitted.
    [[nodiscard]] virtual Result<> wait(Fence fence) = 0;
};

} // namespace stillframe
