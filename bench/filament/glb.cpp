#include "filament/glb.hpp"

#include <nlohmann/json.hpp>

#include <bit>
#include <fstream>
#include <map>

namespace stillframe::bench {
namespace {

using Json = nlohmann::json;

template <class T>
void append_bytes(std::vector<std::uint8_t>& bytes, const T& array) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(array.data());
    bytes.insert(bytes.end(), first, first + std::span(array).size_bytes());
}

std::array<float, 16> columns_of(const Affine& affine) {
    glm::mat4 matrix(affine.linear);
    matrix[3] = {affine.position, 1};
    return std::bit_cast<std::array<float, 16>>(matrix);
}

Json json_of(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

/// Writes as much of glTF as the generated assets use. Joints are the first nodes.
class GlbWriter {
public:
    explicit GlbWriter(const Asset& asset) {
        const ModelDesc& model = asset.model->desc();
        for (const Joint& joint : model.joints) {
            add_node(joint.parent, {{"translation", json_of(joint.translation)}});
        }
        for (const Skin& skin : model.skins) {
            add_skin(skin);
        }
        for (const Part& part : model.parts) {
            add_part(part);
        }
        for (const ClipDesc& clip : asset.clips) {
            add_clip(clip);
        }
        root_["buffers"][0]["byteLength"] = buffer_.size();
    }

    [[nodiscard]] std::vector<std::uint8_t> bytes() const {
        std::string text = root_.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto text_size = static_cast<std::uint32_t>(text.size());
        const auto buffer_size = static_cast<std::uint32_t>(buffer_.size());
        constexpr std::uint32_t magic = 0x46546c67;
        constexpr std::uint32_t json_chunk = 0x4e4f534a;
        constexpr std::uint32_t binary_chunk = 0x004e4942;
        std::vector<std::uint8_t> file;
        append_bytes(file,
                     std::array{magic, 2U, 28 + text_size + buffer_size, text_size, json_chunk});
        append_bytes(file, text);
        append_bytes(file, std::array{buffer_size, binary_chunk});
        append_bytes(file, buffer_);
        return file;
    }

private:
    enum Component { UnsignedShort = 5123, UnsignedInt = 5125, Float = 5126 };

    std::size_t add(const char* kind, Json item) {
        root_[kind].push_back(std::move(item));
        return root_[kind].size() - 1;
    }

    template <class T>
    std::size_t add_accessor(const std::vector<T>& data, std::size_t count, const char* type,
                             Component component = Float) {
        const std::size_t view = add("bufferViews", {{"buffer", 0},
                                                     {"byteOffset", buffer_.size()},
                                                     {"byteLength", data.size() * sizeof(T)}});
        append_bytes(buffer_, data);
        return add("accessors", {{"bufferView", view},
                                 {"componentType", int{component}},
                                 {"count", count},
                                 {"type", type}});
    }

    void add_node(std::uint32_t parent, Json node) {
        const std::size_t index = add("nodes", std::move(node));
        (parent == no_index ? root_["scenes"][0]["nodes"] : root_["nodes"][parent]["children"])
            .push_back(index);
    }

    void add_skin(const Skin& skin) {
        std::vector<std::array<float, 16>> binds;
        binds.reserve(skin.inverse_binds.size());
        for (const Matrix3x4& bind : skin.inverse_binds) {
            binds.push_back(columns_of(bind.affine()));
        }
        const std::size_t accessor = add_accessor(binds, binds.size(), "MAT4");
        add("skins", {{"joints", skin.joints}, {"inverseBindMatrices", accessor}});
    }

    void add_part(const Part& part) {
        const MeshDesc& mesh = part.mesh->desc();
        const std::size_t vertices = mesh.positions.size();
        const std::size_t positions = add_accessor(mesh.positions, vertices, "VEC3");
        root_["accessors"][positions]["min"] = json_of(part.mesh->bounds().min);
        root_["accessors"][positions]["max"] = json_of(part.mesh->bounds().max);

        Json primitive;
        primitive["attributes"]["POSITION"] = positions;
        primitive["attributes"]["NORMAL"] = add_accessor(mesh.normals, vertices, "VEC3");
        primitive["indices"] =
            add_accessor(mesh.indices, mesh.indices.size(), "SCALAR", UnsignedInt);
        if (!materials_.contains(part.material.version())) {
            const auto color = std::get<glm::vec4>(must(part.material.get("base_color")));
            materials_[part.material.version()] =
                add("materials", {{"pbrMetallicRoughness",
                                   {{"metallicFactor", 0},
                                    {"baseColorFactor", {color.r, color.g, color.b, color.a}}}}});
        }
        primitive["material"] = materials_.at(part.material.version());

        Json node;
        if (part.skin == no_index) {
            node["matrix"] = columns_of(part.mount.offset);
        } else {
            node["skin"] = part.skin;
            primitive["attributes"]["JOINTS_0"] =
                add_accessor(mesh.joints, vertices, "VEC4", UnsignedShort);
            primitive["attributes"]["WEIGHTS_0"] = add_accessor(mesh.weights, vertices, "VEC4");
        }
        node["mesh"] = add("meshes", {{"primitives", Json::array({primitive})}});
        add_node(part.mount.joint, std::move(node));
    }

    void add_clip(const ClipDesc& clip) {
        constexpr std::array paths{"translation", "rotation", "scale"};
        Json animation;
        for (const Channel& channel : clip.channels) {
            const std::size_t keys = channel.times.size();
            const std::size_t times = add_accessor(channel.times, keys, "SCALAR");
            root_["accessors"][times]["min"][0] = channel.times.front();
            root_["accessors"][times]["max"][0] = channel.times.back();
            const std::size_t values = add_accessor(
                channel.values, keys, channel.property == Property::Rotation ? "VEC4" : "VEC3");
            const Json target{{"node", channel.target},
                              {"path", paths.at(static_cast<std::size_t>(channel.property))}};
            const std::size_t sampler = animation["samplers"].size();
            animation["samplers"].push_back({{"input", times}, {"output", values}});
            animation["channels"].push_back({{"sampler", sampler}, {"target", target}});
        }
        add("animations", std::move(animation));
    }

    Json root_{{"asset", {{"version", "2.0"}}}, {"scene", 0}};
    std::vector<std::uint8_t> buffer_;
    std::map<Version, std::size_t> materials_;
};

} // namespace

std::vector<std::uint8_t> gltf_bytes(const Asset& asset) {
    if (asset.file.empty()) {
        return GlbWriter(asset).bytes();
    }
    std::ifstream file(asset.file, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

} // namespace stillframe::bench
