#pragma once

// How calls let go of the GIL, and what then keeps two threads out of one scene or renderer.

#include <pybind11/pybind11.h>

#include <cstdint>
#include <mutex>
#include <utility>

namespace stillframe::python {

namespace py = pybind11;

/// Once it is ending, Python stops a daemon thread that asks for the GIL by unwinding its stack,
/// which C++ frames do not survive. Unless it is dismissed, this puts the thread to sleep instead.
class SleepIfUnwound {
public:
    SleepIfUnwound() = default;
    SleepIfUnwound(const SleepIfUnwound&) = delete;
    SleepIfUnwound& operator=(const SleepIfUnwound&) = delete;
    ~SleepIfUnwound();

    void dismiss() { dismissed_ = true; }

private:
    bool dismissed_ = false;
};

/// Lets other threads run Python for as long as it lives, and keeps the process from exiting under
/// the call. No Python object may be touched meanwhile.
class WithoutGil {
public:
    WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    PyThreadState* thread_;
};

/// Something that threads take turns with. Its lock is never held together with the GIL, so the two
/// cannot deadlock.
template <class T>
class Exclusive {
public:
    class Turn {
    public:
        explicit Turn(Exclusive& owner) : lock_(owner.mutex_), value_(owner.value_) {}

        T* operator->() const { return &value_; }
        T& operator*() const { return value_; }

    private:
        WithoutGil released_;
        std::scoped_lock<std::mutex> lock_;
        T& value_;
    };

    Exclusive() = default;
    explicit Exclusive(T value) : value_(std::move(value)) {}

    /// Releases the GIL and waits for the lock. The end of the turn undoes both.
    [[nodiscard]] Turn turn() { return Turn(*this); }

private:
    std::mutex mutex_;
    T value_;
};

/// Differs between a process and those that it forks. Read it with the GIL held.
[[nodiscard]] std::uint32_t fork_depth();

/// Call it once, on import.
void watch_exit_and_forks();

} // namespace stillframe::python
