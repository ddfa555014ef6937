#pragma once

#include "gltf/samples.hpp"
#include "support/results.hpp"

#include <stillframe/animation/animation.hpp>

#include <filesystem>
#include <fstream>
#include <random>

namespace stillframe::test {

inline ModelDesc model_of(const FileBuilder& file, const gltf::Options& options = {}) {
    return ok(file.load(options)).model->desc();
}

inline MeshDesc mesh_of(const FileBuilder& file) {
    return model_of(file).parts.at(0).mesh->desc();
}

inline Box bounds_of(const FileBuilder& file, std::uint32_t clip = no_index, double time = 0.0) {
    return ok(posed_bounds(*ok(file.load()).model, {.playing = {clip, time, Ending::Clamp}}));
}

inline Result<gltf::Asset> load_bytes(std::string_view bytes, const gltf::Options& options = {}) {
    return gltf::load_from_memory(bytes_of(bytes), "test.gltf", {}, options);
}

inline testing::AssertionResult is_near(const glm::dvec3& got, const glm::dvec3& wanted,
                                        double slack = 1e-3) {
    return glm::distance(got, wanted) <= slack
               ? testing::AssertionSuccess()
               : testing::AssertionFailure()
                     << fmt::format("it is {}, {}, {}", got.x, got.y, got.z);
}

inline testing::AssertionResult spans(const Box& box, const glm::dvec3& min,
                                      const glm::dvec3& max) {
    testing::AssertionResult low = is_near(box.min, min);
    return low ? is_near(box.max, max) << " at the top" : low << " at the bottom";
}

/// A folder of its own, which goes when this does.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path_); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    std::filesystem::path write(const std::string& name, std::string_view bytes) {
        std::filesystem::path file = path_ / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
        return file;
    }

private:
    std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                  fmt::format("stillframe-gltf-{}", std::random_device()());
};

} // namespace stillframe::test
