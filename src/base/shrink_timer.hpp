#pragma once

#include <cstdint>

namespace stillframe {

/// Says when to give back memory that is lying unused. The first time is at once. If the memory is
/// then needed again, the load is taken to come and go, and from then on it waits much longer.
class ShrinkTimer {
public:
    /// Call it at regular intervals, and shrink if it returns true.
    [[nodiscard]] bool is_due(bool is_too_large) {
        waited_ = is_too_large ? waited_ + 1 : 0;
        const bool is_due = waited_ > (is_patient_ ? patient_intervals : 0);
        has_shrunk_ |= is_due;
        return is_due;
    }
    void note_growth() { is_patient_ |= has_shrunk_; }

private:
    static constexpr std::uint32_t patient_intervals = 32;

    std::uint32_t waited_ = 0;
    bool has_shrunk_ = false;
    bool is_patient_ = false;
};

} // namespace stillframe
