// A scene lets go of resources without waiting for a frame, since a server may never ask for one.

#include "support/stage.hpp"

namespace stillframe::test {
namespace {

/// `use` makes a resource, has the scene use it and let go, and returns it. A scene may free in
/// batches, but what it keeps must not grow with the number of rounds.
template <class Use>
void expect_few_to_stay_alive(const Use& use) {
    for (const Mobility mobility : {Mobility::Moving, Mobility::Still}) {
        Stage stage;
        std::vector<std::weak_ptr<const void>> watched(2000);
        for (std::weak_ptr<const void>& resource : watched) {
            resource = use(stage, mobility);
        }
        EXPECT_LT(std::ranges::count(watched, false, &std::weak_ptr<const void>::expired), 100);
    }
}

TEST(ASceneThatIsNeverPrepared, FreesMeshesThatNothingUsed) {
    expect_few_to_stay_alive([](Stage& stage, Mobility) {
        MeshRef mesh = cube_mesh();
        ok(stage.scene.remove_mesh(ok(stage.scene.add_mesh(mesh))));
        return mesh;
    });
}

TEST(ASceneThatIsNeverPrepared, FreesMeshesWhicheverLetsGoLast) {
    for (const bool host_first : {false, true}) {
        expect_few_to_stay_alive([&](Stage& stage, Mobility mobility) {
            MeshRef mesh = cube_mesh();
            stage.cube = ok(stage.scene.add_mesh(mesh));
            const ObjectId id = stage.add_cube({}, mobility);
            ok(host_first ? stage.scene.remove_mesh(stage.cube) : stage.scene.destroy(id));
            ok(host_first ? stage.scene.destroy(id) : stage.scene.remove_mesh(stage.cube));
            return mesh;
        });
    }
}

TEST(ASceneThatIsNeverPrepared, FreesMeshesThatWereReplaced) {
    expect_few_to_stay_alive([](Stage& stage, Mobility mobility) {
        MeshRef mesh = cube_mesh();
        ok(stage.scene.replace_mesh(stage.cube, mesh));
        stage.add_cube({}, mobility);
        return mesh;
    });
}

TEST(ASceneThatIsNeverPrepared, FreesTheTexturesOfMaterialsThatWereSwappedOut) {
    expect_few_to_stay_alive([](Stage& stage, Mobility mobility) {
        TextureRef texture = ok(Texture::create({.size = {1, 1}, .rgba = {1, 2, 3, 4}}));
        const MaterialId material =
            ok(stage.scene.add_material(ok(make_material({.base_color_texture = {texture}}))));
        const ObjectId id = stage.add_cube({}, mobility);
        ok(stage.scene.set_material(id, 0, material));
        ok(stage.scene.set_material(id, 0, stage.white));
        ok(stage.scene.remove_material(material));
        return texture;
    });
}

TEST(ASceneThatIsNeverPrepared, FreesModelsEditedOrNot) {
    for (const bool edited : {false, true}) {
        expect_few_to_stay_alive([&](Stage& stage, Mobility mobility) {
            MeshRef mesh = cube_mesh();
            const ModelRef model = ok(Model::create({.parts = {{.mesh = mesh}, {.mesh = mesh}}}));
            const ObjectId id =
                ok(stage.scene.create({.appearance = {model}, .mobility = mobility}));
            if (edited) {
                ok(stage.scene.set_parameter(ok(stage.scene.material_of(id)), "metallic", 1.0F));
                ok(stage.scene.set_material(id, 1, stage.white));
            }
            ok(stage.scene.destroy(id));
            return mesh;
        });
    }
}

} // namespace
} // namespace stillframe::test
