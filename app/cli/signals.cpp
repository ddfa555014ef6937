#include "cli/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <string_view>

namespace stillframe::app {
namespace {

constexpr std::array stopping_signals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,
                                      SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

// A handler may run on any thread. Each side sets its own flag and then reads the other's, so at
// least one of them sees both.
std::atomic<int> stop_signal{0};
std::atomic<bool> stop_delayed{false};
std::atomic<bool> stop_is_success{false};
std::atomic<bool> stop_reported{false};

/// Makes only calls that are safe in a signal handler.
[[noreturn]] void stop_now() {
    if (stop_is_success) {
        _exit(0);
    }
    if (!stop_reported.exchange(true)) {
        constexpr std::string_view wipe = "\r\x1b[K";
        std::string_view line = "\r\x1b[Kstillframe: interrupted; nothing was written\n";
        line.remove_prefix(isatty(STDERR_FILENO) != 0 ? 0 : wipe.size());
        [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), line.size());
    }
    // A shell stops its own loop or script only if it sees that the signal ended the program.
    const int signal = stop_signal;
    std::signal(signal, SIG_DFL);
    sigset_t pending;
    sigemptyset(&pending);
    sigaddset(&pending, signal);
    pthread_sigmask(SIG_UNBLOCK, &pending, nullptr);
    std::raise(signal);
    // The first process of a container survives that.
    _exit(128 + signal);
}

void on_stop_request(int signal) {
    stop_signal = signal;
    if (!stop_delayed) {
        stop_now();
    }
}

void set_stop_handler(void (*handler)(int)) {
    for (const int signal : stopping_signals) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        // One that is being ignored, as under nohup, stays so.
        if (action.sa_handler != SIG_IGN) {
            action.sa_handler = handler;
            action.sa_flags = SA_RESTART;
            sigfillset(&action.sa_mask);
            sigaction(signal, &action, nullptr);
        }
    }
}

} // namespace

void handle_signals() {
    // Otherwise the next file to be opened would take the stream's number, and its text.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) {
            open("/dev/null", O_RDONLY);
        }
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    set_stop_handler(on_stop_request);
}

void count_signals_as_success() {
    stop_is_success = true;
}

void release_signals() {
    set_stop_handler(SIG_DFL);
}

SignalDelay::SignalDelay() {
    stop_delayed = true;
    if (is_holding_one()) {
        stop_now();
    }
}

SignalDelay::~SignalDelay() {
    stop_delayed = false;
    if (is_holding_one()) {
        stop_now();
    }
}

bool SignalDelay::is_holding_one() const {
    return stop_signal != 0;
}

} // namespace stillframe::app
