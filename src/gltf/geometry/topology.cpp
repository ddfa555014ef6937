#include "gltf/geometry/topology.hpp"

#include <algorithm>
#include <numeric>

namespace stillframe::gltf {

Topology topology_of(Mode mode) {
    if (mode == Mode::Points) {
        return Topology::Points;
    }
    return mode < Mode::Triangles ? Topology::Lines : Topology::Triangles;
}

std::uint64_t list_length(Mode mode, std::uint64_t count) {
    switch (mode) {
    case Mode::Points:
        return count;
    case Mode::Lines:
        return count - count % 2;
    case Mode::Triangles:
        return count - count % 3;
    case Mode::LineLoop:
        return count < 2 ? 0 : 2 * count;
    case Mode::LineStrip:
        return count < 2 ? 0 : 2 * (count - 1);
    case Mode::TriangleStrip:
    case Mode::TriangleFan:
        break;
    }
    return count < 3 ? 0 : 3 * (count - 2);
}

std::vector<std::uint32_t> to_list(Mode mode, std::vector<std::uint32_t> indices) {
    const std::size_t length = list_length(mode, indices.size());
    if (mode == Mode::Points || mode == Mode::Lines || mode == Mode::Triangles) {
        indices.resize(length);
        return indices;
    }
    std::vector<std::uint32_t> list;
    list.reserve(length);
    const auto add = [&](auto... corners) { (list.push_back(indices[corners]), ...); };
    for (std::size_t i = 0; list.size() < length; ++i) {
        if (mode == Mode::TriangleStrip) {
            add(i, i + 1 + i % 2, i + 2 - i % 2);
        } else if (mode == Mode::TriangleFan) {
            add(i + 1, i + 2, 0);
        } else {
            add(i, (i + 1) % indices.size());
        }
    }
    return list;
}

std::vector<std::uint32_t> VertexCompactor::compact(std::vector<std::uint32_t>& indices,
                                                    std::size_t vertex_count) {
    new_numbers_.resize(std::max(new_numbers_.size(), vertex_count), no_index);
    std::vector<std::uint32_t> used;
    for (const std::uint32_t index : indices) {
        if (new_numbers_[index] == no_index) {
            new_numbers_[index] = 0;
            used.push_back(index);
        }
    }
    if (used.size() == vertex_count) {
        std::iota(used.begin(), used.end(), 0U);
    } else {
        std::ranges::sort(used);
        for (std::uint32_t number = 0; number < used.size(); ++number) {
            new_numbers_[used[number]] = number;
        }
        for (std::uint32_t& index : indices) {
            index = new_numbers_[index];
        }
    }
    for (const std::uint32_t index : used) {
        new_numbers_[index] = no_index;
    }
    return used;
}

} // namespace stillframe::gltf
