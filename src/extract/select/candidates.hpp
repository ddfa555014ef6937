#pragma once

#include "base/radix_sort.hpp"
#include "extract/instances/own_instances.hpp"
#include "extract/plan/plan.hpp"
#include "scene/objects/spatial_index.hpp"

namespace stillframe {

/// Finds the items that need instances of this frame's own: those that are awake or posed, and
/// that any view may need. The test is a rough one, on spheres about the objects' pivots. Each view
/// makes its exact test later, as it does for objects at rest.
class Candidates {
public:
    explicit Candidates(ArrayLedger& ledger)
        : volumes_(ledger), pages_(ledger), nodes_(ledger), part_lanes_(ledger), cells_(ledger),
          rigid_(ledger), posed_(ledger), unsorted_(ledger), places_(ledger), sort_(ledger) {}

    [[nodiscard]] Result<> gather(const FrameWork& work, const Plan& plan,
                                  const SceneObjects& scene, const Hierarchy& hierarchy,
                                  const SpatialIndex& index, Spaces& spaces);

    [[nodiscard]] std::span<const Candidate> rigid() const { return rigid_; }
    /// Those of each model lie together.
    [[nodiscard]] std::span<const Candidate> posed() const { return posed_; }

private:
    struct Reach {
        Volume volume;
        Planes in_world;
    };

    void list_volumes(const Plan& plan);
    [[nodiscard]] Result<> cull_roots(const FrameWork& work, const SceneObjects& scene);
    void descend(const SceneObjects& scene, const Hierarchy& hierarchy, Spaces& spaces);
    void cull_children(const SceneObjects& scene, const Hierarchy::Node& node, const Space& space);
    void choose(const Page& page, std::uint32_t number, Lanes lanes);
    void list_page(const SceneObjects& scene, std::uint32_t number, Lanes lanes, Spaces& spaces);
    void list_separate_parts(std::uint32_t object, const Shape& shape, std::uint32_t count,
                             const Space& space);
    void list_resting_posed(const Plan& plan, const SceneObjects& scene, const SpatialIndex& index);
    void sort_by_place(const SceneObjects& scene, ReusedArray<Candidate>& list, Spaces& spaces);
    void sort_by_model(const SceneObjects& scene);
    void apply_sort(ReusedArray<Candidate>& list);

    ReusedArray<Reach> volumes_;
    ReusedArray<std::uint32_t> pages_; ///< Those that are awake.
    std::vector<Lanes> chosen_;        ///< By page. It is set for those that are awake.
    ReusedArray<std::uint32_t> nodes_; ///< Those whose children are yet to be culled.
    ReusedArray<Lanes> part_lanes_;
    ReusedArray<std::uint32_t> cells_;
    ReusedArray<Candidate> rigid_;
    ReusedArray<Candidate> posed_;
    ReusedArray<Candidate> unsorted_;
    ReusedArray<glm::dvec3> places_;
    RadixSort sort_;
};

} // namespace stillframe
