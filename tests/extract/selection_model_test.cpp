// Random edits, made both to a scene and to a plain list that is culled by plain scalar code.

#include "support/dice.hpp"
#include "support/simd_targets.hpp"
#include "support/stage.hpp"

#include <rapidcheck/gtest.h>

#include <map>

namespace stillframe::test {
namespace {

struct Listed {
    Affine local;
    ObjectId parent;
    ObjectSettings settings;
    std::size_t mesh = 0;
};

class MirroredScene {
public:
    explicit MirroredScene(std::uint32_t seed) : dice_(seed), home_(dice_.one_in(3) ? 1e7 : 0.0) {
        for (MeshId& mesh : meshes_) {
            mesh = ok(stage_.scene.add_mesh(random_mesh()));
        }
        cameras_ = {stage_.camera, ok(stage_.scene.add_camera({}))};
    }

    void edit(std::uint8_t kind) {
        if (list_.empty() || kind % 10 < 2) {
            for (std::uint32_t i = dice_.below(40); i-- > 0;) {
                create();
            }
            return;
        }
        Scene& scene = stage_.scene;
        auto& [id, listed] = *any();
        const Transform transform = random_transform(listed.parent);
        switch (kind % 10) {
        case 2:
            ok(scene.destroy(id));
            forget(id);
            break;
        case 3:
            ok(dice_.one_in(2) ? scene.set_transform(id, transform)
                               : scene.teleport(id, transform));
            listed.local = Affine(transform);
            break;
        case 4:
            listed.local = Affine(transform) * Affine(dice_.transform(1));
            ok(scene.set_affine(id, listed.local));
            break;
        case 5:
            reparent(id, dice_.one_in(4) ? ObjectId{} : any()->first);
            break;
        case 6:
            ok(scene.set_settings(id, listed.settings = random_settings()));
            break;
        case 7:
            ok(scene.set_mobility(id, Mobility(dice_.below(2))));
            break;
        case 8:
            listed.mesh = dice_.below(meshes_.size());
            ok(scene.set_appearance(id, {.mesh = meshes_[listed.mesh], .material = stage_.white}));
            break;
        default:
            ok(dice_.one_in(4) ? scene.begin_step()
                               : scene.replace_mesh(meshes_[listed.mesh], random_mesh()));
        }
    }

    /// From new viewpoints: all that is in sight is drawn, once, where it is, and little else is.
    void check() {
        for (auto& [id, listed] : list_) {
            if (!listed.parent && dice_.one_in(3)) {
                const Transform transform = random_transform({});
                ok(stage_.scene.set_transform(id, transform));
                listed.local = Affine(transform);
            }
        }
        for (const CameraId camera : cameras_) {
            const Projection projection =
                dice_.one_in(3) ? Projection{Orthographic{60, -10, 80}}
                                : Projection{Perspective{dice_.between(0.3F, 2.0F), 0.1F, 90}};
            ok(stage_.scene.set_camera(camera,
                                       {.projection = projection, .layers = 1 + dice_.below(7)}));
            ok(stage_.scene.set_transform(
                camera, {home_ + glm::dvec3(dice_.within(dice_.one_in(4) ? 250.0F : 40.0F)),
                         dice_.rotation()}));
        }
        on_every_simd_target([&] {
            const Snapshot frame = stage_.seal();
            for (const View& view : frame.cameras()) {
                check_view(frame, view);
            }
        });
    }

private:
    void check_view(const Snapshot& frame, const View& view) const {
        std::map<ObjectId, Entry> drawn;
        for (const Entry& entry : entries_in(frame, view)) {
            RC_ASSERT(list_.contains(entry.instance.object));
            RC_ASSERT(drawn.emplace(entry.instance.object, entry).second);
        }
        const glm::dmat4 rows = glm::transpose(glm::dmat4(view.projection) * glm::dmat4(view.view));
        for (const auto& [id, listed] : list_) {
            const Affine world = world_of(id);
            const MeshRef mesh = ok(stage_.scene.mesh(meshes_[listed.mesh]));
            const Sphere sphere = mesh->sphere().transformed(world);
            double depth = Box::infinity;
            for (const glm::dvec4 plane : {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                                           rows[3] - rows[1], rows[2], rows[3] - rows[2]}) {
                depth =
                    std::min(depth, glm::dot(plane, glm::dvec4{sphere.center - view.origin, 1}) /
                                        glm::length(glm::dvec3(plane)));
            }
            const bool eligible =
                listed.settings.visible && (listed.settings.layers & view.layers) != 0;
            const auto entry = drawn.find(id);
            if (entry == drawn.end()) {
                RC_ASSERT(!eligible || depth < -sphere.radius * 0.999 + 1e-3);
                continue;
            }
            RC_ASSERT(eligible && depth > -sphere.radius * 1.001 - 1e-2 - home_.x * 3e-6);
            const glm::dvec3 corner = world.apply({1, 2, 3}) - view.origin;
            RC_ASSERT(
                glm::distance(glm::dvec3(frame.transforms()[entry->second.index].apply({1, 2, 3})),
                              corner) < 1e-3 * (1 + sphere.radius));
            RC_ASSERT(entry->second.draw.mirrored == (glm::determinant(world.linear) < 0));
            RC_ASSERT(frame.meshes()[entry->second.draw.mesh] == mesh);
            RC_ASSERT(entry->second.instance.user_data == listed.settings.user_data);
        }
    }

    void create() {
        const ObjectId parent = !list_.empty() && dice_.one_in(6) ? any()->first : ObjectId{};
        const Transform transform = random_transform(parent);
        const Listed listed{Affine(transform), parent, random_settings(),
                            dice_.below(meshes_.size())};
        list_[ok(stage_.scene.create({{.mesh = meshes_[listed.mesh], .material = stage_.white},
                                      transform,
                                      parent,
                                      dice_.one_in(3) ? Mobility::Moving : Mobility::Still,
                                      listed.settings}))] = listed;
    }

    void reparent(ObjectId id, ObjectId parent) {
        bool cycle = false;
        for (ObjectId at = parent; at; at = list_.at(at).parent) {
            cycle |= at == id;
        }
        RC_ASSERT(stage_.scene.set_parent(id, parent).has_value() == !cycle);
        if (!cycle) {
            const Transform transform = random_transform(parent);
            ok(stage_.scene.set_transform(id, transform));
            list_[id].parent = parent;
            list_[id].local = Affine(transform);
        }
    }

    void forget(ObjectId id) {
        list_.erase(id);
        const auto is_orphan = [&](const auto& entry) {
            return entry.second.parent && !list_.contains(entry.second.parent);
        };
        while (std::erase_if(list_, is_orphan) > 0) {
        }
        RC_ASSERT(stage_.scene.object_count() == list_.size() + cameras_.size());
    }

    [[nodiscard]] Affine world_of(ObjectId id) const {
        const Listed& listed = list_.at(id);
        return listed.parent ? world_of(listed.parent) * listed.local : listed.local;
    }
    std::map<ObjectId, Listed>::iterator any() {
        return std::next(list_.begin(), dice_.below(list_.size()));
    }

    Transform random_transform(ObjectId parent) {
        Transform transform = dice_.transform(parent ? 5.0F : 100.0F);
        transform.position += parent ? glm::dvec3{0.0} : home_;
        transform.scale *= !parent && dice_.one_in(60) ? 200.0F : 1.0F;
        return transform;
    }
    ObjectSettings random_settings() {
        return {.layers = dice_.one_in(8) ? dice_.below(8) : 1,
                .visible = !dice_.one_in(10),
                .user_data = dice_.below(1000)};
    }
    MeshRef random_mesh() {
        MeshDesc desc = cube_desc();
        const glm::vec3 offset = dice_.one_in(2) ? glm::vec3{0.0F} : dice_.within(8);
        const float size = dice_.between(0.2F, 6.0F);
        for (glm::vec3& position : desc.positions) {
            position = position * size + offset;
        }
        return ok(Mesh::create(desc));
    }

    Dice dice_;
    glm::dvec3 home_;
    Stage stage_;
    std::array<MeshId, 3> meshes_;
    std::array<CameraId, 2> cameras_;
    std::map<ObjectId, Listed> list_;
};

RC_GTEST_PROP(Selection, NeverLosesWhatIsVisible,
              (std::uint32_t seed, const std::vector<std::uint8_t>& edits)) {
    MirroredScene scene(seed);
    for (std::size_t i = 0; i < edits.size(); ++i) {
        scene.edit(edits[i]);
        if (i % 24 == 23) {
            scene.check();
        }
    }
    scene.check();
    scene.check();
    scene.check();
}

} // namespace
} // namespace stillframe::test
