#include "scene/objects/move_kernels.hpp"
#include "scene/world.hpp"
#include "support/dice.hpp"
#include "support/simd_targets.hpp"
#include "support/stage.hpp"

namespace stillframe::test {
namespace {

/// Moving objects, a third of them with bounds off their origins, and a random move for each.
class MoveKernels : public testing::Test {
protected:
    /// Enough for the kernels to look ahead, and for some to be left over after the last group.
    static constexpr std::size_t count = 83;

    MoveKernels() {
        MeshDesc aside = cube_desc();
        for (glm::vec3& position : aside.positions) {
            position += glm::vec3{3, -1, 2};
        }
        const std::array appearances{model_of(cube_desc()), model_of(cube_desc()), model_of(aside)};
        for (std::size_t i = 0; i < count; ++i) {
            ids.push_back(add({.appearance = appearances[i % 3]}));
        }
        roll();
    }

    static Appearance model_of(const MeshDesc& mesh) {
        return {ok(Model::create({.parts = {{.mesh = ok(Mesh::create(mesh))}}}))};
    }
    ObjectId add(const ObjectDesc& desc) {
        ObjectId id;
        world.create({&desc, 1}, {&id, 1});
        return id;
    }
    void roll() {
        for (Transform& transform : transforms) {
            transform = dice.transform(10);
            transform.rotation *= dice.between(0.1F, 9);
            transform.position *= 1.0 + 1e-9;
            std::swap(transform.scale.x, transform.scale[int(dice.below(3))]);
        }
    }
    [[nodiscard]] bool accepted() const {
        return are_valid(world.objects, Moves<Transform>{ids, transforms});
    }

    Dice dice{6};
    World world;
    std::vector<ObjectId> ids;
    std::vector<Transform> transforms{count};
};

TEST_F(MoveKernels, JudgeEveryNumberAsPlainScalarCodeDoes) {
    on_every_simd_target([&] {
        for (Transform& transform : transforms) {
            const Transform good = transform;
            const auto try_in = [&](auto& number) {
                for (const float value : {NAN, -NAN, INFINITY, -2e15F, 9e14F, -1e14F, 0.0F}) {
                    number = value;
                    ASSERT_EQ(accepted(), is_usable(transform)) << value;
                    transform = good;
                }
            };
            for (glm::length_t axis = 0; axis < 3; ++axis) {
                try_in(transform.position[axis]);
                try_in(transform.rotation[axis]);
                try_in(transform.scale[axis]);
            }
            try_in(transform.rotation.w);
            transform.rotation *= 1e-16F;
            EXPECT_FALSE(accepted());
            transform = {.position = glm::dvec3{4e14}};
            EXPECT_FALSE(accepted());
            transform = good;
        }
    });
}

TEST_F(MoveKernels, RefuseEveryHandleThatIsNotCurrent) {
    const ObjectId gone = add({});
    world.destroy({&gone, 1});
    const ObjectId unborn{gone.index, gone.generation + 1};
    const ObjectId past_the_end{gone.index + 1, gone.generation};
    const ObjectId outdated{ids[0].index, ids[0].generation - 1};

    on_every_simd_target([&] {
        ASSERT_TRUE(accepted());
        for (ObjectId& id : ids) {
            for (const ObjectId bad : {gone, unborn, past_the_end, outdated, ObjectId{}}) {
                const ObjectId good = std::exchange(id, bad);
                EXPECT_FALSE(accepted());
                id = good;
            }
        }
    });
}

TEST_F(MoveKernels, JudgeEveryNumberOfAMatrixAsPlainScalarCodeDoes) {
    std::vector<Affine> affines(transforms.begin(), transforms.end());
    on_every_simd_target([&] {
        for (Affine& affine : affines) {
            const Affine good = affine;
            const auto try_in = [&](auto& number) {
                for (const float value : {NAN, -INFINITY, -2e15F, 9e14F, 0.0F}) {
                    number = value;
                    ASSERT_EQ(are_valid(world.objects, Moves<Affine>{ids, affines}),
                              is_usable(affine))
                        << value;
                    affine = good;
                }
            };
            for (glm::length_t i = 0; i < 9; ++i) {
                try_in(affine.position[i % 3]);
                try_in(affine.linear[i / 3][i % 3]);
            }
        }
    });
}

TEST_F(MoveKernels, WriteAsPlainScalarCodeDoesAndLetTheLastMoveWin) {
    ids[1] = ids[2];
    const auto write_and_check = [&]<class Value>(std::vector<Value> values, Writing writing) {
        write_moves(world.objects, Moves<Value>{ids, values}, writing);
        values[1] = values[2];
        for (std::size_t i = 0; i < count; ++i) {
            const auto [page, lane] = world.objects.slot(ids[i].index);
            const Placement placement(values[i]);
            ASSERT_EQ(page.current(lane).is_affine(), placement.is_affine());
            EXPECT_EQ(page.current(lane).position(), placement.position());
            EXPECT_EQ(page.current(lane).basis(), placement.basis());
            const auto sphere = CullSphere::about_pivot(placement, page.radii[lane]);
            EXPECT_EQ(page.now(lane).spheres[lane].center, sphere.center);
            EXPECT_FLOAT_EQ(page.now(lane).spheres[lane].radius, sphere.radius);
        }
    };
    on_every_simd_target([&] {
        for (const Writing writing : {Writing::Cached, Writing::PastTheCache}) {
            roll();
            write_and_check(std::vector<Affine>(transforms.begin(), transforms.end()), writing);
            roll();
            write_and_check(transforms, writing);
        }
    });
}

} // namespace
} // namespace stillframe::test
