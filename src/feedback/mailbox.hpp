#pragma once

#include <stillframe/feedback/reply.hpp>

#include <mutex>
#include <vector>

namespace stillframe {

/// What lies behind a `Reply`: one frame's answers, from when they are posted until they are read.
struct Mailbox final : detail::Counted {
    template <class T>
    class Answer {
    public:
        /// Only the first counts.
        void post(const T& value) {
            if (state_ == State::Awaited) {
                value_ = value;
                state_ = State::Posted;
            }
        }
        /// Not null at most once.
        [[nodiscard]] const T* take() {
            if (state_ != State::Posted) {
                return nullptr;
            }
            state_ = State::Taken;
            return &value_;
        }
        [[nodiscard]] bool awaited() const { return state_ == State::Awaited; }

    private:
        enum class State : std::uint8_t { Awaited, Posted, Taken };
        T value_{};
        State state_ = State::Awaited;
    };

    std::mutex mutex; ///< Guards all the rest.
    std::vector<Answer<std::uint64_t>> samples;
    std::vector<Answer<PickSample>> picks;
    std::vector<Answer<DeviceFigures>> figures;
    bool answered = false; ///< A renderer has posted something, so the frame was drawn.
    bool device_lost = false;
};

} // namespace stillframe
