#include "gltf/io/reach.hpp"

#include "gltf/io/files.hpp"

#include <algorithm>

namespace stillframe::gltf {
namespace {

namespace fs = std::filesystem;

/// A resolver may run on any system, so a drive letter counts on all of them.
bool is_absolute_anywhere(const fs::path& path) {
    const std::string text = path_text(path);
    return text.starts_with('/') || (text.size() > 1 && text[1] == ':');
}

/// Both are normal. An empty `folder` is the one that relative paths start from.
bool lies_within(const fs::path& path, const fs::path& folder) {
    if (is_absolute_anywhere(path) != is_absolute_anywhere(folder)) {
        return false;
    }
    const auto [of_folder, of_path] =
        std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
    const auto leads_no_deeper = [](const fs::path& step) {
        return step.empty() || step == "." || step == "..";
    };
    return (of_path == path.end() || *of_path != "..") &&
           std::all_of(of_folder, folder.end(), leads_no_deeper);
}

/// The nearest folder that holds both. It is empty if none does, as across drives.
fs::path folder_around(fs::path folder, const fs::path& path) {
    if (is_absolute_anywhere(path) != is_absolute_anywhere(folder)) {
        return is_absolute_anywhere(path) && folder.empty() ? path.parent_path() : fs::path();
    }
    while (!lies_within(path, folder)) {
        if (is_absolute_anywhere(folder) && folder.parent_path() == folder) {
            return {};
        }
        const bool climbs = folder.empty() || folder.filename() == "..";
        folder = climbs ? folder / ".." : folder.parent_path();
        if (folder.empty() && is_absolute_anywhere(path)) {
            return {};
        }
    }
    return folder;
}

} // namespace

Reach::Reach(std::optional<fs::path> folder, const Options& options)
    : folder_(std::move(folder)), root_(options.root.lexically_normal()),
      allows_all_(options.allow_outside_files) {
    if (folder_ && !root_.empty()) {
        std::error_code error;
        root_ = fs::canonical(options.root, error);
        if (error || !fs::is_directory(root_, error)) {
            refuse(ErrorCode::InvalidArgument, "Options::root: there is no folder {}",
                   excerpt(path_text(options.root)));
        }
    }
}

fs::path Reach::locate(const fs::path& path) const {
    if (!folder_) {
        return path;
    }
    std::error_code error;
    fs::path real = fs::weakly_canonical(*folder_ / path, error);
    return error ? fs::path() : real;
}

bool Reach::allows(const fs::path& located) const {
    return allows_all_ || lies_within(located, folder_.value_or(fs::path())) ||
           (!root_.empty() && lies_within(located, root_));
}

fs::path Reach::root_for(const fs::path& located, std::span<const fs::path> paths) const {
    fs::path root = folder_around(folder_.value_or(fs::path()), located);
    for (const fs::path& path : paths) {
        const fs::path other = locate(path);
        if (!root.empty() && !other.empty() && !lies_within(other, folder_.value_or(fs::path()))) {
            root = folder_around(root, other);
        }
    }
    return root;
}

} // namespace stillframe::gltf
