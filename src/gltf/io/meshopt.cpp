#include "gltf/io/meshopt.hpp"

#include <meshoptimizer.h>

namespace stillframe::gltf {
namespace {

struct MeshoptStream {
    std::size_t count = 0;
    std::size_t stride = 0;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
    void (*filter)(void*, std::size_t, std::size_t) = nullptr;
};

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
    compression.malformed("mode {} and filter {} do not go with {} elements of {} bytes",
                          excerpt(mode), excerpt(filter), count, stride);
}

} // namespace

std::uint64_t meshopt_decoded_size(const Json& compression, Bytes packed) {
    // The format spends at least two bits on sixteen bytes.
    constexpr std::uint64_t best_ratio = 64;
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
