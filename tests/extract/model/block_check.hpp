#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <map>
#include <string>

namespace stillframe::test {

/// Holds the blocks of one frame after another to their flat arrays, and to each other.
class BlockCheck {
public:
    /// Throws `std::runtime_error` at the first fault. The flat arrays must be known to be right.
    void check(const Snapshot& frame);

private:
    void check_columns(const InstanceBlock& block);

    /// What a renderer that keeps shared blocks by version would have.
    std::map<Version, std::string> kept_;
};

} // namespace stillframe::test
