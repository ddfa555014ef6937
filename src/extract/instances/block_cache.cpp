#include "extract/instances/block_cache.hpp"

#include "extract/instances/cluster_edits.hpp"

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
/// A change may shift half a cluster along, which costs about as much as placing this many items.
constexpr std::uint32_t items_for_a_change = 12;

} // namespace

struct BlockCache::SharedBlock final : detail::Counted {
    SharedBlock() {} // NOLINT(modernize-use-equals-default): value-initialising would fill it all.

    template <class T>
    using Column = std::array<T, InstanceBlock::capacity>;
    Column<InstancePlacement> placements;
    Column<Instance> instances;
    std::array<std::unique_ptr<Column<glm::vec4>>, all_columns.size()> optional;
};

BlockCache::BlockCache(ArrayLedger& ledger) : stale_(ledger), changes_(make_header()) {}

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
    const bool is_kept = slot_of_cell_[cell] != no_index;
    if (!is_kept) {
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
    header.is_one_behind = is_kept && header.version == now.version_before;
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
    headers_timer_.note_growth();
    headers_.push_back(make_header());
    return static_cast<std::uint32_t>(headers_.size() - 1);
}

BlockCache::Header BlockCache::make_header() {
    return {std::make_unique<Room>(), detail::Shared(new SharedBlock)};
}

Result<> BlockCache::build(const FrameWork& work, const SceneObjects& scene, const Spaces& spaces,
                           const SpatialIndex& index) {
    constexpr std::uint64_t nanoseconds_for_an_instance = 12;
    if (is_growing_) {
        next_to_take_ = headers_.size();
        const std::size_t roomy = headers_.size() + headers_.size() / 8 + spare_rooms;
        while (headers_.size() < std::min(roomy, index.cells().count())) {
            headers_.push_back(make_header());
        }
    }
    std::uint64_t instances = 0;
    std::size_t afresh = 0;
    for (const std::uint32_t slot : stale_) {
        Header& header = headers_[slot];
        const SpatialIndex::Cell& cell = index.cells()[header.cell];
        if (header.is_one_behind && patch(header, cell, scene, spaces)) {
            continue;
        }
        Cluster& cluster = header.room->cluster;
        // A sparse cell may be vast, and its spheres are most exact where they are nearest.
        const Box& bounds = index.node(cell.leaf).bounds;
        cluster.start(glm::clamp(work.first_origin(), bounds.min, bounds.max), frame_);
        cluster.cell = header.cell;
        give_writable_block(header);
        list_items(header, cell, cell.occupied, scene.objects);
        instances += cluster.instance_count;
        stale_[afresh++] = slot;
    }
    return work.run_each(afresh, instances * nanoseconds_for_an_instance, [&](std::size_t i) {
        place_items(scene, spaces, headers_[stale_[i]].room->cluster, nullptr);
    });
}

bool BlockCache::patch(Header& header, const SpatialIndex::Cell& cell, const SceneObjects& scene,
                       const Spaces& spaces) {
    Cluster& cluster = header.room->cluster;
    if (cell.changed.count() * items_for_a_change > cluster.count) {
        return false;
    }
    Cluster& changes = changes_.room->cluster;
    changes.start(cluster.origin, frame_);
    list_items(changes_, cell, cell.occupied & cell.changed, scene.objects);
    const InstanceColumns old = cluster.columns;
    const auto has = [&](Column column) { return old.optional[column] != nullptr; };
    if (std::ranges::any_of(all_columns, [&](Column column) {
            return changes.columns.optional[column] != nullptr && !has(column);
        })) {
        return false;
    }
    if (changes.count > 0) {
        place_items(scene, spaces, changes, nullptr);
    }
    give_writable_block(header);
    bind_columns(header, has);
    if (cluster.columns.placements != old.placements) {
        copy_instances(old, cluster.instance_count, cluster.columns);
    }

    // All that leaves goes first, so that there is room for what comes.
    WideLanes& places = header.room->places;
    const auto lane_of = [&](std::uint32_t place) {
        return (places & WideLanes::below(place)).count();
    };
    (places & cell.changed).for_each([&](std::uint32_t place) {
        if (const std::uint32_t lane = lane_of(place);
            !cell.occupied.has(place) ||
            cell.members->weights[place] != cluster.keys_of(lane).size()) {
            erase_item(cluster, lane);
            places.remove(place);
        }
    });
    std::uint32_t next = 0;
    changes_.room->places.for_each([&](std::uint32_t place) {
        const std::uint32_t lane = lane_of(place);
        if (!places.has(place)) {
            insert_item(cluster, lane, cell.members->weights[place]);
            places.add(place);
        }
        replace_item(cluster, lane, changes, next++);
    });
    cluster.choose_finest(scene.batches, frame_);
    cluster.note_new_items(frame_);
    return true;
}

void BlockCache::list_items(Header& header, const SpatialIndex::Cell& cell, const WideLanes& places,
                            const ObjectStore& objects) {
    Cluster& cluster = header.room->cluster;
    std::uint32_t count = 0;
    std::uint32_t weight = 0;
    places.for_each([&](std::uint32_t place) {
        cluster.items[count] = cell.members->items[place];
        cluster.first[++count] = weight += cell.members->weights[place];
    });
    cluster.count = count;
    cluster.instance_count = weight;
    header.room->places = places;
    bind_columns(header, [&](Column column) { return cluster.needs(column, objects); });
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
    retired_timer_.note_growth();
    for (std::size_t more = 2 + retired_.size() / 4; more > 0; --more) {
        retired_.push_back(detail::Shared(new SharedBlock));
    }
    std::swap(header.block, retired_[next_retired_++]);
}

template <class IsWanted>
void BlockCache::bind_columns(Header& header, const IsWanted& is_wanted) {
    auto& block = header.block.as<SharedBlock>();
    Room& room = *header.room;
    room.cluster.columns = {block.placements.data(),
                            block.instances.data(),
                            {},
                            room.keys.data(),
                            room.diameters.data()};
    for (const Column column : all_columns) {
        if (is_wanted(column)) {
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
    if (headers_timer_.is_due(headers_.size() > enough)) {
        std::erase_if(headers_, is_idle);
        std::ranges::fill(slot_of_cell_, no_index);
        for (std::uint32_t slot = 0; slot < headers_.size(); ++slot) {
            slot_of_cell_[headers_[slot].cell] = slot;
        }
    }
    // A few stay, so that an edit now and then does not allocate.
    const std::size_t few = headers_.empty() ? 0 : 4;
    const bool are_too_many = std::exchange(next_retired_, 0) == 0 || retired_.size() > 4 * enough;
    if (retired_timer_.is_due(are_too_many && retired_.size() > few)) {
        retired_.resize(few);
    }
}

void BlockCache::forget() {
    std::ranges::fill(slot_of_cell_, no_index);
    for (Header& header : headers_) {
        header.cell = no_index;
    }
}

std::size_t BlockCache::bytes() const {
    return (headers_.size() + 1) * (sizeof(Header) + sizeof(Room) + sizeof(SharedBlock)) +
           retired_.size() * sizeof(SharedBlock) + slot_of_cell_.size() * sizeof(std::uint32_t);
}

} // namespace stillframe
