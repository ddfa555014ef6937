#include "viewer/sound.hpp"

#include "support/stage.hpp"

#include <stillframe/publish/frame_queue.hpp>

#include <SDL.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace stillframe::app {
namespace {

using test::ok;
using Stereo = std::vector<glm::vec2>;

Stereo next_second(Mixer& mixer, std::size_t block = Mixer::sample_rate) {
    Stereo samples(Mixer::sample_rate);
    for (std::size_t first = 0; first < samples.size(); first += block) {
        mixer.mix(std::span(samples).subspan(first, block));
    }
    return samples;
}

Stereo heard(const std::vector<Footstep>& steps, std::size_t block = Mixer::sample_rate) {
    Mixer mixer;
    for (const Footstep& step : steps) {
        mixer.play(step, {});
    }
    return next_second(mixer, block);
}

glm::vec2 energy(const Stereo& samples) {
    glm::vec2 sum{0};
    for (const glm::vec2& sample : samples) {
        sum += sample * sample;
    }
    return sum;
}

std::ptrdiff_t onset(const Stereo& samples, int ear, std::ptrdiff_t from = 0) {
    const auto sounds = [&](const glm::vec2& sample) { return sample[ear] != 0; };
    return std::find_if(samples.begin() + from, samples.end(), sounds) - samples.begin();
}

TEST(Footsteps, OneAtTheRightIsLouderAndSoonerInTheRightEar) {
    const Stereo right = heard({{.position = {4, 0, 0}}});
    EXPECT_GT(energy(right).y, 10 * energy(right).x);
    EXPECT_GT(energy(right).x, 0);
    EXPECT_LT(onset(right, 1), onset(right, 0));
    const glm::vec2 ahead = energy(heard({{.position = {0, 0, -4}}}));
    EXPECT_EQ(ahead.x, ahead.y);
}

TEST(Footsteps, TheyFadeWithDistanceAndAreSilentOutOfEarshot) {
    const auto at = [](double distance) {
        return energy(heard({{.position = {0, 0, distance}}})).x;
    };
    EXPECT_GT(at(3), 9 * at(9));
    EXPECT_GT(at(Mixer::earshot - 1), 0);
    EXPECT_EQ(at(Mixer::earshot + 1), 0);
}

TEST(Footsteps, ThoseThatArriveTogetherSoundAsFarApartAsTheyLanded) {
    const std::vector<Footstep> steps{{.time = 100.0}, {.time = 100.25}};
    const Stereo samples = heard(steps);
    EXPECT_EQ(onset(samples, 0, 10'000) - onset(samples, 0), Mixer::sample_rate / 4);
    EXPECT_TRUE(samples == heard(steps, 480)) << "the size of the device's blocks must not matter";
}

TEST(Footsteps, OneThatIsLateIsStillHeardWhole) {
    Mixer mixer;
    mixer.play({.time = 0.0}, {});
    const Stereo first = next_second(mixer);
    mixer.play({.time = 0.1}, {});
    EXPECT_TRUE(next_second(mixer) == first);
}

TEST(Footsteps, ACrowdNeverClipsAndMutingSilencesIt) {
    const auto clips = [](const glm::vec2& s) {
        return !(std::abs(s.x) <= 1 && std::abs(s.y) <= 1);
    };
    EXPECT_TRUE(std::ranges::none_of(heard(std::vector<Footstep>(10'000)), clips));
    Mixer mixer;
    mixer.set_muted(true);
    mixer.play({}, {});
    EXPECT_EQ(energy(next_second(mixer)).x, 0);
}

/// Chooses SDL's audio driver for one test.
class Speakers : public testing::Test {
protected:
    static void use(const char* driver) {
        SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, driver, SDL_HINT_OVERRIDE);
    }
    void TearDown() override { SDL_ClearHints(); }

    test::Stage stage;
};

TEST_F(Speakers, AStepOfADroppedFrameIsHeardFromWhereTheNextFramesCameraStands) {
    const auto file = std::filesystem::path(testing::TempDir()) /
                      ("footsteps-" + std::to_string(SDL_GetPerformanceCounter()));
    const auto recorded = [&] {
        Stereo samples(file_size(file) / sizeof(glm::vec2));
        std::ifstream(file, std::ios::binary)
            .read(reinterpret_cast<char*>(samples.data()), std::ssize(samples) * 8);
        return energy(samples);
    };
    use("disk");
    SDL_setenv("SDL_DISKAUDIOFILE", file.c_str(), 1);
    {
        Sound sound;
        ASSERT_TRUE(sound.audible());
        Publisher publisher(stage.preparer.id(), sound);
        FrameQueue queue(publisher, {.policy = QueuePolicy::Replace});
        ok(sound.post(stage.scene.generation(), {.position = {4, 0, 0}}));
        ok(queue.push(stage.seal(), sound.mark()));
        // Turned round, it has the step at its left.
        ok(stage.scene.set_transform(stage.camera, look_at({0, 0, 0}, {0, 0, 1})));
        ASSERT_EQ(ok(queue.push(stage.seal(), sound.mark())), Pushed::Replaced);
        ASSERT_TRUE(queue.publish_next()->completed());
        for (int tries = 0; tries < 6000 && recorded().y == 0; ++tries) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }
    EXPECT_GT(recorded().x, 10 * recorded().y);
    remove(file);
}

TEST_F(Speakers, WithNoDeviceEveryEventIsStillDelivered) {
    use("none");
    Sound sound;
    EXPECT_FALSE(sound.audible());
    Publisher publisher(stage.preparer.id(), sound);
    ok(sound.post(stage.scene.generation(), Footstep{}));
    EXPECT_TRUE(publisher.publish(stage.seal(), sound.mark()).completed());
    ok(sound.post(stage.scene.generation(), Footstep{}));
    ok(publisher.close());
    EXPECT_EQ(sound.delivered(), 2U);
}

} // namespace
} // namespace stillframe::app
