#pragma once

#include "base/prefetch.hpp"
#include "extract/frame_work.hpp"
#include "extract/instances/instance_kernels.hpp"
#include "scene/objects/spatial_index.hpp"

#include <memory>

namespace stillframe {

/// The clusters and shared blocks of the cells that views have lately needed. A cell is built when
/// it is first needed. If a few of its items then change, only those are placed again. Memory
/// follows what is in view: a cell that has been out of sight for a while gives its room to one
/// that has come into sight.
class BlockCache {
public:
    explicit BlockCache(ArrayLedger& ledger);

    void start(std::uint64_t frame, const SpatialIndex& index);
    /// The cell's cluster, which may be read only after `build`.
    [[nodiscard]] Cluster& need(std::uint32_t cell, const SpatialIndex& index) {
        const std::uint32_t slot = slot_of_cell_[cell];
        if (slot == no_index || headers_[slot].version != index.cells()[cell].version)
            [[unlikely]] {
            return refresh(cell, index);
        }
        headers_[slot].needed_in = frame_;
        return headers_[slot].room->cluster;
    }
    [[nodiscard]] Result<> build(const FrameWork& work, const SceneObjects& scene,
                                 const Spaces& spaces, const SpatialIndex& index);
    void prefetch_block(const Cluster& cluster) const {
        prefetch(cluster.columns,
                 headers_[slot_of_cell_[cluster.cell]].block.as<detail::Counted>());
    }
    /// Adds a cell's block to the frame, and so numbers its entries.
    void share(Cluster& cluster, InstanceStorage& storage) const;

    /// In how many frames in a row, up to this one, the cell has been revised.
    [[nodiscard]] std::uint32_t revisions_in_a_row(const Cluster& cluster) const {
        const Header& header = headers_[slot_of_cell_[cluster.cell]];
        return header.revised_in == frame_ ? header.revisions_in_a_row : 0;
    }

    /// After a frame that failed, or for another scene. It never allocates.
    void forget();
    [[nodiscard]] std::size_t bytes() const;

private:
    /// What snapshots share. It is written only while nothing else holds it.
    struct SharedBlock;

    /// All that only the preparer reads.
    struct Room {
        Room() {} // NOLINT(modernize-use-equals-default): value-initialising would fill it all.
        Cluster cluster;
        WideLanes places; ///< Those of its cell that the cluster's lanes stand for.
        std::array<DrawKey, InstanceBlock::capacity + InstanceColumns::padding> keys;
        std::array<float, InstanceBlock::capacity> diameters;
    };

    struct Header {
        std::unique_ptr<Room> room;
        detail::Shared block;
        Version block_version;
        std::uint64_t version = 0; ///< Of the cell, as it was built.
        /// The cluster is out of date only in the places that its cell lists as changed.
        bool is_one_behind = false;
        std::uint64_t needed_in = 0;
        std::uint32_t cell = no_index;
        std::uint32_t revisions_in_a_row = 0;
        std::uint64_t revision = 0;
        std::uint64_t revised_in = 0;
    };

    [[nodiscard]] Cluster& refresh(std::uint32_t cell, const SpatialIndex& index);
    [[nodiscard]] std::uint32_t take_slot();
    [[nodiscard]] static Header make_header();
    /// Returns false, and leaves the cluster alone, if it is better built afresh.
    [[nodiscard]] bool patch(Header& header, const SpatialIndex::Cell& cell,
                             const SceneObjects& scene, const Spaces& spaces);
    /// Readies a cluster for `place_items`, with the items in those places of a cell.
    static void list_items(Header& header, const SpatialIndex::Cell& cell, const WideLanes& places,
                           const ObjectStore& objects);
    void give_writable_block(Header& header);
    /// `is_wanted` is asked about each optional column.
    template <class IsWanted>
    static void bind_columns(Header& header, const IsWanted& is_wanted);
    void shrink();

    std::uint64_t frame_ = 0;
    std::vector<std::uint32_t> slot_of_cell_;
    std::vector<Header> headers_;
    std::size_t next_to_take_ = 0;
    bool is_growing_ = false; ///< This frame has found no slot to take.
    /// Blocks that were replaced while a snapshot held them. They are used again once it has gone.
    std::vector<detail::Shared> retired_;
    std::size_t next_retired_ = 0;
    ShrinkTimer headers_timer_;
    ShrinkTimer retired_timer_;
    ReusedArray<std::uint32_t> stale_; ///< The slots that `build` must fill.
    Header changes_;                   ///< Where a patch's items are placed.
};

} // namespace stillframe
