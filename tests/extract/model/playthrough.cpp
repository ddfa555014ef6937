#include "extract/model/playthrough.hpp"

#include "extract/model/block_check.hpp"
#include "extract/model/query_check.hpp"
#include "support/contents.hpp"
#include "support/results.hpp"
#include "support/thread_executor.hpp"

#include <list>

namespace stillframe::test {
namespace {

/// One scene, sealed by one preparer with workers and by one without, which get the same answers.
class Playthrough {
public:
    Playthrough(const Script& script, Coverage& coverage)
        : editor(script.features, script.seed), features_(script.features), coverage_(coverage) {
        Dice dice(~script.seed);
        choose_settings(dice);
    }

    void frame(Dice dice) {
        if (dice.one_in(12)) {
            choose_settings(dice);
        }
        editor.start_frame();
        const std::array volumes{ShadowVolume{{editor.somewhere(dice, 30), dice.rotation()},
                                              dice.one_in(2) ? Projection{Orthographic{40, 0, 50}}
                                                             : Perspective{1.0F, 0.5F, 60},
                                              {256, 256},
                                              1 + dice.below(7)}};
        const FrameRequest request{
            .blend = one_of(dice, std::array{1.0F, 0.0F, dice.between(0, 1), dice.between(0, 1)}),
            .whole_scene = dice.one_in(12),
            .shadow_volumes =
                std::span(volumes).first(features_.shadows && dice.one_in(5) ? 1 : 0)};
        editor.note(fmt::format("FRAME {} at blend {}", editor.frames, request.blend));

        // Whichever goes first also finishes the edits, so they take turns.
        const std::size_t first = dice.below(2);
        const Snapshot read = ok(preparers_[first].prepare(editor.scene, request));
        const Snapshot unread = ok(preparers_[1 - first].prepare(editor.scene, request));
        FrameCheck(read, editor.list, preparers_[0].settings(), request, occlusions_, coverage_)
            .run();
        blocks_.check(read);
        check_getters(dice);
        held_.push_back(
            {editor.frames, editor.frames + dice.below(3), {read, unread}, contents_of(read)});
        release_frames(dice, editor.frames);
    }

    /// Checks and answers the frames that are due by then.
    void release_frames(Dice& dice, std::uint64_t now) {
        std::erase_if(held_, [&](const Held& held) {
            if (held.due > now) {
                return false;
            }
            require_same(held, 0, "has changed since it was sealed");
            // A snapshot may make its arrays when first asked, and this one has not been asked yet.
            require_same(held, 1, "differs with workers, or when it is first read after edits");
            if (!dice.one_in(10)) {
                answer(dice, held);
            }
            return true;
        });
    }

    Editor editor;

private:
    struct Held {
        std::uint64_t number = 0;
        std::uint64_t due = 0;
        std::array<Snapshot, 2> twins;
        FrameContents contents;
    };

    void choose_settings(Dice& dice) {
        using enum DetailPolicy;
        PreparerSettings settings{
            .min_task_nanoseconds = 1,
            .culling = !dice.one_in(15),
            .detail = one_of(dice, std::array{FinestOfAll, FinestOfAll, PerView, PerView, Off}),
            .detail_hysteresis = one_of(dice, std::array{0.0F, 0.1F, 0.5F}),
            .occlusion = features_.occlusion
                             ? one_of(dice, std::array{OcclusionMode::Exact, OcclusionMode::Latent})
                             : OcclusionMode::Off,
            .occlusion_budget = dice.one_in(5) ? 10U : 1024U};
        editor.note(fmt::format("settings: culling {}, detail {}, hysteresis {}, occlusion {}, "
                                "budget {}",
                                settings.culling, int(settings.detail), settings.detail_hysteresis,
                                int(settings.occlusion), settings.occlusion_budget));
        preparers_[0].set_settings(settings);
        settings.executor = &pool_.executor;
        preparers_[1].set_settings(settings);
    }

    static void require_same(const Held& held, std::size_t twin, std::string_view otherwise) {
        if (const auto same = have_same(contents_of(held.twins[twin]), held.contents); !same) {
            throw std::runtime_error(
                fmt::format("frame {} {}: {}", held.number, otherwise, same.message()));
        }
    }

    /// Stands in for a device that finds most things hidden, whatever is really there.
    void answer(Dice& dice, const Held& held) {
        std::vector<std::uint64_t> samples(held.twins[0].occlusion_tests().size());
        for (const View& view : held.twins[0].cameras()) {
            for (std::uint32_t i = 0; i < view.tests.count; ++i) {
                if (dice.one_in(6)) {
                    samples[view.tests.first + i] = 18;
                } else {
                    occlusions_[view.camera] = std::max(occlusions_[view.camera], held.number);
                }
            }
        }
        for (const Snapshot& twin : held.twins) {
            twin.reply().occlusion(0, samples);
        }
    }

    /// No frame, at any blend, is written back to the scene.
    void check_getters(Dice& dice) const {
        const Scene& scene = editor.scene;
        if (scene.object_count() != editor.list.size()) {
            throw std::runtime_error(fmt::format("the scene counts {} objects, and has {}",
                                                 scene.object_count(), editor.list.size()));
        }
        for (int i = 0; i < 6; ++i) {
            const ListedObject& object = *one_of(dice, editor.list);
            const Matrix found(ok(scene.world_transform(object.id)));
            const WorldPlacement wanted = world_placement(object, 1);
            if (!wanted.matches(found)) {
                throw std::runtime_error(fmt::format("world_transform of {} is {}, and not {}",
                                                     description_of(object), text_of(found),
                                                     text_of(wanted.matrix)));
            }
            if (ok(scene.parent(object.id)) != (object.parent ? object.parent->id : ObjectId{}) ||
                scene.transform(object.id).has_value() == object.placement.affine.has_value() ||
                (!object.light && ok(scene.settings(object.id)) != object.settings)) {
                throw std::runtime_error("the wrong parent, transform or settings come back for " +
                                         description_of(object));
            }
        }
    }

    Features features_;
    Coverage& coverage_;
    ThreadPerJob pool_{2};
    std::array<Preparer, 2> preparers_{Preparer{}, Preparer{}};
    std::list<Held> held_;
    BlockCheck blocks_;
    LatestOcclusions occlusions_;
};

} // namespace

Script random_script(const Features& features, std::uint32_t seed) {
    Dice dice(seed);
    const auto next_seed = [&] { return dice.below(no_index); };
    const std::vector edits = Editor::edits_for(features);
    Script script{features, next_seed()};
    for (int i = 0; i < 3; ++i) {
        script.actions.push_back({&Editor::create_some, next_seed()});
    }
    // Most frames follow few edits, since it is what a library keeps between frames that goes
    // stale.
    for (int frame = 0; frame < 16; ++frame) {
        for (std::uint32_t left = dice.below(dice.one_in(4) ? 14 : 4); left > 0; --left) {
            script.actions.push_back({one_of(dice, edits), next_seed()});
        }
        script.actions.push_back({nullptr, next_seed()});
    }
    return script;
}

std::optional<std::string> play(const Script& script, Coverage& coverage) {
    Playthrough playthrough(script, coverage);
    try {
        for (const Action& action : script.actions) {
            if (action.edit != nullptr) {
                playthrough.editor.make(action.edit, action.seed);
            } else {
                playthrough.frame(Dice(action.seed));
            }
            // A query finishes the edits before it, so most scripts go without.
            if (script.seed % 3 == 0 && action.seed % 4 == 0) {
                check_queries(playthrough.editor, Dice(~action.seed), coverage);
            }
        }
        ok(playthrough.editor.scene.clear());
        Dice dice(script.seed);
        playthrough.release_frames(dice, std::numeric_limits<std::uint64_t>::max());
    } catch (const std::runtime_error& error) {
        return fmt::format("{}\nafter:\n{}", error.what(), playthrough.editor.log);
    }
    return std::nullopt;
}

Script shrink(Script script) {
    Coverage unused;
    for (std::ptrdiff_t chunk = std::ssize(script.actions) / 2; chunk > 0; chunk /= 2) {
        for (std::ptrdiff_t end = std::ssize(script.actions); end >= chunk; end -= chunk) {
            Script shorter = script;
            shorter.actions.erase(shorter.actions.begin() + end - chunk,
                                  shorter.actions.begin() + end);
            if (play(shorter, unused)) {
                script = shorter;
            }
        }
    }
    return script;
}

} // namespace stillframe::test
