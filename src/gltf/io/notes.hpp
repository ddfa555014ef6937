#pragma once

#include "gltf/io/json.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace stillframe::gltf {

/// What a load has left out. Each sentence is kept once, with the first place that it is about.
class Notes {
public:
    /// `place` may be `Json()`, for the file as a whole.
    template <class... Args>
    void add(const Json& place, fmt::format_string<Args...> text, Args&&... args) {
        add_sentence(place, fmt::format(text, std::forward<Args>(args)...));
    }

    /// Safe to print.
    [[nodiscard]] std::vector<std::string> lines() const;

private:
    struct Note {
        std::string sentence;
        Json place;
        std::size_t count = 1;
    };

    void add_sentence(const Json& place, std::string sentence);

    std::vector<Note> notes_;
    std::size_t unlisted_ = 0;
};

} // namespace stillframe::gltf
