// What frames read, keep and bring back while the device is behind.

#include "slow_device.hpp"

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

/// The numbers that reached a draw by way of its palette, its transform and its material.
struct Numbers {
    std::uint32_t palette = 0;
    std::uint32_t transform = 0;
    std::uint32_t material = 0;

    friend bool operator==(const Numbers&, const Numbers&) = default;
    friend std::ostream& operator<<(std::ostream& out, const Numbers& numbers) {
        return out << numbers.palette << '/' << numbers.transform << '/' << numbers.material;
    }
};

/// Three cameras, far apart, each see one skinned pixel of their own. Its palette chooses its
/// column, its transform its row, and its material its red.
class NumberedFrames : public testing::Test {
protected:
    static constexpr std::uint32_t cameras = 3;
    static constexpr std::uint32_t frames = 6;

    NumberedFrames() {
        MeshDesc mesh = quad();
        mesh.influences = 1;
        mesh.joints.assign(4, 0);
        mesh.weights.assign(4, 1.0F);
        for (std::uint32_t i = 0; i < cameras; ++i) {
            dots.push_back(studio.add(mesh, {}));
            const CameraId camera = ok(studio.scene.add_camera(studio.lens, {{100.0 * i, 0, 5}}));
            outputs.push_back({.camera = camera, .read = {.color = true}});
        }
    }

    Snapshot seal(std::uint32_t frame) {
        for (std::uint32_t i = 0; i < cameras; ++i) {
            const auto number = static_cast<float>(frame + i);
            const Matrix3x4 joint{
                {{{0.25F, 0, 0, 0.25F * number}, {0, 0.25F, 0, 0}, {0, 0, 1, 0}}}};
            ok(studio.scene.set_palette(dots[i], {&joint, 1}, {{-1, -1, -1}, {4, 1, 1}}));
            ok(studio.scene.set_transform(dots[i],
                                          {{100.0 * i - 1.875, 1.875 - 0.25 * number, 0}}));
            ok(studio.scene.set_parameter(ok(studio.scene.material_of(dots[i])), "base_color",
                                          glm::vec4(number / 10, 1, 0, 1)));
        }
        return studio.frame();
    }

    /// Takes off what the camera's position among the outputs added to each number.
    static Numbers decode(const vulkan::Picture& picture, std::uint32_t camera) {
        for (std::uint32_t row = 0; row < picture.size.height; ++row) {
            for (std::uint32_t column = 0; column < picture.size.width; ++column) {
                if (const glm::vec4 color = color_at(picture, {column, row}); color.g == 1.0F) {
                    const auto material = static_cast<std::uint32_t>(std::lround(10 * color.r));
                    return {column - camera, row - camera, material - camera};
                }
            }
        }
        return {no_index, no_index, no_index};
    }

    /// What each frame showed, which must be the same from every camera.
    std::vector<Numbers> play(SlowDevice& device) {
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            ok(device->draw(seal(frame), outputs));
        }
        const std::vector<vulkan::Readback> views = device.finish();
        std::vector<Numbers> shown;
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            shown.push_back(decode(picture_of(views.at(frame * cameras)), 0));
            for (std::uint32_t i = 1; i < cameras; ++i) {
                EXPECT_EQ(decode(picture_of(views.at(frame * cameras + i)), i), shown.back());
            }
        }
        return shown;
    }

    const std::vector<Numbers> their_own{{0, 0, 0}, {1, 1, 1}, {2, 2, 2},
                                         {3, 3, 3}, {4, 4, 4}, {5, 5, 5}};
    PlainStudio studio;
    std::vector<ObjectId> dots;
    vulkan::Outputs outputs;
};

TEST_F(NumberedFrames, EachReadTheirOwnNumbersWhenTheRingWaits) {
    for (const bool strict : {false, true}) {
        SlowDevice device({.samples = 1, .upload = UploadPolicy::Wait}, strict);
        EXPECT_EQ(play(device), their_own);
        EXPECT_EQ(device.waits(), frames - 2);
        EXPECT_EQ(device->figures().upload.wait_milliseconds.count(), frames - 2);
    }
}

TEST_F(NumberedFrames, EachReadTheirOwnNumbersWhenTheRingGrows) {
    for (const bool strict : {false, true}) {
        SlowDevice device({.samples = 1, .upload = UploadPolicy::Grow}, strict);
        EXPECT_EQ(play(device), their_own);
        EXPECT_EQ(device.waits(), 0U);
        EXPECT_EQ(device->figures().upload.slots_added, frames - 2);
    }
}

TEST_F(NumberedFrames, ReadTheLastSubmittedPalettesAndAllElseOfTheirOwnUnderReuse) {
    const std::vector<Numbers> posed_as_the_second{{0, 0, 0}, {1, 1, 1}, {1, 2, 2},
                                                   {1, 3, 3}, {1, 4, 4}, {1, 5, 5}};
    for (const bool strict : {false, true}) {
        SlowDevice device({.samples = 1, .upload = UploadPolicy::Reuse}, strict);
        EXPECT_EQ(play(device), posed_as_the_second);
        EXPECT_EQ(device.waits(), 0U);
        EXPECT_EQ(device->figures().upload.palettes_reused, frames - 2);
    }
}

TEST_F(NumberedFrames, FindTheirReusedPalettesWhenAnotherCharacterHasLeft) {
    SlowDevice device({.samples = 1, .upload = UploadPolicy::Reuse});
    ok(device->draw(seal(0), outputs));
    ok(device->draw(seal(1), outputs));
    ok(studio.scene.set_settings(dots[0], {.visible = false}));
    ok(device->draw(seal(2), {outputs[2]}));
    EXPECT_EQ(decode(picture_of(device.finish().back()), 2), (Numbers{1, 2, 2}));
}

TEST_F(NumberedFrames, ReadLaterFramesNumbersWhenTheRingIsLeftUngated) {
    SlowDevice device;
    device.skip_waits();
    // Materials do not go through the ring.
    const std::vector<Numbers> the_last_two{{4, 4, 0}, {5, 5, 1}, {4, 4, 2},
                                            {5, 5, 3}, {4, 4, 4}, {5, 5, 5}};
    EXPECT_EQ(play(device), the_last_two);
}

TEST_F(NumberedFrames, ComeBackOneByOneWithTheirStampsAndNobodyWaits) {
    SlowDevice device({.samples = 1, .frames_in_flight = 3});
    std::vector<FrameId> sealed;
    for (const double time : {0.5, 1.5, 2.5}) {
        const Snapshot frame = studio.frame({.time = time});
        sealed.push_back(frame.id());
        ok(device->draw(frame, {outputs[2], outputs[0]}));
    }
    ok(device->poll());
    EXPECT_TRUE(device->take_readbacks().empty());

    for (std::size_t i = 0; i < sealed.size(); ++i) {
        device.leave_pending(2 - i);
        using vulkan::Readback;
        const auto stamped = [&](CameraId camera, std::uint32_t view) {
            return testing::AllOf(testing::Field(&Readback::frame, sealed[i]),
                                  testing::Field(&Readback::time, static_cast<double>(i) + 0.5),
                                  testing::Field(&Readback::camera, camera),
                                  testing::Field(&Readback::view, view));
        };
        EXPECT_THAT(device->take_readbacks(), testing::ElementsAre(stamped(outputs[2].camera, 3),
                                                                   stamped(outputs[0].camera, 1)));
    }
    EXPECT_EQ(device.waits(), 0U);
}

TEST(InFlight, ADroppedSceneLeavesItsDeviceCopiesUntilTheSubmissionCompletes) {
    SlowDevice device;
    std::weak_ptr<const Mesh> mesh;
    std::weak_ptr<const Texture> texture;
    std::weak_ptr<vulkan::Image> target;
    {
        PlainStudio studio;
        studio.add(quad(), {.base_color_texture = {red_texel(255)}});
        const Snapshot frame = studio.frame();
        const vulkan::ImageRef image = ok(device->create_image(studio.lens.size));
        mesh = frame.meshes()[0];
        texture = frame.textures()[0];
        target = image;
        ok(device->draw(frame, {{studio.camera, image, {}, {.color = true}}}));
    }
    ok(device->poll());
    EXPECT_TRUE(mesh.expired());
    EXPECT_TRUE(texture.expired());
    EXPECT_FALSE(target.expired());
    const vulkan::RendererFigures pending = device->figures();
    EXPECT_EQ(pending.resident_meshes, 1U);
    EXPECT_EQ(pending.resident_textures, 1U);
    EXPECT_GT(pending.upload.in_flight_bytes, 0U);

    EXPECT_EQ(pixels_of(picture_of(device.finish().at(0)), red), 16U);
    EXPECT_TRUE(target.expired());
    const vulkan::RendererFigures done = device->figures();
    EXPECT_EQ(done.memory.meshes, 0U);
    EXPECT_EQ(done.memory.textures, 0U);
    EXPECT_EQ(done.upload.in_flight_bytes, 0U);
}

/// That many indices, in strips from side to side that together fill the view.
MeshRef striped_tile(std::uint32_t indices) {
    const MeshDesc square = quad();
    const std::uint32_t strips = indices / 6;
    MeshDesc tile;
    for (std::uint32_t i = 0; i < indices; ++i) {
        const std::uint32_t strip = i / 6;
        const glm::vec3 corner = square.positions[square.indices[i % 6]];
        const float share =
            (static_cast<float>(strip) + corner.y + 0.5F) / static_cast<float>(strips);
        tile.positions.emplace_back(4 * corner.x, 4 * share - 2, 0);
    }
    return ok(Mesh::create(tile));
}

TEST(InFlight, ATileLoadedMidRunWaitsForNothingAndEachFrameIsWhollyOneTileOrTheOther) {
    PlainStudio studio;
    Scene& scene = studio.scene;
    const MeshId mesh = ok(scene.add_mesh(striped_tile(600)));
    const MaterialId shared_red = ok(scene.add_material(ok(make_material(unlit(red)))));
    const ObjectId tile = ok(scene.create({.appearance = {.mesh = mesh, .material = shared_red}}));
    ok(scene.create({.appearance = {.mesh = ok(scene.add_mesh(ok(Mesh::create(quad())))),
                                    .material = shared_red},
                     .transform = {{0, 0, 1}}}));
    SlowDevice device({.samples = 1, .frames_in_flight = 3});
    ok(device->draw(studio.frame(), studio.color()));
    const std::uint64_t staged = device->figures().staged_bytes;

    const Snapshot before = studio.frame();
    ok(scene.replace_mesh(mesh, striped_tile(6000)));
    ok(scene.set_material(tile, 0, ok(scene.add_material(ok(make_material(unlit(blue)))))));
    const Snapshot after = studio.frame();
    ok(device->draw(before, studio.color()));
    EXPECT_EQ(device->figures().staged_bytes, staged);
    ok(device->draw(after, studio.color()));
    EXPECT_GT(device->figures().staged_bytes, staged + 6000 * sizeof(glm::vec3));
    EXPECT_EQ(device->figures().completed_fence, 0U);
    EXPECT_EQ(device.waits(), 0U);

    const std::vector<vulkan::Readback> shown = device.finish();
    EXPECT_EQ(pixels_of(picture_of(shown.at(0)), red), 256U);
    EXPECT_EQ(pixels_of(picture_of(shown.at(1)), red), 256U);
    EXPECT_EQ(pixels_of(picture_of(shown.at(2)), blue), 240U);
    EXPECT_EQ(pixels_of(picture_of(shown.at(2)), red), 16U);
}

TEST(InFlight, ARendererThatIsDestroyedWithItsQueueHeldStillAnswers) {
    PlainStudio studio;
    const ObjectId sign = studio.add(quad(), {});
    ok(studio.preparer.request_pick(studio.scene, studio.camera, {8, 8}));
    ok(SlowDevice()->draw(studio.frame(), {{studio.camera}}));
    EXPECT_EQ(studio.preparer.take_picks(studio.scene).at(0).object, sign);
}

} // namespace
} // namespace stillframe::test
