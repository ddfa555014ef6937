#include <stillframe/tbb/executor.hpp>

#include "support/stage.hpp"

namespace stillframe::test {
namespace {

TEST(TbbExecutor, SealsTheSameFrameAsTheCallingThreadAlone) {
    Stage stage;
    const ModelRef figure = figure_model(8, 2);
    for (int i = 0; i < 600; ++i) {
        const ObjectId id =
            ok(stage.scene.spawn(figure, {.position = {i % 30 - 15, 0, -40 - i / 30}}));
        ok(stage.scene.set_animation(id, {{1, i * 0.01}}));
    }
    const auto serial = contents_of(stage.seal());
    for (const std::size_t threads : {0U, 1U, 2U, 4U}) {
        TbbExecutor executor(threads);
        stage.preparer.set_settings({.executor = &executor, .min_task_nanoseconds = 1});
        const Snapshot frame = stage.seal();
        EXPECT_EQ(frame.figures().tasks > 0, threads > 1);
        EXPECT_EQ(frame.figures().fallbacks.rejected, 0U);
        EXPECT_TRUE(contents_of(frame) == serial);
    }
}

} // namespace
} // namespace stillframe::test
