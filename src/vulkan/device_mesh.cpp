#include "vulkan/device_mesh.hpp"

#include "base/round_up.hpp"
#include "vulkan/mesh_packing.hpp"

namespace stillframe::vulkan {

DeviceMesh::DeviceMesh(const MeshDesc& mesh, Staging& staging) : extras_size_(extras_size(mesh)) {
    const Outline outline = outline_of(mesh);
    const std::size_t stride = vertex_stride(mesh);
    // One spare element before each array of vertices lets it start on a multiple of its stride.
    const std::size_t size = extras_size_ + (mesh.positions.size() + 1) * stride +
                             (outline.positions.size() + 1) * sizeof(glm::vec3) +
                             2 * mesh.indices.size() * sizeof(std::uint32_t);
    memory_ = staging.device().memory().allocate(MemoryUse::Geometry, size);
    const Allocation& source = staging.add(size);

    // Every mesh in a block is bound at the block's start, so arrays are placed by element.
    struct Placed {
        std::uint32_t first;
        std::byte* out;
    };
    std::size_t end = memory_.offset() + extras_size_;
    const auto place = [&](std::size_t count, std::size_t element) {
        const std::size_t start = round_up(end, element);
        end = start + count * element;
        return Placed{static_cast<std::uint32_t>(start / element),
                      source.bytes().data() + (start - memory_.offset())};
    };
    const auto copy = [&]<class T>(const std::vector<T>& values) {
        const Placed placed = place(values.size(), sizeof(T));
        std::ranges::copy(std::as_bytes(std::span(values)), placed.out);
        return placed.first;
    };

    const Placed vertices = place(mesh.positions.size(), stride);
    pack_vertices(mesh, vertices.out);
    if (extras_size_ > 0) {
        pack_extras(mesh, vertices.first, source.bytes().data());
    }
    full_ = {memory_.buffer(), count_of(mesh.indices), copy(mesh.indices),
             static_cast<std::int32_t>(vertices.first)};
    outline_ = {memory_.buffer(), count_of(outline.indices), copy(outline.indices),
                static_cast<std::int32_t>(copy(outline.positions))};

    staging.commands().copyBuffer(source.buffer(), memory_.buffer(),
                                  vk::BufferCopy{source.offset(), memory_.offset(), size});
}

} // namespace stillframe::vulkan
