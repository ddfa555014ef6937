#include <stillframe/upload/fence.hpp>

#include "base/fail.hpp"

#include <algorithm>

namespace stillframe {

Result<> Timelines::advance(Fence completed) {
    const auto known = std::ranges::find(completed_, completed.queue, &Fence::queue);
    if (known == completed_.end()) {
        completed_.push_back(completed);
        return {};
    }
    if (completed.value < known->value) {
        return fail(ErrorCode::FenceOrder,
                    "queue {} had completed fence {}, and cannot go back to {}", completed.queue,
                    known->value, completed.value);
    }
    known->value = completed.value;
    return {};
}

std::uint64_t Timelines::completed(std::uint32_t queue) const {
    const auto known = std::ranges::find(completed_, queue, &Fence::queue);
    return known == completed_.end() ? 0 : known->value;
}

} // namespace stillframe
