#include "scene/queries/item_search.hpp"

#include "scene/queries/part_search.hpp"
#include "scene/queries/reach_kernels.hpp"

namespace stillframe {
namespace {

/// Finds items as a frame's selection does: those that rest through the index, and those that are
/// awake by their pages' spheres, from parents down to children.
class ItemSearch {
public:
    ItemSearch(World& world, const Query& query, Probe& probe)
        : world_(world), memory_(world.query_memory), query_(query), probe_(probe) {}

    void search_tree(SpatialIndex::Tree tree) {
        const SpatialIndex& index = world_.index;
        const auto entry = [&](std::uint32_t at) {
            const Box& box = index.node(at).bounds;
            return box.empty() ? std::nullopt : probe_.reach.entry(box.min, box.max, probe_.length);
        };
        const auto visit = [&](std::uint32_t at) -> std::optional<std::array<std::uint32_t, 2>> {
            if (!index.node(at).is_leaf()) {
                return index.node(at).children;
            }
            search_cell(index.node(at));
            return std::nullopt;
        };
        if (index.root(tree) != no_index) {
            walk_nearest_first<SpatialIndex::max_depth>(index.root(tree), probe_.length, entry,
                                                        visit);
        }
    }

    void search_awake() {
        memory_.parents.clear();
        const Capsule in_world(probe_.reach, probe_.length);
        world_.objects.awake_pages.for_each([&](std::uint32_t number) {
            search_page(number, ~world_.objects.page(number).children, in_world);
        });
        world_.hierarchy.anchors().for_each([&](std::uint32_t node) {
            if (may_have_wanted_below(node)) {
                memory_.parents.emplace_back(node, world_.hierarchy[node].space.to_world);
            }
        });
        while (!memory_.parents.empty()) {
            const auto [node, to_world] = memory_.parents.back();
            memory_.parents.pop_back();
            const Capsule in_parent(probe_.reach.within(to_world), probe_.length);
            for (const auto [number, lanes] : world_.hierarchy[node].children) {
                if (world_.objects.awake_pages.has(number)) {
                    search_page(number, lanes, in_parent, to_world);
                }
            }
        }
    }

private:
    [[nodiscard]] bool is_wanted(std::uint32_t object) const {
        const Slot slot = world_.objects.slot(object);
        return slot.is(&Page::visible) && (slot.record().layers & query_.layers) != 0 &&
               !(query_.ignored && world_.hierarchy.is_within(object, query_.ignored.index));
    }

    [[nodiscard]] bool may_have_wanted_below(std::uint32_t node) const {
        return (world_.hierarchy[node].layers_below & query_.layers) != 0;
    }

    std::uint32_t layers_drawn_in(Page& page) const {
        if (!page.layers_drawn) {
            std::uint32_t layers = 0;
            for (const std::uint32_t lane : EachLane(page.drawable)) {
                layers |= page.records[lane].layers;
            }
            for (const std::uint32_t lane : EachLane(page.parents)) {
                layers |= world_.hierarchy[page.links->nodes[lane]].layers_below;
            }
            page.layers_drawn = layers;
        }
        return *page.layers_drawn;
    }

    const QueryMemory::CellSpheres& spheres_of(const SpatialIndex::Node& leaf) {
        const SpatialIndex::Cell& cell = world_.index.cells()[leaf.cell];
        if (leaf.cell >= memory_.cells.size()) {
            memory_.cells.resize(world_.index.cells().size());
        }
        auto& kept = memory_.cells[leaf.cell];
        if (!kept) {
            kept = std::make_unique<QueryMemory::CellSpheres>();
        }
        if (std::exchange(kept->revision, cell.revision) != cell.revision) {
            kept->origin = leaf.bounds.center();
            cell.occupied.for_each([&](std::uint32_t place) {
                const Sphere sphere = world_.resting_sphere_of(cell.members->items[place]);
                kept->spheres[place] =
                    CullSphere::around({sphere.center - kept->origin, sphere.radius});
            });
        }
        return *kept;
    }

    void search_cell(const SpatialIndex::Node& leaf) {
        const SpatialIndex::Cell& cell = world_.index.cells()[leaf.cell];
        const QueryMemory::CellSpheres& kept = spheres_of(leaf);
        const Capsule capsule(probe_.reach, probe_.length, kept.origin);
        WideLanes touched = cell.occupied;
        for (std::size_t word = 0; word < touched.words.size(); ++word) {
            if (touched.words[word] != 0) {
                touched.words[word] &=
                    spheres_touching(&kept.spheres[word * page_capacity], capsule);
            }
        }
        // Objects lie far apart in memory, so they are all asked for before any is read.
        touched.for_each([&](std::uint32_t place) {
            const auto [page, lane] = world_.objects.slot(cell.members->items[place].object);
            prefetch(page.flipped, page.visible, page.children, page.records[lane],
                     page.first.placements[lane]);
        });
        touched.for_each([&](std::uint32_t place) {
            if (const Item item = cell.members->items[place]; is_wanted(item.object)) {
                search_parts(world_, item, world_.hierarchy.resting_space_of(item.object).to_world,
                             query_.against, probe_);
            }
        });
    }

    /// The capsule is in the space of those lanes' parent.
    void search_page(std::uint32_t number, Lanes lanes, const Capsule& capsule,
                     const glm::dmat4& parent = glm::dmat4{1.0}) {
        Page& page = world_.objects.page(number);
        if ((layers_drawn_in(page) & query_.layers) == 0) {
            return;
        }
        lanes &= ((page.visible & page.drawable) | page.parents) & ~page.resting;
        // A rider's sphere is in a joint's space, so its parent's reach has to do.
        const Lanes riders = lanes & page.riders();
        const auto space_of = [&](std::uint32_t lane) {
            return has_lane(riders, lane)
                       ? matrix_of(Placement(world_.world_of(number * page_capacity + lane)))
                       : parent * matrix_of(page.current(lane));
        };
        Lanes touched = riders;
        if (const Lanes some = lanes & ~page.flipped; some != 0) {
            touched |= some & spheres_touching(page.first.spheres.data(), capsule);
        }
        if (const Lanes some = lanes & page.flipped; some != 0) {
            touched |= some & spheres_touching(page.second->spheres.data(), capsule);
        }
        for (const std::uint32_t lane : EachLane(touched & page.parents)) {
            if (const std::uint32_t node = page.links->nodes[lane]; may_have_wanted_below(node)) {
                memory_.parents.emplace_back(node, space_of(lane));
            }
        }
        for (const std::uint32_t lane : EachLane(touched & page.drawable)) {
            if (const std::uint32_t object = number * page_capacity + lane; is_wanted(object)) {
                search_awake_object(object, space_of(lane));
            }
        }
    }

    void search_awake_object(std::uint32_t object, const glm::dmat4& to_world) {
        const Shape& shape = world_.shape_of(object);
        const std::uint32_t separate = shape.separate_in(world_.objects.slot(object).record());
        if (separate > 0) {
            const Capsule capsule(probe_.reach.within(to_world), probe_.length);
            for (std::uint32_t first = 0; first < separate; first += page_capacity) {
                const CullSphere* spheres = &shape.compiled->parts.spheres[first];
                for (const std::uint32_t lane : EachLane(spheres_touching(spheres, capsule))) {
                    if (first + lane < separate) {
                        search_parts(world_, {object, first + lane}, to_world, query_.against,
                                     probe_);
                    }
                }
            }
        }
        if (separate < shape.part_count) {
            search_parts(world_, {object}, to_world, query_.against, probe_);
        }
    }

    World& world_;
    QueryMemory& memory_;
    const Query& query_;
    Probe& probe_;
};

} // namespace

void search_items(World& world, const Query& query, Probe& probe) {
    ItemSearch search(world, query, probe);
    // Poses cost the most to test, so they come when a ray is as short as scenery can make it.
    for (const SpatialIndex::Tree tree : {SpatialIndex::LargeTree, SpatialIndex::StillTree,
                                          SpatialIndex::IdleTree, SpatialIndex::PosedTree}) {
        search.search_tree(tree);
    }
    search.search_awake();
}

} // namespace stillframe
