#include "extract/selection.hpp"

#include "base/prefetch.hpp"
#include "extract/kernels.hpp"

namespace stillframe {
namespace {

Lanes lanes_for(const View& view, const Page& page, const Volume& volume, Volume::PlaneSet planes) {
    const bool for_shadow = view.kind != ViewKind::Camera && view.kind != ViewKind::WholeScene;
    Lanes wanted = page.shown() & (for_shadow ? page.with(Trait::CastsShadows) : ~Lanes{0});
    if (wanted == 0 || (page.used_layers & view.layers) == 0) {
        return 0;
    }
    if (planes != 0) {
        wanted &= cull_page(page, volume, planes);
    }
    return page.on_layers(wanted, view.layers);
}

/// In nanoseconds, from a sample of the loose pages. One with nothing shown costs next to nothing.
std::uint64_t cost_of_a_view(const ObjectStore& objects) {
    constexpr std::uint64_t cost_of_a_page = 100;
    constexpr std::size_t samples = 16;
    const std::span pages = objects.loose_pages();
    std::uint64_t shown = 0;
    for (std::size_t i = 0; i < samples && !pages.empty(); ++i) {
        shown += objects.page(pages[pages.size() * i / samples]).shown() != 0 ? 1 : 0;
    }
    return pages.size() * cost_of_a_page * shown / samples;
}

/// Pages lie apart, so the processor cannot tell where the next starts. The later one's traits say
/// whether the nearer one's spheres are needed.
void prefetch_for_culling(const ObjectStore& objects, std::span<const std::uint32_t> coming) {
    constexpr std::size_t later = 8;
    constexpr std::size_t nearer = 3;
    if (coming.size() <= later) {
        return;
    }
    prefetch(objects.page(coming[later]).traits);
    if (const Page& page = objects.page(coming[nearer]); page.shown() != 0) {
        prefetch(page.common_layers);
        prefetch_all(page.spheres);
    }
}

} // namespace

Result<> Selection::select(const FrameWork& work, const Plan& plan) {
    const ObjectStore& objects = work.world.objects;
    sources.clear();
    copies.clear();
    hits_.clear();
    first_hits_.clear();
    source_of_page_.resize(objects.page_limit());

    STILLFRAME_TRY(cull_loose_pages(work, plan));
    const Lanes* loose = loose_lanes_.data();
    for (std::uint32_t view = 0; view < plan.views.count(); ++view) {
        first_hits_.push_back(hits_.count());
        walk_index(work.world, plan.views[view], work.frame.views[view]);
        for (const std::uint32_t number : objects.loose_pages()) {
            add_hit(objects.page(number), number, plan.views[view].origin, *loose++);
        }
    }
    first_hits_.push_back(hits_.count());
    return {};
}

/// Tests all views while a page is in the cache.
Result<> Selection::cull_loose_pages(const FrameWork& work, const Plan& plan) {
    const std::span pages = work.world.objects.loose_pages();
    loose_lanes_.resize(pages.size() * plan.views.size());
    const std::size_t tasks =
        work.tasks_for(cost_of_a_view(work.world.objects) * plan.views.size());
    return work.run(tasks, [&](std::size_t /*task*/, Piece piece) {
        const std::size_t end = piece.end_in(pages.size());
        for (std::size_t i = piece.start_in(pages.size()); i < end; ++i) {
            const Page& page = work.world.objects.page(pages[i]);
            prefetch_for_culling(work.world.objects, pages.subspan(i));
            for (std::size_t view = 0; view < plan.views.size(); ++view) {
                const Volume& volume = plan.views[view].volume;
                loose_lanes_[view * pages.size() + i] =
                    lanes_for(work.frame.views[view], page, volume, volume.all_planes());
            }
        }
    });
}

/// Nothing is tested below a node that is wholly inside.
void Selection::walk_index(const World& world, const PlannedView& planned, const View& view) {
    struct Pending {
        std::uint32_t node;
        Volume::PlaneSet cutting;
    };
    std::array<Pending, SpatialIndex::max_depth + 1> stack;
    std::size_t depth = 0;
    if (world.index.root() != no_index) {
        stack[depth++] = {world.index.root(), planned.volume.all_planes()};
    }
    while (depth > 0) {
        const Pending next = stack[--depth];
        const SpatialIndex::Node& node = world.index.node(next.node);
        if (node.is_leaf()) {
            prefetch(world.objects.page(node.page).traits, world.objects.page(node.page).occupied);
        } else {
            prefetch(world.index.node(node.children[0]), world.index.node(node.children[1]));
        }
        const BoxTest test = next.cutting == 0 ? BoxTest{} : test_box(node.bounds, planned.volume);
        if (test.outside != 0) {
            continue;
        }
        if (node.is_leaf()) {
            const Page& page = world.objects.page(node.page);
            add_hit(page, node.page, planned.origin,
                    lanes_for(view, page, planned.volume, test.cutting));
        } else {
            stack[depth++] = {node.children[1], test.cutting};
            stack[depth++] = {node.children[0], test.cutting};
        }
    }
}

void Selection::add_hit(const Page& page, std::uint32_t number, std::uint32_t origin, Lanes lanes) {
    if (lanes == 0) {
        return;
    }
    std::uint32_t& source = source_of_page_[number];
    if (source >= sources.count() || sources[source].number != number) {
        source = sources.count();
        sources.push_back({.page = &page,
                           .number = number,
                           .plain = page.with(Trait::Plain),
                           .levelled = page.with(Trait::Levelled)});
    }
    std::uint32_t copy = sources[source].first_copy;
    while (copy != no_index && copies[copy].origin != origin) {
        copy = copies[copy].next;
    }
    if (copy == no_index) {
        copy = copies.count();
        copies.push_back({source, origin, std::exchange(sources[source].first_copy, copy)});
    }
    sources[source].lanes |= lanes;
    copies[copy].lanes |= lanes;
    hits_.push_back({copy, lanes});
}

} // namespace stillframe
