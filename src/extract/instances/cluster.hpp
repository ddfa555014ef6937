#pragma once

#include <stillframe/frame/instances.hpp>

#include "scene/objects/item.hpp"
#include "scene/objects/object_store.hpp"
#include "scene/resources/batch_table.hpp"

namespace stillframe {

/// Where a cluster's instances are, as parallel columns.
struct InstanceColumns {
    /// Vector code may read this many keys past the last, and write placements up to a multiple of
    /// it.
    static constexpr std::uint32_t padding = 8;

    InstancePlacement* placements = nullptr;
    Instance* instances = nullptr;
    std::array<glm::vec4*, all_columns.size()> optional{}; ///< Each may be null.
    DrawKey* keys = nullptr;    ///< With the level of detail that was last chosen.
    float* diameters = nullptr; ///< For those that have levels: in metres, times their bias.

    [[nodiscard]] InstanceColumns from(std::size_t first) const {
        const auto advanced = [&](glm::vec4* column) { return column ? column + first : nullptr; };
        return {placements + first,
                instances + first,
                {advanced(optional[TintColumn]), advanced(optional[ValuesColumn])},
                keys + first,
                diameters + first};
    }
    [[nodiscard]] InstanceBlock as_block(Version version, std::size_t count) const {
        const auto span_of = [&](const glm::vec4* column) {
            return std::span(column, column != nullptr ? count : 0);
        };
        return {version,
                {placements, count},
                {instances, count},
                span_of(optional[TintColumn]),
                span_of(optional[ValuesColumn])};
    }
};

/// Up to 256 items with their instances. From here on, every stage works on clusters, and treats
/// alike a cell of the index, whose cluster lasts until the cell changes, and what is awake or
/// posed, whose clusters are made anew in each frame.
struct alignas(64) Cluster {
    static constexpr std::uint32_t capacity = 256;
    template <class T>
    using PerItem = std::array<T, capacity>;

    /// The densities on screen, in pixels to the metre, between which levels of detail stay.
    struct Band {
        float least;
        float most;
    };

    /// Neighbours that one occlusion test can stand for.
    struct Group {
        WideLanes lanes;
        std::uint64_t triangles;
        Box box; ///< Empty until it is first tested.
    };

    /// Its instances sorted by key, which spares a view that needs them all from sorting each.
    struct Runs {
        static constexpr std::uint32_t most = 32;
        enum State : std::uint8_t { Unknown, Made, TooMany };

        State state = Unknown;
        std::uint32_t count = 0;
        std::array<DrawKey, most> keys;
        std::array<std::uint16_t, most> lengths;
        PerItem<std::uint8_t> order;
    };

    std::uint32_t count = 0;
    std::uint32_t cell = no_index; ///< If it is one.
    std::uint32_t first_entry = 0; ///< What names its first instance in this frame.
    std::uint32_t instance_count = 0;
    std::uint32_t common_layers = 0;   ///< Layers that all of its items are on,
    std::uint32_t used_layers = 0;     ///< and that any is.
    std::uint64_t keys_changed_in = 0; ///< A frame's sequence.
    std::uint64_t lod_chooser = 0; ///< Whose choices the keys and bands are; zero for the finest.
    std::uint64_t order_epoch = 0; ///< In which `DrawOrder` last ranked its keys.
    Band band{};                   ///< In which every item's levels stay.
    bool is_posed = false;
    bool has_separate_parts = false;
    bool has_weights = false; ///< Whether `triangles`, and those of the groups, are up to date.
    bool has_groups = false;

    WideLanes visible;
    WideLanes casters;
    WideLanes with_levels;
    Box bounds;
    glm::dvec3 origin{0.0}; ///< What the spheres are relative to.
    InstanceColumns columns;
    Runs runs;

    WideLanes mirrored;
    std::uint32_t most_triangles = 0;
    std::uint32_t group_count = 0;
    std::array<Group, 16> groups;

    PerItem<Item> items;
    /// An item's instances end where the next one's start.
    std::array<std::uint32_t, capacity + 1> first;
    alignas(64) PerItem<CullSphere> spheres{};
    PerItem<float> spreads{}; ///< How much nearer than its centre any of an item's parts may be.
    PerItem<float> least_densities;
    PerItem<float> most_densities;
    PerItem<std::uint32_t> triangles;

    void start(const glm::dvec3& at, std::uint64_t frame) {
        count = instance_count = first[0] = 0;
        lod_chooser = 0;
        origin = at;
        note_new_items(frame);
    }
    void note_new_items(std::uint64_t frame) {
        order_epoch = 0;
        has_groups = false;
        note_new_keys(frame);
    }
    void note_new_keys(std::uint64_t frame) {
        keys_changed_in = frame;
        runs.state = Runs::Unknown;
        has_weights = false;
    }

    void choose_finest(const BatchTable& batches, std::uint64_t frame) {
        if (std::exchange(lod_chooser, 0) != 0) {
            for (DrawKey& key : std::span(columns.keys, instance_count)) {
                key -= batches.level(key).lod * keys_per_level;
            }
            note_new_keys(frame);
        }
    }

    /// Whether any of its objects has a value of its own in an optional column.
    [[nodiscard]] bool needs(Column column, const ObjectStore& objects) const {
        return objects.uses(column) &&
               std::any_of(items.begin(), items.begin() + count, [&](Item item) {
                   const auto [page, lane] = objects.slot(item.object);
                   return page.value(column, lane) != default_of(column);
               });
    }
    [[nodiscard]] bool is_shared() const { return cell != no_index; }
    [[nodiscard]] std::span<DrawKey> keys_of(std::uint32_t lane) const {
        return {columns.keys + first[lane], columns.keys + first[lane + 1]};
    }
};

} // namespace stillframe
