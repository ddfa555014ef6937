#pragma once

#include "gltf/io/text.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::gltf {

/// Numbered as in glTF.
enum class Component : std::uint16_t { I8 = 5120, U8, I16, U16, I32, U32, F32 };

[[nodiscard]] std::size_t size_of(Component component);

/// What one scalar, vector or matrix looks like in a buffer.
struct Format {
    Component component = Component::F32;
    std::uint32_t width = 1; ///< In components.
    bool normalized = false;

    [[nodiscard]] std::size_t size() const { return size_of(component) * width; }
};

/// A strided array whose bounds have been checked. It borrows its bytes, which need no alignment.
struct Elements {
    Format format;
    Bytes bytes;
    std::size_t count = 0;
    std::size_t stride = 0;
};

/// Which elements to read: those listed, or else the first `count`. All must exist.
struct Picks {
    std::size_t count = 0;
    std::span<const std::uint32_t> listed;
};

/// Writes one element as floats at the start of each `out_size` bytes, as far as they fit.
void convert_to_floats(const Elements& elements, const Picks& picks, std::byte* out,
                       std::size_t out_size);

/// `Floats` is a float, or a GLM vector or matrix. Components that the source lacks are `fill`'s.
template <class Floats>
[[nodiscard]] std::vector<Floats> read_floats(const Elements& elements, const Picks& picks,
                                              Floats fill = Floats(0.0F)) {
    std::vector<Floats> values(picks.count, fill);
    convert_to_floats(elements, picks, reinterpret_cast<std::byte*>(values.data()), sizeof(Floats));
    return values;
}

/// Takes the bits of each scalar as an unsigned integer.
[[nodiscard]] std::vector<std::uint32_t> read_indices(const Elements& elements);

} // namespace stillframe::gltf
