#include "cli/outline.hpp"

#include <fmt/format.h>

namespace stillframe::app {
namespace {

std::string abridged(std::string_view text) {
    constexpr std::size_t most_bytes = 200;
    if (text.size() <= most_bytes) {
        return gltf::printable(text);
    }
    std::size_t end = most_bytes;
    // The cut must not fall within a letter of several bytes.
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) {
        --end;
    }
    return gltf::printable(text.substr(0, end)) + "...";
}

void add_row(Outline& outline, std::string_view name, std::uint32_t parent, std::string remark) {
    const std::uint32_t depth = parent == no_index ? 0 : outline[parent].depth + 1;
    outline.push_back({name.empty() ? "(no name)" : abridged(name), std::move(remark), depth});
}

} // namespace

Outline outline_of_nodes(const gltf::Asset& asset) {
    Outline outline;
    for (const gltf::Node& node : asset.nodes()) {
        std::string remark =
            fmt::format("{}{}{} ", node.visible ? "" : "hidden ",
                        node.camera == no_index ? "" : "camera ", abridged(node.extras));
        remark.erase(remark.find_last_not_of(' ') + 1);
        add_row(outline, node.name, node.parent, std::move(remark));
    }
    return outline;
}

Outline outline_of_joints(const ModelDesc& model) {
    Outline outline;
    for (const Joint& joint : model.joints) {
        add_row(outline, joint.name, joint.parent, {});
    }
    return outline;
}

Outline outline_of_parts(const ModelDesc& model) {
    Outline outline;
    for (const Part& part : model.parts) {
        const std::uint32_t triangles = part.mesh->triangle_count();
        add_row(outline, part.name, no_index,
                fmt::format("{}{} triangle{}", part.visible ? "" : "hidden, ", triangles,
                            triangles == 1 ? "" : "s"));
    }
    return outline;
}

} // namespace stillframe::app
