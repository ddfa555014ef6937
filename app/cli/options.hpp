#pragma once

#include "town/town.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/vulkan/settings.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stillframe::app {

/// What `render` and `demo` have in common.
struct PlayOptions {
    // Each of these five is empty unless it is to be written.
    std::filesystem::path output;
    std::filesystem::path depth;
    std::filesystem::path objects;
    std::filesystem::path matrices;
    std::filesystem::path stats;
    std::vector<std::filesystem::path> inputs; ///< No output may replace one of these.
    Extent size{1280, 720};

    double time = 0;
    std::optional<std::uint32_t> frames; ///< With it, images go in folders, a file to a frame.
    double fps = 30;

    std::optional<glm::dvec3> eye;
    std::optional<glm::dvec3> target;
    std::optional<float> fov; ///< In radians.
    PictureStyle style;       ///< Its post-processing is not used.
    std::optional<glm::uvec2> pick;

    std::optional<std::uint32_t> workers; ///< Besides the calling thread.
    PreparerSettings preparer;
    std::optional<QueuePolicy> pipeline;
    vulkan::RendererSettings renderer;

    /// Otherwise this is a timing run, or the command has yet to name its picture.
    [[nodiscard]] bool reads_back() const {
        return !(output.empty() && depth.empty() && objects.empty() && matrices.empty());
    }
    [[nodiscard]] double time_of(std::int64_t frame) const {
        return time + static_cast<double>(frame) / fps;
    }
};

/// How far every model of a run is trusted.
struct LoadingOptions {
    std::filesystem::path root;
    bool allow_outside_files = false;
    bool allow_heavy_files = false;
};

struct LightingOptions {
    std::filesystem::path environment;
    bool shadows = true;
};

/// A glTF file, and what to take from it. Each choice is a name or an index.
struct ModelOptions {
    std::filesystem::path file;
    std::optional<std::string> scene;
    std::vector<std::string> animations;
    std::optional<std::string> variant;
    LoadingOptions loading;
    LightingOptions lighting;
};

struct RenderOptions {
    ModelOptions model;
    std::optional<std::string> camera;
    PlayOptions play;
};

struct InfoOptions {
    ModelOptions model;
    double time = 0;
    bool json = false;
};

struct DemoOptions {
    TownSettings town;
    Path path = Path::Street;
    std::uint32_t rebuild = 0;
    std::vector<std::filesystem::path> buildings;
    std::vector<std::filesystem::path> walkers;
    LoadingOptions loading;
    LightingOptions lighting;
    PlayOptions play;
};

} // namespace stillframe::app
