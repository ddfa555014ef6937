#include "upload/page_pool.hpp"

#include "base/fail.hpp"
#include "base/round_up.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::detail {

std::optional<std::size_t> Page::carve(std::size_t bytes, std::size_t alignment) {
    const std::size_t offset = round_up(used, alignment);
    // An empty range must start inside the page too, or it could not be bound.
    if (offset >= size || bytes > size - offset) {
        return std::nullopt;
    }
    used = offset + bytes;
    return offset;
}

template <class Predicate>
void PagePool::destroy_resting(const Predicate& unwanted) {
    for (Page& page : resting_) {
        if (unwanted(page)) {
            destroy(std::exchange(page, {}));
        }
    }
    std::erase_if(resting_, [](const Page& page) { return !page.memory; });
}

Result<Page> PagePool::allocate(std::size_t size) {
    Result<std::unique_ptr<UploadPage>> memory = backend_.allocate(size);
    if (!memory) {
        return fail_in(memory.error(), "allocating an upload page of {} bytes", size);
    }
    const std::size_t given = *memory ? (*memory)->bytes().size() : 0;
    if (given < size) {
        return fail(ErrorCode::InvalidArgument,
                    "the back end was asked for an upload page of {} bytes, and gave {}", size,
                    given);
    }
    bytes_ += size;
    peak_bytes_ = std::max(peak_bytes_, bytes_);
    return Page{.memory = std::move(*memory), .size = size};
}

std::size_t PagePool::overflow_size(std::size_t size, std::size_t leased) const {
    // The spare quarter lets a frame creep up without a new page each time, and matching what is
    // leased already keeps the pages of many small leases logarithmic in number.
    return std::min(std::max({size + size / 4, leased, settings_.slot_bytes}),
                    settings_.max_page_bytes);
}

Result<Page> PagePool::take_overflow(std::size_t size, std::size_t leased, std::uint64_t now) {
    const auto best = std::ranges::lower_bound(resting_, size, {}, &Page::size);
    if (best != resting_.end()) {
        Page page = std::move(*best);
        resting_.erase(best);
        return page;
    }
    // A frame that grows fast would otherwise leave a trail of outgrown pages. Those that are much
    // smaller are doing another job.
    destroy_resting([&](const Page& page) { return page.size > size / 2; });
    Result<Page> page = allocate(overflow_size(size, leased));
    if (page) {
        page->last_needed = now;
    }
    return page;
}

void PagePool::give_back(Page page) {
    page.used = 0;
    const auto place = std::ranges::lower_bound(resting_, page.size, {}, &Page::size);
    resting_.insert(place, std::move(page));
}

void PagePool::trim(std::uint64_t now) {
    destroy_resting(
        [&](const Page& page) { return now - page.last_needed > settings_.shrink_after; });
}

} // namespace stillframe::detail
