#pragma once

#include "gltf/io/files.hpp"

#include <optional>
#include <vector>

namespace stillframe::gltf {

/// A buffer view whose range has been checked and whose decoding has been paid for.
class BufferView {
public:
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Zero where the elements are tightly packed.
    [[nodiscard]] std::uint64_t stride() const { return stride_; }
    /// A compressed view is decoded by the first call that succeeds. Later calls only read.
    [[nodiscard]] Bytes bytes();

private:
    friend class Buffers;

    Bytes stored_;
    Json compression_;
    std::uint64_t size_ = 0;
    std::uint64_t stride_ = 0;
    std::vector<std::byte> decoded_;
};

/// A file's buffers and their views. A buffer that nothing reads is never fetched.
class Buffers {
public:
    Buffers(const Json& root, std::optional<Bytes> glb_binary, Files& files, Budget& budget);

    /// The view that `index` refers to. It lasts as long as this does.
    [[nodiscard]] BufferView& view(const Json& index);

private:
    /// Lacking if the view is to be read as it is.
    Json compression_of(const Json& view);
    Bytes buffer(const Json& index);
    Bytes slice(const Json& range);

    Json root_;
    std::optional<Bytes> glb_binary_;
    Files& files_;
    Budget& budget_;
    std::map<std::uint32_t, Bytes> buffers_;
    std::map<std::uint32_t, BufferView> views_;
};

} // namespace stillframe::gltf
