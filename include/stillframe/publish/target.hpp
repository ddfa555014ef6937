#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <memory>
#include <mutex>
#include <utility>

namespace stillframe {

/// Which target a frame was made for. It goes in a payload, and keeps nothing alive.
struct TargetBinding {
    TargetId id;
    Extent size;

    friend constexpr bool operator==(const TargetBinding&, const TargetBinding&) = default;
};

/// Fails with `StaleTarget` unless `bound` is still `current`, and has pixels.
[[nodiscard]] Result<> check_target(const TargetBinding& bound, const TargetBinding& current);

/// Holds something that is drawn into and sometimes replaced, such as a window's images or a
/// read-back buffer. Each target that it holds gets its own identity, whatever its size or address.
/// Every call is safe on any thread.
template <class Target>
class TargetSlot {
public:
    /// Puts in a new target, or null. Frames that are bound to the old one now fail preflight, but
    /// one that has already passed keeps it alive.
    TargetBinding replace(std::shared_ptr<Target> target, Extent size) {
        const std::lock_guard lock(mutex_);
        binding_ = target ? TargetBinding{TargetId::fresh(), size} : TargetBinding{};
        target_.swap(target);
        return binding_;
    }

    /// Names the present target, for the producer to put in a payload.
    [[nodiscard]] TargetBinding binding() const {
        const std::lock_guard lock(mutex_);
        return binding_;
    }

    /// Returns the target, or fails with `StaleTarget` if it is no longer the bound one. Return
    /// this from a preflight, to keep the target alive until the consumers have finished.
    [[nodiscard]] Result<std::shared_ptr<Target>> hold(const TargetBinding& bound) const {
        const std::lock_guard lock(mutex_);
        return check_target(bound, binding_).map([&] { return target_; });
    }

private:
    mutable std::mutex mutex_;
    TargetBinding binding_;
    std::shared_ptr<Target> target_;
};

} // namespace stillframe
