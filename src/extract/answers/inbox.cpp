#include "extract/answers/inbox.hpp"

#include "base/pool.hpp"
#include "base/rollback.hpp"

namespace stillframe {
namespace {

/// No device is this far behind. Frames beyond it are being kept for some other reason.
constexpr std::size_t max_open_frames = 64;
constexpr std::size_t max_spare_frames = 8;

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

void Inbox::expect(const FrameWork& work, const Plan& plan, PickTracker& picks) {
    FrameStorage& frame = work.frame;
    make_room(open_, open_.size() + 1);
    if (spare_.empty()) {
        spare_.reserve(max_spare_frames);
        spare_.push_back({.mailbox = detail::Shared(new Mailbox)});
    }
    PendingFrame& pending = spare_.back();

    // Room for the whole budget, so that a frame with more tests than the last allocates nothing.
    const std::size_t most_tests = std::min<std::size_t>(
        std::size_t{work.settings.occlusion_budget} * plan.cameras.size(), 1 << 16);
    pending.frame = frame.id;
    pending.tickets.clear();
    pending.tickets.reserve(most_tests);
    std::ranges::transform(frame.occlusion_tests, std::back_inserter(pending.tickets),
                           &OcclusionTest::ticket);
    pending.cameras.clear();
    std::ranges::transform(plan.cameras, std::back_inserter(pending.cameras), &PlannedCamera::id);

    // Nobody else has this mailbox yet.
    auto& mailbox = pending.mailbox.as<Mailbox>();
    mailbox.samples.reserve(most_tests);
    mailbox.samples.assign(pending.tickets.size(), {});
    mailbox.figures.assign(pending.cameras.size(), {});
    mailbox.picks.reserve(picks.waiting());
    mailbox.answered = mailbox.device_lost = false;

    pending.picks.clear();
    picks.send(work, plan, pending.picks);
    mailbox.picks.assign(pending.picks.size(), {});
    if (!pending.picks.empty()) {
        pending.instances = frame.instance_owner;
    }
    frame.reply = Reply(pending.mailbox);
    open_.push_back(std::move(pending));
    spare_.pop_back();
}

void Inbox::drain(const Recipients& to) {
    // Even a drain that runs out of memory must take out the frames that it has wound up.
    const Rollback in_any_case([&] {
        std::erase_if(open_, [](const PendingFrame& pending) { return !pending.mailbox; });
    });
    const std::size_t excess = open_.size() - std::min(open_.size(), max_open_frames);
    for (std::size_t i = 0; i < open_.size(); ++i) {
        PendingFrame& pending = open_[i];
        // This comes first: an answer may arrive between reading the mailbox and the last leaving.
        const bool abandoned = pending.mailbox.unique();
        auto& mailbox = pending.mailbox.as<Mailbox>();
        {
            const std::lock_guard lock(mailbox.mutex);
            deliver(pending, mailbox, to);
            const bool overtaken = pending.frame.scene != to.scene;
            if (!abandoned && !mailbox.device_lost && !overtaken && i >= excess) {
                continue;
            }
            wind_up(pending, mailbox, to);
        }
        pending.instances = {};
        if (abandoned && spare_.size() < max_spare_frames) {
            spare_.push_back(std::move(pending));
        }
        open_[i].mailbox = {};
    }
}

std::uint32_t Inbox::latency() const {
    constexpr std::uint64_t longest = 32;
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(latency_ == 0 ? open_.size() : latency_, longest));
}

void Inbox::note_latency(std::uint64_t asked_in, std::uint64_t now) {
    constexpr std::uint64_t frames_remembered = 64;
    if (now - asked_in >= latency_ || now - latency_seen_in_ > frames_remembered) {
        latency_ = now - asked_in;
        latency_seen_in_ = now;
    }
}

void Inbox::deliver(const PendingFrame& pending, Mailbox& mailbox, const Recipients& to) {
    if (mailbox.device_lost) {
        to.coordinator.invalidate();
    }
    if (!mailbox.answered) {
        return;
    }
    for (std::size_t i = 0; i < pending.tickets.size(); ++i) {
        if (constexpr std::size_t ahead = 6; i + ahead < pending.tickets.size()) {
            to.revisions.prefetch_object(pending.tickets[i + ahead].object().id);
        }
        if (const std::uint64_t* samples = mailbox.samples[i].take()) {
            to.coordinator.complete(pending.tickets[i], *samples, to.revisions);
            note_latency(pending.frame.sequence, to.frame);
        }
    }
    for (std::size_t i = 0; i < pending.picks.size(); ++i) {
        if (const PickSample* sample = mailbox.picks[i].take()) {
            to.picks.answer(pending.picks[i], *sample,
                            Recycler<InstanceStorage>::storage_of(pending.instances), to.histories);
        }
    }
    for (std::size_t i = 0; i < pending.cameras.size(); ++i) {
        const DeviceFigures* figures = mailbox.figures[i].take();
        const auto history = to.histories.find(pending.cameras[i].bits());
        if (figures != nullptr && history != to.histories.end() &&
            pending.frame.scene == to.scene) {
            count_figures(history->second, pending.frame.sequence, *figures);
        }
    }
}

void Inbox::wind_up(const PendingFrame& pending, const Mailbox& mailbox, const Recipients& to) {
    for (std::size_t i = 0; i < pending.tickets.size(); ++i) {
        if (mailbox.samples[i].awaited()) {
            to.coordinator.give_back(pending.tickets[i]);
        }
    }
    const bool dropped =
        !mailbox.answered && !mailbox.device_lost && pending.frame.scene == to.scene;
    for (std::size_t i = 0; i < pending.picks.size(); ++i) {
        if (mailbox.picks[i].awaited()) {
            dropped ? to.picks.send_again(pending.picks[i]) : to.picks.cancel(pending.picks[i]);
        }
    }
}

} // namespace stillframe
