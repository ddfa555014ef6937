#include "app/program.hpp"

namespace stillframe::test {
namespace {

using Failures = Program;

TEST_F(Failures, ABadValueIsRefusedByTheNameOfItsOption) {
    for (const std::string option : {"--size=0x10",      "--size=10",
                                     "--size=99999x1",   "--samples=3",
                                     "--time=nan",       "--time=inf",
                                     "--frames=0",       "--frames=-1",
                                     "--frames=2.5",     "--fps=0",
                                     "--eye=1,2",        "--eye=1,2,3,4",
                                     "--target=1,nan,3", "--fov=180",
                                     "--shading=flat",   "--background=#12345g",
                                     "--workers=-1",     "--device-delay=1e99",
                                     "--pick=1280,0",    "--blocks=0",
                                     "--walkers=many",   "--origin=1e400,0,0"}) {
        EXPECT_TRUE(refuses("demo --blocks 1 " + option, option.substr(0, option.find('='))));
    }
}

TEST_F(Failures, AMissingCommandOrUnknownOptionIsNamed) {
    EXPECT_TRUE(refuses("", "--help"));
    EXPECT_TRUE(refuses("paint", "paint"));
    EXPECT_TRUE(refuses("render triangle.gltf --sparkle", "--sparkle"));
    EXPECT_TRUE(refuses("render triangle.gltf --eye 1,2,3 --target 1,2,3", "same point"));
}

TEST_F(Failures, AFileThatCannotBeLoadedIsNamed) {
    write("cut.gltf", triangle_gltf().dump().substr(0, 200));
    EXPECT_TRUE(refuses("render absent.glb -o new/a.png", "absent.glb"));
    EXPECT_TRUE(refuses("info cut.gltf", "cut.gltf"));
    EXPECT_TRUE(refuses("demo --walker cut.gltf", "cut.gltf"));
}

TEST_F(Failures, AnUnknownChoiceListsTheKnownOnes) {
    EXPECT_TRUE(refuses("render triangle.gltf --animation Run", "Slide"));
    EXPECT_TRUE(refuses("render triangle.gltf --camera 1", "Front"));
    EXPECT_TRUE(refuses("render triangle.gltf --scene 3", "triangle.gltf"));
}

TEST_F(Failures, AnOutputOfTheWrongKindOrOverTheModelIsRefused) {
    write("folder/note", "");
    EXPECT_TRUE(refuses("render triangle.gltf -o folder", "folder"));
    EXPECT_TRUE(refuses("render triangle.gltf --frames 2 -o folder/note", "folder/note"));
    EXPECT_TRUE(refuses("render triangle.gltf -o ./triangle.gltf", "overwrite"));
    EXPECT_TRUE(refuses("render triangle.gltf -o a.jpg", "PNG"));
    EXPECT_TRUE(refuses("render triangle.gltf -o a.png --stats \"$PWD/a.png\"", "both name"));
}

TEST_F(Failures, WithNoDriverEarlierOutputIsUntouched) {
    write("old.png", "earlier");
    EXPECT_TRUE(refuses("render triangle.gltf -o old.png --stats new/stats.json", "Vulkan",
                        "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json"));
    EXPECT_EQ(read("old.png"), "earlier");
}

TEST_F(Failures, ASequenceThatFailsPartWayChangesNoFrame) {
    write("frames/0000.png", "earlier");
    write("frames/0002.png/obstacle", "");
    for (const std::string pipeline : {"off", "wait"}) {
        EXPECT_TRUE(refuses("render triangle.gltf --size 16x16 --frames 12 -o frames --pipeline " +
                                pipeline,
                            "0002.png"));
        EXPECT_EQ(read("frames/0000.png"), "earlier");
    }
}

} // namespace
} // namespace stillframe::test
