#include "cli/commands.hpp"

#include "cli/json.hpp"
#include "cli/model_file.hpp"
#include "cli/outline.hpp"
#include "common/fail.hpp"
#include "stage/studio.hpp"

#include <algorithm>

namespace stillframe::app {
namespace {

Json box_json(const Box& box) {
    if (box.empty()) {
        return nullptr;
    }
    return {{"min", {box.min.x, box.min.y, box.min.z}}, {"max", {box.max.x, box.max.y, box.max.z}}};
}

std::uint64_t triangles_of(const ModelDesc& model) {
    std::uint64_t triangles = 0;
    for (const Part& part : model.parts) {
        triangles += part.mesh->triangle_count();
    }
    return triangles;
}

/// Around the posed triangles. Lines and points count only in a model that has nothing else.
Result<Box> surface_bounds(const Model& model, const Animation& animation) {
    ModelDesc surfaces = model.desc();
    std::size_t others = 0;
    for (Part& part : surfaces.parts) {
        if (part.mesh->triangle_count() == 0) {
            part.visible = false;
            ++others;
        }
    }
    if (others == 0 || others == surfaces.parts.size()) {
        return posed_bounds(model, animation);
    }
    return Model::create(std::move(surfaces)).and_then([&](const ModelRef& made) {
        return posed_bounds(*made, animation);
    });
}

template <class Named>
Json names_of(const std::vector<Named>& things) {
    Json names = Json::array();
    for (const Named& thing : things) {
        names.push_back(thing.name);
    }
    return names;
}

Json info_json(const gltf::Asset& asset, const Box& bounds, const Box& culling) {
    const ModelDesc& model = asset.model->desc();
    const gltf::FileInfo& file = asset.info;
    Json animations = Json::array();
    for (const ClipRef& clip : model.clips) {
        animations.push_back({{"name", clip->name()}, {"duration", clip->duration()}});
    }
    return {{"triangles", triangles_of(model)},
            {"parts", model.parts.size()},
            {"joints", model.joints.size()},
            {"lights", model.lights.size()},
            {"animations", animations},
            {"cameras", names_of(model.cameras)},
            {"joint_names", names_of(model.joints)},
            {"part_names", names_of(model.parts)},
            {"scenes", file.scenes},
            {"variants", file.variants},
            {"bounds", box_json(bounds)},
            {"culling_bounds", box_json(culling)},
            {"nodes", file.counts.nodes},
            {"meshes", file.counts.meshes},
            {"materials", file.counts.materials},
            {"textures", file.counts.textures},
            {"generator", file.generator},
            {"copyright", file.copyright},
            {"extensions_used", file.extensions_used},
            {"extensions_required", file.extensions_required},
            {"notes", asset.notes}};
}

/// Adds `node_tree` with one node to a line. Indenting deep extras would multiply their size.
void print_json(const Json& summary, std::span<const gltf::Node> nodes) {
    const auto in_ascii = [](const nlohmann::json& value) { return value.dump(-1, ' ', true); };
    const std::string text = json_text(summary);
    fmt::print("{},\n  \"node_tree\": [", text.substr(0, text.rfind("\n}")));
    for (const gltf::Node& node : nodes) {
        fmt::print(R"({}    {{"name": {}, "parent": {}, "visible": {}, "extras": {}}})",
                   &node == nodes.data() ? "\n" : ",\n", in_ascii(node.name),
                   node.parent == no_index ? "null" : std::to_string(node.parent), node.visible,
                   node.extras.empty() ? "null" : in_ascii(nlohmann::json::parse(node.extras)));
    }
    fmt::print("\n  ]\n}}\n");
}

void print_row(std::string_view label, std::string_view text) {
    if (!text.empty()) {
        fmt::print("{:<12}{}\n", label, gltf::printable(text));
    }
}

template <class Items, class Describe>
void print_list(std::string_view label, const Items& items, Describe describe) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        print_row(i == 0 ? label : "", fmt::format("{}  {}", i, describe(items[i])));
    }
}

void print_outline(std::string_view label, const Outline& outline) {
    constexpr std::size_t most_rows = 200;
    constexpr std::uint32_t deepest_indent = 24;
    const std::size_t rows = std::min(outline.size(), most_rows);
    const std::size_t digits = std::to_string(rows - 1).size();
    for (std::size_t i = 0; i < rows; ++i) {
        const auto& [name, remark, depth] = outline[i];
        fmt::print("{:<12}{:>{}}  {:{}}{}{}{}\n", i == 0 ? label : "", i, digits, "",
                   2 * std::min(depth, deepest_indent), name, remark.empty() ? "" : "  ", remark);
    }
    if (rows < outline.size()) {
        print_row("", fmt::format("and {} more, which --json lists", outline.size() - rows));
    }
}

void print_info(const gltf::Asset& asset, const Box& bounds) {
    const ModelDesc& model = asset.model->desc();
    const gltf::FileInfo& file = asset.info;
    print_row("Generator", file.generator);
    print_row("Copyright", file.copyright);
    for (const auto& [label, count] :
         {std::pair<const char*, std::uint64_t>{"Triangles", triangles_of(model)},
          {"Parts", model.parts.size()},
          {"Nodes", file.counts.nodes},
          {"Joints", model.joints.size()},
          {"Materials", file.counts.materials},
          {"Textures", file.counts.textures},
          {"Lights", model.lights.size()}}) {
        print_row(label, std::to_string(count));
    }
    if (!bounds.empty()) {
        const glm::dvec3 size = bounds.size();
        const glm::dvec3 center = bounds.center();
        print_row("Size", fmt::format("{:.4g} x {:.4g} x {:.4g} m", size.x, size.y, size.z));
        print_row("Centre", fmt::format("{:.7g},{:.7g},{:.7g}", center.x, center.y, center.z));
    }
    print_list("Scenes", file.scenes, std::identity{});
    print_list("Variants", file.variants, std::identity{});
    print_list("Cameras", model.cameras, [](const ModelCamera& camera) { return camera.name; });
    print_list("Animations", model.clips, [](const ClipRef& clip) {
        return fmt::format("{} ({:.3f} s)", clip->name(), clip->duration());
    });
    for (const std::string& extension : file.extensions_used) {
        print_row(&extension == file.extensions_used.data() ? "Extensions" : "", extension);
    }
    print_outline("Node tree", outline_of_nodes(asset));
    print_outline("Joint tree", outline_of_joints(model));
    print_outline("Part names", outline_of_parts(model));
}

} // namespace

Result<> run_info(const InfoOptions& options) {
    const auto file = open_model(options.model);
    STILLFRAME_TRY(file);
    const Model& model = *file->asset.model;
    const Animation animation = playing(model, file->clips, options.time);
    const auto bounds = surface_bounds(model, animation);
    const auto culling = culling_bounds(model, animation);
    if (!bounds || !culling) {
        return fail_in(bounds ? culling.error() : bounds.error(), "{}",
                       options.model.file.string());
    }
    if (options.json) {
        print_json(info_json(file->asset, *bounds, culling->box()), file->asset.nodes());
    } else {
        print_info(file->asset, *bounds);
    }
    return {};
}

} // namespace stillframe::app
