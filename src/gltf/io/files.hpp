#pragma once

#include "gltf/io/budget.hpp"
#include "gltf/io/reach.hpp"
#include "gltf/io/text.hpp"

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace stillframe::gltf {

/// Where a model's other files come from: its folder, or else the host.
struct Origin {
    std::optional<std::filesystem::path> folder;
    const Resolver* resolver = nullptr;
    bool is_link = false; ///< The model is a symbolic link in that folder.
};

[[nodiscard]] std::string path_text(const std::filesystem::path& path);

/// A whole regular file, paid for before it is read.
[[nodiscard]] Result<std::vector<std::byte>> read_file(const std::filesystem::path& path,
                                                       Budget& budget, const Json& place);

/// Every file that a buffer or an image may mean. It reads none of them.
[[nodiscard]] std::vector<std::filesystem::path> list_linked_files(const Json& root,
                                                                   Budget& budget);

/// Turns URIs into bytes, if they are within the model's reach. Each file is read once.
class Files {
public:
    /// `linked` is what `list_linked_files` gave. It is borrowed.
    Files(const Origin& origin, const Options& options,
          std::span<const std::filesystem::path> linked, Budget& budget)
        : origin_(origin), reach_(origin.folder, options), linked_(linked), budget_(budget) {}

    /// The bytes last as long as this does.
    [[nodiscard]] Bytes read(const Json& uri);

private:
    Bytes read_data_uri(const Json& uri);
    Result<Bytes> read_path(std::string text, const Json& uri);
    Result<std::vector<std::byte>> fetch(const std::filesystem::path& located, const Json& uri);
    [[noreturn]] void refuse_outside(const std::filesystem::path& located, const Json& uri) const;

    Origin origin_;
    Reach reach_;
    std::span<const std::filesystem::path> linked_;
    Budget& budget_;
    std::map<std::filesystem::path, std::vector<std::byte>> files_;
    std::deque<std::vector<std::byte>> embedded_;
};

} // namespace stillframe::gltf
