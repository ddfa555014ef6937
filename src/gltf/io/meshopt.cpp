#include "gltf/io/meshopt.hpp"

#include <meshoptimizer.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace stillframe::gltf {
namespace {

struct MeshoptStream {
    std::size_t count = 0;
    std::size_t stride = 0;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
    void (*filter)(void*, std::size_t, std::size_t) = nullptr;
};

constexpr unsigned char attributes_version_1 = 0xa1;

bool is_version_1(Bytes packed) {
    return !packed.empty() && packed.front() == std::byte{attributes_version_1};
}

/// From YCoCg and alpha, whose highest set bit tells how many bits they all have. Older releases
/// of meshoptimizer lack this one filter.
template <class Unsigned>
void unfilter_colors(void* colors, std::size_t count, std::size_t stride) {
    for (std::size_t i = 0; i < count; ++i) {
        std::byte* place = static_cast<std::byte*>(colors) + i * stride;
        std::array<Unsigned, 4> color{};
        std::memcpy(color.data(), place, sizeof color);
        const int top = static_cast<int>(std::bit_floor(color[3] | 1U));
        const int luma = color[0];
        const auto signed_at = [&](std::size_t at) {
            constexpr int half = 1 << (8 * sizeof(Unsigned) - 1);
            return (color[at] ^ half) - half;
        };
        const int orange = signed_at(1);
        const int green = signed_at(2);
        const int alpha = color[3] & (top - 1);
        const std::array rgba{luma - green + orange, luma + green, luma - green - orange,
                              2 * alpha + alpha % 2};
        const double widening = std::numeric_limits<Unsigned>::max() / (2.0 * top - 1);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            color[channel] = static_cast<Unsigned>(std::llround(rgba[channel] * widening));
        }
        std::memcpy(place, color.data(), sizeof color);
    }
}

/// The library asserts these conditions, so they are checked here.
MeshoptStream describe_meshopt(const Json& compression) {
    const std::size_t count = compression["count"].integer();
    const std::size_t stride = compression["byteStride"].integer();
    const std::string_view mode = compression["mode"].text();
    const std::string_view filter = compression["filter"].text("NONE");

    const bool attributes = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0;
    const bool indices = filter == "NONE" && (stride == 2 || stride == 4);
    if (indices && mode == "TRIANGLES" && count % 3 == 0) {
        return {count, stride, meshopt_decodeIndexBuffer};
    }
    if (indices && mode == "INDICES") {
        return {count, stride, meshopt_decodeIndexSequence};
    }
    if (attributes && filter == "NONE") {
        return {count, stride, meshopt_decodeVertexBuffer};
    }
    if (attributes && filter == "OCTAHEDRAL" && stride <= 8) {
        return {count, stride, meshopt_decodeVertexBuffer, meshopt_decodeFilterOct};
    }
    if (attributes && filter == "QUATERNION" && stride == 8) {
        return {count, stride, meshopt_decodeVertexBuffer, meshopt_decodeFilterQuat};
    }
    if (attributes && filter == "EXPONENTIAL") {
        return {count, stride, meshopt_decodeVertexBuffer, meshopt_decodeFilterExp};
    }
    if (attributes && filter == "COLOR" && stride <= 8) {
        return {count, stride, meshopt_decodeVertexBuffer,
                stride == 4 ? unfilter_colors<std::uint8_t> : unfilter_colors<std::uint16_t>};
    }
    compression.malformed("mode {} and filter {} do not go with {} elements of {} bytes",
                          excerpt(mode), excerpt(filter), count, stride);
}

} // namespace

bool can_decode_meshopt(Bytes packed) {
    // The decoder is given an empty stream, and answers -1 only to a header that it does not know.
    const std::array<unsigned char, 64> empty{attributes_version_1};
    std::array<std::byte, 4> vertex{};
    return !is_version_1(packed) || meshopt_decodeVertexBuffer(vertex.data(), 0, vertex.size(),
                                                               empty.data(), empty.size()) != -1;
}

std::uint64_t meshopt_decoded_size(const Json& compression, Bytes packed) {
    if (!can_decode_meshopt(packed)) {
        compression.refuse(ErrorCode::Unsupported,
                           "it is in version 1 of KHR_meshopt_compression, which the installed "
                           "meshoptimizer cannot decode; build with 0.23 or later, or pack the "
                           "model with EXT_meshopt_compression");
    }
    // Version 0 spends at least two bits on sixteen bytes, and version 1 on 256.
    const std::uint64_t best_ratio = is_version_1(packed) ? 1024 : 64;
    const MeshoptStream stream = describe_meshopt(compression);
    const std::uint64_t size = stream.count * stream.stride;
    if (size > packed.size() * best_ratio) {
        compression.malformed("{} bytes cannot hold {} elements", packed.size(), stream.count);
    }
    return size;
}

std::vector<std::byte> decode_meshopt(const Json& compression, Bytes packed) {
    const MeshoptStream stream = describe_meshopt(compression);
    std::vector<std::byte> bytes(stream.count * stream.stride);
    if (bytes.empty()) {
        return bytes;
    }
    if (stream.decode(bytes.data(), stream.count, stream.stride,
                      reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0) {
        compression.malformed("the compressed data is truncated or damaged");
    }
    if (stream.filter != nullptr) {
        stream.filter(bytes.data(), stream.count, stream.stride);
    }
    return bytes;
}

} // namespace stillframe::gltf
