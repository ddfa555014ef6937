// Writes the fuzzer's seeds and large files, and times the loader on a file.

#include "gltf/samples.hpp"
#include "gltf/timings.hpp"

#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace {

bool write_whole(const std::filesystem::path& path, const std::string& bytes) {
    return static_cast<bool>(std::ofstream(path, std::ios::binary) << bytes << std::flush);
}

bool time_load(const std::filesystem::path& path) {
    const auto start = std::chrono::steady_clock::now();
    const auto asset = stillframe::gltf::load(path);
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    fmt::print("{}\n", asset ? fmt::format("{:.0f} ms", took.count()) : asset.error().message);
    return asset.has_value();
}

bool run_command(const std::vector<std::string>& words) {
    using namespace stillframe::test;
    if (words.size() == 2 && words[0] == "seeds") {
        const std::filesystem::path folder = words[1];
        std::filesystem::create_directories(folder);
        bool written = true;
        for (const auto& [name, bytes] : sample_files()) {
            written &= write_whole(folder / name, bytes);
        }
        written &= write_whole(folder / "linked.gltf", triangle_file().gltf("../a%20b/c.bin"));
        return written;
    }
    if (words.size() == 3 && words[0] == "triangles") {
        const double side = std::ceil(std::sqrt(std::stod(words[1]) / 2));
        return write_whole(words[2], grid_file(static_cast<std::uint32_t>(side)).glb());
    }
    if (words.size() == 3 && words[0] == "nodes") {
        return write_whole(words[2], chain_file(std::stoi(words[1])).glb());
    }
    if (words.size() == 2 && words[0] == "level") {
        time_level(std::stoi(words[1]));
        return true;
    }
    if (words.size() == 2 && words[0] == "sharing") {
        time_sharing(words[1]);
        return true;
    }
    return words.size() == 2 && words[0] == "load" && time_load(words[1]);
}

} // namespace

int main(int count, char** words) {
    if (!run_command({words + 1, words + count})) {
        fmt::print(stderr, "That failed. Usage: gltf_files seeds FOLDER | "
                           "triangles COUNT FILE | nodes COUNT FILE | load FILE | "
                           "level NODES | sharing FILE\n");
        return 1;
    }
    return 0;
}
