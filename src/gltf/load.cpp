#include <stillframe/gltf/load.hpp>

#include "gltf/container.hpp"
#include "gltf/optics.hpp"
#include "gltf/overview.hpp"
#include "gltf/parts.hpp"

#include <new>

namespace stillframe::gltf {
namespace {

/// Two passes: the first checks every reference and pays for all that the scene needs, so a file
/// that asks too much is refused before the second has decoded anything.
ModelDesc read_scene(const Json& root, const Json& scene, Files& files, Buffers& buffers,
                     const Options& options, Budget& budget) {
    Hierarchy hierarchy(root["nodes"], scene, budget);
    Accessors accessors(root, buffers, budget);
    Images images(root, files, buffers, budget);
    Materials materials(root, images);
    Meshes meshes(root, buffers, accessors, materials, budget);
    Skins skins(root, accessors, hierarchy);
    Parts parts(root, accessors, meshes, skins, budget);
    Clips clips(root, accessors, hierarchy, budget);

    for (const std::uint32_t node : hierarchy.shown()) {
        parts.plan(node);
    }
    clips.plan(parts.weight_runs());

    ModelDesc model{.joints = hierarchy.fold(), .morph_weights = parts.rest_weights()};
    model.lights = read_lights(root, hierarchy, options.shadow_casting_lights, budget);
    model.cameras = read_cameras(root, hierarchy, budget);
    model.skins = skins.decode();
    model.clips = clips.decode();
    meshes.decode();
    images.decode();
    materials.decode();
    model.parts = parts.build(hierarchy);
    return model;
}

Asset read_asset(Bytes bytes, std::string name, Origin origin, const Options& options,
                 Budget& budget) {
    const Container container = open_container(bytes);
    const JsonDocument document(container.json, budget);
    const Json root = document.root();

    Asset asset{.info = read_overview(root, options.scene)};
    asset.info.linked_files = list_linked_files(root, budget);
    asset.notes = list_omissions(root, asset.info);
    const Json scene = asset.info.scene == no_index ? Json() : root["scenes"].at(asset.info.scene);

    Files files(std::move(origin), options.allow_outside_files, budget);
    Buffers buffers(root, container.binary, files, budget);
    ModelDesc model = read_scene(root, scene, files, buffers, options, budget);
    model.name = std::move(name);
    asset.model = root.check(Model::create(std::move(model)));
    return asset;
}

template <class Read>
Result<Asset> report_refusals(std::string_view name, Read read) {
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

Result<Asset> load(const std::filesystem::path& file, const Options& options) {
    return report_refusals(path_text(file), [&] {
        Budget budget(options.limits);
        const auto bytes = read_file(file, budget, {});
        if (!bytes) {
            refuse(ErrorCode::Io, "cannot read it: {}", bytes.error().message);
        }
        std::error_code error;
        auto folder = std::filesystem::canonical(file.parent_path() / ".", error);
        if (error) {
            refuse(ErrorCode::Io, "cannot find its folder: {}", error.message());
        }
        return read_asset(*bytes, to_utf8(path_text(file.stem())), std::move(folder), options,
                          budget);
    });
}

Result<Asset> load_from_memory(Bytes bytes, std::string_view name, const Resolver& resolver,
                               const Options& options) {
    return report_refusals(name, [&] {
        Budget budget(options.limits);
        return read_asset(bytes, to_utf8(name), &resolver, options, budget);
    });
}

} // namespace stillframe::gltf
