#include <stillframe/feedback/reply.hpp>

#include "feedback/mailbox.hpp"

namespace stillframe {
namespace {

template <class T>
void post_answers(const detail::Shared& state, std::vector<Mailbox::Answer<T>> Mailbox::* kind,
                  std::size_t first, std::span<const T> values) {
    if (!state) {
        return;
    }
    auto& mailbox = state.as<Mailbox>();
    const std::lock_guard lock(mailbox.mutex);
    mailbox.answered = true;
    auto& answers = mailbox.*kind;
    for (std::size_t i = 0; i < values.size() && first + i < answers.size(); ++i) {
        answers[first + i].post(values[i]);
    }
}

} // namespace

void Reply::occlusion(std::uint32_t first_test, std::span<const std::uint64_t> samples) const {
    post_answers(state_, &Mailbox::samples, first_test, samples);
}

void Reply::pick(std::uint32_t index, const PickSample& sample) const {
    post_answers(state_, &Mailbox::picks, index, {&sample, 1});
}

void Reply::figures(std::uint32_t view, const DeviceFigures& figures) const {
    post_answers(state_, &Mailbox::figures, view, {&figures, 1});
}

void Reply::device_lost() const {
    if (state_) {
        const std::lock_guard lock(state_.as<Mailbox>().mutex);
        state_.as<Mailbox>().device_lost = true;
    }
}

} // namespace stillframe
