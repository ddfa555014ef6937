#pragma once

#include "gltf/io/buffers.hpp"
#include "gltf/io/elements.hpp"

#include <map>
#include <optional>
#include <vector>

namespace stillframe::gltf {

/// An accessor whose ranges have been checked, and whose expansion has been paid for.
class Accessor {
public:
    [[nodiscard]] const Format& format() const { return values_.format; }
    [[nodiscard]] std::size_t count() const { return values_.count; }
    /// Sparse values are put in place by the first call that succeeds, and later calls only read.
    /// The bytes last as long as this does.
    [[nodiscard]] Elements elements();

private:
    friend class Accessors;

    struct Run {
        Format format;
        std::size_t count = 0;
        BufferView* view = nullptr;
        std::size_t offset = 0;
        std::size_t stride = 0;

        [[nodiscard]] Elements elements() const;
    };

    [[nodiscard]] std::vector<std::byte> expand() const;

    Json json_;
    Run values_;
    Run sparse_indices_;
    Run sparse_values_;
    std::vector<std::byte> expanded_;
};

/// How many components the user of an accessor can take.
struct Widths {
    std::uint32_t least = 1;
    std::uint32_t most = least;
};

class Accessors {
public:
    Accessors(const Json& root, Buffers& buffers, Budget& budget)
        : list_(root["accessors"]), buffers_(buffers), budget_(budget) {}

    /// The accessor that `index` refers to. It lasts as long as this does.
    [[nodiscard]] Accessor& open(const Json& index, Widths widths);
    /// Its JSON alone, for a user that has the data from elsewhere.
    [[nodiscard]] Json describe(const Json& index) const { return index.item_of(list_); }

private:
    Accessor read(const Json& json);
    Accessor::Run locate(const Json& json, const Format& format, std::size_t count);

    Json list_;
    Buffers& buffers_;
    Budget& budget_;
    std::map<std::uint32_t, Accessor> opened_;
};

} // namespace stillframe::gltf
