#pragma once

#include "extract/plan.hpp"
#include "extract/posing.hpp"

namespace stillframe {

/// Gives each camera the lights that reach what it sees, and adds their shadows to the plan.
class Lighting {
public:
    explicit Lighting(ArrayLedger& ledger) : candidates_(ledger) {}

    void select(const FrameWork& work, Plan& plan);

private:
    struct Candidate {
        FrameLight light;
        std::uint32_t retained = no_index; ///< Its index in the frame, once something needs it.
        Slice<View> local_shadow;          ///< At the origin that is being planned.
    };

    void gather(const FrameWork& work);
    void add_candidate(ObjectId object, const Light& light, const Viewpoint& place);
    void light_camera(const FrameWork& work, Plan& plan, std::uint32_t camera);

    ReusedArray<Candidate> candidates_;
    Poser evaluator_;
};

} // namespace stillframe
