#include "extract/inbox.hpp"

#include "extract/revisions.hpp"

namespace stillframe {
namespace {

/// No device is this far behind. Frames beyond it are being kept for some other reason.
constexpr std::size_t max_open_frames = 64;

void count_figures(CameraHistory& history, std::uint64_t frame, const DeviceFigures& figures) {
    CameraFigures& known = history.figures ? *history.figures : history.figures.emplace();
    if (frame > known.frame) {
        known.frame = frame;
        known.latest = figures;
    }
    ++known.frames_counted;
    known.total.triangles += figures.triangles;
    known.total.milliseconds += figures.milliseconds;
}

} // namespace

void Inbox::expect(const FrameWork& work, const Plan& plan, PickDesk& picks) {
    FrameStorage& frame = work.frame;
    if (spare_.empty()) {
        spare_.push_back({.mailbox = detail::Shared(new Mailbox)});
    }
    Asked& asked = open_.emplace_back(std::move(spare_.back()));
    spare_.pop_back();

    // Room for the whole budget, so that a frame with more tests than the last allocates nothing.
    const std::size_t most_tests = std::min<std::size_t>(
        std::size_t{work.settings.occlusion_budget} * plan.cameras.size(), 1 << 16);
    asked.frame = frame.id;
    asked.tickets.clear();
    asked.tickets.reserve(most_tests);
    std::ranges::transform(frame.occlusion_tests, std::back_inserter(asked.tickets),
                           &OcclusionTest::ticket);
    asked.cameras.clear();
    std::ranges::transform(plan.cameras, std::back_inserter(asked.cameras), &PlannedCamera::id);
    asked.picks.clear();
    picks.send(work, plan, asked.picks);
    if (asked.picks.empty()) {
        asked.instances = std::vector<Instance>{};
    } else {
        asked.order.assign(frame.instance_order.begin(), frame.instance_order.end());
        asked.instances.assign(frame.instances.begin(), frame.instances.end());
    }

    // Nobody else has this mailbox yet.
    auto& mailbox = asked.mailbox.as<Mailbox>();
    mailbox.samples.reserve(most_tests);
    mailbox.samples.assign(asked.tickets.size(), {});
    mailbox.picks.assign(asked.picks.size(), {});
    mailbox.figures.assign(asked.cameras.size(), {});
    mailbox.answered = mailbox.device_lost = false;
    frame.reply = Reply(asked.mailbox);
}

void Inbox::drain(const Gates& gates) {
    constexpr std::size_t max_spare = 8;
    const std::size_t excess = open_.size() - std::min(open_.size(), max_open_frames);
    for (std::size_t i = 0; i < open_.size(); ++i) {
        Asked& asked = open_[i];
        // This comes first: an answer may arrive between reading the mailbox and the last leaving.
        const bool abandoned = asked.mailbox.unique();
        auto& mailbox = asked.mailbox.as<Mailbox>();
        {
            const std::lock_guard lock(mailbox.mutex);
            deliver(asked, mailbox, gates);
            const bool overtaken = asked.frame.scene != gates.world.generation;
            if (!abandoned && !mailbox.device_lost && !overtaken && i >= excess) {
                continue;
            }
            wind_up(asked, mailbox, gates);
        }
        if (abandoned && spare_.size() < max_spare) {
            spare_.push_back(std::move(asked));
        }
        open_[i].mailbox = {};
    }
    std::erase_if(open_, [](const Asked& asked) { return !asked.mailbox; });
}

void Inbox::deliver(const Asked& asked, Mailbox& mailbox, const Gates& gates) {
    if (mailbox.device_lost) {
        gates.coordinator.invalidate();
    }
    if (!mailbox.answered) {
        return;
    }
    const WorldRevisions now(gates.world);
    for (std::size_t i = 0; i < asked.tickets.size(); ++i) {
        if (const std::uint64_t* samples = mailbox.samples[i].take()) {
            gates.coordinator.complete(asked.tickets[i], *samples, now);
        }
    }
    for (std::size_t i = 0; i < asked.picks.size(); ++i) {
        if (const PickSample* sample = mailbox.picks[i].take()) {
            PickSample found = *sample;
            if (found.entry < asked.order.size()) {
                found.instance = asked.order[found.entry];
            }
            gates.picks.answer(asked.picks[i], found, asked.instances, gates.histories);
        }
    }
    for (std::size_t i = 0; i < asked.cameras.size(); ++i) {
        const DeviceFigures* figures = mailbox.figures[i].take();
        const auto history = gates.histories.find(asked.cameras[i].bits());
        if (figures != nullptr && history != gates.histories.end() &&
            asked.frame.scene == gates.world.generation) {
            count_figures(history->second, asked.frame.sequence, *figures);
        }
    }
}

void Inbox::wind_up(const Asked& asked, const Mailbox& mailbox, const Gates& gates) {
    for (std::size_t i = 0; i < asked.tickets.size(); ++i) {
        if (mailbox.samples[i].awaited()) {
            gates.coordinator.give_back(asked.tickets[i]);
        }
    }
    const bool dropped =
        !mailbox.answered && !mailbox.device_lost && asked.frame.scene == gates.world.generation;
    for (std::size_t i = 0; i < asked.picks.size(); ++i) {
        if (mailbox.picks[i].awaited()) {
            dropped ? gates.picks.send_again(asked.picks[i]) : gates.picks.cancel(asked.picks[i]);
        }
    }
}

} // namespace stillframe
