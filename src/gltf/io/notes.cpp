#include "gltf/io/notes.hpp"

#include <stillframe/gltf/load.hpp>

#include <algorithm>

namespace stillframe::gltf {

void Notes::add_sentence(const Json& place, std::string sentence) {
    // Naming a place takes a search of the document, and nobody reads a thousand lines.
    constexpr std::size_t most_notes = 64;
    if (const auto same = std::ranges::find(notes_, sentence, &Note::sentence);
        same != notes_.end()) {
        ++same->count;
    } else if (notes_.size() < most_notes) {
        notes_.push_back({std::move(sentence), place});
    } else {
        ++unlisted_;
    }
}

std::vector<std::string> Notes::lines() const {
    std::vector<std::string> lines;
    for (const auto& [sentence, place, count] : notes_) {
        const std::string others = count > 1 ? fmt::format(" and {} more", count - 1) : "";
        lines.push_back(
            printable(place ? fmt::format("{}{}: {}", place.place(), others, sentence) : sentence));
    }
    if (unlisted_ > 0) {
        lines.push_back(fmt::format("{} more things are left out", unlisted_));
    }
    return lines;
}

} // namespace stillframe::gltf
