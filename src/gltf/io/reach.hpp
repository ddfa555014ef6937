#pragma once

#include <stillframe/gltf/load.hpp>

#include <filesystem>
#include <optional>
#include <span>

namespace stillframe::gltf {

/// Which files a model may read: those within its own folder, and those within `Options::root`.
class Reach {
public:
    /// `folder` has no links in it. A model in memory has none, so its paths are judged as they are
    /// written. Refuses a root that is no folder.
    Reach(std::optional<std::filesystem::path> folder, const Options& options);

    /// Where a normal path in the model really leads. On disk that is absolute, and through any
    /// links, so it is both what to judge and what to open.
    [[nodiscard]] std::filesystem::path locate(const std::filesystem::path& path) const;
    [[nodiscard]] bool allows(const std::filesystem::path& located) const;
    /// The narrowest root that would allow `located`, and the model's other `paths` too.
    [[nodiscard]] std::filesystem::path
    root_for(const std::filesystem::path& located,
             std::span<const std::filesystem::path> paths) const;

private:
    std::optional<std::filesystem::path> folder_;
    std::filesystem::path root_;
    bool allows_all_;
};

} // namespace stillframe::gltf
