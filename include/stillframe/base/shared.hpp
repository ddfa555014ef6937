#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace stillframe::detail {

/// State that counts its owners in place. Unlike with `std::shared_ptr`, it can go back to a pool
/// and come out again with no allocation, and an owner can safely learn that it is the only one.
class Counted {
public:
    Counted() = default;
    Counted(const Counted& /*other*/) {}
    Counted& operator=(const Counted&) = delete;
    virtual ~Counted() = default;

private:
    friend class Shared;

    /// Called on the thread of the last owner to leave.
    virtual void retire() noexcept { delete this; }

    std::atomic<std::uint32_t> owners_{0};
};

/// One owner of a `Counted`.
class Shared {
public:
    Shared() = default;
    explicit Shared(Counted* state) : state_(state) {
        if (state_ != nullptr) {
            state_->owners_.fetch_add(1, std::memory_order_relaxed);
        }
    }
    Shared(const Shared& other) : Shared(other.state_) {}
    Shared(Shared&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
    Shared& operator=(Shared other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~Shared() {
        if (state_ != nullptr && state_->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            state_->retire();
        }
    }

    explicit operator bool() const { return state_ != nullptr; }
    [[nodiscard]] bool unique() const {
        return state_->owners_.load(std::memory_order_acquire) == 1;
    }
    template <class State>
    [[nodiscard]] State& as() const {
        return static_cast<State&>(*state_);
    }

private:
    Counted* state_ = nullptr;
};

} // namespace stillframe::detail
