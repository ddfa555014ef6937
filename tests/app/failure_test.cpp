#include "app/program.hpp"

#include <fmt/format.h>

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
                                     "--walkers=many",   "--origin=1e400,0,0",
                                     "--eye=1e16,0,0",   "--origin=0,0,1e15",
                                     "--root=absent",    "--root=triangle.gltf"}) {
        EXPECT_TRUE(refuses("demo --blocks 1 " + option, option.substr(0, option.find('='))));
    }
}

TEST_F(Failures, OptionsThatAreBadTogetherAreNamed) {
    EXPECT_TRUE(refuses("demo --blocks 1 --origin 9e14,0,0 --eye 9e14,0,0", "--eye and --origin"));
    EXPECT_TRUE(refuses("render triangle.gltf --eye 6e14,-6e14,0", "--eye"));
    EXPECT_TRUE(refuses("render triangle.gltf --eye 1e-300,0,0 --target 0,0,0", "same point"));
    EXPECT_TRUE(refuses("render triangle.gltf --device absent", "--device"));
    nlohmann::json gltf = triangle_gltf();
    gltf["nodes"][0]["scale"] = {1e12, 1e12, 1e12};
    gltf["scenes"][0]["nodes"] = {0};
    write("vast.gltf", gltf.dump());
    EXPECT_TRUE(refuses("render vast.gltf --fov 0.001", "--fov"));
    EXPECT_TRUE(refuses("demo --building ''", "--building"));
}

TEST_F(Failures, AModelThatReadsOutsideItsFolderNeedsTheRootThatIsNamed) {
    succeed("render triangle.gltf --size 8x8 -o photos/private.png");
    nlohmann::json gltf = triangle_gltf();
    gltf["images"][0]["uri"] = "../photos/private.png";
    gltf["textures"][0]["source"] = 0;
    gltf["materials"][0]["emissiveTexture"]["index"] = 0;
    write("upload/m.gltf", gltf.dump());
    const std::string root = "--root " + std::filesystem::canonical(path(".")).string();
    for (const std::string command :
         {"info", "render --size 8x8", "demo --size 8x8 --blocks 1 --walkers 0 --building"}) {
        EXPECT_TRUE(refuses(command + " upload/m.gltf", root + " "));
        succeed(fmt::format("{} upload/m.gltf {}", command, root));
    }
    succeed("info upload/m.gltf --root photos");
}

TEST_F(Failures, ATinyFileThatAsksForVastWorkIsRefusedUnlessThatIsMeant) {
    nlohmann::json gltf = triangle_gltf();
    gltf["accessors"][3] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", 20'000}};
    gltf["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
    write("crowd.gltf", gltf.dump());
    EXPECT_TRUE(refuses("info crowd.gltf", "--allow-heavy-files"));
    EXPECT_TRUE(refuses("render crowd.gltf", "--allow-heavy-files"));
    EXPECT_NE(succeed("info crowd.gltf --allow-heavy-files").find("20000"), std::string::npos);
}

TEST_F(Failures, ATinyFileThatPilesUpTrianglesIsNotDrawnUnlessThatIsMeant) {
    nlohmann::json gltf = triangle_gltf();
    gltf["accessors"][3] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", 800}};
    gltf["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
    write("pile.gltf", gltf.dump());
    EXPECT_TRUE(refuses("render pile.gltf", "200 times over"));
    succeed("render pile.gltf --size 64x64 --shading base-color");
    // With the option, it gets as far as looking for a device.
    EXPECT_TRUE(refuses("render pile.gltf --allow-heavy-files --device absent", "--device"));
}

TEST_F(Failures, ATinyFileThatPilesUpSliversOfGlassIsNotDrawn) {
    nlohmann::json gltf = triangle_gltf();
    gltf["accessors"][3] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", 2'000}};
    gltf["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
    gltf["nodes"][1]["scale"] = {1, 0.001, 1};
    write("plain.gltf", gltf.dump());
    gltf["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 1;
    write("glass.gltf", gltf.dump());
    EXPECT_TRUE(refuses("render glass.gltf --device absent", "2080 copies of the picture"));
    // These get as far as looking for a device.
    EXPECT_TRUE(refuses("render plain.gltf --device absent", "--device"));
    EXPECT_TRUE(refuses("render glass.gltf --allow-heavy-files --device absent", "--device"));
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

TEST_F(Failures, ASequenceWithAnObstacleChangesNoFrame) {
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
