#include "feedback/revision_book.hpp"
#include "support/results.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace stillframe::test {
namespace {

/// Delays, reorders and repeats results while objects are rebuilt and cameras cut. It keeps every
/// query for good, and works out from that whole history what the coordinator should say.
class OcclusionModel {
public:
    using Tally = std::array<std::uint64_t, 7>; ///< By outcome.

    explicit OcclusionModel(std::uint32_t seed)
        : random_(seed), limits_{1 + seed % 4, 3 + seed % 5, 1 + seed % 3}, gate_(limits_) {
        book_.views = {{0, 1}, {1, 1}};
        book_.objects = {{0, 1}, {1, 1}, {2, 1}};
    }

    Tally run(std::uint64_t frames) {
        for (frame_ = 1; frame_ <= frames && !testing::Test::HasFailure(); ++frame_) {
            ok(gate_.begin_frame(frame_));
            for (int count = 0; count < 16; ++count) {
                step();
            }
            check_visibility();
        }
        const OcclusionCounts& counts = gate_.counts();
        EXPECT_EQ(tally_, (Tally{counts.unknown_slot, counts.stale_slot, counts.stale_object,
                                 counts.wrong_camera, counts.too_old, counts.applied_visible,
                                 counts.applied_occluded}));
        EXPECT_GT(times_hidden_, 0U);
        return tally_;
    }

private:
    struct Query {
        OcclusionTicket ticket;
        bool ended = false;
        bool overwritten = false;
    };
    struct Applied {
        std::size_t query = 0;
        bool zero = false;
    };

    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
    std::uint64_t any_object() {
        return std::next(book_.objects.begin(), static_cast<int>(below(3)))->first;
    }

    void step() {
        const std::uint64_t choice = below(400);
        if (choice < 150 || queries_.empty()) {
            issue();
        } else if (choice < 390) {
            complete(queries_.size() - 1 - below(std::min(queries_.size(), delay())));
        } else if (choice < 393) {
            ++book_.objects[any_object()];
        } else if (choice < 396) {
            ++book_.views[below(2)];
        } else if (choice < 397) {
            book_.objects.erase(any_object());
            book_.objects[++newest_object_] = 1;
        } else if (choice < 399) {
            gate_.give_back(queries_.back().ticket);
            queries_.back().ended = true;
        } else if (below(4) == 0) {
            gate_.invalidate();
            applied_.clear();
            std::ranges::for_each(queries_, [](Query& query) { query.ended = true; });
        }
    }

    std::size_t delay() { return below(4) == 0 ? 50 : 4; }

    void issue() {
        const auto in_flight = [](const Query& query) {
            return !query.ended && !query.overwritten;
        };
        if (std::ranges::count_if(queries_, in_flight) ==
            (limits_.window + 1) * limits_.queries_per_frame) {
            std::ranges::find_if(queries_, in_flight)->overwritten = true;
        }
        const std::uint64_t view = below(2);
        queries_.push_back({ok(gate_.issue(view, any_object(), book_))});
    }

    [[nodiscard]] OcclusionOutcome expected(const Query& query, bool zero) const {
        const OcclusionTicket& ticket = query.ticket;
        if (query.ended || query.overwritten) {
            return query.ended ? OcclusionOutcome::UnknownSlot : OcclusionOutcome::StaleSlot;
        }
        if (book_.of_object(ticket.object().id) != ticket.object().revision) {
            return OcclusionOutcome::StaleObject;
        }
        if (book_.of_view(ticket.view().id) != ticket.view().revision) {
            return OcclusionOutcome::WrongCamera;
        }
        if (frame_ > ticket.frame() + limits_.window) {
            return OcclusionOutcome::TooOld;
        }
        return zero ? OcclusionOutcome::AppliedOccluded : OcclusionOutcome::AppliedVisible;
    }

    void complete(std::size_t index) {
        const bool zero = below(5) != 0;
        const OcclusionOutcome outcome = expected(queries_[index], zero);
        EXPECT_EQ(gate_.complete(queries_[index].ticket, zero ? 0 : 18, book_), outcome);
        queries_[index].ended = true;
        ++tally_[static_cast<std::size_t>(outcome)];
        if (outcome >= OcclusionOutcome::AppliedVisible) {
            applied_.push_back({index, zero});
        }
    }

    [[nodiscard]] bool has_evidence(Revised view, Revised object) const {
        std::vector<Applied> history;
        for (const Applied& result : applied_) {
            const OcclusionTicket& ticket = queries_[result.query].ticket;
            if (ticket.view() == view && ticket.object() == object &&
                (history.empty() || history.back().query < result.query)) {
                history.push_back(result);
            }
        }
        std::uint64_t later = frame_;
        for (std::uint32_t zeros = 0; zeros < limits_.zeros_to_hide; ++zeros) {
            if (history.empty() || !history.back().zero) {
                return false;
            }
            const std::uint64_t asked = queries_[history.back().query].ticket.frame();
            if (std::exchange(later, asked) > asked + limits_.window) {
                return false;
            }
            history.pop_back();
        }
        return true;
    }

    void check_visibility() {
        for (const auto& [view_id, view_revision] : book_.views) {
            for (const auto& [object_id, object_revision] : book_.objects) {
                const Revised view{view_id, view_revision};
                const Revised object{object_id, object_revision};
                const bool hidden = gate_.hidden(view, object);
                EXPECT_EQ(hidden, has_evidence(view, object)) << "in frame " << frame_;
                times_hidden_ += hidden ? 1 : 0;
            }
        }
    }

    std::mt19937 random_;
    OcclusionLimits limits_;
    OcclusionCoordinator gate_;
    RevisionBook book_;
    std::uint64_t frame_ = 0;
    std::uint64_t newest_object_ = 2;
    std::vector<Query> queries_;
    std::vector<Applied> applied_;
    Tally tally_{};
    std::uint64_t times_hidden_ = 0;
};

TEST(RandomOcclusion, AnObjectIsHiddenExactlyWhenCurrentValidEvidenceSaysSo) {
    OcclusionModel::Tally total{};
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        const OcclusionModel::Tally tally = OcclusionModel(seed).run(120);
        std::ranges::transform(total, tally, total.begin(), std::plus());
    }
    EXPECT_GT(std::ranges::min(total), 100U) << "some outcome was hardly exercised";
}

} // namespace
} // namespace stillframe::test
