#include "viewer/ui_frame.hpp"

#include <span>

namespace stillframe::app {

std::unique_lock<std::mutex> lock_imgui() {
    static std::mutex mutex;
    return std::unique_lock(mutex);
}

UiFrame::UiFrame(const ImDrawData& source) : copy_(new Copy{source}) {
    for (const ImDrawList* list : std::span(source.CmdLists, source.CmdListsCount)) {
        copy_->lists.push_back(list->CloneOutput());
    }
    copy_->data.CmdLists = copy_->lists.data();
}

ImDrawData UiFrame::draw_data() const {
    return copy_ ? copy_->data : ImDrawData();
}

void UiFrame::Free::operator()(Copy* copy) const {
    const auto lock = lock_imgui();
    for (ImDrawList* list : copy->lists) {
        IM_DELETE(list);
    }
    delete copy;
}

} // namespace stillframe::app
