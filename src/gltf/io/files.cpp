#include "gltf/io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>

namespace stillframe::gltf {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_path = 4096;

/// Only `//` makes a host: a lone colon is common in the file names of exporters with namespaces.
bool names_a_host(std::string_view path) {
    const std::size_t slash = path.find('/');
    return slash != std::string_view::npos && path.substr(slash).starts_with("//") &&
           (slash == 0 || (slash > 2 && path[slash - 1] == ':'));
}

bool is_data_uri(std::string_view text) {
    return lower_case(text.substr(0, 5)) == "data:";
}

bool may_name_a_file(std::string_view text) {
    return !text.empty() && text.size() <= longest_path && text.find('\0') == std::string::npos;
}

std::string as_generic_path(std::string text) {
    std::ranges::replace(text, '\\', '/');
    for (const std::string_view scheme : {"file://localhost/", "file:///", "file:/"}) {
        const std::string_view rest =
            std::string_view(text).substr(std::min(scheme.size(), text.size()));
        if (lower_case(text.substr(0, scheme.size())) == scheme && !rest.starts_with('/')) {
            const bool has_drive = rest.size() > 1 && rest[1] == ':';
            return (has_drive ? "" : "/") + std::string(rest);
        }
    }
    return text;
}

fs::path path_of(std::string_view text) {
    return fs::path(std::u8string(text.begin(), text.end())).lexically_normal();
}

/// As it would be typed into a shell, which must expand none of it.
std::string as_argument(const std::string& text) {
    if (text.find_first_of(" \t\n'\"()&;|<>$`\\*?[]{}!#~") == std::string::npos) {
        return text;
    }
    std::string quoted = "'";
    for (const char c : text) {
        quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    }
    return quoted + "'";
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
    budget.add_file(size, place);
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
    uri.refuse(bytes.error().code, "cannot read {}: {}{}", excerpt(path), bytes.error().message,
               origin_.is_link
                   ? "; the model is a link, so its files are looked for beside the link"
                   : "");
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
    const fs::path located = reach_.locate(path_of(text));
    if (located.empty()) {
        return fail(ErrorCode::Io, "its path cannot be followed");
    }
    if (!reach_.allows(located)) {
        refuse_outside(located, uri);
    }
    if (!files_.contains(located)) {
        auto bytes = fetch(located, uri);
        STILLFRAME_TRY(bytes);
        files_[located] = *std::move(bytes);
    }
    return files_[located];
}

Result<std::vector<std::byte>> Files::fetch(const fs::path& located, const Json& uri) {
    if (origin_.folder) {
        return read_file(located, budget_, uri);
    }
    if (!*origin_.resolver) {
        return fail(ErrorCode::Io, "the model was loaded from memory with no resolver");
    }
    auto bytes = (*origin_.resolver)(path_text(located));
    budget_.add_file(bytes ? bytes->size() : 0, uri);
    return bytes;
}

void Files::refuse_outside(const fs::path& located, const Json& uri) const {
    const fs::path widest = reach_.root_for(located, linked_);
    if (origin_.folder && widest.has_root_directory() && !widest.has_relative_path()) {
        // That root would be the whole machine.
        uri.refuse(ErrorCode::Unsupported,
                   "{} leads out of the model's folder; put the file beside the model and refer to "
                   "it by name, or pass --root with the folder that holds it (Options::root)",
                   excerpt(uri.text()));
    }
    const std::string root = path_text(widest);
    uri.refuse(ErrorCode::Unsupported,
               "{} leads out of the model's folder; if you trust the model, pass {}",
               excerpt(uri.text()),
               root.empty() ? "--allow-outside-files (Options::allow_outside_files)"
                            : fmt::format("--root {} (Options::root)", as_argument(root)));
}

} // namespace stillframe::gltf
