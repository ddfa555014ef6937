#include "frame/storage.hpp"

namespace stillframe {
namespace {

template <class... T>
std::size_t used_bytes(const ReusedArray<T>&... arrays) {
    return ((arrays.size() * sizeof(T)) + ...);
}

} // namespace

void FrameStorage::clear() {
    figures = {};
    reply = {};
    sky = {};
    instance_owner = {};
    scene_lifetime = {};
    clear_all(scene_cameras, views, draws, palettes, palette_table, morph_weights, meshes, textures,
              materials, material_textures, layouts, material_bytes, lights, view_lights, decals,
              debug_lines, debug_meshes, occlusion_tests, picks);
}

PayloadBytes FrameStorage::payload() const {
    const InstanceStorage& own = instances();
    return {.transforms = used_bytes(own.placements),
            .instances = used_bytes(own.instances, own.tints, own.values, own.blocks),
            .draws = used_bytes(draws, own.entries),
            .palettes = used_bytes(palettes, morph_weights),
            .materials = used_bytes(material_bytes),
            .other = used_bytes(scene_cameras, views, palette_table, meshes, textures, materials,
                                material_textures, layouts, lights, view_lights, decals,
                                debug_lines, debug_meshes, occlusion_tests, picks)};
}

} // namespace stillframe
