#pragma once

// How a call that runs out of memory comes to change nothing.

#include "base/fail.hpp"

#include <new>
#include <utility>

namespace stillframe {

/// Undoes a step when it goes out of scope, unless the whole has been committed by then.
template <class Undo>
class Rollback {
public:
    explicit Rollback(Undo undo) : undo_(std::move(undo)) {}
    Rollback(const Rollback&) = delete;
    Rollback& operator=(const Rollback&) = delete;
    ~Rollback() {
        if (!committed_) {
            undo_();
        }
    }

    void commit() { committed_ = true; }

private:
    Undo undo_;
    bool committed_ = false;
};

/// The `Result` of a call, or an error if it ran out of memory.
template <class Call>
[[nodiscard]] auto or_out_of_memory(const Call& call) -> decltype(call()) {
    try {
        return call();
    } catch (const std::bad_alloc&) {
        // The message is short enough to lie inside its string, and so needs no memory.
        return Failure(Error{ErrorCode::OutOfMemory, "out of memory"});
    }
}

} // namespace stillframe
