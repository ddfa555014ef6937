#include "app/program.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace stillframe::test {

double Png::difference(const Png& other) const {
    double differing = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        differing += pixels[i] != other.pixels.at(i) ? 1 : 0;
    }
    return differing / static_cast<double>(pixels.size());
}

Program::Program() {
    std::string name = std::filesystem::temp_directory_path() / "stillframe-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::runtime_error("cannot make " + name);
    }
    root_ = name;
    std::filesystem::create_directory(root_ / "work");
    write("triangle.gltf", triangle_gltf().dump());
}

Program::~Program() {
    std::filesystem::remove_all(root_);
}

Exit Program::run(const std::string& arguments, const std::string& environment) const {
    const std::string command =
        fmt::format("cd '{}/work' && {} '{}' {} >../out 2>../err", root_.string(), environment,
                    STILLFRAME_PROGRAM, arguments);
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

std::string Program::succeed(const std::string& arguments) const {
    const Exit exit = run(arguments);
    if (exit.status != 0 || !exit.err.empty()) {
        throw std::runtime_error(
            fmt::format("{}: status {}: {}", arguments, exit.status, exit.err));
    }
    return exit.out;
}

testing::AssertionResult Program::refuses(const std::string& arguments, const std::string& words,
                                          const std::string& environment) const {
    const std::set<std::string> before = files();
    const Exit exit = run(arguments, environment);
    if (exit.status < 1 || exit.status > 125 || std::ranges::count(exit.err, '\n') != 1 ||
        exit.err.find(words) == std::string::npos) {
        return testing::AssertionFailure()
               << arguments << ": status " << exit.status << ": " << exit.err;
    }
    if (files() != before) {
        return testing::AssertionFailure()
               << arguments << " left " << testing::PrintToString(files());
    }
    return testing::AssertionSuccess();
}

void Program::write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path path = root_ / "work" / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string Program::read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(root_ / "work" / name, std::ios::binary).rdbuf();
    return bytes.str();
}

Png Program::png(const std::string& name) const {
    glm::ivec2 size{0};
    stbi_uc* const bytes = stbi_load((root_ / "work" / name).c_str(), &size.x, &size.y, nullptr, 4);
    if (bytes == nullptr) {
        throw std::runtime_error(name + " is not a picture");
    }
    Png picture{{static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)}};
    picture.pixels.resize(static_cast<std::size_t>(size.x) * size.y);
    std::memcpy(picture.pixels.data(), bytes, 4 * picture.pixels.size());
    stbi_image_free(bytes);
    return picture;
}

std::set<std::string> Program::files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root_ / "work")) {
        names.insert(entry.path().lexically_relative(root_ / "work"));
    }
    return names;
}

nlohmann::json triangle_gltf() {
    nlohmann::json gltf = nlohmann::json::parse(R"({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [{"children": [1]}, {"mesh": 0, "name": "Sail"},
                  {"camera": 0, "name": "Front", "translation": [0.5, 0.5, 2]}],
        "cameras": [{"name": "Front", "type": "orthographic",
                     "orthographic": {"xmag": 0.5, "ymag": 0.5, "znear": 1, "zfar": 3}}],
        "meshes": [{"name": "Sail", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}],
        "animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
             "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR",
             "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"byteLength": 68}]})");
    gltf["buffers"][0]["uri"] = "data:application/octet-stream;base64,"
                                "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAgD8AAAAAAA"
                                "AAAAAAAAAAAIBAAAAAAAAAAAA=";
    return gltf;
}

} // namespace stillframe::test
