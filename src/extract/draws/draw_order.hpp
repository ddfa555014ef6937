#pragma once

#include "extract/draws/version_table.hpp"
#include "extract/instances/cluster.hpp"

#include <span>
#include <vector>

namespace stillframe {

/// Ranks keys in the order that they should be drawn, so that a view can sort by counting. It knows
/// only the batches that frames have lately needed, so an edit costs what is seen and not what the
/// scene holds.
///
///     alpha mode │ mirrored │ layout │ two-sided │ textures │ vertex format │ material │ mesh │
///     level
///
/// Only the alpha mode bears on the picture. The rest spares a renderer changes of state, and
/// brings together the draws of equal versions, whichever models they come from.
class DrawOrder {
public:
    /// What a rank draws.
    struct Drawn {
        DrawKey key;
        std::uint32_t mesh_number; ///< One for each version, below `mesh_count`.
        std::uint32_t material;    ///< A slot.
    };

    explicit DrawOrder(ArrayLedger& ledger) : drawn_(ledger), meshes_(ledger) {}

    /// Ranks all that these clusters may draw. `draws` is how many the last frame had.
    void update(const BatchTable& batches, std::span<Cluster* const> clusters, std::size_t draws);
    /// After a frame that failed, or for another scene. It never allocates.
    void forget();

    /// By key, for those that are ranked.
    [[nodiscard]] std::span<const std::uint32_t> ranks() const { return ranks_; }
    /// By rank.
    [[nodiscard]] std::span<const Drawn> drawn() const { return drawn_; }
    /// Ranks from this one on are blended.
    [[nodiscard]] std::uint32_t first_blended() const { return first_blended_; }
    [[nodiscard]] bool is_blended(DrawKey key) const { return ranks_[key] >= first_blended_; }
    [[nodiscard]] std::uint32_t mesh_count() const { return mesh_count_; }

private:
    struct Ranked {
        AlphaMode alpha{};
        Version layout;
        bool double_sided = false;
        Version first_texture;
        std::uint64_t other_textures = 0;
        std::uint32_t vertex_format = 0;
        Version lineage;
        Version mesh;
        std::uint32_t batch = 0;

        // What it was ranked from.
        std::uint32_t material = 0;
        DrawKey first_key = 0;
        std::uint32_t level_count = 0;
        std::uint64_t batch_stamp = 0;
        std::uint64_t material_stamp = 0;

        friend auto operator<=>(const Ranked&, const Ranked&) = default;
    };

    [[nodiscard]] static Ranked rank(const BatchTable& batches, std::uint32_t batch);
    /// Returns whether it dropped any.
    bool drop_outdated(const BatchTable& batches);
    void drop_all();
    void admit_new(const BatchTable& batches, std::span<Cluster* const> clusters);
    void set_ranks(const Ranked& ranked, std::uint32_t rank);
    void merge_admitted();
    void number(const BatchTable& batches);

    std::vector<Ranked> sorted_;
    std::vector<Ranked> admitted_;
    std::vector<std::uint32_t> ranks_; ///< `no_index` for a key that has none.
    ReusedArray<Drawn> drawn_;
    VersionTable meshes_;
    std::uint32_t first_blended_ = 0;
    std::uint32_t mesh_count_ = 0;
    std::size_t size_at_start_ = 0; ///< Of the list, when it was last made from nothing.
    std::uint64_t order_stamp_ = 0;
    /// Rises when ranks are taken away, so that shared clusters ask for theirs again.
    std::uint64_t epoch_ = 1;
};

} // namespace stillframe
