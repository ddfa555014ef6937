#pragma once

#include "extract/draws/lod_history.hpp"
#include "extract/select/selection.hpp"

namespace stillframe {

/// Moves instances to the keys of their levels of detail.
///
/// It works in density: the pixels that one metre of an item covers. Each item's density is held
/// until the true one is out by more than the hysteresis. So every threshold of every part gets a
/// dead band, for one number an item. A shared cluster keeps its keys, with the band of densities
/// in which each item's stay right, and only the items that leave their bands are looked at.
class Lods {
public:
    explicit Lods(ArrayLedger& ledger)
        : demands_(ledger), first_demands_(ledger), sources_(ledger) {}

    /// Who chooses, and with what memory.
    struct Chooser {
        std::uint32_t first_camera;
        std::uint32_t end_camera;
        LodHistory& history;
    };

    void start(const Selection& selection);
    /// Gives all that those cameras' views need the finest level that any of them needs it at.
    void choose(const FrameWork& work, const SceneObjects& scene, const Plan& plan,
                const Selection& selection, const Chooser& chooser);
    static void choose_finest(const FrameWork& work, const BatchTable& batches,
                              const Selection& selection);

private:
    /// The items of one cluster that one camera's views need.
    struct Demand {
        WideLanes lanes;
        std::uint32_t camera;
        std::uint32_t next; ///< Another camera's, of the same cluster.
    };

    void add_demand(const Selection::Hit& hit, std::uint32_t camera);
    void choose_in(const FrameWork& work, const SceneObjects& scene, const Plan& plan,
                   Cluster& cluster, std::uint32_t first_demand, const Chooser& chooser) const;

    ReusedArray<Demand> demands_;
    ReusedArray<std::uint32_t> first_demands_; ///< By source.
    ReusedArray<std::uint32_t> sources_;       ///< Those that have any.
};

} // namespace stillframe
