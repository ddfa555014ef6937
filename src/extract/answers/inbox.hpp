#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "extract/answers/picks.hpp"
#include "extract/answers/revisions.hpp"
#include "feedback/mailbox.hpp"

namespace stillframe {

/// Where answers go once they are out of their mailboxes.
struct Recipients {
    SceneGeneration scene;
    std::uint64_t frame; ///< The first that can act on them.
    const SceneRevisions& revisions;
    OcclusionCoordinator& coordinator;
    PickTracker& picks;
    CameraHistories& histories;
};

/// The frames whose questions may still be answered. It keeps what each asked, so that an answer
/// can be understood after the snapshot has gone.
class Inbox {
public:
    /// Gives a finished frame the waiting picks, and its way back. If it throws, it has done
    /// neither.
    void expect(const FrameWork& work, const Plan& plan, PickTracker& picks);
    /// Passes on what has arrived, oldest frame first, and winds up the frames that nobody holds.
    void drain(const Recipients& to);

    /// How many frames occlusion results have lately taken. Until the first comes, it is how many
    /// frames are waiting.
    [[nodiscard]] std::uint32_t latency() const;

private:
    struct PendingFrame {
        detail::Shared mailbox;
        FrameId frame;
        std::vector<OcclusionTicket> tickets;
        std::vector<CameraId> cameras;
        std::vector<OpenPick> picks;
        detail::Shared instances; ///< Only if there are picks.
    };

    void deliver(const PendingFrame& pending, Mailbox& mailbox, const Recipients& to);
    static void wind_up(const PendingFrame& pending, const Mailbox& mailbox, const Recipients& to);
    void note_latency(std::uint64_t asked_in, std::uint64_t now);

    std::vector<PendingFrame> open_;
    std::vector<PendingFrame> spare_;
    std::uint64_t latency_ = 0;
    std::uint64_t latency_seen_in_ = 0; ///< The frame that last found it so long.
};

} // namespace stillframe
