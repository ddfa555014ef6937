#pragma once

// What is drawn onto or over the objects: decals and debug draws.

#include "extract/draws/retention.hpp"
#include "extract/plan/plan.hpp"

namespace stillframe {

/// Decals follow the cameras alone: no shadow needs one.
class Decals {
public:
    explicit Decals(ArrayLedger& ledger) : candidates_(ledger) {}

    /// Finds where the scene's decals are.
    void gather(const FrameWork& work, const Plan& plan, const Components<Decal>& decals,
                const ObjectStore& objects, Spaces& spaces);
    void select(const FrameWork& work, const Plan& plan, bool all_receive,
                Retention& retention) const;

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
