#include <stillframe/gltf/load.hpp>

#include "gltf/io/container.hpp"
#include "gltf/io/radiance.hpp"
#include "gltf/io/vocabulary.hpp"
#include "gltf/materials/ktx2.hpp"
#include "gltf/scene/nodes.hpp"
#include "gltf/scene/overview.hpp"
#include "gltf/scene/parts.hpp"
#include "gltf/scene/placement.hpp"

#include <stillframe/animation/metering.hpp>

#include <new>

namespace stillframe::gltf {
namespace {

struct SceneRead {
    ModelDesc model;
    std::vector<NodeOutline> outlines;
};

/// Two passes: the first checks every reference and pays for all that the scene needs, so a file
/// that asks too much is refused before the second has decoded anything.
SceneRead read_scene(const Json& root, const FileInfo& info, Files& files, Buffers& buffers,
                     const Options& options, Budget& budget, Notes& notes, Tree& tree) {
    const Json scene = info.scene == no_index ? Json() : root["scenes"].at(info.scene);
    Hierarchy hierarchy(root["nodes"], scene, budget);
    Accessors accessors(root, buffers, budget);
    Images images(root, options.ktx2_format, files, buffers, budget);
    Materials materials(root, images, notes);
    Meshes meshes(root, info.variant, buffers, accessors, materials, budget, notes);
    Skins skins(root, accessors, hierarchy);
    Parts parts(root, accessors, meshes, skins, budget, notes);
    const Visibility visibility(root, hierarchy);
    const Optics optics(root, hierarchy, visibility);
    PointerTargets targets(root, materials, optics, visibility, budget);
    Clips clips(root, accessors, hierarchy, targets, budget, notes);

    for (const std::uint32_t node : hierarchy.shown()) {
        note_overruled_placement(root["nodes"].at(node), notes);
        parts.plan(node);
    }
    clips.plan(parts.weight_runs());
    materials.plan_textures();
    budget.end_planning();

    ModelDesc model{.joints = hierarchy.fold(notes), .morph_weights = parts.rest_weights()};
    optics.add_to(model, options.shadow_casting_lights, budget, notes);
    model.skins = skins.decode();
    meshes.decode(options.cache, options.executor);
    images.decode(options.cache, options.executor);
    materials.decode();
    model.parts = parts.build(hierarchy, visibility, tree);
    if (!tree.spare.parts.empty()) {
        tree.spare.skins = model.skins;
    }
    targets.set_parts(model.parts, parts.part_nodes(visibility));
    model.clips = clips.decode();
    tree.part_count = model.parts.size();
    tree.joint_count = model.joints.size();
    tree.weight_count = model.morph_weights.size();
    auto outlines = outline_nodes(root, hierarchy, visibility, optics, model, tree, budget);
    return {std::move(model), std::move(outlines)};
}

Asset read_asset(Bytes bytes, std::string name, const Origin& origin, const Options& options,
                 Budget& budget) {
    if (!is_ktx2_target(options.ktx2_format)) {
        refuse(ErrorCode::InvalidArgument,
               "Options::ktx2_format must be Rgba8, Bc3, Bc7, Etc2 or Astc4x4");
    }
    const Container container = open_container(bytes);
    const JsonDocument document(container.json, budget);
    const Json root = document.root();

    Asset asset{.info = read_overview(root, options)};
    asset.info.linked_files = list_linked_files(root, budget);
    Notes notes;
    note_unknown_words(root, notes);

    Files files(origin, options, asset.info.linked_files, budget);
    Buffers buffers(root, container.binary, files, budget);
    auto tree = std::make_shared<Tree>();
    auto [model, outlines] =
        read_scene(root, asset.info, files, buffers, options, budget, notes, *tree);
    model.name = std::move(name);
    asset.model = root.check(Model::create(std::move(model)));
    if (options.meter_lights) {
        asset.model = root.check(with_metered_lights(asset.model));
    }
    read_nodes(root["nodes"], outlines, *tree, budget);
    asset.tree = std::move(tree);
    asset.info.stored_bytes = budget.stored_bytes();
    asset.notes = notes.lines();
    return asset;
}

std::vector<std::byte> read_named_file(const std::filesystem::path& file, Budget& budget) {
    auto bytes = read_file(file, budget, {});
    if (!bytes) {
        refuse(ErrorCode::Io, "cannot read it: {}", bytes.error().message);
    }
    return *std::move(bytes);
}

template <class Read>
auto report_refusals(std::string_view name, Read read) -> Result<decltype(read())> {
    try {
        return read();
    } catch (const Refusal& refusal) {
        return fail(refusal.error.code, "{}: {}", printable(name),
                    printable(refusal.error.message));
    } catch (const std::bad_alloc&) {
        return fail(ErrorCode::OutOfMemory, "{}: there is not enough memory to load it",
                    printable(name));
    }
}

} // namespace

std::span<const Node> Asset::nodes() const {
    return tree ? std::span(tree->nodes) : std::span<const Node>();
}

Result<Asset> load(const std::filesystem::path& file, const Options& options) {
    return report_refusals(path_text(file), [&] {
        Budget budget(options.limits);
        const std::vector<std::byte> bytes = read_named_file(file, budget);
        std::error_code error;
        auto folder = std::filesystem::canonical(file.parent_path() / ".", error);
        if (error) {
            refuse(ErrorCode::Io, "cannot find its folder: {}", error.message());
        }
        const Origin origin{.folder = std::move(folder),
                            .is_link = std::filesystem::is_symlink(file, error)};
        return read_asset(bytes, to_utf8(path_text(file.stem())), origin, options, budget);
    });
}

Result<Asset> load_from_memory(Bytes bytes, std::string_view name, const Resolver& resolver,
                               const Options& options) {
    return report_refusals(name, [&] {
        Budget budget(options.limits);
        budget.add_file(bytes.size(), {});
        return read_asset(bytes, to_utf8(name), {.resolver = &resolver}, options, budget);
    });
}

Result<EnvironmentRef> load_environment(const std::filesystem::path& file, const Limits& limits) {
    return report_refusals(path_text(file), [&] {
        Budget budget(limits);
        EnvironmentDesc desc = read_radiance(read_named_file(file, budget), budget);
        desc.name = to_utf8(path_text(file.stem()));
        return Json().check(Environment::create(desc));
    });
}

} // namespace stillframe::gltf
