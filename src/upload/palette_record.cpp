#include "upload/palette_record.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace stillframe::detail {
namespace {

bool locate_runs(std::span<const PaletteRun> wanted, std::span<const PaletteRun> sorted,
                 std::vector<std::uint32_t>& first_joints) {
    first_joints.clear();
    for (const PaletteRun& run : wanted) {
        const auto found = std::ranges::equal_range(sorted, run.name, {}, &PaletteRun::name);
        // Two runs of one name could be two characters, and a guess would swap their poses.
        if (found.size() != 1 || found.front().joint_count != run.joint_count) {
            return false;
        }
        first_joints.push_back(found.front().first_joint);
    }
    return true;
}

} // namespace

void PaletteRecord::add(const Lease& lease, const PaletteBatch& palettes) {
    uploads_.push_back({lease, palettes.joint_bytes, runs_.size(), palettes.runs.size()});
    runs_.insert(runs_.end(), palettes.runs.begin(), palettes.runs.end());
}

void PaletteRecord::clear() {
    uploads_.clear();
    runs_.clear();
}

std::span<const PaletteRun> PaletteRecord::sorted_runs(Upload& upload) {
    const std::span runs = std::span(runs_).subspan(upload.first_run, upload.run_count);
    if (!std::exchange(upload.sorted, true)) {
        std::ranges::sort(runs, {}, &PaletteRun::name);
    }
    return runs;
}

const Lease* PaletteRecord::find(const PaletteBatch& wanted,
                                 std::vector<std::uint32_t>& first_joints) {
    if (wanted.runs.empty()) {
        return nullptr;
    }
    for (Upload& upload : uploads_ | std::views::reverse) {
        if (upload.joint_bytes == wanted.joint_bytes &&
            upload.lease.offset() % wanted.alignment == 0 &&
            locate_runs(wanted.runs, sorted_runs(upload), first_joints)) {
            return &upload.lease;
        }
    }
    return nullptr;
}

} // namespace stillframe::detail
