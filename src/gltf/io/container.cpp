#include "gltf/io/container.hpp"

#include "gltf/io/refusal.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

namespace stillframe::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

constexpr std::size_t glb_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

std::uint32_t word_at(Bytes bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof(word));
    return word;
}

Container open_glb(Bytes file) {
    if (file.size() < glb_header_size) {
        refuse(ErrorCode::MalformedFile, "truncated at byte {}, in the GLB header", file.size());
    }
    if (const std::uint32_t version = word_at(file, 4); version != 2) {
        refuse(ErrorCode::Unsupported, "GLB version {} is not supported; export it as glTF 2.0",
               version);
    }
    const std::size_t length = word_at(file, 8);
    if (length > file.size()) {
        refuse(ErrorCode::MalformedFile, "truncated at byte {}: the GLB header promises {}",
               file.size(), length);
    }

    Container container;
    for (std::size_t at = glb_header_size; at + chunk_header_size <= length && !container.binary;) {
        const std::size_t size = word_at(file, at);
        const std::string_view type = as_text(file.subspan(at + 4, 4));
        const std::size_t start = at + chunk_header_size;
        if (size > file.size() - start) {
            refuse(ErrorCode::MalformedFile,
                   "truncated at byte {}: the GLB chunk at byte {} promises {} bytes", file.size(),
                   at, size);
        }
        if (type == "JSON" && container.json.empty()) {
            container.json = as_text(file.subspan(start, size));
        } else if (type.starts_with("BIN")) {
            container.binary = file.subspan(start, size);
        }
        at = start + size;
    }
    if (container.json.empty()) {
        refuse(ErrorCode::MalformedFile, "the GLB does not start with a JSON chunk");
    }
    return container;
}

} // namespace

Container open_container(Bytes file) {
    const std::string_view text = as_text(file);
    if (text.starts_with("glTF")) {
        return open_glb(file);
    }
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        refuse(ErrorCode::MalformedFile, "the text is UTF-16; save it as UTF-8, as glTF requires");
    }
    const std::size_t first = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    if (first == std::string_view::npos) {
        refuse(ErrorCode::MalformedFile, "the file is empty");
    }
    if (text[first] != '{') {
        refuse(ErrorCode::MalformedFile, "not a glTF or GLB file: it starts with {}",
               excerpt(text.substr(0, 24)));
    }
    return {.json = text};
}

} // namespace stillframe::gltf
