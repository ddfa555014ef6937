#include <stillframe/animation/metering.hpp>

#include "base/fail.hpp"
#include "base/rollback.hpp"

#include <stillframe/animation/animation.hpp>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace stillframe {
namespace {

/// In lux, what brings a white surface close to white at the default exposure.
constexpr double good_illuminance = 3.0;

/// A point that stands for some of a model's surface.
struct Patch {
    glm::dvec3 position;
    glm::dvec3 normal;
    double weight; ///< Its area at first, and then how much of a picture it would fill.
    bool double_sided;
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
                 const Pose& pose, std::size_t samples) {
    const MeshDesc& desc = part.mesh->desc();
    const std::size_t triangles = desc.topology == Topology::Triangles && !desc.indices.empty()
                                      ? part.mesh->triangle_count()
                                      : 0;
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
        const glm::dvec3 across = glm::cross(u, v);
        const double area = glm::length(across) * static_cast<double>(triangles);
        if (std::isnormal(area)) {
            const double side = glm::determinant(glm::dmat3(place.linear)) < 0 ? -1 : 1;
            patches.push_back({corner(0) + u * uv.x + v * uv.y, side * glm::normalize(across), area,
                               part.material.surface().double_sided});
        }
    }
}

/// Unlit surfaces are left out, since they look the same at any scale. So is a lamp's housing,
/// which is a small part with the lamp inside it.
std::vector<Patch> sample_surface(const ModelDesc& desc, const Pose& pose) {
    constexpr std::size_t budget = 4096;
    const std::size_t samples =
        std::max<std::size_t>(budget / std::max<std::size_t>(desc.parts.size(), 1), 1);
    const auto box_of = [&](const Part& part) {
        return part.mesh->bounds().transformed(pose.place(part.mount));
    };
    double largest = 0;
    for (const Part& part : desc.parts) {
        largest = std::max(largest, glm::length(box_of(part).size()));
    }
    std::vector<glm::dvec3> lamps;
    for (const ModelLight& lamp : desc.lights) {
        if (lamp.light.kind != LightKind::Directional && lamps.size() < budget) {
            lamps.push_back(pose.place(lamp.mount).position);
        }
    }
    const auto is_housing = [&](const Box& box) {
        return 8 * glm::length(box.size()) < largest &&
               std::ranges::any_of(
                   lamps, [&](const glm::dvec3& lamp) { return box.contains(lamp); });
    };
    std::vector<Patch> patches;
    for (std::size_t i = 0; i < desc.parts.size(); i += 1 + desc.parts.size() / budget) {
        const Part& part = desc.parts[i];
        if (part.visible && part.material.get("unlit").value_or(0) == ParameterValue(0) &&
            !is_housing(box_of(part))) {
            sample_part(patches, desc, part, pose, samples);
        }
    }
    return patches;
}

void weigh_from(std::vector<Patch>& patches, const Transform& view) {
    const glm::dvec3 ahead = view.rotation * glm::vec3{0, 0, -1};
    for (Patch& patch : patches) {
        const glm::dvec3 to_eye = view.position - patch.position;
        if (std::exchange(patch.double_sided, false) && glm::dot(patch.normal, to_eye) < 0) {
            patch.normal = -patch.normal;
        }
        const double distance = glm::length(to_eye);
        const bool is_ahead = -glm::dot(ahead, to_eye) > 0.7 * distance;
        patch.weight *= is_ahead ? glm::dot(patch.normal, to_eye) / std::pow(distance, 3) : 0.0;
    }
}

/// With no view to go by, one is supposed near the lamps. So the far reaches of a vast ground,
/// which are dark, count for as little as they would in a picture.
void weigh_near_lamps(std::vector<Patch>& patches, const ModelDesc& model, const Pose& pose) {
    Box lamps;
    for (const ModelLight& lamp : model.lights) {
        if (lamp.light.kind != LightKind::Directional) {
            lamps.add(pose.place(lamp.mount).position);
        }
    }
    if (lamps.empty() || patches.empty()) {
        return;
    }
    const auto distance_of = [&](const Patch& patch) {
        return glm::distance(patch.position, glm::clamp(patch.position, lamps.min, lamps.max));
    };
    // Every part has as many patches, so the nearest few tell how far the subject is.
    const auto near = patches.begin() + static_cast<std::ptrdiff_t>(patches.size() * 2 / 5);
    std::ranges::nth_element(patches, near, {}, distance_of);
    const double reach = std::max(distance_of(*near), glm::length(lamps.size()));
    for (Patch& patch : patches) {
        patch.weight /= reach > 0 ? std::pow(1 + std::pow(distance_of(patch) / reach, 2), 2) : 1;
    }
}

/// With nothing in between.
double illuminance_at(const Patch& patch, const Light& light, const Affine& place) {
    const glm::dvec3 axis = -glm::normalize(glm::dvec3(place.linear[2]));
    const glm::dvec3 ray =
        light.kind == LightKind::Directional ? axis : patch.position - place.position;
    const double distance = glm::length(ray);
    const double front = -glm::dot(patch.normal, ray) / distance;
    const double facing = patch.double_sided ? std::abs(front) : front;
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
Result<double> meter(const Model& model, const std::optional<Transform>& view) {
    if (model.desc().lights.empty()) {
        return 0;
    }
    const auto pose = evaluate_pose(model);
    STILLFRAME_TRY(pose);
    std::vector<Patch> patches = sample_surface(model.desc(), *pose);
    if (view) {
        weigh_from(patches, *view);
    } else {
        weigh_near_lamps(patches, model.desc(), *pose);
    }
    // Among very many lamps, fewer patches keep the work in bounds.
    constexpr std::size_t most_pairs = 20'000'000;
    const std::size_t stride = 1 + patches.size() * model.desc().lights.size() / most_pairs;
    for (const ModelLight& lamp : model.desc().lights) {
        const Affine place = pose->place(lamp.mount);
        for (std::size_t i = 0; i < patches.size(); i += stride) {
            patches[i].illuminance += illuminance_at(patches[i], lamp.light, place);
        }
    }
    std::erase_if(patches,
                  [](const Patch& patch) { return !(patch.illuminance > 0 && patch.weight > 0); });
    std::ranges::sort(patches, std::greater{}, &Patch::illuminance);
    double highlights = 0;
    for (const Patch& patch : patches) {
        highlights += 0.12 * patch.weight;
    }
    for (const Patch& patch : patches) {
        highlights -= patch.weight;
        if (highlights <= 0) {
            return patch.illuminance;
        }
    }
    return 0;
}

} // namespace

Result<ModelRef> with_metered_lights(const ModelRef& model, const std::optional<Transform>& view) {
    if (!model) {
        return fail(ErrorCode::InvalidArgument, "the model is null");
    }
    return or_out_of_memory([&]() -> Result<ModelRef> {
        const auto illuminance = meter(*model, view);
        STILLFRAME_TRY(illuminance);
        const double scale = *illuminance > 0 ? good_illuminance / *illuminance : 0.0;
        if (!(scale > 0 && scale < std::numeric_limits<float>::max())) {
            return model;
        }
        ModelDesc metered = model->desc();
        metered.light_scale = static_cast<float>(scale);
        return Model::create(std::move(metered));
    });
}

} // namespace stillframe
