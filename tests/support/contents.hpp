#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

namespace stillframe::test {

/// The bytes of each part of a snapshot, by name.
using FrameContents = std::map<std::string, std::string>;

namespace contents {

/// Appends values that have no padding.
class Writer {
public:
    explicit Writer(std::string& bytes) : bytes_(bytes) {}

    template <class Values>
    void all(const Values& values) const {
        (*this)(values.size());
        append(values.data(), values.size() * sizeof *values.data());
    }
    template <class... Values>
    void operator()(const Values&... values) const {
        (append(&values, sizeof values), ...);
    }

private:
    void append(const void* first, std::size_t size) const {
        bytes_.append(static_cast<const char*>(first), size);
    }

    std::string& bytes_;
};

inline void write_mesh(const Writer& add, const Mesh& mesh) {
    add(mesh.version());
    add.all(mesh.desc().positions);
    add.all(mesh.desc().indices);
}

inline void write_views(FrameContents& parts, const Snapshot& frame) {
    const Writer views(parts["views"]);
    const Writer lights(parts["view lights"]);
    const Writer decals(parts["decals"]);
    for (const View& view : frame.views()) {
        const PictureStyle& style = view.style;
        views(view.kind, view.camera, view.size, view.layers, view.origin, view.position, view.eye,
              view.view, view.projection, view.cascade_end, view.opaque, view.blended,
              view.occlusion, view.tests, view.deferred, view.lights, view.decals, style.shading,
              style.background, style.background_color, style.post.exposure,
              style.post.tone_mapping, style.post.saturation, style.post.vignette);
        for (const ViewLight& light : frame[view.lights]) {
            lights(light.light, light.shadows);
        }
        for (const FrameDecal& decal : frame[view.decals]) {
            decals(decal.decal, decal.box.position, decal.box.linear, decal.material);
        }
    }
}

inline void write_geometry(FrameContents& parts, const Snapshot& frame) {
    Writer(parts["instances"]).all(frame.instances());
    Writer(parts["transforms"]).all(frame.transforms());
    Writer(parts["instance order"]).all(frame.instance_order());
    Writer(parts["palettes"]).all(frame.palettes());
    Writer(parts["morph weights"]).all(frame.morph_weights());
    for (const Writer add(parts["draws"]); const Draw& draw : frame.draws()) {
        add(draw.mesh, draw.material, draw.first, draw.count, draw.test, draw.mirrored);
    }
    for (const Writer add(parts["palette table"]); const Palette& run : frame.palette_table()) {
        add(run.object, run.model, run.skin, run.first_joint, run.joint_count);
    }
    for (const Writer add(parts["meshes"]); const MeshRef& mesh : frame.meshes()) {
        write_mesh(add, *mesh);
    }
}

/// Only what the entries name, since the rest of a block means nothing to this frame.
inline void write_blocks(FrameContents& parts, const Snapshot& frame) {
    const Writer add(parts["blocks"]);
    const InstanceBlock* blocks = frame.blocks().data();
    add.all(frame.entries());
    for (const std::uint32_t entry : frame.entries()) {
        const InstanceBlock& block = blocks[entry / InstanceBlock::capacity];
        const std::uint32_t at = entry % InstanceBlock::capacity;
        add(block.placements[at], block.instances[at]);
        if (!block.tints.empty()) {
            add(block.tints[at]);
        }
        if (!block.values.empty()) {
            add(block.values[at]);
        }
    }
}

inline void write_materials(FrameContents& parts, const Snapshot& frame) {
    Writer(parts["material bytes"]).all(frame.material_bytes());
    for (const Writer add(parts["materials"]); const FrameMaterial& material : frame.materials()) {
        add(material.version, material.layout, material.byte_offset, material.textures,
            material.surface.alpha, material.surface.double_sided);
        for (const FrameTexture& binding : frame[material.textures]) {
            add(binding.slot, binding.texture, binding.sampler);
        }
    }
    for (const Writer add(parts["layouts"]); const FrameLayout& group : frame.layouts()) {
        add(group.layout->version(), group.byte_offset, group.block_count);
    }
    for (const Writer add(parts["textures"]); const TextureRef& texture : frame.textures()) {
        add(texture->version());
        add.all(texture->desc().rgba);
    }
}

inline void write_surroundings(FrameContents& parts, const Snapshot& frame) {
    const Writer header(parts["time, clip space and sky"]);
    header(frame.time(), frame.clip_space().depth, frame.clip_space().y_down, frame.sky());
    for (const Writer add(parts["lights"]); const FrameLight& placed : frame.lights()) {
        const Light& light = placed.light;
        add(placed.object, placed.position, placed.direction, light.kind, light.color,
            light.intensity, light.range, light.inner_cone, light.outer_cone, light.casts_shadows,
            light.shadow_resolution, light.shadow_layers);
    }
    for (const Writer add(parts["debug lines"]); const DebugLine& line : frame.debug_lines()) {
        add(line.from, line.to, line.color, line.layers, line.on_top);
    }
    for (const Writer add(parts["debug meshes"]); const DebugMesh& debug : frame.debug_meshes()) {
        write_mesh(add, *debug.mesh);
        add(debug.transform.position, debug.transform.rotation, debug.transform.scale, debug.color,
            debug.layers, debug.on_top);
    }
    for (const Writer add(parts["tests"]); const OcclusionTest& test : frame.occlusion_tests()) {
        add(test.min, test.max);
    }
    for (const Writer add(parts["picks"]); const PickRequest& pick : frame.picks()) {
        add(pick.view, pick.pixel);
    }
}

} // namespace contents

/// A deep copy of all that a renderer would read, with no padding and no addresses. It leaves out
/// what differs between any two frames: their identities, figures and tickets.
inline FrameContents contents_of(const Snapshot& frame) {
    FrameContents parts;
    contents::write_views(parts, frame);
    contents::write_geometry(parts, frame);
    contents::write_blocks(parts, frame);
    contents::write_materials(parts, frame);
    contents::write_surroundings(parts, frame);
    return parts;
}

/// For `EXPECT_TRUE`: the two are equal. If not, it names the parts that differ.
inline testing::AssertionResult have_same(const FrameContents& a, const FrameContents& b) {
    std::string differing;
    for (const auto& [name, bytes] : a) {
        if (bytes != b.at(name)) {
            differing += (differing.empty() ? "" : ", ") + name;
        }
    }
    return differing.empty() ? testing::AssertionSuccess()
                             : testing::AssertionFailure() << "they differ in: " << differing;
}

} // namespace stillframe::test
