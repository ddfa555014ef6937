#pragma once

#include <cstddef>

namespace stillframe::test {

/// While one of these lives, operator new on this thread throws `std::bad_alloc` after `allowed`
/// calls: just once, or at every call from then on.
class FailingNew {
public:
    FailingNew(std::size_t allowed, bool keep_failing);
    FailingNew(const FailingNew&) = delete;
    FailingNew& operator=(const FailingNew&) = delete;
    ~FailingNew();

    [[nodiscard]] bool has_failed() const { return calls_ > allowed_; }
    /// Counts one call, and says whether it is to fail.
    [[nodiscard]] bool refuses() { return calls_++ == allowed_ || (keep_failing_ && has_failed()); }

private:
    std::size_t allowed_;
    bool keep_failing_;
    std::size_t calls_ = 0;
};

} // namespace stillframe::test
