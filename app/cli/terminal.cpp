#include "cli/terminal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

namespace stillframe::app {
namespace {

std::atomic<bool> interrupted{false};

void note_interruption(int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL);
}

} // namespace

Interruption::Interruption() {
    std::signal(SIGINT, note_interruption);
    std::signal(SIGTERM, note_interruption);
}

Interruption::~Interruption() {
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
}

bool Interruption::requested() const {
    return interrupted;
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
