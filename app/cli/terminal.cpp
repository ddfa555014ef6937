#include "cli/terminal.hpp"

#include "base/fail.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

namespace stillframe::app {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};
std::atomic<bool> interrupted{false};

void note_interruption(int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL);
}

} // namespace

Interruption::Interruption() {
    for (const int signal : interrupting_signals) {
        // One that is being ignored, as under nohup, stays so.
        if (std::signal(signal, note_interruption) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

Interruption::~Interruption() {
    for (const int signal : interrupting_signals) {
        if (std::signal(signal, SIG_DFL) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

Result<> Interruption::check() const {
    return interrupted ? fail(ErrorCode::Cancelled, "interrupted; nothing was written")
                       : Result<>{};
}

Progress::Progress(std::uint32_t total)
    : total_(total), shown_(total > 1 && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (shown_) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void Progress::show(std::uint32_t done) const {
    if (shown_) {
        std::fprintf(stderr, "\rFrame %u of %u", done, total_);
    }
}

} // namespace stillframe::app
