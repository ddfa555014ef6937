#include "app/program.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace stillframe::test {
namespace {

bool comes_true(const std::function<bool()>& condition) {
    for (int tries = 0; tries < 4000; ++tries) {
        if (condition()) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

bool holds_a_nameless_output(pid_t process) {
    std::error_code gone;
    for (std::filesystem::directory_iterator open(fmt::format("/proc/{}/fd", process), gone), end;
         open != end; open.increment(gone)) {
        const std::string name = std::filesystem::read_symlink(*open, gone).filename();
        if (name.starts_with(".stillframe-") && name.ends_with("(deleted)")) {
            return true;
        }
    }
    return false;
}

} // namespace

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

std::string Program::command(const std::string& arguments, const std::string& environment) const {
    return fmt::format("cd '{}/work' && {} '{}' >../out 2>../err {}", root_.string(), environment,
                       STILLFRAME_PROGRAM, arguments);
}

Exit Program::exit_with(int status) const {
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err"),
            WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

Exit Program::run(const std::string& arguments, const std::string& environment) const {
    return exit_with(std::system(command(arguments, environment).c_str()));
}

Exit Program::run_while(const std::string& arguments,
                        const std::function<void(pid_t)>& meanwhile) const {
    const std::string line = command(arguments, "ulimit -c 0 && exec");
    const pid_t child = fork();
    if (child == 0) {
        // A test runner may have been started with these ignored.
        for (const int signal : {SIGINT, SIGHUP, SIGQUIT}) {
            std::signal(signal, SIG_DFL);
        }
        execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
        _exit(127);
    }
    if (comes_true([&] { return holds_a_nameless_output(child); })) {
        meanwhile(child);
    }
    int status = 0;
    if (!comes_true([&] { return waitpid(child, &status, WNOHANG) == child; })) {
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    return exit_with(status);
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
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Program::read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
}

Png Program::png(const std::string& name) const {
    glm::ivec2 size{0};
    stbi_uc* const bytes = stbi_load(path(name).c_str(), &size.x, &size.y, nullptr, 4);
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
