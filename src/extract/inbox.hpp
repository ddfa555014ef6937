#pragma once

#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "extract/picks.hpp"
#include "feedback/mailbox.hpp"

namespace stillframe {

/// Where answers go once they are out of their mailboxes.
struct Gates {
    const World& world;
    OcclusionCoordinator& coordinator;
    PickDesk& picks;
    CameraHistories& histories;
};

/// The frames whose questions may still be answered. It keeps what each asked, so that an answer
/// can be understood after the snapshot has gone.
class Inbox {
public:
    /// Gives a finished frame the waiting picks, and its way back.
    void expect(const FrameWork& work, const Plan& plan, PickDesk& picks);
    /// Passes on what has arrived, oldest frame first, and winds up the frames that nobody holds.
    void drain(const Gates& gates);

private:
    struct Asked {
        detail::Shared mailbox;
        FrameId frame;
        std::vector<OcclusionTicket> tickets;
        std::vector<CameraId> cameras;
        std::vector<OpenPick> picks;
        std::vector<std::uint32_t> order;
        std::vector<Instance> instances; ///< Only if there are picks.
    };

    static void deliver(const Asked& asked, Mailbox& mailbox, const Gates& gates);
    static void wind_up(const Asked& asked, const Mailbox& mailbox, const Gates& gates);

    std::vector<Asked> open_;
    std::vector<Asked> spare_;
};

} // namespace stillframe
