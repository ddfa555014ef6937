#pragma once

#include <imgui.h>

#include <memory>
#include <mutex>
#include <vector>

namespace stillframe::app {

/// Dear ImGui has one global context, which its allocator and its Vulkan back end touch too. Both
/// threads hold this while they are inside it.
[[nodiscard]] std::unique_lock<std::mutex> lock_imgui();

/// A copy of Dear ImGui's draw data, which the next frame would overwrite. It may cross to another
/// thread. Make it with the lock held, and destroy it without. The default one draws nothing.
class UiFrame {
public:
    UiFrame() = default;
    explicit UiFrame(const ImDrawData& source);

    /// It points into this frame.
    [[nodiscard]] ImDrawData draw_data() const;

private:
    struct Copy {
        ImDrawData data;
        std::vector<ImDrawList*> lists;
    };
    struct Free {
        void operator()(Copy* copy) const;
    };

    std::unique_ptr<Copy, Free> copy_;
};

} // namespace stillframe::app
