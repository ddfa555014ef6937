#include "extract/select/candidates.hpp"

#include "base/finite.hpp"
#include "extract/select/cull_kernels.hpp"
#include "extract/select/index_walk.hpp"

namespace stillframe {
namespace {

/// With more views than this, testing every awake object against each would cost more than giving
/// them all instances, in clusters of neighbours that most views can pass over.
constexpr std::size_t max_views_tested = 48;
/// So few children are taken untested, which costs less than carrying planes into their space.
constexpr std::uint32_t few_children = 16;

/// The lanes that draw something, or have descendants that may.
Lanes worth_culling(const Page& page) {
    return ((page.visible & page.drawable) | page.parents) & ~page.resting;
}

const CullSphere* spheres_shown(const Page& page, Lanes wanted, StepBlend blend,
                                PerLane<CullSphere>& room) {
    return stillframe::spheres_shown(
        page, wanted, blend.share < 1.0F ? page.blending(blend.step) : 0, blend.share, room);
}

/// Pages lie apart, so the processor cannot tell where the next starts.
void prefetch_spheres(const SceneObjects& scene, const Page& page, Lanes lanes) {
    if (count_lanes(lanes) > 8) {
        prefetch_all(page.now(*EachLane(lanes)).spheres);
        if (scene.blend.share < 1.0F && page.blending(scene.blend.step) != 0) {
            prefetch_all(page.before(*EachLane(lanes)).spheres);
        }
    }
}

/// The later page's sets say whether the nearer one's spheres are needed.
void prefetch_for_culling(const SceneObjects& scene, std::span<const std::uint32_t> coming) {
    constexpr std::size_t later = 8;
    constexpr std::size_t nearer = 3;
    if (coming.size() > later) {
        const Page& distant = scene.objects.page(coming[later]);
        const Page& page = scene.objects.page(coming[nearer]);
        prefetch(distant.flipped, distant.resting);
        prefetch_spheres(scene, page, worth_culling(page) & ~page.children);
    }
}

/// Ten bits of each axis, taken in turn.
std::uint32_t morton_code(const glm::uvec3& steps) {
    std::uint32_t code = 0;
    for (unsigned bit = 0; bit < 10; ++bit) {
        code |= ((steps.x >> bit & 1U) | (steps.y >> bit & 1U) << 1 | (steps.z >> bit & 1U) << 2)
                << 3 * bit;
    }
    return code;
}

} // namespace

Result<> Candidates::gather(const FrameWork& work, const Plan& plan, const SceneObjects& scene,
                            const Hierarchy& hierarchy, const SpatialIndex& index, Spaces& spaces) {
    clear_all(nodes_, rigid_, posed_);
    list_volumes(plan);
    STILLFRAME_TRY(cull_roots(work, scene));
    descend(scene, hierarchy, spaces);
    for (std::size_t i = 0; i < pages_.size(); ++i) {
        prefetch(scene.objects.page(pages_[std::min(i + 8, pages_.size() - 1)]).visible);
        if (const std::uint32_t number = pages_[i]; chosen_[number] != 0) {
            list_page(scene, number, chosen_[number], spaces);
        }
    }
    list_resting_posed(plan, scene, index);
    if (plan.views.size() > max_views_tested) {
        sort_by_place(scene, rigid_, spaces);
        sort_by_place(scene, posed_, spaces);
    }
    sort_by_model(scene);
    return {};
}

/// One box stands for the views of a lamp, or for those of all lamps if there are many.
void Candidates::list_volumes(const Plan& plan) {
    volumes_.clear();
    const auto add = [&](const Volume& volume) {
        volumes_.push_back({volume, volume.about({0, 0, 0}, volume.all_planes())});
    };
    const std::size_t others = std::ranges::count_if(
        plan.views, [](const PlannedView& view) { return view.lamp.empty(); });
    if (others >= max_views_tested) {
        add({});
        return;
    }
    constexpr std::size_t most_lamps_apart = 8;
    std::size_t room = std::min(most_lamps_apart, max_views_tested - others - 1);
    Box last;
    Box rest;
    for (const PlannedView& view : plan.views) {
        if (view.lamp.empty()) {
            add(view.volume);
        } else if (std::exchange(last, view.lamp) == view.lamp) {
            continue;
        } else if (room > 0) {
            --room;
            add(Volume::inside(view.lamp));
        } else {
            rest.add(view.lamp);
        }
    }
    if (!rest.empty()) {
        add(Volume::inside(rest));
    }
}

/// Tests all views while a page is in the cache.
Result<> Candidates::cull_roots(const FrameWork& work, const SceneObjects& scene) {
    constexpr std::uint64_t nanoseconds_for_a_page = 40;
    const ObjectStore& objects = scene.objects;
    pages_.clear();
    objects.awake_pages.for_each([&](std::uint32_t number) { pages_.push_back(number); });
    chosen_.resize(objects.pages().size());
    const std::uint64_t cost = pages_.size() * volumes_.size() * nanoseconds_for_a_page;
    return work.run_each(pages_.size(), cost, [&](std::size_t i) {
        prefetch_for_culling(scene, std::span(pages_).subspan(i));
        const Page& page = objects.page(pages_[i]);
        const Lanes roots = worth_culling(page) & ~page.children;
        Lanes kept = 0;
        if (roots != 0) {
            PerLane<CullSphere> room;
            const CullSphere* spheres = spheres_shown(page, roots, scene.blend, room);
            for (const Reach* reach = volumes_.begin(); reach != volumes_.end() && kept != roots;
                 ++reach) {
                kept |= cull_spheres(spheres, roots & ~kept, reach->in_world);
            }
        }
        chosen_[pages_[i]] = kept;
    });
}

void Candidates::descend(const SceneObjects& scene, const Hierarchy& hierarchy, Spaces& spaces) {
    if (hierarchy.node_limit() == 0) {
        return;
    }
    for (const std::uint32_t number : pages_) {
        choose(scene.objects.page(number), number, chosen_[number]);
    }
    hierarchy.anchors().for_each([&](std::uint32_t node) { nodes_.push_back(node); });
    // NOLINTNEXTLINE(modernize-loop-convert): culling a node's children adds to the list.
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Hierarchy::Node& node = hierarchy[nodes_[i]];
        const Space& space = spaces.resolve(nodes_[i]);
        const Sphere all_below{space.position(), node.reach * space.stretch() * (1.0 + 0x1p-20)};
        if (std::ranges::any_of(
                volumes_, [&](const Reach& reach) { return reach.volume.may_touch(all_below); })) {
            cull_children(scene, node, space);
        }
    }
}

void Candidates::cull_children(const SceneObjects& scene, const Hierarchy::Node& node,
                               const Space& space) {
    const bool takes_all = node.awake_children <= few_children;
    std::array<Planes, max_views_tested> local;
    for (std::size_t i = 0; i < volumes_.size() && !takes_all; ++i) {
        local[i] = volumes_[i].volume.within(space.to_world);
    }
    for (std::size_t at = 0; at < node.children.size(); ++at) {

        const auto [number, lanes] = node.children[at];
        if (!scene.objects.awake_pages.has(number)) {
            continue;
        }
        if (const std::size_t soon = at + 3; soon < node.children.size() && !takes_all) {
            prefetch_spheres(scene, scene.objects.page(node.children[soon].page),
                             node.children[soon].lanes);
        }
        const Page& page = scene.objects.page(number);
        const Lanes wanted = lanes & worth_culling(page);
        // A rider's sphere is in the space of its joint, which is not yet known.
        Lanes kept = takes_all ? wanted : wanted & page.riders();
        if (kept != wanted) {
            PerLane<CullSphere> room;
            const CullSphere* spheres = spheres_shown(page, wanted, scene.blend, room);
            for (std::size_t i = 0; i < volumes_.size() && kept != wanted; ++i) {
                kept |= cull_spheres(spheres, wanted & ~kept, local[i]);
            }
        }
        choose(page, number, kept);
    }
}

void Candidates::choose(const Page& page, std::uint32_t number, Lanes lanes) {
    chosen_[number] |= lanes;
    for (const std::uint32_t lane : EachLane(lanes & page.parents)) {
        nodes_.push_back(page.links->nodes[lane]);
    }
}

void Candidates::list_page(const SceneObjects& scene, std::uint32_t number, Lanes lanes,
                           Spaces& spaces) {
    const Page& page = scene.objects.page(number);
    const Lanes shown = lanes & page.visible & page.drawable;
    for (const std::uint32_t lane : EachLane(shown & page.riders())) {
        spaces.resolve_around(number * page_capacity + lane);
    }
    const Lanes single = shown & ~page.compound & ~page.posed;
    Candidate* next = rigid_.extend(count_lanes(single));
    for (const std::uint32_t lane : EachLane(single)) {
        *next++ = {{number * page_capacity + lane}, 1};
    }
    for (const std::uint32_t lane : EachLane(shown & ~single)) {
        const std::uint32_t object = number * page_capacity + lane;
        const Shape& shape = scene.shapes[page.records[lane].shape];
        const std::uint32_t separate = shape.separate_in(page.records[lane]);
        if (separate > 0) {
            list_separate_parts(object, shape, separate, spaces.of_object(object));
        }
        if (separate < shape.part_count) {
            (has_lane(page.posed, lane) ? posed_ : rigid_)
                .push_back({{object}, shape.part_count - separate});
        }
    }
}

void Candidates::list_separate_parts(std::uint32_t object, const Shape& shape, std::uint32_t count,
                                     const Space& space) {
    const CullSphere* spheres = shape.compiled->parts.spheres.data();
    part_lanes_.assign((count + page_capacity - 1) / page_capacity, 0);
    for (const Reach& reach : volumes_) {
        Planes local = reach.volume.within(space.to_world);
        for (glm::vec4& plane : std::span(local.equations).first(local.count)) {
            plane.w += shape.margin;
        }
        for (std::size_t word = 0; word < part_lanes_.size(); ++word) {
            part_lanes_[word] |=
                cull_spheres(spheres + word * page_capacity, ~part_lanes_[word], local);
        }
    }
    for (std::uint32_t word = 0; word < part_lanes_.size(); ++word) {
        for (const std::uint32_t lane : EachLane(part_lanes_[word])) {
            if (const std::uint32_t part = word * page_capacity + lane; part < count) {
                rigid_.push_back({{object, part}, 1});
            }
        }
    }
}

void Candidates::list_resting_posed(const Plan& plan, const SceneObjects& scene,
                                    const SpatialIndex& index) {
    cells_.clear();
    for (const PlannedView& view : plan.views) {
        walk_index(index, SpatialIndex::PosedTree, view.volume,
                   [&](std::uint32_t cell, Volume::PlaneSet) { cells_.push_back(cell); });
    }
    std::ranges::sort(cells_);
    cells_.resize(std::ranges::unique(cells_).begin() - cells_.begin());
    for (const std::uint32_t number : cells_) {
        const SpatialIndex::Cell& cell = index.cells()[number];
        cell.occupied.for_each([&](std::uint32_t place) {
            const Item item = cell.members->items[place];
            if (const ConstSlot slot = scene.objects.slot(item.object); slot.is(&Page::visible)) {
                const Shape& shape = scene.shapes[slot.record().shape];
                posed_.push_back({item, shape.part_count - shape.separate_in(slot.record())});
            }
        });
    }
}

void Candidates::sort_by_place(const SceneObjects& scene, ReusedArray<Candidate>& list,
                               Spaces& spaces) {
    Box bounds;
    places_.clear();
    for (const Candidate& candidate : list) {
        const ConstSlot slot = scene.objects.slot(candidate.item.object);
        glm::dvec3 place = slot.page.current(slot.lane).position();
        if (slot.is(&Page::children)) {
            place = spaces.resolve_around(candidate.item.object).apply(place);
        }
        bounds.add(places_.push_back(is_finite(place) ? place : glm::dvec3{0.0}));
    }
    const glm::dvec3 size = bounds.size();
    const double scale = 1023.0 / std::max({size.x, size.y, size.z, 1e-9});
    std::ranges::transform(places_, sort_.start(list.size()).begin(), [&](const glm::dvec3& place) {
        return morton_code((place - bounds.min) * scale);
    });
    apply_sort(list);
}

void Candidates::sort_by_model(const SceneObjects& scene) {
    const std::span keys = sort_.start(posed_.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint32_t shape = scene.record_of(posed_[i].item).shape;
        keys[i] = scene.shapes[shape].base == no_index ? shape : scene.shapes[shape].base;
    }
    if (!std::ranges::is_sorted(keys)) {
        apply_sort(posed_);
    }
}

void Candidates::apply_sort(ReusedArray<Candidate>& list) {
    unsorted_.assign(list);
    Candidate* next = list.begin();
    for (const RadixSort::Element element : sort_.sort()) {
        *next++ = unsorted_[element.index];
    }
}

} // namespace stillframe
