#include <stillframe/feedback/occlusion_coordinator.hpp>

#include "base/fail.hpp"
#include "feedback/evidence_table.hpp"
#include "feedback/ticket_pool.hpp"

#include <algorithm>

namespace stillframe {

using Standing = detail::TicketPool::Standing;

struct OcclusionCoordinator::State {
    OcclusionLimits limits;
    std::uint64_t issuer = detail::next_identity();
    std::uint64_t frame = 0;
    /// The earliest frame whose results count. It only rises, so a wider window revives nothing.
    std::uint64_t oldest_good_frame = 0;
    detail::TicketPool tickets;
    detail::EvidenceTable evidence;
    OcclusionCounts counts;

    [[nodiscard]] std::uint64_t window_before(std::uint64_t last) const {
        return last - std::min<std::uint64_t>(last, limits.window);
    }

    void age() { oldest_good_frame = std::max(oldest_good_frame, window_before(frame)); }

    Standing redeem(const OcclusionTicket& ticket) {
        return ticket.issuer_ == issuer ? tickets.redeem({ticket.slot_, ticket.slot_generation_})
                                        : Standing::Unknown;
    }

    void apply(const OcclusionTicket& ticket, std::uint64_t samples) {
        detail::Evidence& known = evidence.find_or_add(ticket.view_, ticket.object_);
        const std::uint64_t order = tickets.order_of(ticket.slot_);
        const bool same_things = known.view == ticket.view_ && known.object == ticket.object_;
        if (same_things && order < known.order) {
            return;
        }
        // A run of zeros goes on if the last was still good when this query was asked for. Judged
        // on arrival, a pipeline as deep as the window could never hide anything.
        const bool run_goes_on = same_things && known.frame >= window_before(ticket.frame_);
        const std::uint64_t zeros = samples > 0 ? 0 : (run_goes_on ? known.zeros : 0) + 1;
        known = {ticket.view_, ticket.object_, ticket.frame_, order, zeros};
    }
};

OcclusionCoordinator::OcclusionCoordinator(const OcclusionLimits& limits)
    : state_(std::make_unique<State>()) {
    set_limits(limits);
}

OcclusionCoordinator::OcclusionCoordinator(OcclusionCoordinator&&) noexcept = default;
OcclusionCoordinator& OcclusionCoordinator::operator=(OcclusionCoordinator&&) noexcept = default;
OcclusionCoordinator::~OcclusionCoordinator() = default;

void OcclusionCoordinator::set_limits(const OcclusionLimits& limits) {
    state_->limits = limits;
    state_->age();
    state_->tickets.grow_to((std::uint64_t{limits.window} + 1) * limits.queries_per_frame);
    // Evidence is remembered for two windows, and tickets for one.
    state_->evidence.reserve(2 * state_->tickets.reserved());
}

Result<> OcclusionCoordinator::begin_frame(std::uint64_t frame) {
    if (frame < state_->frame) {
        return fail(ErrorCode::StaleFrame, "occlusion is at frame {}, and cannot go back to {}",
                    state_->frame, frame);
    }
    state_->frame = frame;
    state_->age();
    state_->evidence.forget_before(state_->window_before(state_->oldest_good_frame));
    return {};
}

Result<OcclusionTicket> OcclusionCoordinator::issue(std::uint64_t view, std::uint64_t object,
                                                    const Revisions& now) {
    const std::optional<std::uint64_t> view_revision = now.of_view(view);
    if (!view_revision) {
        return fail(ErrorCode::StaleHandle, "view {:#x} is gone, so it can ask nothing", view);
    }
    const std::optional<std::uint64_t> object_revision = now.of_object(object);
    if (!object_revision) {
        return fail(ErrorCode::StaleHandle, "object {:#x} is gone, so it cannot be queried",
                    object);
    }
    const detail::TicketPool::Key key = state_->tickets.take(++state_->counts.issued);
    OcclusionTicket ticket;
    ticket.issuer_ = state_->issuer;
    ticket.slot_ = key.slot;
    ticket.slot_generation_ = key.generation;
    ticket.frame_ = state_->frame;
    ticket.view_ = {view, *view_revision};
    ticket.object_ = {object, *object_revision};
    return ticket;
}

OcclusionOutcome OcclusionCoordinator::complete(const OcclusionTicket& ticket,
                                                std::uint64_t samples, const Revisions& now) {
    OcclusionCounts& counts = state_->counts;
    const auto counted = [](OcclusionOutcome outcome, std::uint64_t& count) {
        ++count;
        return outcome;
    };

    const Standing standing = state_->redeem(ticket);
    if (standing == Standing::Unknown) {
        return counted(OcclusionOutcome::UnknownSlot, counts.unknown_slot);
    }
    if (standing == Standing::Overwritten) {
        return counted(OcclusionOutcome::StaleSlot, counts.stale_slot);
    }
    if (now.of_object(ticket.object_.id) != ticket.object_.revision) {
        return counted(OcclusionOutcome::StaleObject, counts.stale_object);
    }
    if (now.of_view(ticket.view_.id) != ticket.view_.revision) {
        return counted(OcclusionOutcome::WrongCamera, counts.wrong_camera);
    }
    if (ticket.frame_ < state_->oldest_good_frame) {
        return counted(OcclusionOutcome::TooOld, counts.too_old);
    }
    state_->apply(ticket, samples);
    return samples > 0 ? counted(OcclusionOutcome::AppliedVisible, counts.applied_visible)
                       : counted(OcclusionOutcome::AppliedOccluded, counts.applied_occluded);
}

void OcclusionCoordinator::give_back(const OcclusionTicket& ticket) {
    if (state_->redeem(ticket) != Standing::Unknown) {
        ++state_->counts.returned;
    }
}

void OcclusionCoordinator::invalidate() {
    state_->issuer = detail::next_identity();
    state_->tickets.free_all();
    state_->evidence.clear();
}

bool OcclusionCoordinator::hidden(Revised view, Revised object) const {
    const detail::Evidence* known = state_->evidence.find(view.id, object.id);
    return known != nullptr && known->view == view && known->object == object &&
           known->frame >= state_->oldest_good_frame &&
           known->zeros >= std::max(state_->limits.zeros_to_hide, 1U);
}

const OcclusionCounts& OcclusionCoordinator::counts() const {
    return state_->counts;
}

std::size_t OcclusionCoordinator::tickets_in_flight() const {
    return state_->tickets.in_flight();
}

} // namespace stillframe
