#include "stage/studio.hpp"

#include "support/results.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace stillframe::app {
namespace {

TEST(Studio, AnyShapeOfBoxFillsAnyShapeOfPictureWithoutBeingCut) {
    for (const glm::dvec3 size :
         {glm::dvec3{1, 1, 1}, {9, 0, 9}, {0, 5, 0}, {1e-3, 2e-3, 0}, {1, 1, 4e3}}) {
        for (const Extent picture : {Extent{1280, 720}, {100, 900}}) {
            const Box box{glm::dvec3{-7e5}, size - 7e5};
            const Transform view = frame_subject(box, studio_fov, picture);
            const Camera camera = studio_camera(box, box, view, studio_fov, picture);
            const double aspect = static_cast<double>(picture.width) / picture.height;
            double widest = 0;
            for (int i = 0; i < 8; ++i) {
                const glm::dvec3 corner = box.min + size * glm::dvec3(i & 1, (i >> 1) & 1, i >> 2);
                const glm::dvec3 seen =
                    glm::conjugate(glm::dquat(view.rotation)) * (corner - view.position);
                const double half_height = -seen.z * std::tan(studio_fov / 2);
                widest = std::max({widest, std::abs(seen.x) / aspect / half_height,
                                   std::abs(seen.y) / half_height});
                EXPECT_GT(-seen.z, std::get<Perspective>(camera.projection).near_plane);
                EXPECT_LT(-seen.z, camera.cascades.distance);
            }
            EXPECT_NEAR(widest, 0.92, 0.01);
        }
    }
}

TEST(Studio, AModelWithNothingToDrawCanStillBeStaged) {
    const ModelRef empty = test::ok(Model::create({}));
    const Box box = test::ok(motion_bounds(*empty, {}));
    const Transform view = frame_subject(box, studio_fov, {64, 64});
    Scene scene;
    EXPECT_TRUE(stage_model(scene, empty, view));
    EXPECT_TRUE(scene.add_camera(studio_camera(box, box, view, studio_fov, {64, 64}), view));
}

TEST(Studio, AScrapFarOffIsNotOfTheSubjectButANeighbourIs) {
    for (const bool in_one_mesh : {false, true}) {
        for (const float distance : {5.0F, 4000.0F}) {
            MeshDesc body{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}};
            MeshDesc scrap = body;
            for (glm::vec3& position : scrap.positions) {
                position = position * 0.02F + glm::vec3{distance, 0, 0};
                if (in_one_mesh) {
                    body.indices.push_back(static_cast<std::uint32_t>(body.positions.size()));
                    body.positions.push_back(position);
                }
            }
            ModelDesc desc{.parts = {{.mesh = test::ok(Mesh::create(body))}}};
            if (!in_one_mesh) {
                desc.parts.push_back({.mesh = test::ok(Mesh::create(scrap))});
            }
            const Box subject = test::ok(subject_bounds(*test::ok(Model::create(desc)), {}));
            EXPECT_NEAR(subject.max.x, distance < 10 ? 5.02 : 1, 1e-3) << in_one_mesh;
        }
    }
}

} // namespace
} // namespace stillframe::app
