#include "app/program.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stillframe::test {
namespace {

class Sensors : public Program {
protected:
    static constexpr std::size_t width = 48;
    static constexpr std::size_t height = 32;

    /// The triangle, which slides, and a second part that stands still 1 m behind it.
    Sensors() {
        nlohmann::json gltf = triangle_gltf();
        gltf["scenes"][0]["nodes"].push_back(gltf["nodes"].size());
        gltf["nodes"].push_back({{"mesh", 0}, {"translation", {-0.5, 0, -1}}});
        write("model.gltf", gltf.dump());
    }

    template <class T>
    std::vector<T> image(const std::string& name, const std::string& type) const {
        const std::string bytes = read(name);
        std::string header = std::string("\x93NUMPY\1\0v\0", 10) + "{'descr': '" + type +
                             "', 'fortran_order': False, 'shape': (32, 48), }";
        header.resize(127, ' ');
        EXPECT_EQ(bytes.substr(0, 128), header + '\n');
        std::vector<T> values(width * height);
        EXPECT_EQ(bytes.size(), 128 + values.size() * sizeof(T));
        bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T), 128);
        return values;
    }

    const std::string render = "render model.gltf --size 48x32 ";
};

glm::dvec3 unprojected(const nlohmann::json& camera, glm::dvec2 pixel, double depth) {
    const nlohmann::json& k = camera["intrinsics"];
    const glm::dvec4 local{depth * (pixel.x - k[0][2].get<double>()) / k[0][0].get<double>(),
                           depth * (pixel.y - k[1][2].get<double>()) / k[1][1].get<double>(), depth,
                           1};
    glm::dvec3 world;
    for (int axis = 0; axis < 3; ++axis) {
        const auto row =
            camera["pose"][static_cast<std::size_t>(axis)].get<std::array<double, 4>>();
        world[axis] = glm::dot(glm::dvec4(row[0], row[1], row[2], row[3]), local);
    }
    return world;
}

TEST_F(Sensors, EachFramesDepthLandsOnThePartThatItsPixelNames) {
    succeed(render +
            "--eye 2,1,3 --target 0.3,0.4,0 --fov 30 --animation Slide --frames 2 --fps 10 "
            "--validate -o out --depth out --objects out/parts --matrices out/camera.json");
    const auto frames = nlohmann::json::parse(read("out/camera.json"))["frames"];
    ASSERT_EQ(frames.size(), 2);
    for (std::size_t frame = 0; frame < 2; ++frame) {
        const std::string name = "000" + std::to_string(frame);
        EXPECT_EQ(png("out/" + name + ".png").size.width, width);
        const auto depth = image<float>("out/" + name + ".npy", "<f4");
        const auto parts = image<std::int32_t>("out/parts/" + name + ".npy", "<i4");
        const std::array<glm::dvec3, 2> corners{
            {{4 * frames[frame]["time"].get<double>(), 0, 0}, {-0.5, 0, -1}}};
        EXPECT_GT(std::ranges::count(parts, 0), 30);
        EXPECT_GT(std::ranges::count(parts, 1), 10);
        for (std::size_t at = 0; at < depth.size(); ++at) {
            ASSERT_EQ(parts[at] == -1, std::isinf(depth[at]));
            if (parts[at] >= 0) {
                const glm::dvec3 on =
                    unprojected(frames[frame], {at % width, at / width}, depth[at]) -
                    corners.at(static_cast<std::size_t>(parts[at]));
                ASSERT_NEAR(on.z, 0, 1e-3);
                ASSERT_GT(std::min({on.x, on.y, 1 - on.x - on.y}), -1e-2);
            }
        }
    }
}

TEST_F(Sensors, OnlyWhatIsNamedIsWritten) {
    EXPECT_EQ(succeed(render + "--objects parts.npy --matrices camera.json"), "");
    EXPECT_EQ(files(),
              (std::set<std::string>{"camera.json", "model.gltf", "parts.npy", "triangle.gltf"}));
    EXPECT_GT(std::ranges::count(image<std::int32_t>("parts.npy", "<i4"), 0), 0);
}

TEST_F(Sensors, OutputsThatWouldCollideOrMisleadAreRefused) {
    EXPECT_TRUE(refuses(render + "--depth a.npy --objects a.npy", "both name"));
    EXPECT_TRUE(refuses(render + "--frames 2 --depth a --objects a", "both name"));
    EXPECT_TRUE(refuses(render + "--frames 2 --depth a --matrices a/0001.npy", "the same place"));
    EXPECT_TRUE(refuses(render + "--depth depth.png", ".npy"));
    EXPECT_TRUE(refuses(render + "--matrices model.gltf", "part of a model"));
}

} // namespace
} // namespace stillframe::test
