#include "gltf/io/elements.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

namespace stillframe::gltf {
namespace {

/// Calls `visit` with a zero of the component's type.
template <class Visit>
auto with_type_of(Component component, Visit visit) {
    switch (component) {
    case Component::I8:
        return visit(std::int8_t{});
    case Component::U8:
        return visit(std::uint8_t{});
    case Component::I16:
        return visit(std::int16_t{});
    case Component::U16:
        return visit(std::uint16_t{});
    case Component::I32:
        return visit(std::int32_t{});
    case Component::U32:
        return visit(std::uint32_t{});
    case Component::F32:
        break;
    }
    return visit(float{});
}

template <class Stored>
float to_float(Stored stored, bool normalized) {
    const auto value = static_cast<float>(stored);
    if (std::is_integral_v<Stored> && normalized) {
        return std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
    }
    return value;
}

} // namespace

std::size_t size_of(Component component) {
    return with_type_of(component, [](auto stored) { return sizeof(stored); });
}

void convert_to_floats(const Elements& elements, const Picks& picks, std::byte* out,
                       std::size_t out_size) {
    const std::size_t width =
        std::min<std::size_t>(elements.format.width, out_size / sizeof(float));
    with_type_of(elements.format.component, [&](auto stored) {
        for (std::size_t i = 0; i < picks.count; ++i) {
            const std::size_t picked = picks.listed.empty() ? i : picks.listed[i];
            const std::byte* element = elements.bytes.data() + picked * elements.stride;
            for (std::size_t part = 0; part < width; ++part) {
                std::memcpy(&stored, element + part * sizeof(stored), sizeof(stored));
                const float value = to_float(stored, elements.format.normalized);
                std::memcpy(out + i * out_size + part * sizeof(value), &value, sizeof(value));
            }
        }
    });
}

std::vector<std::uint32_t> read_indices(const Elements& elements) {
    std::vector<std::uint32_t> indices(elements.count);
    with_type_of(elements.format.component, [&](auto stored) {
        for (std::size_t i = 0; i < indices.size(); ++i) {
            std::memcpy(&indices[i], elements.bytes.data() + i * elements.stride, sizeof(stored));
        }
    });
    return indices;
}

} // namespace stillframe::gltf
