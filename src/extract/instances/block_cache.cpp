#include "extract/instances/block_cache.hpp"

namespace stillframe {
namespace {

static_assert(SpatialIndex::cell_capacity == InstanceBlock::capacity &&
              SpatialIndex::cell_capacity == Cluster::capacity);

/// A cell keeps its room for at least this long, so that cameras which take turns keep theirs.
constexpr std::uint64_t frames_kept = 8;
constexpr std::uint64_t frames_between_shrinks = 64;
/// Room for the view to move on without allocating, beside a share of what it needs now.
constexpr std::size_t spare_rooms = 32;
/// How far a search for a retired block goes before it allocates instead.
constexpr std::size_t most_tried = 64;

} // namespace

struct BlockCache::SharedBlock final : detail::Counted {
    SharedBlock() {} // NOLINT(modernize-use-equals-default): value-initialising would fill it all.

    template <class T>
    using Column = std::array<T, InstanceBlock::capacity>;
    Column<InstancePlacement> placements;
    Column<Instance> instances;
    std::array<std::unique_ptr<Column<glm::vec4>>, all_columns.size()> optional;
};

void BlockCache::start(std::uint64_t frame, const SpatialIndex& index) {
    frame_ = frame;
    stale_.clear();
    is_growing_ = false;
    if (slot_of_cell_.size() < index.cells().size()) {
        slot_of_cell_.resize(index.cells().size(), no_index);
    }
    if (frame % frames_between_shrinks == 0) {
        shrink();
    }
}

Cluster& BlockCache::refresh(std::uint32_t cell, const SpatialIndex& index) {
    if (slot_of_cell_[cell] == no_index) {
        slot_of_cell_[cell] = take_slot();
        headers_[slot_of_cell_[cell]].cell = cell;
    }
    stale_.push_back(slot_of_cell_[cell]);
    Header& header = headers_[slot_of_cell_[cell]];
    const SpatialIndex::Cell& now = index.cells()[cell];
    if (std::exchange(header.revision, now.revision) != now.revision) {
        const bool goes_on = std::exchange(header.revised_in, frame_) + 1 == frame_;
        header.revisions_in_a_row = (goes_on ? header.revisions_in_a_row : 0) + 1;
    }
    header.version = now.version;
    header.needed_in = frame_;
    return header.room->cluster;
}

std::uint32_t BlockCache::take_slot() {
    for (std::size_t tried = 0; tried < headers_.size() && !is_growing_; ++tried) {
        const std::size_t slot = next_to_take_++ % headers_.size();
        if (Header& header = headers_[slot];
            header.cell == no_index || header.needed_in + frames_kept < frame_) {
            if (header.cell != no_index) {
                slot_of_cell_[std::exchange(header.cell, no_index)] = no_index;
            }
            header.revisions_in_a_row = 0;
            return static_cast<std::uint32_t>(slot);
        }
    }
    is_growing_ = true;
    add_slot();
    return static_cast<std::uint32_t>(headers_.size() - 1);
}

void BlockCache::add_slot() {
    headers_.push_back({std::make_unique<Room>(), detail::Shared(new SharedBlock)});
}

Result<> BlockCache::build(const FrameWork& work, const SceneObjects& scene, const Spaces& spaces,
                           const SpatialIndex& index) {
    constexpr std::uint64_t nanoseconds_for_an_instance = 12;
    if (is_growing_) {
        next_to_take_ = headers_.size();
        const std::size_t roomy = headers_.size() + headers_.size() / 8 + spare_rooms;
        while (headers_.size() < std::min(roomy, index.cells().count())) {
            add_slot();
        }
    }
    std::uint64_t instances = 0;
    for (const std::uint32_t slot : stale_) {
        Header& header = headers_[slot];
        const SpatialIndex::Cell& cell = index.cells()[header.cell];
        Cluster& cluster = header.room->cluster;
        // A sparse cell may be vast, and its spheres are most exact where they are nearest.
        const Box& bounds = index.node(cell.leaf).bounds;
        cluster.start(glm::clamp(work.first_origin(), bounds.min, bounds.max), frame_);
        cluster.cell = header.cell;
        std::uint32_t count = 0;
        std::uint32_t weight = 0;
        cell.occupied.for_each([&](std::uint32_t place) {
            cluster.items[count] = cell.members->items[place];
            cluster.first[++count] = weight += cell.members->weights[place];
        });
        cluster.count = count;
        cluster.instance_count = weight;
        instances += weight;
        give_writable_block(header);
        bind_columns(header, scene.objects);
    }
    return work.run_each(stale_.size(), instances * nanoseconds_for_an_instance,
                         [&](std::size_t i) {
                             place_items(scene, spaces, headers_[stale_[i]].room->cluster, nullptr);
                         });
}

void BlockCache::give_writable_block(Header& header) {
    header.block_version = Version::fresh();
    if (header.block.unique()) {
        return;
    }
    for (std::size_t tried = 0; tried < std::min(retired_.size(), most_tried); ++tried) {
        if (detail::Shared& retired = retired_[next_retired_++ % retired_.size()];
            retired.unique()) {
            std::swap(header.block, retired);
            return;
        }
    }
    // A few more, since how many cells change differs from one frame to the next.
    next_retired_ = retired_.size();
    for (std::size_t more = 2 + retired_.size() / 4; more > 0; --more) {
        retired_.push_back(detail::Shared(new SharedBlock));
    }
    std::swap(header.block, retired_[next_retired_++]);
}

void BlockCache::bind_columns(Header& header, const ObjectStore& objects) {
    auto& block = header.block.as<SharedBlock>();
    Room& room = *header.room;
    room.cluster.columns = {block.placements.data(),
                            block.instances.data(),
                            {},
                            room.keys.data(),
                            room.diameters.data()};
    for (const Column column : all_columns) {
        if (room.cluster.needs(column, objects)) {
            if (!block.optional[column]) {
                block.optional[column] = std::make_unique<SharedBlock::Column<glm::vec4>>();
            }
            room.cluster.columns.optional[column] = block.optional[column]->data();
        }
    }
}

void BlockCache::share(Cluster& cluster, InstanceStorage& storage) const {
    const Header& header = headers_[slot_of_cell_[cluster.cell]];
    cluster.first_entry = storage.blocks.count() * InstanceBlock::capacity;
    storage.blocks.push_back(
        cluster.columns.as_block(header.block_version, cluster.instance_count));
    storage.shared_blocks.push_back(header.block);
}

void BlockCache::shrink() {
    const auto is_idle = [&](const Header& header) {
        return header.cell == no_index || header.needed_in + frames_kept < frame_;
    };
    const std::size_t used = headers_.size() - std::ranges::count_if(headers_, is_idle);
    const std::size_t enough = 2 * used + std::min(2 * spare_rooms, 32 * used);
    if (headers_.size() > enough) {
        std::erase_if(headers_, is_idle);
        std::ranges::fill(slot_of_cell_, no_index);
        for (std::uint32_t slot = 0; slot < headers_.size(); ++slot) {
            slot_of_cell_[headers_[slot].cell] = slot;
        }
    }
    if (std::exchange(next_retired_, 0) == 0 || retired_.size() > 4 * enough) {
        // A few stay, so that an edit now and then does not allocate.
        retired_.resize(std::min<std::size_t>(retired_.size(), headers_.empty() ? 0 : 4));
    }
}

void BlockCache::forget() {
    std::ranges::fill(slot_of_cell_, no_index);
    for (Header& header : headers_) {
        header.cell = no_index;
    }
}

std::size_t BlockCache::bytes() const {
    return headers_.size() * (sizeof(Header) + sizeof(Room) + sizeof(SharedBlock)) +
           retired_.size() * sizeof(SharedBlock) + slot_of_cell_.size() * sizeof(std::uint32_t);
}

} // namespace stillframe
