#include "gltf/loaded.hpp"
#include "scene/out_of_memory/failing_new.hpp"

#include <stillframe/gltf/level.hpp>

namespace stillframe::test {
namespace {

TEST(GltfLevelMemory, RunningOutAtAnyAllocationLeavesNoObject) {
    for (const char* name : {"character.glb", "pointed.glb"}) {
        const std::string bytes = sample_files().at(name);
        std::size_t allowed = 0;
        for (bool has_failed = true; has_failed; ++allowed) {
            const gltf::Asset asset = ok(load_bytes(bytes));
            Scene scene;
            Result<gltf::Level> level;
            {
                FailingNew failing(allowed, true);
                level = gltf::instantiate(scene, asset);
                has_failed = failing.has_failed();
            }
            if (!level) {
                ASSERT_TRUE(fails(level, ErrorCode::OutOfMemory)) << name << allowed;
                ASSERT_EQ(scene.object_count(), 0U) << name << allowed;
                level = gltf::instantiate(scene, asset);
            }
            ASSERT_TRUE(level) << name << allowed;
            ASSERT_EQ(scene.object_count(), asset.nodes().size() + 1) << name << allowed;
        }
        EXPECT_GT(allowed, 10U);
    }
}

} // namespace
} // namespace stillframe::test
