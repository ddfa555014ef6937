#pragma once

#include "support/results.hpp"

#include <stillframe/upload/palette_cache.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace stillframe::test {

/// Pages on the heap, and waits that end at once.
class FakeDevice : public UploadBackend {
public:
    Result<std::unique_ptr<UploadPage>> allocate(std::size_t bytes) override {
        if (allocation_error) {
            return tl::unexpected(Error{*allocation_error, "no page today"});
        }
        ++pages_made;
        return std::make_unique<HeapPage>(*this, bytes);
    }

    Result<> wait(Fence fence) override {
        if (wait_error) {
            return tl::unexpected(Error{*wait_error, "no wait today"});
        }
        waits.push_back(fence);
        on_wait(fence);
        return {};
    }

    std::optional<ErrorCode> allocation_error;
    std::optional<ErrorCode> wait_error;
    std::function<void(Fence)> on_wait = [](Fence /*fence*/) {};
    std::function<void(const UploadPage*)> on_free = [](const UploadPage* /*page*/) {};

    std::vector<Fence> waits;
    std::size_t pages_made = 0;
    std::size_t live_bytes = 0;

private:
    class HeapPage final : public UploadPage {
    public:
        HeapPage(FakeDevice& device, std::size_t size) : device_(device), bytes_(size) {
            device_.live_bytes += size;
        }
        ~HeapPage() override {
            device_.on_free(this);
            device_.live_bytes -= bytes_.size();
        }
        std::span<std::byte> bytes() override { return bytes_; }

    private:
        FakeDevice& device_;
        std::vector<std::byte> bytes_;
    };
};

/// What a draw would read.
inline std::vector<std::byte> contents(const Lease& lease) {
    const auto bytes = lease.page().bytes().subspan(lease.offset(), lease.size());
    return {bytes.begin(), bytes.end()};
}

inline std::vector<std::byte> filled(std::size_t size, std::uint64_t value) {
    std::vector<std::byte> bytes(size, static_cast<std::byte>(value));
    return bytes;
}

/// A host's recordings for one submission. Its palettes go to the cache only under `Reuse`.
struct PosedRecording {
    PosedRecording(UploadRing& main_ring, PaletteCache& palette_cache, Fence fence)
        : ring(&main_ring), cache(&palette_cache), main(ok(ring->begin(fence))),
          poses(ok(cache->ring().begin(fence))) {}

    PaletteSlice upload(const PaletteBatch& palettes) {
        if (ring->settings().policy == UploadPolicy::Reuse) {
            return ok(cache->upload(poses, palettes));
        }
        cache->forget();
        return {ok(main.upload(palettes.joints))};
    }
    void submit() {
        ok(main.submit());
        ok(cache->submit(poses));
    }
    void abandon() {
        main.abandon();
        poses.abandon();
    }

    UploadRing* ring;
    PaletteCache* cache;
    Recording main;
    Recording poses;
};

/// Either ring may have waited past that fence already.
inline void advance_both(UploadRing& ring, PaletteCache& cache, Fence completed) {
    for (UploadRing* each : {&ring, &cache.ring()}) {
        if (!each->timelines().reached(completed)) {
            ok(each->advance(completed));
        }
    }
}

/// A ring of three slots of 1 KiB on queue 0, until a test says otherwise.
class RingTest : public testing::Test {
protected:
    void configure(UploadSettings settings) {
        settings.slot_bytes = 1024;
        ring = ok(UploadRing::create(device, settings));
        cache = ok(PaletteCache::create(device, settings));
    }

    Recording begin(std::uint64_t fence) { return ok(ring.begin({0, fence})); }
    void complete(std::uint64_t fence) { ok(ring.advance({0, fence})); }

    Lease submit_frame(std::uint64_t fence, std::size_t size = 64) {
        Recording recording = begin(fence);
        const Lease lease = ok(recording.upload(filled(size, fence)));
        ok(recording.submit());
        return lease;
    }

    void submit_frames(std::uint64_t first, std::uint64_t last) {
        for (std::uint64_t fence = first; fence <= last; ++fence) {
            submit_frame(fence);
        }
    }

    FakeDevice device;
    UploadRing ring = ok(UploadRing::create(device, {.slot_bytes = 1024}));
    PaletteCache cache = ok(PaletteCache::create(device, {.slot_bytes = 1024}));
};

} // namespace stillframe::test
