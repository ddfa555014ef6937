#include "cli/sensor_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace stillframe::app {
namespace {

/// Version 1.0 of the format. Its header always fits in the 128 bytes that NumPy would pad it to.
template <class T>
std::string encode_npy(std::span<const T> values, std::string_view type, Extent size) {
    static_assert(std::endian::native == std::endian::little);
    using namespace std::string_view_literals;
    constexpr std::string_view magic_and_length = "\x93NUMPY\x01\x00\x76\x00"sv;
    std::string file =
        fmt::format("{}{:117}\n", magic_and_length,
                    fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                                type, size.height, size.width));
    return file.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <glm::length_t Size, class T>
Json rows_of(const glm::mat<Size, Size, T>& matrix) {
    Json rows;
    for (glm::length_t row = 0; row < Size; ++row) {
        Json& values = rows.emplace_back();
        for (glm::length_t column = 0; column < Size; ++column) {
            values.push_back(matrix[column][row]);
        }
    }
    return rows;
}

} // namespace

std::string encode_depth(const vulkan::Readback& view) {
    return encode_npy(view.depth, "f4", view.size);
}

std::string encode_parts(const vulkan::Readback& view) {
    std::vector<std::int32_t> parts(view.objects.size());
    std::ranges::transform(view.objects, parts.begin(), [&](std::uint32_t instance) {
        return instance == no_index ? -1 : static_cast<std::int32_t>(view.instances[instance].part);
    });
    return encode_npy<std::int32_t>(parts, "i4", view.size);
}

Json camera_as_json(const vulkan::Readback& view) {
    glm::dmat4 pose{glm::dmat3(view.pose.linear)};
    pose[3] = glm::dvec4(view.pose.position, 1.0);
    return {{"frame", view.frame.sequence - 1},
            {"time", view.time},
            {"width", view.size.width},
            {"height", view.size.height},
            {"orthographic", view.orthographic},
            {"intrinsics", rows_of(view.intrinsics)},
            {"pose", rows_of(pose)}};
}

} // namespace stillframe::app
