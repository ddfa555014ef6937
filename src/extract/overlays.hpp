#pragma once

// What is drawn onto or over the objects: decals and debug draws.

#include "extract/plan.hpp"
#include "extract/retention.hpp"

namespace stillframe {

/// Decals follow the cameras alone: no shadow needs one.
class Decals {
public:
    explicit Decals(ArrayLedger& ledger) : candidates_(ledger) {}

    void select(const FrameWork& work, const Plan& plan, Retention& retention);

private:
    struct Candidate {
        std::pair<std::int32_t, std::uint32_t> paint_order;
        const Decal* decal = nullptr;
        DecalId id;
        Affine box;
        Sphere sphere;
    };

    ReusedArray<Candidate> candidates_;
};

/// Fails on a number that is not finite, or a null mesh.
[[nodiscard]] Result<> copy_debug_draws(const FrameWork& work);

} // namespace stillframe
