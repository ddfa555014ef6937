#pragma once

#include "support/results.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/publish/events.hpp>
#include <stillframe/publish/frame_queue.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace stillframe::test {

using Numbers = std::vector<std::uint64_t>;

inline Result<> failure(ErrorCode code = ErrorCode::DeviceFailure) {
    return tl::unexpected(Error{code, "injected"});
}

/// A consumer that notes the frames that it is given, and does what a test tells it to.
struct Probe {
    /// Its use count tells how many payloads are alive.
    using Payload = std::shared_ptr<int>;
    using Hook = std::function<Result<>(const Snapshot&)>;

    [[nodiscard]] Result<> preflight(const Snapshot& frame, const Payload& /*payload*/) const {
        return on_preflight ? on_preflight(frame) : Result<>();
    }
    Result<> consume(const Snapshot& frame, const Payload& /*payload*/) {
        frames.push_back(frame.id().sequence);
        return on_consume ? on_consume(frame) : Result<>();
    }

    Hook on_preflight;
    Hook on_consume;
    Numbers frames;
};

/// A producer, with a picture and then sounds as its consumers.
struct Stage {
    using Sounds = OrderedEvents<std::uint64_t>;
    using Queue = FrameQueue<Probe, Sounds>;

    Snapshot seal() { return ok(preparer.prepare(scene)); }
    void play(std::uint64_t sound) { ok(sounds.post(scene.generation(), sound)); }
    Outcome publish(const Snapshot& frame) {
        return publisher.publish(frame, payload, sounds.mark());
    }
    Result<Pushed> push(Queue& queue) { return queue.push(seal(), payload, sounds.mark()); }
    [[nodiscard]] long payloads_alive() const { return payload.use_count() - 1; }

    [[nodiscard]] static Numbers values(const std::vector<Event<std::uint64_t>>& events) {
        Numbers numbers;
        numbers.reserve(events.size());
        for (const auto& event : events) {
            numbers.push_back(event.value);
        }
        return numbers;
    }

    Scene scene;
    Preparer preparer;
    Probe::Payload payload = std::make_shared<int>();
    Probe picture;
    std::vector<Event<std::uint64_t>> heard;
    std::function<Result<>(std::uint64_t)> on_sound;
    Sounds sounds{[this](const Event<std::uint64_t>& event) {
                      heard.push_back(event);
                      return on_sound ? on_sound(event.value) : Result<>();
                  },
                  /*backlog_limit=*/16};
    Publisher<Probe, Sounds> publisher{preparer.id(), picture, sounds};
};

class StageTest : public testing::Test, protected Stage {};

} // namespace stillframe::test
