#include "app/program.hpp"

#include <algorithm>

namespace stillframe::test {
namespace {

using Info = Program;

TEST_F(Info, GivesCountsAndPosedBoundsWithNoDriver) {
    const Exit exit =
        run("info triangle.gltf --json --animation Slide --time 0.5", "VK_ICD_FILENAMES=none.json");
    ASSERT_EQ(exit.status, 0) << exit.err;
    const auto info = nlohmann::json::parse(exit.out);
    EXPECT_EQ(info["triangles"], 1);
    EXPECT_EQ(info["animations"], nlohmann::json::parse(R"([{"name": "Slide", "duration": 1}])"));
    EXPECT_EQ(info["bounds"], nlohmann::json::parse(R"({"min": [2, 0, 0], "max": [3, 1, 0]})"));
    EXPECT_LE(info["culling_bounds"]["min"][0], 0);
    EXPECT_GE(info["culling_bounds"]["max"][0], 5);
}

TEST_F(Info, ShowsTheLastKeyAtItsTimeAndLoopsAfterIt) {
    const auto left_at = [&](const std::string& time) {
        return nlohmann::json::parse(
            succeed("info triangle.gltf --json --animation 0 --time " + time))["bounds"]["min"][0];
    };
    EXPECT_EQ(left_at("1"), 4);
    EXPECT_EQ(left_at("1.25"), 1);
    EXPECT_EQ(left_at("-0.25"), 3);
}

TEST_F(Info, PlaysRepeatedAnimationsTogether) {
    nlohmann::json gltf = triangle_gltf();
    gltf["animations"].push_back(gltf["animations"][0]);
    gltf["animations"][1]["channels"][0]["target"]["node"] = 0;
    write("two.gltf", gltf.dump());
    const std::string json =
        succeed("info --animation Slide two.gltf --animation 1 --json --time 0.5");
    EXPECT_EQ(nlohmann::json::parse(json)["bounds"]["min"][0], 4);
    EXPECT_NE(run("info two.gltf --animation 0 --animation Hop").err.find("Hop"),
              std::string::npos);
}

TEST_F(Info, KeepsNamesAsText) {
    const std::string name = "\"Wave\"\n\x1b[2J\xc2\x9b \xc3\xa9";
    nlohmann::json gltf = triangle_gltf();
    gltf["animations"][0]["name"] = name;
    write("named.gltf", gltf.dump());
    const std::string json = succeed("info named.gltf --json");
    EXPECT_EQ(nlohmann::json::parse(json)["animations"][0]["name"], name);
    for (const std::string& text :
         {json, succeed("info named.gltf"), run("info named.gltf --animation x").err}) {
        EXPECT_NE(text.find("Wave"), std::string::npos);
        EXPECT_EQ(text.find_first_of("\x1b\x9b"), std::string::npos);
    }
}

TEST_F(Info, ShowsTheNodeTreeAndTheNamesOfJointsAndParts) {
    nlohmann::json gltf = triangle_gltf();
    const nlohmann::json extras = {{"key", "cl\xc3\xa9 \x1b[2J"}, {"locks", {1, 2.5}}};
    gltf["nodes"][0]["name"] = "Door";
    gltf["nodes"][0]["extras"] = extras;
    const std::size_t gate = gltf["nodes"].size();
    gltf["nodes"].push_back({{"name", "Gate"}, {"children", {0}}});
    gltf["scenes"][0]["nodes"] = {gate};
    write("gate.gltf", gltf.dump());

    const std::string json = succeed("info gate.gltf --json");
    const auto info = nlohmann::json::parse(json);
    const nlohmann::json tree = {
        {{"name", "Gate"}, {"parent", nullptr}, {"visible", true}, {"extras", nullptr}},
        {{"name", "Door"}, {"parent", 0}, {"visible", true}, {"extras", extras}},
        {{"name", "Sail"}, {"parent", 1}, {"visible", true}, {"extras", nullptr}}};
    EXPECT_EQ(info["node_tree"], tree);
    EXPECT_EQ(info["joint_names"], nlohmann::json::parse(R"(["Gate", "Door", "Sail"])"));
    EXPECT_EQ(info["part_names"], nlohmann::json::parse(R"(["Sail"])"));
    EXPECT_EQ(json.find_first_of("\x1b\xc3"), std::string::npos);

    const std::string text = succeed("info gate.gltf");
    for (const char* line :
         {"Node tree   0  Gate\n            1    Door  {\"key\":\"cl\xc3\xa9 ",
          "Joint tree  0  Gate\n            1    Door\n", "Part names  0  Sail  1 triangle\n"}) {
        EXPECT_NE(text.find(line), std::string::npos) << text;
    }
    EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST_F(Info, NotesAnIgnoredExtensionInOneLineApartFromTheJson) {
    nlohmann::json gltf = triangle_gltf();
    gltf["extensionsUsed"] = {"ACME_sparkle"};
    write("sparkle.gltf", gltf.dump());
    const Exit exit = run("info sparkle.gltf --json");
    EXPECT_EQ(exit.status, 0);
    EXPECT_TRUE(nlohmann::json::accept(exit.out));
    EXPECT_EQ(std::ranges::count(exit.err, '\n'), 1);
    EXPECT_NE(exit.err.find("ACME_sparkle"), std::string::npos);
}

} // namespace
} // namespace stillframe::test
