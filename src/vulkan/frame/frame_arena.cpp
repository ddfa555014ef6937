#include "vulkan/frame/frame_arena.hpp"

#include <utility>

namespace stillframe::vulkan {

void FrameArena::reset() {
    constexpr std::uint32_t patience = 60;
    const std::size_t asked = std::exchange(asked_, 0);
    const std::size_t wanted = 2 * asked + (std::size_t{64} << 10);
    frames_too_large_ = size_ > 4 * wanted ? frames_too_large_ + 1 : 0;
    source_.emplace();
    if (size_ <= asked || frames_too_large_ > patience) {
        kept_.reset(new std::byte[wanted]);
        size_ = wanted;
    }
    source_.emplace(kept_.get(), size_);
}

} // namespace stillframe::vulkan
