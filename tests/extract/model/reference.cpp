#include "extract/model/reference.hpp"

#include <map>

namespace stillframe::test {
namespace {

Matrix matrix_of(const GivenPlacement& placement) {
    return placement.affine ? Matrix(*placement.affine) : Matrix(placement.transform);
}

bool only_slides(const GivenPlacement& from, const GivenPlacement& to) {
    return from.affine && to.affine && from.affine->linear == to.affine->linear;
}

Matrix local_at(const ListedObject& object, float blend) {
    if (!object.before || blend == 1.0F) {
        return matrix_of(object.placement);
    }
    const GivenPlacement& from = *object.before;
    const GivenPlacement& to = object.placement;
    const glm::dvec3 start = matrix_of(from).position();
    const glm::dvec3 position = start + (matrix_of(to).position() - start) * double{blend};
    if (only_slides(from, to)) {
        return {to.affine->linear, position};
    }
    const glm::dquat rotation =
        glm::slerp(glm::normalize(glm::dquat(from.transform.rotation)),
                   glm::normalize(glm::dquat(to.transform.rotation)), double{blend});
    return Matrix(Transform{position, glm::quat(rotation),
                            glm::mix(from.transform.scale, to.transform.scale, blend)});
}

WorldPlacement place_under(const WorldPlacement& parent, const ListedObject& object, float blend) {
    WorldPlacement world = parent.then(local_at(object, blend));
    if (object.parent == nullptr) {
        world.tolerance = parent.tolerance; // A root's position stays in doubles.
    }
    world.in_motion |= object.before.has_value();
    world.teleported_in = std::max(world.teleported_in, object.teleported_in);
    return world;
}

Animation animation_at(const GivenPose& pose, float blend) {
    Animation shown = pose.animation;
    if (pose.before && !pose.cut && !pose.changed) {
        const double share = blend;
        shown.playing.time = std::lerp(pose.before->playing.time, shown.playing.time, share);
        shown.fading_in.time = std::lerp(pose.before->fading_in.time, shown.fading_in.time, share);
        shown.fade = std::lerp(pose.before->fade, shown.fade, blend);
    }
    return shown;
}

Pose pose_at(const Model& model, const GivenPose& given, float blend) {
    Pose pose{given.joints, model.desc().morph_weights};
    if (given.joints.empty() && given.palette.empty() && !model.desc().joints.empty()) {
        pose = must(evaluate_pose(model, animation_at(given, blend)));
    }
    if (!given.weights.empty()) {
        pose.morph_weights = given.weights;
    }
    return pose;
}

std::vector<Matrix> in_doubles(std::span<const Matrix3x4> matrices) {
    return {matrices.begin(), matrices.end()};
}

glm::dvec3 deformed_vertex(const ShownPart& part, std::size_t vertex) {
    const MeshDesc& mesh = part.mesh->desc();
    glm::vec3 position = mesh.positions[vertex];
    for (std::size_t target = 0; target < part.weights.size(); ++target) {
        position += mesh.morph_targets[target].positions[vertex] * part.weights[target];
    }
    if (part.palette.empty()) {
        return position;
    }
    glm::dvec3 skinned{0.0};
    for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
        skinned += part.palette[mesh.joints[i]].apply(position) * double{mesh.weights[i]};
    }
    return skinned;
}

void measure(ShownPart& part) {
    const std::size_t vertices = part.mesh->desc().positions.size();
    const Matrix& matrix = part.world.matrix;
    glm::dvec3 sum{0.0};
    part.points.reserve(vertices + 1);
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        sum += part.points.emplace_back(matrix.apply(deformed_vertex(part, vertex)));
    }
    part.points.push_back(sum / double(vertices));
    part.sphere = {matrix.apply(part.mesh->sphere().center),
                   part.mesh->sphere().radius * matrix.stretch()};
}

std::vector<ShownPart> parts_of_model(const ShownObject& object, float blend) {
    const ListedObject& listed = *object.listed;
    const Model& model = *listed.model->model;
    const Pose pose = pose_at(model, listed.pose, blend);
    const std::vector palettes =
        listed.pose.palette.empty() ? palettes_of(model, pose.joints) : listed.pose.palette;

    std::vector<ShownPart> parts;
    parts.reserve(model.desc().parts.size());
    for (const Part& part : model.desc().parts) {
        ShownPart& shown =
            parts.emplace_back(ShownPart{.mesh = part.mesh.get(), .world = object.world});
        if (part.skin != no_index) {
            std::span rest{palettes};
            for (const Skin& earlier : std::span(model.desc().skins).first(part.skin)) {
                rest = rest.subspan(earlier.joints.size());
            }
            shown.palette = in_doubles(rest.first(model.desc().skins[part.skin].joints.size()));
        } else {
            if (part.mount.joint != no_index) {
                shown.world = shown.world.then(Matrix(pose.joints[part.mount.joint]));
            }
            shown.world = shown.world.then(Matrix(part.mount.offset));
        }
        if (part.first_weight != no_index) {
            const auto first = pose.morph_weights.begin() + part.first_weight;
            shown.weights.assign(first, first + std::ssize(part.mesh->desc().morph_targets));
        }
    }
    return parts;
}

std::vector<ShownPart> parts_of(const ShownObject& object, float blend) {
    const ListedObject& listed = *object.listed;
    if (listed.model) {
        return parts_of_model(object, blend);
    }
    if (!listed.mesh) {
        return {};
    }
    return {{.mesh = listed.mesh->mesh.get(),
             .world = object.world,
             .palette = in_doubles(listed.pose.palette),
             .weights = listed.pose.weights}};
}

bool can_deform(const ListedObject& object) {
    return object.model ? !object.model->model->desc().joints.empty()
                        : object.mesh && object.mesh->mesh->desc().influences > 0;
}

} // namespace

bool has_one_blend(const GivenPlacement& from, const GivenPlacement& to) {
    const auto is_plain = [](const GivenPlacement& placement) {
        const glm::vec3& scale = placement.transform.scale;
        return !placement.sheared && std::min({scale.x, scale.y, scale.z}) > 0.0F;
    };
    return (!from.affine && !to.affine) || only_slides(from, to) ||
           (is_plain(from) && is_plain(to));
}

bool ListedObject::is_within(const ListedObject& ancestor) const {
    return this == &ancestor || (parent != nullptr && parent->is_within(ancestor));
}

std::string description_of(const ListedObject& object) {
    const std::string look = object.model    ? object.model->model->desc().name
                             : object.mesh   ? "lone mesh"
                             : object.camera ? "camera"
                             : object.light  ? "light"
                                             : "empty";
    return fmt::format("{} ({} {}, {} parts, {})", object.name,
                       object.mobility == Mobility::Still ? "still" : "moving", look,
                       object.materials.size(),
                       object.parent != nullptr ? "under " + object.parent->name : "a root");
}

WorldPlacement WorldPlacement::then(const Matrix& local) const {
    WorldPlacement inner = *this;
    inner.matrix = matrix * local;
    inner.stretch *= local.stretch();
    inner.tolerance += 1e-4 * stretch * distance_between(local.position(), {0, 0, 0});
    return inner;
}

bool WorldPlacement::matches(const Matrix& found, double distance) const {
    return matrix.is_near(found, 2e-4 * stretch, tolerance + 1e-6 * distance);
}

WorldPlacement world_placement(const ListedObject& object, float blend) {
    return place_under(object.parent != nullptr ? world_placement(*object.parent, blend)
                                                : WorldPlacement{},
                       object, blend);
}

ShownScene::ShownScene(const ObjectList& list, float blend) {
    std::map<const ListedObject*, WorldPlacement> placed{{nullptr, {}}};
    const auto place = [&](const auto& self, const ListedObject* object) -> WorldPlacement {
        if (const auto known = placed.find(object); known != placed.end()) {
            return known->second;
        }
        return placed[object] = place_under(self(self, object->parent), *object, blend);
    };
    for (const auto& listed : list) {
        const GivenPose& pose = listed->pose;
        ShownObject object{listed.get(), place(place, listed.get()), parts.size(),
                           blend == 1.0F || pose.cut || !pose.changed};
        for (ShownPart& part : parts_of(object, blend)) {
            part.object = objects.size();
            part.part = static_cast<std::uint32_t>(parts.size() - object.first_part);
            part.material = &listed->materials[part.part]->material;
            measure(part);
            if (!can_deform(*listed)) {
                object.rigid_bounds.add(part.sphere);
            }
            parts.push_back(std::move(part));
        }
        objects.push_back(object);
    }
}

std::vector<Matrix3x4> palettes_of(const Model& model, std::span<const Matrix3x4> joints) {
    std::vector<Matrix3x4> palettes;
    for (const Skin& skin : model.desc().skins) {
        for (std::size_t i = 0; i < skin.joints.size(); ++i) {
            palettes.push_back(
                Matrix3x4::from(joints[skin.joints[i]].affine() * skin.inverse_binds[i].affine()));
        }
    }
    return palettes;
}

} // namespace stillframe::test
