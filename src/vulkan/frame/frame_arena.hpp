#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>

namespace stillframe::vulkan {

/// The host memory in which a frame is planned. It all goes at once, and serves the next frame.
class FrameArena final : public std::pmr::memory_resource {
public:
    /// Nothing that it gave out may still be in use.
    void reset();

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        asked_ += bytes + alignment;
        return source_->allocate(bytes, alignment);
    }
    void do_deallocate(void* /*memory*/, std::size_t /*bytes*/,
                       std::size_t /*alignment*/) override {}
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::unique_ptr<std::byte[]> kept_; // NOLINT(modernize-avoid-c-arrays)
    std::size_t size_ = 0;
    std::size_t asked_ = 0;
    std::uint32_t frames_too_large_ = 0;
    /// It turns to the heap when a frame outgrows what is kept.
    std::optional<std::pmr::monotonic_buffer_resource> source_{std::in_place};
};

} // namespace stillframe::vulkan
