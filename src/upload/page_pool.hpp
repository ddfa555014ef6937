#pragma once

#include <stillframe/upload/ring.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace stillframe::detail {

struct Page {
    std::unique_ptr<UploadPage> memory;
    std::size_t size = 0;
    std::size_t used = 0;
    std::uint64_t last_needed = 0; ///< By the ring's count of recordings.

    /// The offset of that many more bytes, if they fit.
    [[nodiscard]] std::optional<std::size_t> carve(std::size_t bytes, std::size_t alignment);
};

/// Where every page comes from, and where overflow pages rest between uses. Slots share them, so a
/// large upload now and then costs one large page and not one for each slot.
class PagePool {
public:
    PagePool(UploadBackend& backend, const UploadSettings& settings)
        : backend_(backend), settings_(settings) {}

    [[nodiscard]] Result<Page> allocate(std::size_t size);
    void destroy(Page page) { bytes_ -= page.size; }

    /// A page that holds `size`, for a recording that has leased `leased` bytes already.
    [[nodiscard]] Result<Page> take_overflow(std::size_t size, std::size_t leased,
                                             std::uint64_t now);
    void give_back(Page page);
    /// Frees the resting pages that no recent recording needed.
    void trim(std::uint64_t now);

    /// The size of the overflow page that would be allocated.
    [[nodiscard]] std::size_t overflow_size(std::size_t size, std::size_t leased) const;
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::size_t peak_bytes() const { return peak_bytes_; }

private:
    template <class Predicate>
    void destroy_resting(const Predicate& unwanted);

    UploadBackend& backend_;
    const UploadSettings& settings_;
    std::vector<Page> resting_; ///< From small to large.
    std::size_t bytes_ = 0;
    std::size_t peak_bytes_ = 0;
};

} // namespace stillframe::detail
