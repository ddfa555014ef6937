#include "app/program.hpp"

#include <stillframe/base/bounds.hpp>

#include <cstdio>

namespace stillframe::test {
namespace {

class Render : public Program {
protected:
    Png picture(const nlohmann::json& gltf, const std::string& options = {}) const {
        write("model.gltf", gltf.dump());
        succeed("render model.gltf --size 64x64 --validate -o model.png " + options);
        return png("model.png");
    }
};

/// Around the pixels that the red triangle covers.
Box red_pixels(const Png& picture) {
    Box box;
    for (std::uint32_t y = 0; y < picture.size.height; ++y) {
        for (std::uint32_t x = 0; x < picture.size.width; ++x) {
            if (const glm::ivec4 pixel = picture.at(x, y); pixel.r > 150 && pixel.g < 100) {
                box.add({x, y, 0});
            }
        }
    }
    return box;
}

bool clear_of_the_edges(const Box& box) {
    return !box.empty() && box.min.x > 0 && box.min.y > 0 && box.max.x < 63 && box.max.y < 63;
}

TEST_F(Render, FramesAndLightsAModelOfAnySizeAnywhere) {
    for (const auto& [scale, distance] :
         {std::pair{1.0, 0.0}, {1e-3, 0.0}, {1e4, 0.0}, {1.0, 1e7}}) {
        nlohmann::json gltf = triangle_gltf();
        gltf["nodes"][0]["scale"] = {scale, scale, scale};
        gltf["nodes"][0]["translation"] = {distance, 0, -distance};
        gltf.erase("animations");
        const Box red = red_pixels(picture(gltf));
        EXPECT_TRUE(clear_of_the_edges(red)) << scale << " at " << distance;
        EXPECT_GT(red.size().y, 45) << scale << " at " << distance;
    }
}

TEST_F(Render, ExposesAFilesOwnLightWhateverItsUnits) {
    const auto lit_by = [&](double candela) {
        nlohmann::json gltf = triangle_gltf();
        gltf["extensionsUsed"] = {"KHR_lights_punctual"};
        gltf["extensions"]["KHR_lights_punctual"]["lights"][0] = {{"type", "point"},
                                                                  {"intensity", candela}};
        gltf["nodes"][2]["extensions"]["KHR_lights_punctual"]["light"] = 0;
        return picture(gltf, "--camera Front").at(16, 48);
    };
    const glm::ivec4 dim = lit_by(0.01);
    EXPECT_GT(dim.r, 200);
    EXPECT_LT(dim.g, 100);
    EXPECT_NEAR(lit_by(50'000).r, dim.r, 1);
}

TEST_F(Render, UsesStudioLightsIfTheFilesOwnAreAllBehindIt) {
    nlohmann::json gltf = triangle_gltf();
    const Png studio = picture(gltf);
    gltf["extensionsUsed"] = {"KHR_lights_punctual"};
    gltf["extensions"]["KHR_lights_punctual"]["lights"][0] = {{"type", "point"}};
    gltf["nodes"].push_back({{"translation", {0, 0, -3}}});
    gltf["nodes"][3]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    gltf["scenes"][0]["nodes"].push_back(3);
    EXPECT_GT(red_pixels(picture(gltf)).size().y, red_pixels(studio).size().y - 2);
}

TEST_F(Render, FramesNeitherAHiddenPartNorAVastGround) {
    for (const double scale : {0.0, 500.0}) {
        nlohmann::json gltf = triangle_gltf();
        gltf["nodes"].push_back({{"mesh", 0},
                                 {"translation", {-900, -1, 0}},
                                 {"rotation", {-0.7071068, 0, 0, 0.7071068}},
                                 {"scale", {scale, scale, scale}}});
        gltf["scenes"][0]["nodes"].push_back(3);
        EXPECT_GT(red_pixels(picture(gltf)).size().y, 45) << scale;
    }
}

TEST_F(Render, IgnoresACameraThatWasNeverPlaced) {
    nlohmann::json gltf = triangle_gltf();
    gltf["nodes"][2].erase("translation");
    EXPECT_TRUE(clear_of_the_edges(red_pixels(picture(gltf))));
}

TEST_F(Render, AppendsToAStreamThatTheShellOpened) {
    write("log.txt", "earlier\n");
    succeed("render triangle.gltf --size 8x8 -o a.png --stats /dev/fd/3 3>>log.txt");
    EXPECT_TRUE(read("log.txt").starts_with("earlier\n{"));
}

TEST_F(Render, LooksThroughTheFilesCameraOnlyIfThatIsIndoors) {
    nlohmann::json gltf = triangle_gltf();
    EXPECT_TRUE(clear_of_the_edges(red_pixels(picture(gltf))));
    gltf["nodes"].push_back({{"mesh", 0}, {"translation", {0, 0, 5}}});
    gltf["scenes"][0]["nodes"].push_back(3);
    EXPECT_EQ(picture(gltf).difference(picture(gltf, "--camera Front")), 0);
}

TEST_F(Render, ShowsBaseColourAndBackgroundExactly) {
    const Png flat =
        picture(triangle_gltf(), "--camera 0 --shading base-color --background '#336699'");
    EXPECT_EQ(flat.at(16, 48), glm::ivec4(255, 0, 0, 255));
    EXPECT_EQ(flat.at(48, 16), glm::ivec4(0x33, 0x66, 0x99, 255));
    const Png clear = picture(triangle_gltf(), "--camera 0 --background transparent");
    EXPECT_EQ(clear.at(16, 48).a, 255);
    EXPECT_EQ(clear.at(48, 16).a, 0);
}

TEST_F(Render, ASequenceHoldsTheWholeMotionAndCanBeSplit) {
    const std::string slide = "render triangle.gltf --size 64x64 --animation Slide --fps 2 ";
    succeed(slide + "--frames 3 -o new/frames");
    succeed(slide + "--time 0.5 -o middle.png");
    const Box first = red_pixels(png("new/frames/0000.png"));
    const Box last = red_pixels(png("new/frames/0002.png"));
    EXPECT_TRUE(clear_of_the_edges(first));
    EXPECT_TRUE(clear_of_the_edges(last));
    EXPECT_GT(last.min.x, first.max.x);
    EXPECT_EQ(png("middle.png").difference(png("new/frames/0001.png")), 0);
}

TEST_F(Render, NamesItsOwnOutputAndWritesNothingInATimingRun) {
    succeed("render triangle.gltf --size 24x16 --frames 2");
    EXPECT_EQ(files(), (std::set<std::string>{"triangle.gltf"}));
    succeed("render triangle.gltf --size 24x16");
    EXPECT_EQ(files(), (std::set<std::string>{"triangle.gltf", "triangle-render.png"}));
    EXPECT_EQ(png("triangle-render.png").size, (Extent{24, 16}));
}

TEST_F(Render, APickGivesThePartAndThePositionUnderThePixel) {
    const std::string pick = "render triangle.gltf --size 64x64 -o a.png --eye 0.5,0.5,0.5 "
                             "--target 0.5,0.5,-1 --fov 90 --pick ";
    const std::string hit = succeed(pick + "15,47");
    EXPECT_NE(hit.find("Sail"), std::string::npos) << hit;
    glm::dvec3 position{-1};
    ASSERT_EQ(std::sscanf(hit.c_str() + hit.rfind(" at "), " at %lf,%lf,%lf", &position.x,
                          &position.y, &position.z),
              3);
    EXPECT_LT(glm::distance(position, {15.5 / 64, 16.5 / 64, 0}), 1e-3) << hit;
    EXPECT_EQ(succeed(pick + "60,3"), "Pick 60,3: nothing\n");
}

TEST_F(Render, AnUprightMirrorStandsOutFromTheBackdrop) {
    nlohmann::json gltf = triangle_gltf();
    gltf["materials"][0]["pbrMetallicRoughness"] = {{"roughnessFactor", 0.1}};
    const Png mirror = picture(gltf);
    EXPECT_GT(std::abs(mirror.at(20, 36).g - mirror.at(50, 20).g), 25);
    // These two are alike in the vignette.
    EXPECT_LT(std::abs(mirror.at(60, 28).g - mirror.at(35, 3).g), 12);
}

TEST_F(Render, AVastGroundKeepsTheShadowOfWhatStandsOnItUnlessShadowsAreOff) {
    nlohmann::json gltf = triangle_gltf();
    const nlohmann::json lying = {-0.7071068, 0, 0, 0.7071068};
    gltf["nodes"] = {{{"mesh", 0}, {"translation", {-0.3, 1, 0.3}}, {"rotation", lying}},
                     {{"mesh", 0},
                      {"translation", {-3000, 0, 3000}},
                      {"rotation", lying},
                      {"scale", {9000, 9000, 9000}}},
                     {{"rotation", lying}}};
    gltf["nodes"][2]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    gltf["extensions"]["KHR_lights_punctual"]["lights"][0] = {{"type", "directional"}};
    gltf["scenes"][0]["nodes"] = {0, 1, 2};
    gltf["materials"][0]["doubleSided"] = true;
    gltf.erase("animations");
    const std::string view = "--eye 0,2,4 --target 0,0,0 ";
    const Png shaded = picture(gltf, view);
    EXPECT_GT(shaded.at(8, 32).r - shaded.at(32, 32).r, 60);
    EXPECT_NEAR(picture(gltf, view + "--shadows off").at(32, 32).r, shaded.at(8, 32).r, 15);
}

TEST_F(Render, AnEnvironmentIsTheBackgroundAndTheOnlyLight) {
    write("blue.hdr", std::string("#?RADIANCE\n\n-Y 1 +X 1\n") + '\0' + '\0' + "\x80\x80");
    const Png blue = picture(triangle_gltf(), "--camera 0 --environment blue.hdr");
    EXPECT_EQ(blue.at(63, 0), blue.at(48, 16));
    EXPECT_NEAR(blue.at(48, 16).b, 188, 2);
    EXPECT_LT(blue.at(16, 48).r, 10);
    EXPECT_TRUE(refuses("render triangle.gltf --environment triangle.gltf", "not a Radiance"));
    EXPECT_TRUE(refuses("render triangle.gltf --environment blue.hdr -o blue.hdr", "blue.hdr"));
}

TEST_F(Render, APartThatAClipHidesIsNeitherDrawnNorPicked) {
    nlohmann::json gltf = triangle_gltf();
    gltf["nodes"][1]["extensions"]["KHR_node_visibility"]["visible"] = false;
    gltf["animations"][0]["samplers"][0] = {{"input", 1}, {"output", 1}, {"interpolation", "STEP"}};
    gltf["animations"][0]["channels"][0]["target"] = {{"path", "pointer"}};
    gltf["animations"][0]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]
        ["pointer"] = "/nodes/1/extensions/KHR_node_visibility/visible";
    EXPECT_FALSE(red_pixels(picture(gltf, "--camera 0 --animation 0 --time 1")).empty());
    EXPECT_TRUE(red_pixels(picture(gltf, "--camera 0")).empty());
    EXPECT_EQ(succeed("render model.gltf --size 64x64 -o a.png --camera 0 --pick 16,48"),
              "Pick 16,48: nothing\n");
}

} // namespace
} // namespace stillframe::test
