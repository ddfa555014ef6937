#include "feedback/evidence_table.hpp"

#include <stillframe/base/ids.hpp>

#include "base/rollback.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::detail {
namespace {

std::size_t cells_for(std::size_t entries) {
    return std::bit_ceil(2 * entries + 2);
}

// Ids differ in their low bits (an index) or their high ones (a generation); both must reach the
// low bits of the hash.
std::uint64_t mix_ids(std::uint64_t view, std::uint64_t object) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::uint64_t hash = view * golden_ratio + object;
    hash = (hash ^ hash >> 32U) * golden_ratio;
    return hash ^ hash >> 32U;
}

} // namespace

void EvidenceTable::reserve(std::size_t count) {
    reserved_ = std::max(reserved_, count);
    entries_.reserve(reserved_);
    cells_.reserve(cells_for(reserved_));
}

std::size_t EvidenceTable::probe(std::uint64_t view, std::uint64_t object) const {
    const std::size_t mask = cells_.size() - 1;
    std::size_t cell = mix_ids(view, object) & mask;
    while (cells_[cell] != no_index &&
           (entries_[cells_[cell]].object.id != object || entries_[cells_[cell]].view.id != view)) {
        cell = (cell + 1) & mask;
    }
    return cell;
}

const Evidence* EvidenceTable::find(std::uint64_t view, std::uint64_t object) const {
    const std::uint32_t entry = entries_.empty() ? no_index : cells_[probe(view, object)];
    return entry == no_index ? nullptr : &entries_[entry];
}

Evidence& EvidenceTable::find_or_add(Revised view, Revised object) {
    if (cells_.size() < cells_for(entries_.size())) {
        reindex();
    }
    std::uint32_t& entry = cells_[probe(view.id, object.id)];
    if (entry == no_index) {
        entries_.push_back({view, object});
        entry = static_cast<std::uint32_t>(entries_.size() - 1);
    }
    return entries_[entry];
}

void EvidenceTable::forget_before(std::uint64_t frame) {
    if (std::erase_if(entries_, [&](const Evidence& each) { return each.frame < frame; }) > 0) {
        reindex();
    }
}

void EvidenceTable::clear() {
    entries_.clear();
    cells_.clear();
}

void EvidenceTable::reindex() {
    // Doubt means visible, so it is safe to forget what cannot be indexed.
    Rollback indexed([&] {
        entries_.clear();
        cells_.clear();
    });
    if (entries_.capacity() > 8 * std::max(entries_.size(), reserved_)) {
        entries_.shrink_to_fit();
        cells_ = std::vector<std::uint32_t>();
        reserve(reserved_);
    }
    cells_.assign(cells_for(entries_.size()), no_index);
    for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) {
        cells_[probe(entries_[entry].view.id, entries_[entry].object.id)] = entry;
    }
    indexed.commit();
}

} // namespace stillframe::detail
