#pragma once

#include <stillframe/upload/batch.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::detail {

/// Where one recording put its palettes, so that a later one can read them in place of its own.
class PaletteRecord {
public:
    /// The slot that holds them all, or `no_index` if there are none.
    [[nodiscard]] std::uint32_t slot() const {
        return uploads_.empty() ? no_index : uploads_.front().lease.slot();
    }

    void add(const Lease& lease, const PaletteBatch& palettes);
    void clear();

    /// The last upload that has every run of `wanted`, with where each of them starts, or null.
    [[nodiscard]] const Lease* find(const PaletteBatch& wanted,
                                    std::vector<std::uint32_t>& first_joints);

private:
    struct Upload {
        Lease lease;
        std::size_t joint_bytes = 0;
        std::size_t first_run = 0;
        std::size_t run_count = 0;
        bool sorted = false; ///< Sorted on first use, since most records are never searched.
    };

    [[nodiscard]] std::span<const PaletteRun> sorted_runs(Upload& upload);

    std::vector<Upload> uploads_;
    std::vector<PaletteRun> runs_;
};

} // namespace stillframe::detail
