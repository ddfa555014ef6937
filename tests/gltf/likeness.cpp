#include "gltf/likeness.hpp"

#include <stillframe/extract/preparer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace stillframe::test {
namespace {

/// A mesh, a material's values and textures, and whether the winding is reversed.
using DrawnWith = std::tuple<Version, std::vector<std::byte>, std::vector<Version>, bool>;
using WorldPoints = std::vector<glm::dvec3>;

struct Showing {
    std::multimap<DrawnWith, WorldPoints> instances;
    std::vector<FrameLight> lights;
    std::size_t draws = 0;
};

DrawnWith drawn_with_of(const Snapshot& frame, const Draw& draw) {
    const FrameMaterial& material = frame.materials()[draw.material];
    const std::span values = frame.bytes_of(material);
    std::vector<Version> textures;
    for (const FrameTexture& binding : frame[material.textures]) {
        textures.push_back(frame.textures()[binding.texture]->version());
    }
    return {frame.meshes()[draw.mesh]->version(),
            {values.begin(), values.end()},
            textures,
            draw.mirrored};
}

glm::vec3 deformed(const Snapshot& frame, const Instance& instance, const MeshDesc& mesh,
                   std::size_t vertex) {
    glm::vec3 point = mesh.positions[vertex];
    for (std::size_t i = 0; instance.morph_weights != no_index && i < mesh.morph_targets.size();
         ++i) {
        if (const auto& moves = mesh.morph_targets[i].positions; !moves.empty()) {
            point += frame.morph_weights()[instance.morph_weights + i] * moves[vertex];
        }
    }
    if (instance.palette == no_index) {
        return point;
    }
    glm::vec3 skinned(0.0F);
    for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
        skinned +=
            mesh.weights[i] * frame.palettes()[instance.palette + mesh.joints[i]].apply(point);
    }
    return skinned;
}

/// A spawned model submits its hidden parts too, so those are named.
Showing showing_of(Scene& scene, Preparer& preparer, std::span<const std::uint32_t> hidden_parts) {
    constexpr std::size_t points_each = 16;
    const Snapshot frame = must(preparer.prepare(scene));
    const View& view = frame.cameras().front();
    Showing showing{.draws = frame[view.opaque].size()};
    for (const Slice<Draw> draws : {view.opaque, view.blended}) {
        for (const Draw& draw : frame[draws]) {
            const Mesh& mesh = *frame.meshes()[draw.mesh];
            const DrawnWith drawn_with = drawn_with_of(frame, draw);
            const std::size_t vertices = mesh.desc().positions.size();
            for (const std::uint32_t index : frame.instances_of(draw)) {
                const Instance& instance = frame.instances()[index];
                if (std::ranges::binary_search(hidden_parts, instance.part)) {
                    continue;
                }
                WorldPoints points;
                for (std::size_t at = 0; at < vertices; at += 1 + vertices / points_each) {
                    points.emplace_back(frame.transforms()[index].apply(
                        deformed(frame, instance, mesh.desc(), at)));
                }
                showing.instances.emplace(drawn_with, std::move(points));
            }
        }
    }
    std::ranges::copy_if(frame.lights(), std::back_inserter(showing.lights),
                         [](const FrameLight& placed) { return placed.light.intensity > 0.0F; });
    return showing;
}

std::string instances_differ(const Showing& model, Showing level, double slack) {
    if (model.instances.size() != level.instances.size()) {
        return fmt::format("{} instances for {}", level.instances.size(), model.instances.size());
    }
    const auto is_close = [&](const glm::dvec3& a, const glm::dvec3& b) {
        return glm::distance(a, b) <= slack;
    };
    for (const auto& wanted : model.instances) {
        const auto [first, end] = level.instances.equal_range(wanted.first);
        const auto twin = std::find_if(first, end, [&](const auto& other) {
            return std::ranges::equal(wanted.second, other.second, is_close);
        });
        if (twin == end) {
            const glm::dvec3& at = wanted.second.front();
            return fmt::format("nothing like the instance at {}, {}, {}", at.x, at.y, at.z);
        }
        level.instances.erase(twin);
    }
    return {};
}

bool shine_alike(const Showing& model, const Showing& level, double slack) {
    return std::ranges::is_permutation(
        model.lights, level.lights, [&](const FrameLight& a, const FrameLight& b) {
            const auto values = [](const Light& light) {
                return std::tie(light.kind, light.color, light.intensity, light.range,
                                light.inner_cone, light.outer_cone, light.casts_shadows);
            };
            return glm::distance(a.position, b.position) <= slack &&
                   glm::distance(a.direction, b.direction) < 1e-3F &&
                   values(a.light) == values(b.light);
        });
}

} // namespace

std::string level_unlike_model(const gltf::Asset& asset) {
    const Model& model = *asset.model;
    const Transform root{{1, 2, 3}, glm::angleAxis(0.7F, glm::vec3(0, 0.6F, 0.8F)), {-1, 2, 1}};
    Scene spawned;
    Scene instantiated;
    Preparer for_spawned({.culling = false});
    Preparer for_instantiated({.culling = false});
    must(spawned.add_camera({}));
    must(instantiated.add_camera({}));
    const ObjectId object = must(spawned.spawn(asset.model, root));
    const gltf::Level level = must(gltf::instantiate(instantiated, asset, root));

    const auto clips =
        static_cast<std::uint32_t>(std::min<std::size_t>(model.desc().clips.size(), 4));
    for (std::uint32_t round = 0; round <= clips; ++round) {
        const std::uint32_t clip = round == 0 ? no_index : round - 1;
        Animation animation;
        if (clip != no_index) {
            animation.playing = {clip, 0.6 * model.desc().clips[clip]->duration()};
            must(spawned.set_animation(object, animation));
            // The level keeps what the clip before this one did, unless that is put back to rest.
            must(level.set_animation(instantiated, {.layers = {{{clip - 1}, 0.0F}}}));
            must(level.set_animation(instantiated, animation));
        }
        const Showing wanted =
            showing_of(spawned, for_spawned, must(evaluate_pose(model, animation)).hidden_parts);
        const Showing found = showing_of(instantiated, for_instantiated, {});
        const Sphere bounds = must(culling_bounds(model, animation));
        const double slack = 2e-5 * (4 + glm::length(bounds.center) + std::abs(bounds.radius));

        std::string difference = instances_differ(wanted, found, slack);
        if (difference.empty() && clip == no_index && found.draws > wanted.draws) {
            difference = fmt::format("{} draws for {}", found.draws, wanted.draws);
        }
        if (difference.empty() && !shine_alike(wanted, found, slack)) {
            difference = "other lights";
        }
        if (!difference.empty()) {
            return fmt::format("{}, the level has {}",
                               round == 0 ? "at rest" : fmt::format("in clip {}", clip),
                               difference);
        }
    }
    return {};
}

} // namespace stillframe::test
