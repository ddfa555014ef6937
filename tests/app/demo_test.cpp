#include "app/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stillframe::test {
namespace {

class Demo : public Program {
protected:
    struct Film {
        std::vector<Png> frames;
        nlohmann::json stats;

        /// In the frame where they differ most.
        [[nodiscard]] double difference(const Film& other) const {
            double most = 0;
            for (std::size_t i = 0; i < frames.size(); ++i) {
                most = std::max(most, frames[i].difference(other.frames.at(i)));
            }
            return most;
        }
    };

    static constexpr const char* small_town =
        "demo --blocks 2 --walkers 40 --size 160x90 --stats stats.json";

    nlohmann::json stats() const { return nlohmann::json::parse(read("stats.json")); }

    Film film(int frames, const std::string& options) const {
        succeed(fmt::format("{} --frames {} -o film {}", small_town, frames, options));
        Film made{.stats = stats()};
        for (int i = 0; i < frames; ++i) {
            made.frames.push_back(png(fmt::format("film/{:04}.png", i)));
        }
        return made;
    }
};

TEST_F(Demo, PrintsTheFramesFiguresAndWritesThemAsJson) {
    EXPECT_NE(succeed(small_town).find("retained of"), std::string::npos);
    EXPECT_EQ(png("town.png").size, (Extent{160, 90}));
    const nlohmann::json figures = stats();
    EXPECT_EQ(figures["frames"]["produced"], 1);
    EXPECT_EQ(figures["frames"]["completed"], 1);
    EXPECT_GT(figures["objects"]["source"], figures["objects"]["retained"]);
    EXPECT_GT(figures["triangles_drawn"], 10'000);
    EXPECT_GT(figures["frame_ms"]["p99"], figures["prepare_ms"]["p50"]);
    EXPECT_GT(figures["cpu_ms"]["mean"], figures["prepare_ms"]["mean"]);
    EXPECT_LT(figures["cpu_ms"]["mean"], figures["frame_ms"]["mean"]);
    EXPECT_GT(figures["memory_high_water"]["resources"], 0);
    EXPECT_EQ(figures["upload"]["refusals"], 0);
}

TEST_F(Demo, PicturesAreTheSameWithAnyNumberOfWorkers) {
    // A smaller crowd is not worth a task.
    const std::string crowded = "--walkers 4000 --workers ";
    const Film serial = film(2, crowded + "0");
    EXPECT_GT(serial.frames[0].difference(serial.frames[1]), 0.1);
    EXPECT_EQ(film(2, crowded + "1").difference(serial), 0);
    const Film parallel = film(2, crowded + "4");
    EXPECT_GT(parallel.stats["tasks"], 0);
    EXPECT_EQ(parallel.difference(serial), 0);
}

TEST_F(Demo, CullingChangesNoPixel) {
    const Film culled = film(1, "--lod off");
    const Film whole = film(1, "--lod off --culling off");
    EXPECT_EQ(culled.difference(whole), 0);
    EXPECT_EQ(whole.stats["objects"]["retained"], whole.stats["objects"]["source"]);
    EXPECT_LT(culled.stats["triangles_drawn"], whole.stats["triangles_drawn"]);
}

TEST_F(Demo, TheTownLooksTheSameTenThousandKilometresOut) {
    const std::string flat = "--lod off --shading base-color ";
    EXPECT_LE(film(1, flat + "--origin 1e7,0,-1e7").difference(film(1, flat)), 0.001);
}

TEST_F(Demo, ALaterStartGivesTheSameFramesEvenWhileRebuilding) {
    const Film whole = film(3, "--rebuild 5 --lod off --fps 4");
    EXPECT_EQ(
        film(1, "--rebuild 5 --lod off --fps 4 --time 0.5").frames[0].difference(whole.frames[2]),
        0);
}

TEST_F(Demo, ASlowDeviceChangesNoPixel) {
    const Film prompt = film(5, "");
    for (const std::string policy :
         {"--pipeline off --upload wait", "--pipeline off --upload grow",
          "--pipeline wait --upload wait", "--pipeline wait --upload grow"}) {
        const Film delayed = film(5, "--device-delay 60 --validate " + policy);
        EXPECT_EQ(delayed.difference(prompt), 0) << policy;
    }
}

TEST_F(Demo, ExactOcclusionChangesNoPixel) {
    for (const std::string path : {"--path street", "--path cuts --rebuild 5"}) {
        const Film off = film(14, path + " --occlusion off");
        for (const std::string pipeline : {" --pipeline off", " --pipeline wait"}) {
            const Film exact = film(14, path + pipeline);
            EXPECT_EQ(exact.difference(off), 0) << path << pipeline;
            EXPECT_GT(exact.stats["occlusion"]["applied_occluded"], 0) << path << pipeline;
            EXPECT_EQ(exact.stats["occlusion"]["too_old"], 0) << path << pipeline;
        }
    }
}

TEST_F(Demo, CompilesNothingInAFrameThroughCutsRebuildsAndAPick) {
    const nlohmann::json pipelines =
        film(22, "--path cuts --rebuild 5 --pick 80,45").stats["pipelines"];
    EXPECT_GT(pipelines["warm_up"], 0);
    EXPECT_EQ(pipelines["in_frames"], 0);
}

TEST_F(Demo, EveryFootstepIsDeliveredWhateverBecomesOfItsFrame) {
    for (const std::string pipeline : {"off", "wait", "replace", "drop"}) {
        succeed(fmt::format("{} --frames 8 --device-delay 20 --upload reuse --pipeline {}",
                            small_town, pipeline));
        const nlohmann::json figures = stats();
        const nlohmann::json& frames = figures["frames"];
        EXPECT_GT(figures["events"]["emitted"], 10) << pipeline;
        EXPECT_EQ(figures["events"]["delivered"], figures["events"]["emitted"]) << pipeline;
        EXPECT_EQ(frames["completed"].get<int>() + frames["replaced"].get<int>() +
                      frames["dropped"].get<int>(),
                  8)
            << pipeline;
    }
}

TEST_F(Demo, BuildsFromTheUsersOwnModels) {
    const Film own =
        film(1, "--building triangle.gltf --walker triangle.gltf --shading base-color");
    const auto red = std::ranges::count(own.frames[0].pixels, Png::Pixel{255, 0, 0, 255});
    EXPECT_GT(red, 160 * 90 / 20);
}

} // namespace
} // namespace stillframe::test
