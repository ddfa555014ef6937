#pragma once

#include <stillframe/base/ids.hpp>

#include <utility>
#include <vector>

namespace stillframe {

/// For each mesh slot, the objects that show it as a lone mesh, so that replacing it costs what its
/// users do. Only `reserve` allocates.
class MeshUsers {
public:
    void reserve(std::size_t mesh_limit, std::size_t object_limit) {
        firsts_.resize(mesh_limit, no_index);
        links_.resize(object_limit);
    }

    void add(std::uint32_t mesh, std::uint32_t object) {
        links_[object] = {.next = std::exchange(firsts_[mesh], object)};
        if (links_[object].next != no_index) {
            links_[links_[object].next].previous = object;
        }
    }
    void remove(std::uint32_t mesh, std::uint32_t object) {
        const auto [previous, next] = links_[object];
        (previous == no_index ? firsts_[mesh] : links_[previous].next) = next;
        if (next != no_index) {
            links_[next].previous = previous;
        }
    }

    /// Each gives `no_index` at the end.
    [[nodiscard]] std::uint32_t first(std::uint32_t mesh) const {
        return mesh < firsts_.size() ? firsts_[mesh] : no_index;
    }
    [[nodiscard]] std::uint32_t next(std::uint32_t object) const { return links_[object].next; }

private:
    struct Link {
        std::uint32_t previous = no_index;
        std::uint32_t next = no_index;
    };

    std::vector<std::uint32_t> firsts_;
    std::vector<Link> links_;
};

} // namespace stillframe
