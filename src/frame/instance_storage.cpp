#include "frame/instance_storage.hpp"

namespace stillframe {
namespace {

void write_relative(const InstancePlacement& placement, const glm::dvec3& origin, Matrix3x4& out) {
    const glm::mat3& m = placement.linear;
    for (glm::length_t row = 0; row < 3; ++row) {
        out.rows[row] = {m[0][row], m[1][row], m[2][row],
                         static_cast<float>(placement.position[row] - origin[row])};
    }
}

} // namespace

const InstanceStorage::Flat& InstanceStorage::flat() {
    if (!is_flat_.load(std::memory_order_acquire)) {
        const std::lock_guard lock(flattening_);
        if (!is_flat_.load(std::memory_order_relaxed)) {
            flatten();
            is_flat_.store(true, std::memory_order_release);
        }
    }
    return flat_;
}

void InstanceStorage::flatten() {
    clear_all(flat_.instances, flat_.transforms, flat_.tints, flat_.values);
    flat_.order.resize(entries.size());
    named_.assign(blocks.size(), {});
    flat_indices_.resize(blocks.size() * InstanceBlock::capacity);
    std::ranges::sort(views, {}, &ViewEntries::origin_number);
    for (const ViewEntries* first = views.begin(); first != views.end();) {
        const ViewEntries* end = first;
        while (end != views.end() && end->origin_number == first->origin_number) {
            ++end;
        }
        flatten_at_origin({std::exchange(first, end), end});
    }
    // An optional column is either empty or whole.
    for (auto [column, absent] : {std::pair{&flat_.tints, 1.0F}, std::pair{&flat_.values, 0.0F}}) {
        if (!column->empty()) {
            column->fill_to(flat_.instances.size(), glm::vec4{absent});
        }
    }
}

void InstanceStorage::flatten_at_origin(std::span<const ViewEntries> sharing) {
    constexpr std::uint32_t capacity = InstanceBlock::capacity;
    named_blocks_.clear();
    for (const ViewEntries& view : sharing) {
        for (const std::uint32_t entry : std::span(entries).first(view.end).subspan(view.first)) {
            WideLanes& named = named_[entry / capacity];
            if (named.empty()) {
                named_blocks_.push_back(entry / capacity);
            }
            named.add(entry % capacity);
        }
    }

    std::ranges::sort(named_blocks_);
    for (const std::uint32_t number : named_blocks_) {
        const InstanceBlock& block = blocks[number];
        const WideLanes named = std::exchange(named_[number], {});
        const std::uint32_t first = flat_.instances.count();
        flat_.instances.extend(named.count());
        flat_.transforms.extend(named.count());
        std::uint32_t next = first;
        named.for_each([&, origin = sharing[0].origin](std::uint32_t element) {
            flat_.instances[next] = block.instances[element];
            write_relative(block.placements[element], origin, flat_.transforms[next]);
            flat_indices_[number * capacity + element] = next++;
        });
        const auto copy = [&](std::span<const glm::vec4> from, auto& to, float absent) {
            if (!from.empty()) {
                to.fill_to(first, glm::vec4{absent});
                named.for_each([&](std::uint32_t element) { to.push_back(from[element]); });
            }
        };
        copy(block.tints, flat_.tints, 1.0F);
        copy(block.values, flat_.values, 0.0F);
    }

    for (const ViewEntries& view : sharing) {
        for (std::uint32_t at = view.first; at < view.end; ++at) {
            flat_.order[at] = flat_indices_[entries[at]];
        }
    }
}

void InstanceStorage::clear() {
    is_flat_ = false;
    clear_all(placements, instances, tints, values, blocks, shared_blocks, entries, views,
              flat_.order, flat_.instances, flat_.transforms, flat_.tints, flat_.values, named_,
              named_blocks_, flat_indices_);
}

} // namespace stillframe
