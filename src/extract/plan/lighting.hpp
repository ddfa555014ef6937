#pragma once

#include "animation/poses/pose_evaluator.hpp"
#include "extract/plan/plan.hpp"
#include "extract/scene_objects.hpp"

#include <variant>

namespace stillframe {

/// Gives each camera the lights that reach what it sees, and adds their shadows to the plan.
class Lighting {
public:
    explicit Lighting(ArrayLedger& ledger)
        : candidates_(ledger), cameras_by_origin_(ledger), matrices_(ledger), weights_(ledger) {}

    /// Finds where the scene's lights are, those of its models too. It poses no character for
    /// the sake of an attached light that can reach no camera's view.
    void gather(const FrameWork& work, const Plan& plan, const SceneObjects& scene,
                const Components<Light>& lights, const Components<std::vector<Light>>& lit_models,
                Spaces& spaces);
    void select(const FrameWork& work, Plan& plan);

private:
    struct Candidate {
        FrameLight light;
        std::uint32_t layers = 0;
        std::uint32_t retained = no_index; ///< Its index in the frame, once something needs it.
        Slice<View> local_shadow;
        std::uint32_t shadow_origin = no_index; ///< Where that was planned.
    };

    void gather_model(const SceneObjects& scene, ObjectId object, std::span<const Light> driven,
                      const Space& space);
    void add_candidate(ObjectId object, const Record& record, const Light& light,
                       const Viewpoint& place);
    void light_camera(const FrameWork& work, Plan& plan, std::uint32_t camera);

    ReusedArray<Candidate> candidates_;
    ReusedArray<std::pair<std::uint32_t, std::uint32_t>> cameras_by_origin_;
    PoseEvaluator evaluator_;
    ReusedArray<Matrix3x4> matrices_;
    ReusedArray<float> weights_;
};

} // namespace stillframe
