// Writes the game's three glTF files into a folder. They are made of coloured boxes.

#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>
#include <span>

using nlohmann::json;

namespace {

struct Block {
    glm::vec3 center, size, color;
    std::uint8_t joint = 0;
};

/// One property of one node, at times that are spread evenly over its clip.
struct Track {
    int node;
    std::vector<glm::vec3> keys; ///< Angles about X, Y and Z, or else positions.
    bool turns = true;
};

struct File {
    json gltf{{"asset", {{"version", "2.0"}}}, {"scenes", {{{"nodes", {0}}}}}};
    std::string bytes;

    std::size_t add(const std::string& list, const json& item) {
        gltf[list].push_back(item);
        return gltf[list].size() - 1;
    }

    template <class T>
    std::size_t accessor(const std::vector<T>& values, const char* type, json fields = {}) {
        const std::size_t size = std::span(values).size_bytes();
        fields.emplace("componentType", 5126);
        fields.update({{"count", values.size()}, {"type", type}});
        fields["bufferView"] =
            add("bufferViews", {{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", size}});
        bytes.append(reinterpret_cast<const char*>(values.data()), size);
        return add("accessors", fields);
    }

    /// Gives the fields of a node that shows it.
    json mesh(const std::vector<Block>& blocks, bool skinned = false) {
        std::vector<glm::vec3> positions, colors;
        std::vector<glm::u8vec4> joints;
        glm::vec3 min{1e9F}, max{-1e9F};
        for (const Block& block : blocks) {
            for (const char digit : std::string_view("021123456576014154263367042246135375")) {
                const glm::vec3 corner(digit & 1, digit >> 1 & 1, digit >> 2 & 1);
                positions.push_back(block.center + (corner - 0.5F) * block.size);
                min = glm::min(min, positions.back());
                max = glm::max(max, positions.back());
                colors.push_back(block.color);
                joints.emplace_back(block.joint, 0, 0, 0);
            }
        }
        const json range{{"min", {min.x, min.y, min.z}}, {"max", {max.x, max.y, max.z}}};
        json attributes{{"POSITION", accessor(positions, "VEC3", range)},
                        {"COLOR_0", accessor(colors, "VEC3")}};
        if (skinned) {
            attributes["JOINTS_0"] = accessor(joints, "VEC4", {{"componentType", 5121}});
            attributes["WEIGHTS_0"] =
                accessor(std::vector(joints.size(), glm::vec4{1, 0, 0, 0}), "VEC4");
        }
        const json primitive{{"attributes", attributes}, {"material", 0}};
        return {{"mesh", add("meshes", {{"primitives", json::array({primitive})}})}};
    }

    int node(const std::string& name, int parent, const glm::vec3& at = {}, json fields = {}) {
        fields["name"] = name;
        fields["translation"] = {at.x, at.y, at.z};
        const auto index = int(add("nodes", fields));
        if (parent >= 0) {
            gltf["nodes"][parent]["children"].push_back(index);
        }
        return index;
    }

    void clip(const char* name, float seconds, const std::vector<Track>& tracks) {
        json clip{{"name", name}};
        for (const auto& [target, keys, turns] : tracks) {
            std::vector<float> times;
            std::vector<glm::quat> rotations;
            for (const glm::vec3& key : keys) {
                times.push_back(seconds * float(times.size()) / float(keys.size() - 1));
                rotations.emplace_back(key);
            }
            const json driven{{"node", target}, {"path", turns ? "rotation" : "translation"}};
            clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", driven}});
            clip["samplers"].push_back(
                {{"input", accessor(times, "SCALAR", {{"min", {0}}, {"max", {times.back()}}})},
                 {"output", turns ? accessor(rotations, "VEC4") : accessor(keys, "VEC3")}});
        }
        add("animations", clip);
    }

    void save(const std::string& folder, const std::string& name) {
        add("materials", {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}});
        add("buffers", {{"uri", name + ".bin"}, {"byteLength", bytes.size()}});
        if (!(std::ofstream(folder + "/" + name + ".bin", std::ios::binary) << bytes).flush() ||
            !(std::ofstream(folder + "/" + name + ".gltf") << gltf).flush()) {
            throw std::runtime_error("cannot write " + name + " into " + folder);
        }
    }
};

constexpr glm::vec3 stone{0.42, 0.36, 0.29}, wood{0.25, 0.09, 0.03}, gold{0.9, 0.6, 0.1};

File make_level() {
    File file;
    const int root = file.node("arena", -1);
    std::vector<Block> tiles{{{0, -0.6, 0}, {400, 1, 400}, {0.1, 0.17, 0.06}}};
    for (int i = 0; i < 225; ++i) {
        const glm::vec3 shade = stone * (i % 2 == 0 ? 0.5F : 0.62F);
        tiles.push_back({{i % 15 * 4 - 28, -0.1, i / 15 * 4 - 28}, {4, 0.2, 4}, shade});
    }
    file.node("floor", root, {}, file.mesh(tiles));
    for (const float side : {-1.0F, 1.0F}) {
        file.node("wall", root, {30 * side, 2.5, 0}, file.mesh({{{}, {1, 5, 61}, stone}}));
        file.node("wall", root, {15.75 * side, 2.5, -30}, file.mesh({{{}, {27.5, 5, 1}, stone}}));
    }
    file.node("wall", root, {0, 2.5, 30}, file.mesh({{{}, {59, 5, 1}, stone}}));
    const json pillar = file.mesh({{{0, 3, 0}, {1.2, 6, 1.2}, stone}});
    for (int i = 0; i < 12; ++i) {
        file.node("pillar", root, {i % 4 * 14 - 21, 0, i / 4 * 18 - 18}, pillar);
    }
    const int door =
        file.node("door", root, {-2, 0, -30}, file.mesh({{{2, 2, 0}, {4, 4, 0.3}, wood}}));
    file.node("handle", door, {3.4, 1.5, 0}, file.mesh({{{}, {0.3, 0.3, 0.6}, gold}}));
    file.node("start", root, {0, 0, 4});
    file.node("exit", root, {0, 0, -33});
    return file;
}

/// It faces -Z. Each block is given in the space of its joint.
File make_knight() {
    File file;
    const int hips = file.node("hips", file.node("knight", -1), {0, 0.9, 0});
    const int spine = file.node("spine", hips);
    const int head = file.node("head", spine, {0, 0.62, 0});
    const int left_arm = file.node("left_arm", spine, {-0.35, 0.52, 0});
    const int right_arm = file.node("right_arm", spine, {0.35, 0.52, 0});
    const int left_leg = file.node("left_leg", hips, {-0.14, 0, 0});
    const int right_leg = file.node("right_leg", hips, {0.14, 0, 0});
    file.node("hand", right_arm, {0, -0.58, 0});
    const glm::vec3 mail{0.8F}, dark{0.06F}, arm{0.16, 0.64, 0.18}, leg{0.22, 0.9, 0.24};
    json body = file.mesh({{{0, 0.3, 0}, {0.52, 0.62, 0.32}, mail, 0},
                           {{0, 0.02, 0}, {0.56, 0.1, 0.36}, dark, 0},
                           {{0, 0.18, 0}, glm::vec3{0.34F}, mail, 1},
                           {{0, 0.2, -0.17}, {0.26, 0.06, 0.04}, dark, 1},
                           {{0, -0.26, 0}, arm, mail * 0.6F, 2},
                           {{0, -0.26, 0}, arm, mail * 0.6F, 3},
                           {{0, -0.45, 0}, leg, mail * 0.3F, 4},
                           {{0, -0.45, 0}, leg, mail * 0.3F, 5}},
                          true);
    file.add("skins", {{"joints", {spine, head, left_arm, right_arm, left_leg, right_leg}}});
    body["skin"] = 0;
    file.gltf["scenes"][0]["nodes"].push_back(file.node("body", -1, {}, body));

    const auto sway = [](int limb, float by) {
        return Track{limb, {{by, 0, 0}, {-by, 0, 0}, {by, 0, 0}}};
    };
    const Track bob{
        hips, {{0, 0.8, 0}, {0, 0.95, 0}, {0, 0.8, 0}, {0, 0.95, 0}, {0, 0.8, 0}}, false};
    file.clip("run", 0.6F,
              {bob, sway(left_leg, 0.8F), sway(right_leg, -0.8F), sway(left_arm, -0.7F),
               sway(right_arm, 0.7F)});
    file.clip("swing", 0.5F,
              {{spine, {{}, {0, -0.9, 0}, {-0.2, 0, 0}, {-0.1, 0.9, 0}, {}}},
               {right_arm, {{}, {1.9, -0.8, 0}, {1.2, 0, 0}, {0.8, 0.7, 0}, {}}}});
    return file;
}

File make_sword() {
    const Block blade{{0, 0, -0.75}, {0.03, 0.12, 1.2}, {0.8, 0.85, 0.9}};
    File file;
    file.node("sword", -1, {}, file.mesh({blade, {{0, 0, -0.14}, {0.08, 0.36, 0.06}, gold}}));
    return file;
}

} // namespace

int main(int argc, char** argv) try {
    const char* folder = argc == 2 ? argv[1] : throw std::runtime_error("it takes one folder");
    make_level().save(folder, "level");
    make_knight().save(folder, "knight");
    make_sword().save(folder, "sword");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
