#pragma once

#include "scene/catalog.hpp"

#include <span>
#include <vector>

namespace stillframe {

/// Numbers every level of every batch in the order that they should be drawn, so that a frame can
/// sort its instances by counting. The numbers, called keys, change only when the catalog does.
///
///     alpha mode │ layout │ two-sided │ textures │ vertex format │ material │ mesh │ level
class DrawOrder {
public:
    /// What a key draws.
    struct Drawn {
        std::uint32_t mesh_level =
            0;                      ///< Numbers each level of each mesh slot, below `mesh_levels`.
        std::uint32_t mesh = 0;     ///< A slot.
        std::uint32_t material = 0; ///< A slot.
        std::uint32_t level = 0;
        std::uint32_t triangles = 0;
        /// The palette entry that stands for a skinned mesh: the first that moves any of it.
        std::uint32_t leading_joint = 0;
        /// The next key, if this is not zero, is the same mesh's next level, and is for sizes on
        /// screen below this.
        float next_below = 0.0F;
    };

    void rebuild(const Catalog& catalog);

    [[nodiscard]] std::span<const Drawn> keys() const { return keys_; }
    [[nodiscard]] std::uint32_t mesh_levels() const { return mesh_levels_; }
    /// Keys from this one on are blended.
    [[nodiscard]] std::uint32_t first_blended() const { return first_blended_; }
    /// The key of a batch's finest level.
    [[nodiscard]] std::uint32_t key_of_batch(std::uint32_t batch) const {
        return batch_keys_[batch];
    }
    /// The same for each shape's first part, which is all that a plain object needs.
    [[nodiscard]] std::span<const std::uint32_t> shape_keys() const { return shape_keys_; }

private:
    struct Ranked {
        AlphaMode alpha{};
        Version layout;
        bool double_sided = false;
        Version first_texture;
        std::uint64_t other_textures = 0;
        std::uint32_t vertex_format = 0;
        std::uint32_t material = 0;
        std::uint32_t mesh = 0;
        std::uint32_t batch = 0;

        friend auto operator<=>(const Ranked&, const Ranked&) = default;
    };

    [[nodiscard]] static Ranked rank(const Catalog& catalog, std::uint32_t batch);
    void sort_batches(const Catalog& catalog);
    void number_levels(const Catalog& catalog);

    std::vector<Ranked> sorted_;
    std::vector<Ranked> unchanged_;
    std::vector<Ranked> changed_;
    std::vector<Drawn> keys_;
    std::vector<std::uint32_t> batch_keys_;
    std::vector<std::uint32_t> shape_keys_;
    std::vector<std::uint32_t> first_levels_; ///< By mesh slot.
    std::uint32_t mesh_levels_ = 0;
    std::uint32_t first_blended_ = 0;
};

} // namespace stillframe
