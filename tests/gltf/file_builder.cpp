#include "gltf/file_builder.hpp"

#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace stillframe::test {
namespace {

using nlohmann::json;

int push(json& list, json item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size() - 1);
}

std::string meshopt_encoded(std::string_view plain, std::size_t stride, std::string_view mode) {
    const std::size_t count = plain.size() / stride;
    std::vector<unsigned char> packed(plain.size() * 4 + 1024);
    if (mode == "ATTRIBUTES") {
        meshopt_encodeVertexVersion(0); // The extension's, which is no longer the default.
        packed.resize(
            meshopt_encodeVertexBuffer(packed.data(), packed.size(), plain.data(), count, stride));
        return raw(packed);
    }
    std::vector<unsigned> indices(count);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&indices[i], &plain[i * stride], stride);
    }
    packed.resize(
        mode == "TRIANGLES"
            ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)
            : meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
    return raw(packed);
}

} // namespace

std::string data_uri(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string uri = "data:application/octet-stream;base64,";
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < group.size(); ++i) {
            bits |= static_cast<std::uint8_t>(group[i]) << (16 - 8 * i);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            uri += i <= group.size() ? digits[(bits >> (18 - 6 * i)) & 63] : '=';
        }
    }
    return uri;
}

std::string pack_glb(std::string json, std::string binary) {
    const auto word = [](std::size_t value) {
        return raw(std::vector{static_cast<std::uint32_t>(value)});
    };
    json.resize((json.size() + 3) / 4 * 4, ' ');
    binary.resize((binary.size() + 3) / 4 * 4, '\0');
    return "glTF" + word(2) + word(28 + json.size() + binary.size()) + word(json.size()) + "JSON" +
           json + word(binary.size()) + std::string("BIN\0", 4) + binary;
}

FileBuilder::FileBuilder()
    : json_(std::make_unique<json>(json::parse(R"({"asset": {"version": "2.0"}})"))) {}
FileBuilder::FileBuilder(FileBuilder&&) noexcept = default;
FileBuilder::~FileBuilder() = default;

FileBuilder& FileBuilder::set(const std::string& place, std::string_view json) {
    (*json_)[json::json_pointer(place)] = json::parse(json);
    return *this;
}

FileBuilder& FileBuilder::set_text(const std::string& place, std::string_view text) {
    (*json_)[json::json_pointer(place)] = text;
    return *this;
}

std::size_t FileBuilder::append(std::string_view bytes) {
    binary_.resize((binary_.size() + 3) / 4 * 4);
    binary_ += bytes;
    return binary_.size() - bytes.size();
}

int FileBuilder::view(std::string_view bytes) {
    return push((*json_)["bufferViews"],
                {{"buffer", 0}, {"byteOffset", append(bytes)}, {"byteLength", bytes.size()}});
}

int FileBuilder::accessor(std::string_view type, int component, int view, std::size_t components,
                          bool normalized) {
    const std::size_t side = type == "SCALAR" ? 1 : type.back() - '0';
    return push((*json_)["accessors"],
                {{"bufferView", view},
                 {"componentType", component},
                 {"type", type},
                 {"count", components / (type.starts_with("MAT") ? side * side : side)},
                 {"normalized", normalized}});
}

int FileBuilder::animate(int node, std::string_view path, const std::vector<float>& times,
                         int values, std::string_view interpolation) {
    json animation;
    animation["samplers"][0] = {
        {"input", floats("SCALAR", times)}, {"output", values}, {"interpolation", interpolation}};
    animation["channels"][0] = {{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}};
    return push((*json_)["animations"], animation);
}

FileBuilder& FileBuilder::point_at(std::string_view pointer, const std::vector<float>& times,
                                   int values, std::string_view interpolation) {
    const json sampler = {
        {"input", floats("SCALAR", times)}, {"output", values}, {"interpolation", interpolation}};
    json& animation = (*json_)["animations"][0];
    json channel = {{"sampler", push(animation["samplers"], sampler)}};
    channel["target"]["path"] = "pointer";
    channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"] = pointer;
    push(animation["channels"], channel);
    return *this;
}

void FileBuilder::compress_view(int view, std::size_t stride, std::string_view mode,
                                std::string_view filter) {
    json& entry = (*json_)["bufferViews"][view];
    const auto offset = entry["byteOffset"].get<std::size_t>();
    const auto length = entry["byteLength"].get<std::size_t>();
    const std::string packed = meshopt_encoded(binary_.substr(offset, length), stride, mode);
    binary_.replace(offset, length, length, '\0');
    entry["buffer"] = 1;
    entry["extensions"]["EXT_meshopt_compression"] = {
        {"buffer", 0},          {"byteOffset", append(packed)}, {"byteLength", packed.size()},
        {"byteStride", stride}, {"count", length / stride},     {"mode", mode},
        {"filter", filter}};
    set("/buffers/1/byteLength", static_cast<std::int64_t>(binary_.size()));
    set("/buffers/1/extensions/EXT_meshopt_compression/fallback", "true");
}

std::string FileBuilder::gltf(std::string_view buffer_uri) const {
    json whole = *json_;
    json& buffer = whole["buffers"][0];
    buffer.emplace("byteLength", binary_.size());
    if (!buffer_uri.empty()) {
        buffer["uri"] = buffer_uri;
    }
    return whole.dump();
}

Result<gltf::Asset> FileBuilder::load(const gltf::Options& options) const {
    return gltf::load_from_memory(bytes_of(glb()), "test.glb", {}, options);
}

} // namespace stillframe::test
