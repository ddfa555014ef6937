#include "slow_device.hpp"

#include <malloc.h>

// A sanitizer has a heap of its own.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace stillframe::test {
namespace {

std::size_t heap_in_use() {
    if (__sanitizer_get_current_allocated_bytes != nullptr) {
        return __sanitizer_get_current_allocated_bytes();
    }
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

TEST(Memory, IsFlatOverFiveThousandFramesOfNewMeshesTexturesAndMaterials) {
    PlainStudio studio({4, 4});
    Scene& scene = studio.scene;
    const MeshDesc square = quad();
    const MaterialId material = ok(scene.add_material({}));
    std::vector<MeshId> meshes;
    for (int i = 0; i < 32; ++i) {
        meshes.push_back(ok(scene.add_mesh(ok(Mesh::create(square)))));
        ok(scene.create({.appearance = {.mesh = meshes.back(), .material = material}}));
    }
    const auto play = [&](vulkan::Renderer& renderer, std::size_t frames) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            for (const MeshId mesh : meshes) {
                ok(scene.replace_mesh(mesh, ok(Mesh::create(square))));
            }
            ok(scene.replace_material(
                material, ok(make_material({.base_color_texture = {red_texel(frame)}}))));
            ok(renderer.draw(studio.frame(), studio.color()));
            static_cast<void>(renderer.take_readbacks());
        }
        ok(renderer.wait_idle());
        return renderer.figures();
    };

    vulkan::Renderer checked = ok(create_renderer({.samples = 1}));
    EXPECT_EQ(play(checked, 200).resident_meshes, 32U);

    // The long run has no validation layer, since version 1.3.239 itself keeps 1.6 KB a frame.
    vulkan::Renderer bare = ok(vulkan::Renderer::create({.samples = 1}));
    // SwiftShader remembers the last thousand images that it sampled, so those come first.
    const vulkan::RendererFigures early = play(bare, 1200);
    const std::size_t early_heap = heap_in_use();
    const vulkan::RendererFigures late = play(bare, 4800);
    EXPECT_EQ(late.resident_meshes, 32U);
    EXPECT_EQ(late.resident_textures, 1U);
    EXPECT_EQ(late.memory.allocated, early.memory.allocated);
    EXPECT_EQ(late.upload.page_bytes, early.upload.page_bytes);
    EXPECT_GT(late.staged_bytes, 4 * early.staged_bytes);
    // The driver's heap is in it too. A leak of 64 bytes a frame would exceed this.
    EXPECT_LT(heap_in_use(), early_heap + std::size_t{4800} * 64);
}

TEST(Memory, ShrinksBackByItselfAfterHalfAMillionObjects) {
    PlainStudio studio({4, 4});
    const ObjectDesc speck{
        .appearance = {.mesh = ok(studio.scene.add_mesh(ok(Mesh::create(
                           {.positions = {{0, 0, 0}, {0, 0.01F, 0}, {0.01F, 0, 0}}})))),
                       .material = ok(studio.scene.add_material({}))}};
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    const auto add = [&](std::size_t count) {
        std::vector<ObjectId> specks(count);
        ok(studio.scene.create(std::vector(count, speck), specks));
        return specks;
    };
    const auto play = [&](std::size_t frames) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            ok(renderer.render(studio.frame()));
        }
        return renderer.figures();
    };

    add(1000);
    const vulkan::RendererFigures before = play(70); // By then the spare blocks have gone.
    const std::vector<ObjectId> crowd = add(499'000);
    const vulkan::RendererFigures spike = play(1);
    const std::size_t retained = studio.preparer.retained_bytes();
    studio.preparer.drain_feedback(studio.scene);
    EXPECT_EQ(studio.preparer.device_figures(studio.camera).value().latest.triangles, 500'000U);
    EXPECT_GT(spike.memory.instances, 500'000 * sizeof(Matrix3x4));
    EXPECT_GT(spike.memory.allocated, before.memory.allocated);

    ok(studio.scene.destroy(crowd));
    const vulkan::RendererFigures after = play(200);
    EXPECT_EQ(after.upload.page_bytes, before.upload.page_bytes);
    EXPECT_LT(after.memory.instances, 2 * before.memory.instances);
    EXPECT_EQ(after.memory.allocated, before.memory.allocated);
    EXPECT_LT(studio.preparer.retained_bytes(), retained / 20);
}

} // namespace
} // namespace stillframe::test
