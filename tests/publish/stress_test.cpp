#include "publish/stage.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <random>
#include <thread>

namespace stillframe::test {
namespace {

/// One thread's luck.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : random_(seed) {}

    bool one_in(std::uint32_t chances) { return random_() % chances == 0; }
    Result<> fail_one_in(std::uint32_t chances) { return one_in(chances) ? failure() : Result<>(); }
    void stall() {
        if (one_in(8)) {
            std::this_thread::sleep_for(std::chrono::microseconds(random_() % 50));
        }
    }

private:
    std::mt19937 random_;
};

/// One queue's life, with a producer and a consumer that each stall, fail and shut down at random.
class QueueLife : private Stage {
public:
    explicit QueueLife(std::uint32_t seed)
        : producer_dice_(seed), consumer_dice_(~seed),
          queue_(publisher, {1 + seed / 3 % 3, static_cast<QueuePolicy>(seed % 3)}) {
        picture.on_preflight = [this](const Snapshot&) { return consumer_dice_.fail_one_in(30); };
        picture.on_consume = [this](const Snapshot& frame) {
            EXPECT_GE(frame.id().scene, scene_at_start_) << "an older scene's frame was submitted";
            consumer_dice_.stall();
            return consumer_dice_.fail_one_in(30);
        };
        on_sound = [this](std::uint64_t /*sound*/) { return consumer_dice_.fail_one_in(30); };
    }

    RunFigures run() {
        std::jthread consumer([this] { consume(); });
        while (produce_one()) {
        }
        consumer.join();
        check_events();
        check_frames();
        return publisher.figures();
    }

    [[nodiscard]] std::uint64_t pushed() const { return pushed_; }

private:
    using Backlog = std::vector<Event<std::uint64_t>>;

    void maybe_shut_down(Dice& dice, Backlog& returned) {
        if (dice.one_in(1000)) {
            queue_.close();
        } else if (dice.one_in(1000)) {
            const auto [backlog] = queue_.abort();
            returned.insert(returned.end(), backlog.begin(), backlog.end());
        }
    }

    void consume() {
        do {
            maybe_shut_down(consumer_dice_, returned_to_consumer_);
            scene_at_start_ = {announced_scene_.load()};
        } while (queue_.publish_next());
    }

    bool produce_one() {
        Dice& dice = producer_dice_;
        dice.stall();
        maybe_shut_down(dice, returned_to_producer_);
        if (dice.one_in(40)) {
            ok(scene.clear());
            publisher.set_scene(scene.generation());
            announced_scene_ = scene.generation().value;
        }
        while (dice.one_in(2) && sounds.post(scene.generation(), posted_.size())) {
            posted_.push_back(scene.generation());
        }

        const Snapshot frame = seal();
        if (dice.one_in(30)) {
            publisher.cancel(frame.id());
            cancelled_beforehand_.push_back(frame.id().sequence);
        }
        if (const auto pushed = queue_.push(frame, payload, sounds.mark()); !pushed) {
            EXPECT_TRUE(fails(pushed, ErrorCode::QueueClosed));
            return false;
        }
        ++pushed_;
        if (dice.one_in(30)) {
            publisher.cancel(frame.id());
        }
        return true;
    }

    void check_events() {
        Backlog all = heard;
        all.insert(all.end(), returned_to_producer_.begin(), returned_to_producer_.end());
        all.insert(all.end(), returned_to_consumer_.begin(), returned_to_consumer_.end());
        ASSERT_EQ(all.size(), posted_.size());
        for (std::size_t index = 0; index < all.size(); ++index) {
            ASSERT_EQ(all[index].value, index);
            ASSERT_EQ(all[index].sequence, index + 1);
            ASSERT_EQ(all[index].scene, posted_[index]);
        }
    }

    void check_frames() {
        const Numbers& drawn = picture.frames;
        EXPECT_TRUE(std::ranges::adjacent_find(drawn, std::greater_equal()) == drawn.end());
        for (const std::uint64_t sequence : cancelled_beforehand_) {
            EXPECT_FALSE(std::ranges::binary_search(drawn, sequence));
        }
        const RunFigures ends = publisher.figures();
        EXPECT_EQ(ends.completed + ends.cancelled + ends.failed + ends.replaced + ends.dropped,
                  pushed_);
        EXPECT_EQ(payloads_alive(), 0);
    }

    Dice producer_dice_;
    Dice consumer_dice_;
    Queue queue_;
    std::atomic<std::uint64_t> announced_scene_{0};
    SceneGeneration scene_at_start_;
    std::vector<SceneGeneration> posted_;
    Numbers cancelled_beforehand_;
    Backlog returned_to_producer_;
    Backlog returned_to_consumer_;
    std::uint64_t pushed_ = 0;
};

TEST(QueueUnderStress, AHundredThousandFramesDeliverEveryEventOnceAndInOrder) {
    std::uint64_t frames = 0;
    std::uint64_t completed = 0;
    std::uint32_t seed = 0;
    for (; frames < 100'000 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        QueueLife life(seed);
        completed += life.run().completed;
        frames += life.pushed();
    }
    EXPECT_GT(completed, 10'000U);
    RecordProperty("shutdowns", static_cast<int>(seed));
}

} // namespace
} // namespace stillframe::test
