#include "flat/contests.hpp"

#include "flat/reference.hpp"
#include "frame_loop.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::bench {
namespace {

/// What all the runs of a contest share.
struct Arena {
    explicit Arena(Workload scene) : workload(std::move(scene)) {
        std::size_t bones = 0;
        for (const Skeleton& skeleton : workload.skeletons) {
            bones = std::max(bones, skeleton.bones.size());
        }
        // Room for every object's matrices and as much again for their indices, for the materials,
        // and 12 MiB more for the several views and part-filled blocks of a small scene.
        upload.resize(workload.objects.size() * (bones + 2) + 8 * workload.material_count +
                      (1 << 18));
    }

    Workload workload;
    std::vector<Matrix3x4> upload;
};

using MakeEngine = std::function<std::unique_ptr<Engine>(const Setting&)>;

class FlatTrial final : public Trial {
public:
    FlatTrial(std::shared_ptr<Arena> arena, const MakeEngine& make)
        : arena_(std::move(arena)), workload_(arena_->workload), reference_(workload_),
          changes_(workload_.changes(0)), engine_(make({workload_, arena_->upload})) {}

    std::size_t build_scene() override {
        engine_->build_scene();
        return workload_.objects.size();
    }

    void stage(std::uint32_t frame) override {
        changes_ = workload_.changes(frame);
        next_frame_ = frame + 1;
        engine_->stage(changes_);
    }

    void run_frame() override { engine_->run_frame(changes_); }
    std::size_t finish_frame() override { return engine_->finish_frame(); }

    Seen check() override {
        // The reference catches up only now, so that it stays out of the caches between checks.
        for (; frames_followed_ < next_frame_; ++frames_followed_) {
            reference_.apply(workload_.changes(frames_followed_));
        }
        const Output output = engine_->output();
        reference_.check(output, changes_);
        Seen seen{output.cameras[0].size()};
        for (const auto* views : {&output.cameras, &output.cascades}) {
            for (const auto& view : *views) {
                seen.draw_entries += view.size();
            }
        }
        return seen;
    }

private:
    std::shared_ptr<Arena> arena_;
    const Workload& workload_;
    Reference reference_;
    Changes changes_;
    std::unique_ptr<Engine> engine_;
    std::uint32_t next_frame_ = 0;
    std::uint32_t frames_followed_ = 0;
};

} // namespace

std::vector<std::string> flat_names() {
    std::vector<std::string> names;
    for (const Recipe& recipe : recipes()) {
        names.push_back(recipe.name);
    }
    return names;
}

Contest flat_contest(const std::string& name, double scale, Executor* executor) {
    const Recipe& recipe = *std::ranges::find(recipes(), name, &Recipe::name);
    const auto arena = std::make_shared<Arena>(
        recipe.make(static_cast<std::uint32_t>(std::ceil(recipe.object_count * scale))));
    const auto ours = [arena](const Way& way) {
        return std::make_unique<FlatTrial>(
            arena, [&](const Setting& setting) { return make_stillframe(setting, way); });
    };
    [[maybe_unused]] const auto peer = [&](const MakeEngine& make) {
        return [arena, make] { return std::make_unique<FlatTrial>(arena, make); };
    };

    std::vector<Contender> all = our_contenders(executor, ours);
    std::ranges::find(all, engines::draw, &Contender::name)->only_if_named =
        recipe.peers != Peers::All;
    all.push_back({engines::gather, [=] { return ours({.executor = executor, .gathers = true}); }});
#ifdef STILLFRAME_BENCH_OGRE
    if (recipe.peers != Peers::None) {
        all.push_back({engines::ogre, peer(make_ogre), engines::stillframe});
    }
#endif
#ifdef STILLFRAME_BENCH_OSG
    if (recipe.peers != Peers::None) {
        all.push_back({engines::osg, peer(make_osg), engines::stillframe});
    }
#endif
#ifdef STILLFRAME_BENCH_FILAMENT
    if (recipe.peers == Peers::All && scale <= largest_filament_scale) {
        all.push_back({.name = engines::filament,
                       .make = peer(make_filament),
                       .rival = engines::draw,
                       .has_threads = true});
    }
#endif
    return {name, std::move(all)};
}

} // namespace stillframe::bench
