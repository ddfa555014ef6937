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
    EXPECT_TRUE(refuses("render triangle.gltf -o ./triangle.gltf", "PNG"));
    EXPECT_TRUE(refuses("render triangle.gltf --stats ./triangle.gltf", "overwrite"));
    EXPECT_TRUE(refuses("render triangle.gltf -o a.jpg", "PNG"));
    EXPECT_TRUE(refuses("render triangle.gltf -o a.png --stats \"$PWD/a.png\"", "both name"));
}

TEST_F(Failures, AnOutputOverAModelsOwnTextureIsRefused) {
    succeed("render triangle.gltf --size 8x8 --frames 2 -o skins");
    const std::string texture = read("skins/0001.png");
    nlohmann::json gltf = triangle_gltf();
    gltf["images"][0]["uri"] = "skins/%30001.png";
    write("textured.gltf", gltf.dump());

    // No material uses the image, so it is never read.
    for (const char* command :
         {"render textured.gltf -o skins/0001.png", "render textured.gltf --frames 2 -o skins",
          "render textured.gltf --frames 2 -o new/../skins",
          "render textured.gltf --stats new/../skins/0001.png",
          "demo --blocks 1 --building textured.gltf -o skins/../skins/0001.png"}) {
        EXPECT_TRUE(refuses(std::string(command) + " --size 8x8", "overwrite skins/0001.png"))
            << command;
    }
    succeed("render textured.gltf --size 8x8 --frames 1 -o skins");
    EXPECT_EQ(read("skins/0001.png"), texture);
}

TEST_F(Failures, AnEmptySceneIsDrawnWithAWordAboutIt) {
    nlohmann::json gltf = triangle_gltf();
    gltf["scenes"][1] = nlohmann::json::object();
    gltf["scene"] = 1;
    write("empty.gltf", gltf.dump());
    const Exit exit = run("render empty.gltf --size 8x8 -o empty.png");
    EXPECT_EQ(exit.status, 0);
    EXPECT_EQ(exit.err,
              "stillframe: empty.gltf: the scene has nothing to draw; --scene chooses another\n");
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
