#pragma once

#include <stillframe/base/error.hpp>

#include <cstdint>

namespace stillframe::app {

/// While it lives, Ctrl-C or a request to terminate is noted and does not end the process, so that
/// a run can clear away its unfinished output. A second signal does end it.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    /// Fails once one has come.
    [[nodiscard]] Result<> check() const;
};

/// A line that counts frames on standard error, if that is a terminal. It is wiped at the end.
class Progress {
public:
    explicit Progress(std::uint32_t total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void show(std::uint32_t done) const;

private:
    std::uint32_t total_;
    bool shown_;
};

} // namespace stillframe::app
