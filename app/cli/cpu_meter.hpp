#pragma once

#include <stillframe/base/distribution.hpp>
#include <stillframe/publish/consumer.hpp>

#include <ctime>

namespace stillframe::app {

/// A consumer that follows the renderer, and adds up what each drawn frame cost the host. The draw
/// is timed on the publishing thread's own processor clock, which stands still in any kind of wait.
class CpuMeter {
public:
    /// The milliseconds that the producer spent on the frame.
    using Payload = double;

    /// Call it on the publishing thread, before each frame.
    void start_draw() { draw_start_ = thread_milliseconds(); }

    [[nodiscard]] Result<> preflight(const Snapshot& /*frame*/, const Payload& /*spent*/) const {
        return {};
    }
    Result<> consume(const Snapshot& /*frame*/, const Payload& spent) {
        milliseconds_.add(spent + thread_milliseconds() - draw_start_);
        return {};
    }

    [[nodiscard]] const Distribution& milliseconds() const { return milliseconds_; }

private:
    static double thread_milliseconds() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
    }

    double draw_start_ = 0;
    Distribution milliseconds_;
};

} // namespace stillframe::app
