#include "gltf/io/buffers.hpp"

#include "gltf/io/meshopt.hpp"

namespace stillframe::gltf {

Bytes BufferView::bytes() {
    if (compression_ && decoded_.size() != size_) {
        decoded_ = decode_meshopt(compression_, stored_);
    }
    return compression_ ? decoded_ : stored_;
}

Buffers::Buffers(const Json& root, std::optional<Bytes> glb_binary, Files& files, Budget& budget)
    : root_(root), glb_binary_(glb_binary), files_(files), budget_(budget) {}

BufferView& Buffers::view(const Json& index) {
    const auto [entry, is_new] = views_.try_emplace(index.index_in(root_["bufferViews"]));
    BufferView& view = entry->second;
    if (is_new) {
        const Json json = root_["bufferViews"].at(entry->first);
        view.compression_ = compression_of(json);
        view.stored_ = slice(view.compression_ ? view.compression_ : json);
        view.size_ = view.stored_.size();
        view.stride_ = json["byteStride"].integer(0);
        if (view.compression_) {
            view.size_ = meshopt_decoded_size(view.compression_, view.stored_);
            budget_.spend(view.size_, 1, json);
        }
    }
    return view;
}

Json Buffers::compression_of(const Json& view) {
    const Json khr = view.extension("KHR_meshopt_compression");
    if (!khr) {
        return view.extension("EXT_meshopt_compression");
    }
    const bool has_plain_copy = view["buffer"].item_of(root_["buffers"])["uri"] ||
                                (view["buffer"].integer() == 0 && glb_binary_);
    return has_plain_copy && !can_decode_meshopt(slice(khr)) ? Json() : khr;
}

Bytes Buffers::buffer(const Json& index) {
    const auto [entry, is_new] = buffers_.try_emplace(index.index_in(root_["buffers"]));
    if (!is_new) {
        return entry->second;
    }
    const Json json = root_["buffers"].at(entry->first);
    const std::string_view uri = json["uri"].text();
    if (uri.empty() && (entry->first != 0 || !glb_binary_)) {
        json.malformed("has no uri, and is not the binary chunk of a GLB");
    }
    const Bytes bytes = uri.empty() ? *glb_binary_ : files_.read(json["uri"]);

    // Some exporters count padding that they do not write.
    constexpr std::size_t padding = 3;
    if (const std::uint64_t length = json["byteLength"].integer(0);
        length > bytes.size() + padding) {
        json.malformed("{} is truncated: it has {} of its {} bytes",
                       uri.empty() || uri.starts_with("data:") ? "the data" : excerpt(uri),
                       bytes.size(), length);
    }
    return entry->second = bytes;
}

Bytes Buffers::slice(const Json& range) {
    const Bytes bytes = buffer(range["buffer"]);
    const std::uint64_t offset = range["byteOffset"].integer(0);
    const std::uint64_t length = range["byteLength"].integer();
    if (offset + length > bytes.size()) {
        range.malformed("ends at byte {}, but buffers[{}] has only {}", offset + length,
                        range["buffer"].integer(), bytes.size());
    }
    return bytes.subspan(offset, length);
}

} // namespace stillframe::gltf
