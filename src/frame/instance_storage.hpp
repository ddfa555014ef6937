#pragma once

#include <stillframe/base/shared.hpp>
#include <stillframe/frame/instances.hpp>

#include "base/lanes.hpp"
#include "base/reused_array.hpp"
#include "frame/entries.hpp"

#include <atomic>
#include <mutex>

namespace stillframe {

/// A frame's instances, and the entries that name them. They are stored apart from the rest of it,
/// so that a pick can be understood after the snapshot and its resources have gone.
class InstanceStorage {
public:
    /// The entries of one view.
    struct ViewEntries {
        std::uint32_t origin_number = 0; ///< Views that have the same one share flat instances.
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        glm::dvec3 origin{0.0};
    };

    /// Each instance that an entry names, once for each origin that it is seen from.
    struct Flat {
        explicit Flat(ArrayLedger& ledger)
            : order(ledger), instances(ledger), transforms(ledger), tints(ledger), values(ledger) {}

        ReusedArray<std::uint32_t> order;
        ReusedArray<Instance> instances;
        ReusedArray<Matrix3x4> transforms;
        ReusedArray<glm::vec4> tints;
        ReusedArray<glm::vec4> values;
    };

    ArrayLedger ledger;
    // The columns of the frame's own blocks.
    ReusedArray<InstancePlacement> placements{ledger};
    ReusedArray<Instance> instances{ledger};
    ReusedArray<glm::vec4> tints{ledger};
    ReusedArray<glm::vec4> values{ledger};

    ReusedArray<InstanceBlock> blocks{ledger};
    ReusedArray<detail::Shared> shared_blocks{ledger}; ///< What keeps the others alive.
    ReusedArray<std::uint32_t> entries{ledger};
    ReusedArray<ViewEntries> views{ledger};

    [[nodiscard]] const Instance& instance_of(std::uint32_t entry) const {
        return element_of({blocks.data(), blocks.size()}, entry).instance();
    }
    [[nodiscard]] const InstancePlacement& placement_of(std::uint32_t entry) const {
        return element_of({blocks.data(), blocks.size()}, entry).placement();
    }

    /// Made by the first call. It is the one thing that changes after the seal, and any number of
    /// threads may ask at once.
    [[nodiscard]] const Flat& flat();

    void clear();

private:
    void flatten();
    void flatten_at_origin(std::span<const ViewEntries> sharing);

    std::mutex flattening_;
    std::atomic<bool> is_flat_{false};
    Flat flat_{ledger};
    ReusedArray<WideLanes> named_{ledger};            ///< By block.
    ReusedArray<std::uint32_t> named_blocks_{ledger}; ///< Those where that is not empty.
    ReusedArray<std::uint32_t> flat_indices_{ledger}; ///< By entry value.
};

} // namespace stillframe
