#pragma once

#include <stillframe/publish/outcome.hpp>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

namespace stillframe::detail {

/// Which sequences may be published.
enum class Eligible : std::uint8_t { CurrentFrame, AnyLaterFrame };

/// One frame's calls to its consumers, with their types left behind.
class Delivery {
public:
    virtual ~Delivery() = default;
    [[nodiscard]] virtual std::uint32_t consumer_count() const = 0;
    [[nodiscard]] virtual Result<> preflight(std::uint32_t consumer) = 0;
    [[nodiscard]] virtual Result<> consume(std::uint32_t consumer) = 0;
};

/// The rules of publication, which `Publisher` and `FrameQueue` put types on. Every call is safe on
/// any thread, and no lock is held while a consumer runs.
class FrameGate {
public:
    explicit FrameGate(ProducerId producer) : producer_(producer) {}

    void set_current(const FrameId& frame);
    void set_scene(SceneGeneration scene);
    void cancel(const FrameId& frame);
    void close();

    /// Takes a frame in, once, and makes it current if it is the newest.
    [[nodiscard]] Result<> admit(const FrameId& frame);
    /// Ends a frame that was not admitted.
    Outcome refuse(const FrameId& frame, const Error& reason);
    /// Takes an admitted frame to its end.
    Outcome publish(const FrameId& frame, Delivery& delivery, Eligible eligible, InputTime input);

    void count(std::uint64_t RunFigures::* what, std::uint64_t frames = 1);
    [[nodiscard]] RunFigures figures() const;

private:
    void advance_to(const FrameId& frame);
    [[nodiscard]] Result<> claim(const FrameId& frame);
    [[nodiscard]] Result<> check(const FrameId& frame, Eligible eligible) const;
    Outcome deliver(const FrameId& frame, Delivery& delivery, Eligible eligible) const;
    void finish(const Outcome& outcome, InputTime input);

    const ProducerId producer_;

    mutable std::mutex mutex_;
    SceneGeneration scene_;
    SceneGeneration newest_scene_;
    std::uint64_t current_ = 0;
    std::uint64_t admitted_ = 0;
    std::uint64_t claimed_ = 0;
    std::vector<std::uint64_t> cancelled_;
    bool publishing_ = false;
    bool closed_ = false;
    std::optional<std::chrono::steady_clock::time_point> last_completion_;
    RunFigures figures_;
};

} // namespace stillframe::detail
