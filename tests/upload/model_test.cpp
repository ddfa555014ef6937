#include "upload/fake_device.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace stillframe::test {
namespace {

/// Drives a ring at random from two queues. It keeps its own list of who is reading which bytes,
/// and checks every grant, every freed page and every finished read against that.
class RingModel {
public:
    RingModel(std::uint32_t seed, UploadPolicy policy) : random_(seed) {
        device_.on_wait = [this](Fence fence) { finish(fence); };
        device_.on_free = [this](const UploadPage* page) {
            for (const Read& read : reads_) {
                EXPECT_NE(&read.lease.page(), page) << "a page was freed under its reader";
            }
        };
        const UploadSettings settings{.slots = 1 + seed % 4,
                                      .slot_bytes = 512,
                                      .policy = policy,
                                      .budget_bytes = 16'384,
                                      .shrink_after = 1 + seed % 7};
        ring_ = ok(UploadRing::create(device_, settings));
        cache_ = ok(PaletteCache::create(device_, settings));
    }

    UploadFigures run(int steps) {
        for (int count = 0; count < steps && !testing::Test::HasFailure(); ++count) {
            step(below(2));
        }
        end(0, false);
        end(1, false);
        ok(ring_->drain());
        ok(cache_->ring().drain());
        EXPECT_TRUE(reads_.empty());
        const UploadFigures figures = cache_->figures(ring_->figures());
        EXPECT_EQ(figures.in_flight_bytes, 0U);
        EXPECT_EQ(figures.page_bytes, device_.live_bytes);
        return figures;
    }

private:
    struct Read {
        Lease lease;
        Fence reader;
        std::vector<std::byte> expected;
    };

    std::uint32_t below(std::uint64_t limit) {
        return static_cast<std::uint32_t>(random_() % limit);
    }

    void step(std::uint32_t queue) {
        if (!open_[queue]) {
            open_[queue].emplace(*ring_, *cache_, Fence{queue, submitted_[queue] + 1 + below(3)});
        }
        const std::uint32_t choice = below(20);
        if (choice < 6) {
            lease(open_[queue]->main);
        } else if (choice < 10) {
            upload_palettes(*open_[queue]);
        } else if (choice < 11) {
            join_other_queue(*open_[queue]);
        } else if (choice < 18) {
            end(queue, choice > 11);
        } else {
            const std::uint64_t done = ring_->timelines().completed(queue);
            const Fence reached{queue, done + below(submitted_[queue] - done + 1)};
            finish(reached);
            advance_both(*ring_, *cache_, reached);
        }
    }

    std::vector<std::byte> random_bytes(std::size_t size) { return filled(size, random_()); }

    void lease(Recording& recording) {
        const std::size_t size = below(10) == 0 ? below(3000) : below(200);
        const std::size_t alignment = std::size_t{1} << below(9);
        const Grant grant = below(2) == 0 ? ok(recording.try_lease(size, alignment))
                                          : ok(recording.lease(size, alignment));
        if (grant) {
            EXPECT_EQ(grant->offset() % alignment, 0U);
            const auto bytes = random_bytes(size);
            std::ranges::copy(bytes, ok(recording.bytes(*grant)).begin());
            granted(*grant, bytes);
        }
    }

    void upload_palettes(PosedRecording& both) {
        Recording& recording = both.main;
        const std::uint32_t character = below(8) / 7;
        const PaletteRun run{{character}, 0, 2 + 20 * character};
        const auto joints = random_bytes(run.joint_count * 48);
        const auto transforms = random_bytes(below(300));
        const BatchPart part{transforms, std::size_t{1} << below(9)};
        Lease slice;
        ok(recording.upload({&part, 1}, {&slice, 1}));
        EXPECT_EQ(slice.offset() % part.alignment, 0U);
        granted(slice, transforms);
        const Lease palettes = both.upload({joints, {&run, 1}}).lease;
        if (palettes.reused()) {
            EXPECT_EQ(contents(palettes), last_palettes_[character]);
            reads_.push_back({palettes, recording.fence(), last_palettes_[character]});
        } else {
            granted(palettes, joints);
            recorded_palettes_[recording.fence().queue][character] = joints;
        }
    }

    void join_other_queue(PosedRecording& both) {
        Recording& recording = below(2) == 0 ? both.main : both.poses;
        const UploadRing& ring = &recording == &both.main ? *ring_ : cache_->ring();
        const auto other = std::ranges::find_if(reads_, [&](const Read& read) {
            return read.lease.fence() != recording.fence() && ring.is_current(read.lease);
        });
        if (other != reads_.end()) {
            ok(recording.read(other->lease));
            reads_.push_back({other->lease, recording.fence(), other->expected});
        }
    }

    void granted(const Lease& lease, const std::vector<std::byte>& bytes) {
        for (const Read& read : reads_) {
            const Lease& other = read.lease;
            EXPECT_FALSE(&other.page() == &lease.page() &&
                         std::max(other.offset(), lease.offset()) <
                             std::min(other.offset() + other.size(), lease.offset() + lease.size()))
                << "granted bytes that fence " << read.reader.value << " is reading";
        }
        reads_.push_back({lease, lease.fence(), bytes});
    }

    void end(std::uint32_t queue, bool submit) {
        if (!open_[queue]) {
            return;
        }
        const Fence fence = open_[queue]->main.fence();
        const Palettes recorded = std::exchange(recorded_palettes_[queue], {});
        if (submit) {
            open_[queue]->submit();
            submitted_[queue] = fence.value;
            last_palettes_ = recorded == Palettes() ? last_palettes_ : recorded;
        } else {
            std::erase_if(reads_, [&](const Read& read) { return read.reader == fence; });
        }
        open_[queue].reset();
    }

    /// The device reads at the last possible moment.
    void finish(Fence fence) {
        EXPECT_LE(fence.value, submitted_[fence.queue]) << "a wait that would never end";
        std::erase_if(reads_, [&](const Read& read) {
            const bool done = read.reader.queue == fence.queue && read.reader.value <= fence.value;
            EXPECT_TRUE(!done || contents(read.lease) == read.expected);
            return done;
        });
    }

    using Palettes = std::array<std::vector<std::byte>, 2>; ///< By character.

    std::mt19937 random_;
    std::vector<Read> reads_;
    std::array<std::uint64_t, 2> submitted_{0, 0};
    std::array<Palettes, 2> recorded_palettes_;
    Palettes last_palettes_;
    FakeDevice device_;
    std::optional<UploadRing> ring_;
    std::optional<PaletteCache> cache_;
    std::array<std::optional<PosedRecording>, 2> open_;
};

TEST(RandomUploads, NoByteIsGrantedOrFreedWhileItHasAReader) {
    for (const auto policy : {UploadPolicy::Wait, UploadPolicy::Grow, UploadPolicy::Reuse}) {
        std::uint64_t waits = 0;
        std::uint64_t added = 0;
        std::uint64_t reused = 0;
        for (std::uint32_t seed = 0; seed < 28; ++seed) {
            SCOPED_TRACE(seed);
            const UploadFigures figures = RingModel(seed, policy).run(2000);
            waits += figures.wait_milliseconds.count();
            added += figures.slots_added;
            reused += figures.palettes_reused;
        }
        EXPECT_GT(waits, 100U);
        EXPECT_EQ(added > 100, policy != UploadPolicy::Wait);
        EXPECT_EQ(reused > 100, policy == UploadPolicy::Reuse);
    }
}

} // namespace
} // namespace stillframe::test
