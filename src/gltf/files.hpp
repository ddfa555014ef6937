#pragma once

#include "gltf/budget.hpp"
#include "gltf/text.hpp"

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace stillframe::gltf {

/// Where a model's other files come from: its folder, or the host.
using Origin = std::variant<std::filesystem::path, const Resolver*>;

[[nodiscard]] std::string path_text(const std::filesystem::path& path);

/// A whole regular file, paid for before it is read.
[[nodiscard]] Result<std::vector<std::byte>> read_file(const std::filesystem::path& path,
                                                       Budget& budget, const Json& place);

/// Every file that a buffer or an image may mean. It reads none of them.
[[nodiscard]] std::vector<std::filesystem::path> list_linked_files(const Json& root,
                                                                   Budget& budget);

/// Turns URIs into bytes, and decides which URIs may be followed. Each file is read once.
class Files {
public:
    Files(Origin origin, bool allow_outside, Budget& budget)
        : origin_(std::move(origin)), allow_outside_(allow_outside), budget_(budget) {}

    /// The bytes last as long as this does.
    [[nodiscard]] Bytes read(const Json& uri);

private:
    Bytes read_data_uri(const Json& uri);
    Result<Bytes> read_path(std::string text, const Json& uri);
    Result<Bytes> read_from_folder(const std::filesystem::path& path, const Json& uri);
    Result<Bytes> read_from_host(const std::filesystem::path& path, const Json& uri);
    void check_reach(const std::filesystem::path& from_folder, const Json& uri) const;

    Origin origin_;
    bool allow_outside_;
    Budget& budget_;
    std::map<std::filesystem::path, std::vector<std::byte>> files_;
    std::deque<std::vector<std::byte>> embedded_;
};

} // namespace stillframe::gltf
