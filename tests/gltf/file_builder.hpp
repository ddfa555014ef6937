#pragma once

#include <stillframe/gltf/load.hpp>

#include <fmt/format.h>
#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stillframe::test {

template <class T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

[[nodiscard]] std::string data_uri(std::string_view bytes);
[[nodiscard]] std::string pack_glb(std::string json, std::string binary);

/// Writes a glTF file with one buffer. Places in it are JSON pointers, where `-` appends.
class FileBuilder {
public:
    FileBuilder();
    FileBuilder(FileBuilder&&) noexcept;
    ~FileBuilder();

    FileBuilder& set(const std::string& place, std::string_view json);
    FileBuilder& set(const std::string& place, std::int64_t number) {
        return set(place, std::to_string(number));
    }
    FileBuilder& set_text(const std::string& place, std::string_view text);

    // These append, and return the new thing's index.

    int view(std::string_view bytes);
    /// An accessor over a new view of its own.
    template <class T>
    int accessor(std::string_view type, const std::vector<T>& values, bool normalized = false) {
        constexpr int integer = 5120 + (sizeof(T) / 2) * 2 + (std::is_unsigned_v<T> ? 1 : 0);
        constexpr int component = std::is_floating_point_v<T> ? 5126 : integer;
        return accessor(type, component, view(raw(values)), values.size(), normalized);
    }
    int floats(std::string_view type, const std::vector<float>& values) {
        return accessor(type, values);
    }
    /// An animation with one channel.
    int animate(int node, std::string_view path, const std::vector<float>& times, int values,
                std::string_view interpolation = "LINEAR");

    /// Adds a channel with that JSON pointer to animation 0.
    FileBuilder& point_at(std::string_view pointer, const std::vector<float>& times, int values,
                          std::string_view interpolation = "LINEAR");

    /// Replaces that view's bytes with an EXT_meshopt_compression stream.
    void compress_view(int view, std::size_t stride, std::string_view mode = "ATTRIBUTES",
                       std::string_view filter = "NONE");

    [[nodiscard]] const std::string& binary() const { return binary_; }
    /// The JSON, with the buffer at that URI.
    [[nodiscard]] std::string gltf(std::string_view buffer_uri) const;
    [[nodiscard]] std::string gltf() const { return gltf(data_uri(binary_)); }
    [[nodiscard]] std::string glb() const { return pack_glb(gltf(""), binary_); }

    /// As "test.glb".
    [[nodiscard]] Result<gltf::Asset> load(const gltf::Options& options = {}) const;

private:
    int accessor(std::string_view type, int component, int view, std::size_t components,
                 bool normalized);
    std::size_t append(std::string_view bytes);

    std::unique_ptr<nlohmann::json> json_;
    std::string binary_;
};

} // namespace stillframe::test
