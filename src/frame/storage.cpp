#include "frame/storage.hpp"

namespace stillframe {
namespace {

template <class... T>
std::size_t used_bytes(const ReusedArray<T>&... arrays) {
    return ((arrays.size() * sizeof(T)) + ...);
}

template <class... T>
void clear_all(ReusedArray<T>&... arrays) {
    (arrays.clear(), ...);
}

} // namespace

void FrameStorage::clear() {
    figures = {};
    reply = {};
    clear_all(views, draws, instance_order, instances, transforms, palettes, palette_table,
              morph_weights, meshes, textures, materials, material_textures, layouts,
              material_bytes, lights, view_lights, decals, debug_lines, debug_meshes,
              occlusion_tests, picks);
}

PayloadBytes FrameStorage::payload() const {
    return {.transforms = used_bytes(transforms),
            .instances = used_bytes(instances),
            .draws = used_bytes(draws, instance_order),
            .palettes = used_bytes(palettes, morph_weights),
            .materials = used_bytes(material_bytes),
            .other = used_bytes(views, palette_table, meshes, textures, materials,
                                material_textures, layouts, lights, view_lights, decals,
                                debug_lines, debug_meshes, occlusion_tests, picks)};
}

} // namespace stillframe
