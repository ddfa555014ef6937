#include "publish/stage.hpp"

#include <stillframe/resource/pbr.hpp>

#include <array>
#include <chrono>
#include <limits>

namespace stillframe::test {
namespace {

TEST(Percentiles, AreWithinOnePercentAtAnyScale) {
    for (const double scale : {1e-3, 1.0, 1e6}) {
        Distribution samples;
        for (int sample = 1000; sample >= 1; --sample) {
            samples.add(sample * scale);
        }
        EXPECT_NEAR(samples.p50(), 500 * scale, 5 * scale);
        EXPECT_NEAR(samples.p95(), 950 * scale, 9.5 * scale);
        EXPECT_NEAR(samples.p99(), 990 * scale, 9.9 * scale);
        EXPECT_EQ(samples.percentile(100), 1000 * scale);
        EXPECT_EQ(samples.percentile(0), scale);
        EXPECT_NEAR(samples.mean(), 500.5 * scale, 1e-9 * scale);
    }
}

TEST(Percentiles, ShowAHitchInOneFrameOfFiftyOnlyInTheTail) {
    Distribution samples;
    for (int frame = 0; frame < 100; ++frame) {
        samples.add(frame % 50 == 0 ? 80.0 : 0.0);
    }
    EXPECT_EQ(samples.p95(), 0.0);
    EXPECT_NEAR(samples.p99(), 80.0, 0.8);
}

TEST(Percentiles, IgnoreWhatIsNoMeasurement) {
    Distribution samples;
    samples.add(-1.0);
    samples.add(std::numeric_limits<double>::quiet_NaN());
    samples.add(std::numeric_limits<double>::infinity());
    EXPECT_EQ(samples.count(), 0U);
    EXPECT_EQ(samples.p99(), 0.0);
    EXPECT_EQ(samples.mean(), 0.0);
    samples.add(std::numeric_limits<double>::max());
    EXPECT_EQ(samples.p50(), std::numeric_limits<double>::max());
}

using RunReport = StageTest;

TEST_F(RunReport, LatencyRunsFromInputAndCountsOnlyCompletedFrames) {
    const auto an_hour_ago = std::chrono::steady_clock::now() - std::chrono::hours(1);
    Queue queue(publisher);
    for (const bool fail : {false, true}) {
        picture.on_consume = [fail](const Snapshot&) { return fail ? failure() : Result<>(); };
        ok(queue.push(seal(), payload, sounds.mark(), an_hour_ago));
        EXPECT_EQ(queue.publish_next()->completed(), !fail);
    }
    picture.on_consume = {};
    EXPECT_TRUE(publish(seal()).completed());

    const RunFigures figures = publisher.figures();
    EXPECT_EQ(figures.completed, 2U);
    EXPECT_EQ(figures.failed, 1U);
    EXPECT_EQ(figures.frame_milliseconds.count(), 1U);
    EXPECT_EQ(figures.latency_milliseconds.count(), 1U);
    EXPECT_GE(figures.latency_milliseconds.p50(), 3'600'000.0);
}

TEST_F(RunReport, MemoryCountsEveryLivePayloadAndEachResourceVersionOnce) {
    const auto triangle = [] {
        return ok(Mesh::create({.positions = {{0, 0, -5}, {1, 0, -5}, {0, 1, -5}}}));
    };
    const TextureRef texture =
        ok(Texture::create({.size = {8, 8}, .rgba = std::vector<std::uint8_t>(256)}));
    const std::array versions{triangle(), triangle()};
    const MeshId mesh = ok(scene.add_mesh(versions[0]));
    const MaterialId material =
        ok(scene.add_material(ok(make_material({.base_color_texture = {texture}}))));
    ok(scene.create({.appearance = {.mesh = mesh, .material = material}}));
    ok(scene.add_camera({}));

    Queue queue(publisher, {.capacity = 2});
    ok(push(queue));
    ok(scene.replace_mesh(mesh, versions[1]));
    const Snapshot second = seal();
    ok(queue.push(second, payload, sounds.mark()));

    MemoryMeter meter;
    picture.on_consume = [&](const Snapshot& first) {
        queue.measure(meter);
        meter.add(second);
        const MemoryTerms expected{.payloads = first.figures().payload.total() +
                                               second.figures().payload.total(),
                                   .upload = 1000,
                                   .resources = 2 * versions[0]->byte_size() + 256,
                                   .scratch = 50};
        EXPECT_EQ(meter.sample(1000, 50), expected);
        return Result<>();
    };
    EXPECT_TRUE(queue.publish_next()->completed());

    queue.measure(meter);
    const MemoryTerms later = meter.sample(0, 0);
    EXPECT_GT(later.payloads, 0U);
    EXPECT_EQ(later.resources, versions[1]->byte_size() + 256);
    EXPECT_EQ(meter.high_water().upload, 1000U);
}

} // namespace
} // namespace stillframe::test
