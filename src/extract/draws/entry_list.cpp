#include "extract/draws/entry_list.hpp"

#include "base/prefetch.hpp"

#include <cstring>
#include <numeric>

namespace stillframe {
namespace {

/// Shorter runs cost more than their entries would one by one.
constexpr std::uint32_t least_mean_run = 8;
constexpr std::uint64_t frames_before_runs = 2;

void make_runs(Cluster& cluster) {
    Cluster::Runs& runs = cluster.runs;
    const std::span keys(cluster.columns.keys, cluster.instance_count);
    const std::uint32_t most =
        std::min(Cluster::Runs::most, cluster.instance_count / least_mean_run);
    Cluster::PerItem<std::uint8_t> run_of;
    runs.state = Cluster::Runs::TooMany;
    runs.count = 0;
    runs.lengths = {};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto known = std::span(runs.keys).first(runs.count);
        const auto run =
            static_cast<std::uint32_t>(std::ranges::find(known, keys[i]) - known.begin());
        if (run == runs.count) {
            if (run == most) {
                return;
            }
            runs.keys[runs.count++] = keys[i];
        }
        run_of[i] = static_cast<std::uint8_t>(run);
        ++runs.lengths[run];
    }
    std::array<std::uint32_t, Cluster::Runs::most> starts;
    std::exclusive_scan(runs.lengths.begin(), runs.lengths.end(), starts.begin(), 0U);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        runs.order[starts[run_of[i]]++] = static_cast<std::uint8_t>(i);
    }
    runs.state = Cluster::Runs::Made;
}

} // namespace

void EntryList::clear() {
    clear_all(keys, entries, runs);
    entries_in_runs = 0;
}

void EntryList::add(Cluster& cluster, const WideLanes& lanes, std::uint64_t frame) {
    const bool is_whole = lanes == WideLanes::below(cluster.count);
    if (is_whole && cluster.runs.state == Cluster::Runs::Unknown &&
        cluster.keys_changed_in + frames_before_runs <= frame) {
        make_runs(cluster);
    }
    if (!is_whole || cluster.runs.state != Cluster::Runs::Made) {
        add_singly(cluster, lanes);
        return;
    }
    const std::uint8_t* order = cluster.runs.order.data();
    prefetch_all(std::span(order, cluster.instance_count));
    for (std::uint32_t run = 0; run < cluster.runs.count; ++run) {
        const std::uint32_t length = cluster.runs.lengths[run];
        runs.push_back({cluster.runs.keys[run], length, cluster.first_entry, entries.count(),
                        std::exchange(order, order + length)});
    }
    entries_in_runs += cluster.instance_count;
}

void EntryList::add_singly(const Cluster& cluster, const WideLanes& lanes) {
    // Neighbouring lanes have neighbouring instances, and are copied together. Eight are written
    // however few they have, which spares most a branch that cannot be foreseen.
    constexpr std::uint32_t at_once = InstanceColumns::padding;
    const std::size_t before = entries.size();
    DrawKey* key = keys.extend(cluster.instance_count + at_once);
    std::uint32_t* entry = entries.extend(cluster.instance_count + at_once);
    const DrawKey* from = cluster.columns.keys;
    const std::uint32_t first_entry = cluster.first_entry;
    std::size_t added = 0;
    lanes.for_each_range([&](std::uint32_t first_lane, std::uint32_t end_lane) {
        const std::uint32_t first = cluster.first[first_lane];
        const std::uint32_t count = cluster.first[end_lane] - first;
        std::size_t done = 0;
        do {
            std::memcpy(key + added + done, from + first + done, at_once * sizeof(DrawKey));
            const auto name = static_cast<std::uint32_t>(first_entry + first + done);
            // GCC makes vector code of this only if it has not unrolled it first.
#pragma GCC unroll 1
            for (std::uint32_t i = 0; i < at_once; ++i) {
                entry[added + done + i] = name + i;
            }
            done += at_once;
        } while (done < count);
        added += count;
    });
    keys.resize(before + added);
    entries.resize(before + added);
}

} // namespace stillframe
