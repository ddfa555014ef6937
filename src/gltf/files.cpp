#include "gltf/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

namespace stillframe::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_path = 4096;
constexpr std::string_view how_to_widen =
    "if you trust the model, pass --allow-outside-files (Options::allow_outside_files)";

/// Only `//` makes a host: a lone colon is common in the file names of exporters with namespaces.
bool names_a_host(std::string_view path) {
    const std::size_t slash = path.find('/');
    return slash != std::string_view::npos && path.substr(slash).starts_with("//") &&
           (slash == 0 || (slash > 2 && path[slash - 1] == ':'));
}

bool is_absolute_anywhere(std::string_view path) {
    return path.starts_with('/') || (path.size() > 1 && path[1] == ':');
}

bool is_data_uri(std::string_view text) {
    return lower_case(text.substr(0, 5)) == "data:";
}

bool may_name_a_file(std::string_view text) {
    return !text.empty() && text.size() <= longest_path && text.find('\0') == std::string::npos;
}

std::string as_generic_path(std::string text) {
    std::ranges::replace(text, '\\', '/');
    if (lower_case(text.substr(0, 8)) == "file:///") {
        const bool has_drive = text.size() > 9 && text[9] == ':';
        text.erase(0, has_drive ? 8 : 7);
    }
    return text;
}

fs::path path_of(std::string_view text) {
    return fs::path(std::u8string(text.begin(), text.end())).lexically_normal();
}

bool is_image_or_buffer(const fs::path& path) {
    constexpr std::array<std::string_view, 5> endings{".bin", ".png", ".jpg", ".jpeg", ".webp"};
    return std::ranges::find(endings, lower_case(path_text(path.extension()))) != endings.end();
}

} // namespace

std::string path_text(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

Result<std::vector<std::byte>> read_file(const fs::path& path, Budget& budget, const Json& place) {
    std::error_code error;
    // This fails on a pipe or a device too, either of which might never end.
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        return fail(ErrorCode::Io, "{}",
                    error == std::errc::not_supported ? "not a regular file" : error.message());
    }
    budget.spend(size, 1, place);
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        return fail(ErrorCode::Io, "{}", std::generic_category().message(errno));
    }
    std::vector<std::byte> bytes(size);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        return fail(ErrorCode::Io, "reading stopped at byte {} of {}", stream.gcount(), size);
    }
    return bytes;
}

std::vector<fs::path> list_linked_files(const Json& root, Budget& budget) {
    std::set<fs::path> paths;
    for (const char* list : {"buffers", "images"}) {
        for (const Json& item : root[list].items()) {
            const std::string_view uri = item["uri"].label();
            if (is_data_uri(uri)) {
                continue;
            }
            // Both of the spellings that `Files::read` tries.
            for (const std::string& spelling : {percent_decoded(uri), std::string(uri)}) {
                if (const std::string text = as_generic_path(spelling);
                    may_name_a_file(text) && !names_a_host(text)) {
                    // A path keeps each of its components too.
                    budget.spend(text.size() + 4, sizeof(fs::path), item);
                    paths.insert(path_of(text));
                }
            }
        }
    }
    return {paths.begin(), paths.end()};
}

Bytes Files::read(const Json& uri) {
    const std::string_view text = uri.text();
    if (is_data_uri(text)) {
        return read_data_uri(uri);
    }
    const std::string path = percent_decoded(text);
    const Result<Bytes> bytes = read_path(path, uri);
    if (bytes) {
        return *bytes;
    }
    // An exporter that escapes nothing may mean a file with "%20" in its very name.
    if (path != text) {
        if (const Result<Bytes> literal = read_path(std::string(text), uri)) {
            return *literal;
        }
    }
    uri.refuse(bytes.error().code, "cannot read {}: {}", excerpt(path), bytes.error().message);
}

Bytes Files::read_data_uri(const Json& uri) {
    const std::string_view text = uri.text();
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) {
        uri.malformed("the data URI has no comma");
    }
    budget_.spend(text.size(), 1, uri);
    const std::string payload = percent_decoded(text.substr(comma + 1));
    if (!lower_case(text.substr(0, comma)).ends_with(";base64")) {
        const Bytes bytes = std::as_bytes(std::span(payload));
        return embedded_.emplace_back(bytes.begin(), bytes.end());
    }
    auto bytes = base64_decoded(payload);
    if (!bytes) {
        uri.malformed("the data URI is not valid base64");
    }
    return embedded_.emplace_back(*std::move(bytes));
}

Result<Bytes> Files::read_path(std::string text, const Json& uri) {
    if (!may_name_a_file(text)) {
        uri.malformed("{} is not a file's name", excerpt(text));
    }
    text = as_generic_path(std::move(text));
    if (names_a_host(text)) {
        uri.refuse(ErrorCode::Unsupported,
                   "{} is on the network, which is never reached; put the file beside the model "
                   "and refer to it by name",
                   excerpt(text));
    }
    if (is_absolute_anywhere(text) && !allow_outside_) {
        uri.refuse(ErrorCode::Unsupported, "{} is an absolute path; {}", excerpt(text),
                   how_to_widen);
    }
    const fs::path path = path_of(text);
    return std::holds_alternative<fs::path>(origin_) ? read_from_folder(path, uri)
                                                     : read_from_host(path, uri);
}

Result<Bytes> Files::read_from_folder(const fs::path& path, const Json& uri) {
    const fs::path& folder = std::get<fs::path>(origin_);
    // The rule is about where a path really leads, so links are followed first.
    std::error_code error;
    const fs::path real = fs::weakly_canonical(folder / path, error);
    if (error) {
        return fail(ErrorCode::Io, "{}", error.message());
    }
    check_reach(real.lexically_relative(folder), uri);
    if (!files_.contains(real)) {
        auto bytes = read_file(real, budget_, uri);
        STILLFRAME_TRY(bytes);
        files_[real] = *std::move(bytes);
    }
    return files_[real];
}

Result<Bytes> Files::read_from_host(const fs::path& path, const Json& uri) {
    const Resolver& resolver = *std::get<const Resolver*>(origin_);
    check_reach(path, uri);
    if (!resolver) {
        return fail(ErrorCode::Io, "the model was loaded from memory with no resolver");
    }
    if (!files_.contains(path)) {
        auto bytes = resolver(path_text(path));
        STILLFRAME_TRY(bytes);
        budget_.spend(bytes->size(), 1, uri);
        files_[path] = *std::move(bytes);
    }
    return files_[path];
}

void Files::check_reach(const fs::path& from_folder, const Json& uri) const {
    const bool outside = from_folder.empty() || *from_folder.begin() == "..";
    if (outside && !allow_outside_ && !is_image_or_buffer(from_folder)) {
        uri.refuse(ErrorCode::Unsupported,
                   "{} leads out of the model's folder, and not to an image or a .bin file; {}",
                   excerpt(uri.text()), how_to_widen);
    }
}

} // namespace stillframe::gltf
