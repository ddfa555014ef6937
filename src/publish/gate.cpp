#include <stillframe/publish/gate.hpp>

#include "base/fail.hpp"

#include <stillframe/publish/guarded.hpp>

#include <algorithm>

namespace stillframe::detail {
namespace {

double milliseconds(std::chrono::steady_clock::duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

} // namespace

void FrameGate::advance_to(const FrameId& frame) {
    current_ = std::max(current_, frame.sequence);
    if (frame.scene > newest_scene_) {
        newest_scene_ = frame.scene;
        scene_ = frame.scene;
    }
}

void FrameGate::set_current(const FrameId& frame) {
    const std::lock_guard lock(mutex_);
    if (frame.producer == producer_) {
        advance_to(frame);
    }
}

void FrameGate::set_scene(SceneGeneration scene) {
    const std::lock_guard lock(mutex_);
    newest_scene_ = std::max(newest_scene_, scene);
    scene_ = scene;
}

void FrameGate::cancel(const FrameId& frame) {
    const std::lock_guard lock(mutex_);
    if (frame.producer == producer_ && frame.sequence >= claimed_ &&
        std::ranges::find(cancelled_, frame.sequence) == cancelled_.end()) {
        cancelled_.push_back(frame.sequence);
    }
}

void FrameGate::close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
}

Result<> FrameGate::admit(const FrameId& frame) {
    const std::lock_guard lock(mutex_);
    if (closed_) {
        return fail(ErrorCode::QueueClosed, "the publisher has been closed or aborted");
    }
    if (frame.producer != producer_) {
        return fail(ErrorCode::StaleFrame,
                    "frame {} is from another producer; give each producer its own publisher",
                    frame.sequence);
    }
    if (frame.sequence <= admitted_) {
        return fail(ErrorCode::StaleFrame,
                    "frame {} cannot follow frame {}: each is published once, and in order",
                    frame.sequence, admitted_);
    }
    admitted_ = frame.sequence;
    advance_to(frame);
    return {};
}

Outcome FrameGate::refuse(const FrameId& frame, const Error& reason) {
    count(&RunFigures::cancelled);
    return {.frame = frame, .end = FrameEnd::Cancelled, .error = reason};
}

Result<> FrameGate::claim(const FrameId& frame) {
    const std::lock_guard lock(mutex_);
    if (publishing_ || frame.sequence <= claimed_) {
        return fail(ErrorCode::StaleFrame, "frame {} cannot start: frame {} {}", frame.sequence,
                    claimed_, publishing_ ? "is still being published" : "has been published");
    }
    publishing_ = true;
    claimed_ = frame.sequence;
    std::erase_if(cancelled_, [&](std::uint64_t sequence) { return sequence < claimed_; });
    return {};
}

Result<> FrameGate::check(const FrameId& frame, Eligible eligible) const {
    const std::lock_guard lock(mutex_);
    if (closed_) {
        return fail(ErrorCode::QueueClosed, "publication was aborted during frame {}",
                    frame.sequence);
    }
    if (std::ranges::find(cancelled_, frame.sequence) != cancelled_.end()) {
        return fail(ErrorCode::Cancelled, "frame {} was cancelled", frame.sequence);
    }
    if (frame.scene != scene_) {
        return fail(
            ErrorCode::StaleFrame,
            "frame {} shows a scene that has been replaced; to go back to it, call set_scene",
            frame.sequence);
    }
    if (eligible == Eligible::CurrentFrame && frame.sequence != current_) {
        return fail(ErrorCode::StaleFrame, "frame {} has been overtaken by frame {}",
                    frame.sequence, current_);
    }
    return {};
}

Outcome FrameGate::publish(const FrameId& frame, Delivery& delivery, Eligible eligible,
                           InputTime input) {
    if (const Result<> claimed = claim(frame); !claimed) {
        return refuse(frame, claimed.error());
    }
    Outcome outcome = deliver(frame, delivery, eligible);
    finish(outcome, input);
    return outcome;
}

Outcome FrameGate::deliver(const FrameId& frame, Delivery& delivery, Eligible eligible) const {
    Outcome outcome{.frame = frame};
    const auto passes = [&](Result<> step, FrameEnd otherwise, std::uint32_t consumer = no_index) {
        if (!step) {
            outcome.end = otherwise;
            outcome.error = std::move(step.error());
            outcome.consumer = consumer;
        }
        return outcome.completed();
    };
    const auto still_wanted = [&] { return passes(check(frame, eligible), FrameEnd::Cancelled); };
    const std::uint32_t consumers = delivery.consumer_count();

    if (!still_wanted()) {
        return outcome;
    }
    for (std::uint32_t each = 0; each < consumers; ++each) {
        if (!passes(guarded([&] { return delivery.preflight(each); }), FrameEnd::Cancelled, each)) {
            return outcome;
        }
    }
    for (std::uint32_t each = 0; still_wanted() && each < consumers; ++each) {
        ++outcome.consumers_run;
        if (!passes(guarded([&] { return delivery.consume(each); }), FrameEnd::Failed, each)) {
            break;
        }
    }
    return outcome;
}

void FrameGate::finish(const Outcome& outcome, InputTime input) {
    const auto now = std::chrono::steady_clock::now();
    const std::lock_guard lock(mutex_);
    publishing_ = false;
    if (!outcome.completed()) {
        ++(outcome.end == FrameEnd::Failed ? figures_.failed : figures_.cancelled);
        return;
    }
    ++figures_.completed;
    if (last_completion_) {
        figures_.frame_milliseconds.add(milliseconds(now - *last_completion_));
    }
    last_completion_ = now;
    if (input) {
        figures_.latency_milliseconds.add(milliseconds(now - *input));
    }
}

void FrameGate::count(std::uint64_t RunFigures::* what, std::uint64_t frames) {
    const std::lock_guard lock(mutex_);
    figures_.*what += frames;
}

RunFigures FrameGate::figures() const {
    const std::lock_guard lock(mutex_);
    return figures_;
}

} // namespace stillframe::detail
