#pragma once

#include <stillframe/feedback/ticket.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stillframe::detail {

/// The newest valid result about one object in one view.
struct Evidence {
    Revised view;
    Revised object;
    std::uint64_t frame = 0; ///< In which its query was asked for.
    std::uint64_t order = 0; ///< Of its ticket, among all that were issued. Zero for no result yet.
    std::uint64_t zeros = 0; ///< Results of no samples, one after another, ending with this one.
};

/// Evidence by view and object id. It lies in one dense array under an open-addressed index, so
/// objects can come and go for ever with no allocation.
class EvidenceTable {
public:
    /// This much room is always kept. What a spike adds to it is given back.
    void reserve(std::size_t count);

    [[nodiscard]] const Evidence* find(std::uint64_t view, std::uint64_t object) const;
    /// What is known of those ids, at whatever revisions, or else a blank entry.
    [[nodiscard]] Evidence& find_or_add(Revised view, Revised object);

    void forget_before(std::uint64_t frame);
    void clear();

private:
    /// The cell that holds those ids, or the empty one where they belong.
    [[nodiscard]] std::size_t probe(std::uint64_t view, std::uint64_t object) const;
    void reindex();

    std::vector<Evidence> entries_;
    std::vector<std::uint32_t> cells_; ///< A power of two in number, and at most half full.
    std::size_t reserved_ = 0;
};

} // namespace stillframe::detail
