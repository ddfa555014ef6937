#include "slow_device.hpp"

#include <shove.glsl.hpp>

#include <set>
#include <thread>

namespace stillframe::test {
namespace {

constexpr vulkan::SimulatedCard roomy_card{.video_memory = 1 << 30, .mappable_memory = 256 << 20};

vulkan::Renderer on_card(vulkan::Probes probes = {},
                         const vulkan::RendererSettings& settings = {}) {
    probes.card = probes.card.value_or(roomy_card);
    return ok(vulkan::create_probed(validated(settings), std::move(probes)));
}

/// A sunlit floor, a ball that shadows it, and a lamp that is far away.
struct LampYard : Studio {
    LampYard() {
        lens.size = {32, 32};
        lens.cascades = {.count = 1, .distance = 8};
        add(quad(), {.base_color_texture = {red_texel(200)}}, {.scale = {4, 4, 1}});
        shine({.shadow_resolution = 64}, {-1, 0, 1});
    }

    [[nodiscard]] Snapshot everything() {
        ok(scene.set_camera(camera, lens));
        return ok(Preparer({.detail = DetailPolicy::Off}).prepare(scene, {.whole_scene = true}));
    }
    [[nodiscard]] vulkan::Outputs outputs() const {
        return {{.camera = camera, .read = {.color = true}}};
    }
    void bring_lamp() { ok(scene.set_transform(lamp, look_at({1, 0, 3}, {0, 0, 0}))); }

    ObjectId caster = add(ball(), {}, {.position = {-1, 0, 1}});
    Light spot{.kind = LightKind::Spot, .intensity = 9, .range = 6, .shadow_resolution = 64};
    LightId lamp = shine(spot, {500, 0, 3});
};

class TwoThreads final : public Executor {
public:
    [[nodiscard]] std::size_t concurrency() const override { return 2; }
    void run(std::size_t count, Task task) override {
        std::vector<std::jthread> threads;
        for (tasks_run += count; count > 0; --count) {
            threads.emplace_back(task, count - 1);
        }
    }

    std::size_t tasks_run = 0;
};

TEST(Stalls, OnAGpuNeitherLightsNorTexturesMakeAPipelineAndThePictureIsTheSame) {
    LampYard yard;
    vulkan::Renderer card = on_card();
    const auto draw = [&] {
        const Snapshot frame = yard.frame();
        const vulkan::Picture specialised = ok(shared_renderer().render(frame));
        const vulkan::Picture branched = ok(card.render(frame));
        for (std::size_t i = 0; i < branched.rgba.size(); ++i) {
            ASSERT_NEAR(branched.rgba[i], specialised.rgba[i], 1) << i;
        }
    };
    yard.bring_lamp();
    draw();
    const std::size_t pipelines = card.figures().pipelines;
    yard.spot.casts_shadows = false;
    ok(yard.scene.set_light(yard.lamp, yard.spot));
    draw();
    ok(yard.scene.destroy(yard.lamp));
    yard.add(ball(), {.emissive = {1, 1, 1}, .emissive_texture = {red_texel(90)}});
    draw();
    yard.lens.layers = 0;
    draw();
    EXPECT_EQ(card.figures().pipelines, pipelines);
}

TEST(Stalls, OnAGpuTheFirstLampToComeIntoViewMakesNoPipeline) {
    LampYard yard;
    vulkan::Renderer card = on_card();
    const vulkan::Picture before = ok(card.render(yard.frame()));
    const std::size_t pipelines = card.figures().pipelines;
    yard.bring_lamp();
    EXPECT_GT(differing_pixels(ok(card.render(yard.frame())), before), 50U);
    EXPECT_EQ(card.figures().pipelines, pipelines);
}

TEST(Stalls, AfterAWarmUpNoFrameCompilesOrUploadsWhateverComesIntoView) {
    LampYard yard;
    yard.lens.style.post.bloom = 0.3F;
    const ObjectId far_off = yard.add(
        ok(with_detail_levels(ok(Mesh::create(ball())))),
        ok(make_material({.surface = {AlphaMode::Mask}, .normal_texture = {red_texel(1)}})),
        {.position = {900, 0, 0}});
    const DecalId decal =
        ok(yard.scene.add_decal({ok(yard.scene.add_material({}))}, {.position = {900, 0, 0}}));
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1}));
    TwoThreads executor;
    ok(renderer.warm_up(yard.everything(), yard.outputs(), &executor));
    const vulkan::RendererFigures warm = renderer.figures();
    EXPECT_EQ(executor.tasks_run, 2U);
    EXPECT_GT(warm.pipelines, 10U);
    EXPECT_TRUE(renderer.take_readbacks().empty());

    const vulkan::Picture first = ok(renderer.render(yard.frame()));
    yard.bring_lamp();
    ok(yard.scene.set_transform(far_off, {.position = {1, 1, 1}}));
    ok(yard.scene.set_transform(decal, {}));
    ok(yard.preparer.request_pick(yard.scene, yard.camera, {8, 16}));
    EXPECT_GT(differing_pixels(ok(renderer.render(yard.frame())), first), 50U);
    EXPECT_EQ(yard.preparer.take_picks(yard.scene).at(0).object, yard.caster);
    EXPECT_EQ(renderer.figures().pipelines_in_frames, 0U);
    EXPECT_EQ(renderer.figures().staged_bytes, warm.staged_bytes);
}

TEST(Stalls, ASavedCacheIsUsedUnlessAnyByteOfItIsWrong) {
    PlainStudio studio;
    studio.add(quad(), unlit(green));
    const auto uses = [&](std::vector<std::byte> cache) {
        vulkan::Renderer renderer =
            ok(create_renderer({.samples = 1, .pipeline_cache = std::move(cache)}));
        EXPECT_EQ(color_at(ok(renderer.render(studio.frame())), {8, 8}), green);
        return renderer.figures().pipeline_cache_used;
    };
    const std::vector<std::byte> saved = ok(shared_renderer().pipeline_cache());
    EXPECT_TRUE(uses(saved));
    EXPECT_FALSE(uses({saved.begin(), saved.end() - 1}));
    EXPECT_FALSE(uses({saved.begin(), saved.begin() + 3}));
    // In turn: the checksum, the driver's own vendor number, and its last byte.
    for (const std::size_t at : {std::size_t{2}, std::size_t{16}, saved.size() - 1}) {
        std::vector<std::byte> damaged = saved;
        damaged[at] ^= std::byte{4};
        EXPECT_FALSE(uses(damaged)) << at;
    }
}

TEST(Stalls, UnderABudgetAnObjectIsRightOrAbsentAndAllArrive) {
    PlainStudio studio;
    for (int i = 0; i < 4; ++i) {
        studio.add(quad(), {.base_color_texture = {red_texel(60 + 60 * i)}},
                   {.position = {i - 1.5, 0, 0}});
    }
    const Shot whole = studio.shoot();
    vulkan::Renderer renderer = ok(create_renderer({.samples = 1, .upload_budget = 1}));
    std::size_t frames = 0;
    for (int shown = 0; shown < 4 && frames < 20; ++frames) {
        ok(renderer.draw(whole.frame, studio.color()));
        ok(renderer.wait_idle());
        const Shot shot{whole.frame, picture_of(renderer.take_readbacks().at(0))};
        const int before = std::exchange(shown, 0);
        for (const double x : {-1.5, -0.5, 0.5, 1.5}) {
            EXPECT_TRUE(shot.at(x, 0) == black || shot.at(x, 0) == whole.at(x, 0));
            shown += shot.at(x, 0) == black ? 0 : 1;
        }
        EXPECT_GE(shown, before);
        EXPECT_EQ(renderer.figures().uploads_postponed == 0, shown == 4);
    }
    EXPECT_EQ(frames, 8U);
}

TEST(Stalls, PerFrameDataLiesInMappableVideoMemoryWhereThereIsRoom) {
    using Heaps = std::set<std::uint32_t>;
    using enum vulkan::MemoryUse;
    for (const auto& [mappable, frame_heap] : {std::pair{256U << 20, 2U}, {0, 1}, {4096, 1}}) {
        std::map<vulkan::MemoryUse, Heaps> heaps;
        vulkan::Renderer card =
            on_card({.on_block = [&](auto use, auto heap) { heaps[use].insert(heap); },
                     .card = {{.video_memory = 1 << 30, .mappable_memory = mappable}}},
                    {.samples = 1});
        PlainStudio studio;
        studio.add(quad(), unlit(green));
        EXPECT_EQ(color_at(ok(card.render(studio.frame())), {8, 8}), green);
        EXPECT_EQ(heaps[Frame], Heaps{frame_heap}) << mappable;
        EXPECT_EQ(heaps[Geometry], Heaps{0});
        EXPECT_EQ(heaps[Images], Heaps{0});
        EXPECT_EQ(heaps[Staging], Heaps{1});
        EXPECT_EQ(heaps[Readback], Heaps{1});
    }
}

TEST(Stalls, ASteadyFrameAllocatesNothingAndWritesNoDescriptorEvenWithALargeReadback) {
    LampYard yard;
    yard.lens.size = {512, 512};
    yard.lens.style.post.fxaa = true;
    // Its blocks of mapped memory are 4 MiB, which these normals outgrow.
    vulkan::Renderer card = on_card({.card = {{1 << 30, 32 << 20}}}, {.samples = 1});
    const auto play = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            ok(yard.scene.set_transform(yard.caster, {.position = {-1, 0.1 * frame, 1}}));
            ok(card.draw(yard.frame(), {{.camera = yard.camera, .read = {true, true, true}}}));
            ok(card.wait_idle());
            EXPECT_EQ(card.take_readbacks().size(), 1U);
        }
        return card.figures();
    };
    const vulkan::RendererFigures early = play(3);
    const vulkan::RendererFigures late = play(3);
    EXPECT_GT(early.descriptor_sets_written, 0U);
    EXPECT_EQ(late.descriptor_sets_written, early.descriptor_sets_written);
    EXPECT_EQ(late.device_allocations, early.device_allocations);
}

TEST(Stalls, AMeshAndATextureThatChangeInEveryFrameCostTheirOwnBytes) {
    LampYard yard;
    const MeshDesc cloth = ball();
    const MeshId mesh = ok(yard.scene.add_mesh(ok(Mesh::create(cloth))));
    const MaterialId material = ok(yard.scene.add_material({}));
    ok(yard.scene.create({{.mesh = mesh, .material = material}}));
    vulkan::Renderer card = on_card({}, {.samples = 1});
    const auto change = [&] {
        const TextureDesc video{.size = {64, 64}, .rgba = std::vector<std::uint8_t>(4 * 64 * 64)};
        ok(yard.scene.replace_mesh(mesh, ok(Mesh::create(cloth))));
        ok(yard.scene.replace_material(
            material, ok(make_material({.base_color_texture = {ok(Texture::create(video))}}))));
        ok(card.render(yard.frame()));
        return card.figures();
    };
    change();
    const vulkan::RendererFigures before = change();
    const vulkan::RendererFigures after = change();
    const std::size_t own = 44 * cloth.positions.size() + 4 * cloth.indices.size() + 4 * 64 * 64;
    EXPECT_LE(after.staged_bytes - before.staged_bytes, own + 44);
    EXPECT_LT(after.upload_bytes, own + 4096);
    EXPECT_EQ(after.device_allocations, before.device_allocations);
    EXPECT_EQ(after.pipelines, before.pipelines);
    EXPECT_EQ(after.descriptor_sets_written, before.descriptor_sets_written + 1);
}

TEST(Stalls, AShadowMapIsDrawnAgainOnlyWhenItsLightOrItsCastersChange) {
    LampYard yard;
    yard.bring_lamp();
    MeshDesc morphing = quad();
    morphing.morph_targets = {{.positions = std::vector(4, glm::vec3(0, 1, 0))}};
    const ObjectId blind = yard.add(morphing, {}, {.position = {0, -1, 0.5}});
    vulkan::Renderer renderer = ok(create_renderer());
    double time = 0;
    const auto maps_drawn = [&] {
        const Snapshot frame = yard.frame({.time = time += 0.25});
        // The shared renderer's atlas is given something else to hold, so it draws every map.
        LampYard other;
        static_cast<void>(other.shoot());
        EXPECT_EQ(differing_pixels(ok(renderer.render(frame)), ok(shared_renderer().render(frame))),
                  0U);
        return renderer.figures().shadow_maps_drawn;
    };
    EXPECT_EQ(maps_drawn(), 2U);
    EXPECT_EQ(maps_drawn(), 0U);

    ok(yard.scene.set_parameter(ok(yard.scene.material_of(yard.caster)), "roughness", 0.2F));
    yard.spot.intensity = 20;
    ok(yard.scene.set_light(yard.lamp, yard.spot));
    EXPECT_EQ(maps_drawn(), 0U);

    ok(yard.scene.set_transform(yard.lamp, look_at({1, 1, 3}, {0, 0, 0})));
    EXPECT_EQ(maps_drawn(), 1U);
    EXPECT_EQ(maps_drawn(), 0U);

    for (const float step : {0.5F, 1.0F}) {
        ok(yard.scene.set_transform(yard.caster, {.position = {-1, step, 1}}));
        EXPECT_EQ(maps_drawn(), 2U);
        ok(yard.scene.set_morph_weights(blind, {&step, 1}));
        EXPECT_EQ(maps_drawn(), 2U);
        EXPECT_EQ(maps_drawn(), 0U);
    }

    yard.add(ok(Mesh::create(quad())), Material(ok(vulkan::make_layout(shaders::shove_glsl))),
             {.position = {-3, 0, 1}});
    EXPECT_EQ(maps_drawn(), 2U);
    EXPECT_EQ(maps_drawn(), 2U);
}

TEST(Stalls, DepthIsStoredOnlyForWhatReadsIt) {
    std::array<int, 2> stored{};
    vulkan::Renderer card = on_card({.on_attachment = [&](bool is_depth, bool kept) {
        stored[is_depth ? 1 : 0] += kept ? 1 : 0;
    }});
    PlainStudio studio;
    studio.add(quad(), {});
    const auto colors_and_depths = [&](vulkan::Output output) {
        stored = {};
        output.camera = studio.camera;
        ok(card.draw(studio.frame(), {output}));
        return stored;
    };
    // One depth is always the empty shadow atlas's, of a single texel.
    EXPECT_EQ(colors_and_depths({.read = {.color = true}}), (std::array{2, 1}));
    EXPECT_EQ(colors_and_depths({.read = {.depth = true}}), (std::array{1, 1}));
    const auto reads_depth = [](vulkan::Canvas& canvas) { static_cast<void>(canvas.depth()); };
    EXPECT_EQ(colors_and_depths({.read = {.color = true}, .passes = {{.draw = reads_depth}}}),
              (std::array{3, 2}));
}

} // namespace
} // namespace stillframe::test
