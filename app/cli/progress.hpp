#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>

namespace stillframe::app {

/// A line that counts frames on standard error, if that is a terminal. It is wiped at the end.
class Progress {
public:
    explicit Progress(std::uint32_t total)
        : total_(total), shown_(total > 1 && isatty(STDERR_FILENO) != 0) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_) {
            std::fputs("\r\x1b[K", stderr);
        }
    }

    void show(std::uint32_t done) const {
        if (shown_) {
            std::fprintf(stderr, "\rFrame %u of %u", done, total_);
        }
    }

private:
    std::uint32_t total_;
    bool shown_;
};

} // namespace stillframe::app
