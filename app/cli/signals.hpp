#pragma once

// Ctrl-C, and any other request to stop, ends the process at once, by that signal. That is safe
// because a run's unfinished output has no name on the disk, except while a `SignalDelay` lives.

namespace stillframe::app {

/// Call it first of all. It also makes a closed pipe, a closed standard stream or a file that grows
/// too large into an ordinary failure to write.
void handle_signals();

/// From now on a request to stop loses nothing, so it ends the process in silence with status 0.
void count_signals_as_success();

/// Leaves requests to stop to the next library that wants them.
void release_signals();

/// While it lives, a request to stop waits, and ends the process when this goes. It belongs to the
/// main thread, and there is one at a time.
class SignalDelay {
public:
    SignalDelay();
    SignalDelay(const SignalDelay&) = delete;
    SignalDelay& operator=(const SignalDelay&) = delete;
    ~SignalDelay();

    [[nodiscard]] bool is_holding_one() const;
};

} // namespace stillframe::app
