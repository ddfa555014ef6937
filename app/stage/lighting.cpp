#include "stage/studio.hpp"

#include "base/fail.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace stillframe::app {
namespace {

/// In lux, what brings a white surface close to white at the default exposure.
constexpr double good_illuminance = 3.0;

/// A point that stands for some of the surface that a view sees.
struct Patch {
    glm::dvec3 position;
    glm::dvec3 normal;
    double solid_angle;
    double illuminance = 0;
};

/// A skinned vertex goes with its heaviest joint, which is near enough for a light meter.
Affine place_of(const ModelDesc& model, const Part& part, const Pose& pose, std::uint32_t vertex) {
    if (part.skin == no_index) {
        return pose.place(part.mount);
    }
    const MeshDesc& mesh = part.mesh->desc();
    const std::span weights =
        std::span(mesh.weights).subspan(std::size_t{vertex} * mesh.influences, mesh.influences);
    const std::uint16_t entry =
        mesh.joints[&*std::ranges::max_element(weights) - mesh.weights.data()];
    const Skin& skin = model.skins[part.skin];
    return pose.place({skin.joints[entry], skin.inverse_binds[entry].affine()});
}

void sample_part(std::vector<Patch>& patches, const ModelDesc& model, const Part& part,
                 const Pose& pose, const Transform& view, std::size_t samples) {
    const MeshDesc& desc = part.mesh->desc();
    const std::size_t triangles =
        desc.topology == Topology::Triangles ? part.mesh->triangle_count() : 0;
    const glm::dvec3 ahead = view.rotation * glm::vec3{0, 0, -1};
    for (std::size_t sample = 0; sample < samples && triangles > 0; ++sample) {
        const std::size_t first = 3 * (sample * triangles / samples);
        const Affine place = place_of(model, part, pose, desc.indices[first]);
        const auto corner = [&](std::size_t i) {
            return place.apply(desc.positions[desc.indices[first + i]]);
        };
        // Irrational steps spread the points over a triangle that is sampled many times.
        glm::dvec2 uv = glm::fract(static_cast<double>(sample + 1) * glm::dvec2{0.7549, 0.5698});
        uv = uv.x + uv.y > 1 ? 1.0 - uv : uv;
        const glm::dvec3 u = corner(1) - corner(0);
        const glm::dvec3 v = corner(2) - corner(0);
        const glm::dvec3 position = corner(0) + u * uv.x + v * uv.y;
        const glm::dvec3 to_eye = view.position - position;
        glm::dvec3 area = glm::cross(u, v) * static_cast<double>(triangles);
        const bool turned = part.material.surface().double_sided
                                ? glm::dot(area, to_eye) < 0
                                : glm::determinant(glm::dmat3(place.linear)) < 0;
        area = turned ? -area : area;
        const double distance = glm::length(to_eye);
        if (glm::dot(area, to_eye) > 0 && -glm::dot(ahead, to_eye) > 0.7 * distance) {
            patches.push_back(
                {position, glm::normalize(area), glm::dot(area, to_eye) / std::pow(distance, 3)});
        }
    }
}

std::vector<Patch> sample_surface(const ModelDesc& desc, const Pose& pose, const Transform& view) {
    constexpr std::size_t budget = 4096;
    const std::size_t samples =
        std::max<std::size_t>(budget / std::max<std::size_t>(desc.parts.size(), 1), 1);
    std::vector<Patch> patches;
    for (std::size_t i = 0; i < desc.parts.size(); i += 1 + desc.parts.size() / budget) {
        sample_part(patches, desc, desc.parts[i], pose, view, samples);
    }
    return patches;
}

/// With nothing in between.
double illuminance_at(const Patch& patch, const Light& light, const Affine& place) {
    const glm::dvec3 axis = -glm::normalize(glm::dvec3(place.linear[2]));
    const glm::dvec3 ray =
        light.kind == LightKind::Directional ? axis : patch.position - place.position;
    const double distance = glm::length(ray);
    const double facing = -glm::dot(patch.normal, ray) / distance;
    if (!(facing > 0)) {
        return 0;
    }
    const double strength =
        facing * light.intensity * std::max({light.color.r, light.color.g, light.color.b});
    if (light.kind == LightKind::Directional) {
        return strength;
    }
    const double cosine = glm::dot(ray, axis) / distance;
    const bool in_cone = light.kind == LightKind::Point || cosine > std::cos(light.outer_cone);
    const double window = std::max(1 - std::pow(distance / light.range, 4), 0.0);
    return in_cone ? strength * window / (distance * distance) : 0;
}

/// What the model's own lights give the brighter part of the picture, or zero if they miss it.
Result<double> meter(const Model& model, const Transform& view) {
    if (model.desc().lights.empty()) {
        return 0;
    }
    const auto pose = evaluate_pose(model);
    STILLFRAME_TRY(pose);
    std::vector<Patch> patches = sample_surface(model.desc(), *pose, view);
    for (const ModelLight& lamp : model.desc().lights) {
        const Affine place = pose->place(lamp.mount);
        for (Patch& patch : patches) {
            patch.illuminance += illuminance_at(patch, lamp.light, place);
        }
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.illuminance <= 0; });
    std::ranges::sort(patches, std::greater{}, &Patch::illuminance);
    double highlights = 0;
    for (const Patch& patch : patches) {
        highlights += 0.12 * patch.solid_angle;
    }
    for (const Patch& patch : patches) {
        highlights -= patch.solid_angle;
        if (highlights <= 0) {
            return patch.illuminance;
        }
    }
    return 0;
}

Result<> add_studio_lights(Scene& scene, const Transform& view, bool shadows) {
    const auto shining_from = [&](const glm::vec3& seen_direction) {
        return Transform{.rotation = look_at(view.rotation * seen_direction, {0, 0, 0}).rotation};
    };
    const Light key{.color = {1, 0.95F, 0.88F},
                    .intensity = 2.7F,
                    .casts_shadows = shadows,
                    .shadow_resolution = 2048};
    const Light rim{.color = {0.85F, 0.92F, 1}, .intensity = 1.3F, .casts_shadows = false};
    STILLFRAME_TRY(scene.add_light(key, shining_from({-0.62F, 0.55F, 0.6F})));
    STILLFRAME_TRY(scene.add_light(rim, shining_from({0.8F, 0.35F, -0.45F})));
    return {};
}

Sky backdrop(float brightness) {
    return {.zenith = brightness * glm::vec3{0.95F, 0.95F, 0.98F},
            .horizon = brightness * glm::vec3{0.36F, 0.385F, 0.43F},
            .ground = brightness * glm::vec3{0.33F, 0.35F, 0.39F}};
}

} // namespace

Result<ObjectId> stage_model(Scene& scene, const ModelRef& model, const Transform& view,
                             const StudioLighting& lighting) {
    if (lighting.environment) {
        STILLFRAME_TRY(scene.set_sky({.environment = lighting.environment}));
        return scene.spawn(model);
    }
    const auto illuminance = meter(*model, view);
    STILLFRAME_TRY(illuminance);
    if (*illuminance == 0) {
        STILLFRAME_TRY(scene.set_sky(backdrop(1)));
        STILLFRAME_TRY(add_studio_lights(scene, view, lighting.shadows));
        return scene.spawn(model);
    }
    // Exporters disagree on the units of lights by a factor of hundreds, and agree that an emissive
    // of 1 is white. So the exposure is applied to the lights, and not to the picture.
    ModelDesc exposed = model->desc();
    for (ModelLight& lamp : exposed.lights) {
        lamp.light.intensity =
            static_cast<float>(lamp.light.intensity * good_illuminance / *illuminance);
    }
    STILLFRAME_TRY(scene.set_sky(backdrop(0.45F)));
    return Model::create(std::move(exposed)).and_then([&](const ModelRef& lit) {
        return scene.spawn(lit);
    });
}

} // namespace stillframe::app
