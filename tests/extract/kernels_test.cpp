// The vector code of extraction, on every instruction set, against plain scalar code.

#include "extract/draws/lod_kernels.hpp"
#include "extract/select/cull_kernels.hpp"
#include "support/dice.hpp"
#include "support/simd_targets.hpp"
#include "support/stage.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe::test {
namespace {

Volume random_volume(Dice& dice) {
    Volume volume;
    for (std::uint32_t planes = 1 + dice.below(12); planes > 0; --planes) {
        const glm::dvec3 normal = glm::normalize(glm::dvec3(dice.within(1)));
        volume.add_plane(normal, normal * -double(dice.between(0, 40)));
    }
    return volume;
}

TEST(Kernels, CullAsPlainScalarCodeDoesInAnySpace) {
    Dice dice(1);
    on_every_simd_target([&] {
        for (int round = 0; round < 200; ++round) {
            const Volume volume = random_volume(dice);
            const float scale = dice.between(0.5F, 2);
            const Placement space(Transform{dice.within(9), dice.rotation(), glm::vec3{scale}});
            PerLane<CullSphere> spheres;
            std::ranges::generate(spheres,
                                  [&] { return CullSphere{dice.within(50), dice.between(0, 9)}; });
            spheres[0].radius = INFINITY;
            spheres[1].radius = NAN;
            const Lanes wanted = ~(Lanes{0xffff} << dice.below(64)) | 3;
            const Lanes kept =
                cull_spheres(spheres.data(), wanted, volume.within(matrix_of(space)));
            ASSERT_EQ(kept & (~wanted | 3), 3U);
            for (const std::uint32_t lane : EachLane(wanted & ~Lanes{3})) {
                Sphere sphere{space.affine().apply(spheres[lane].center),
                              spheres[lane].radius * scale};
                sphere.radius += has_lane(kept, lane) ? 1e-3 : 0.0;
                ASSERT_EQ(volume.may_touch(sphere), has_lane(kept, lane));
            }
        }
    });
}

TEST(Kernels, TestBoxesAsTheirCornersSay) {
    Dice dice(2);
    for (int round = 0; round < 2000; ++round) {
        const Volume volume = random_volume(dice);
        Box box;
        box.add(dice.within(40));
        box.add(box.min + glm::dvec3(dice.within(30)));
        Volume::PlaneSet cutting = 0;
        bool is_outside = false;
        for (std::size_t plane = 0; plane < volume.planes().size(); ++plane) {
            int inside = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const glm::bvec3 upper(corner & 1, corner & 2, corner & 4);
                inside +=
                    glm::dot(volume.planes()[plane], {glm::mix(box.min, box.max, upper), 1.0}) > 0;
            }
            is_outside |= inside == 0;
            cutting |= (inside < 8 ? 1U : 0U) << plane;
        }
        ASSERT_EQ(volume.cutting(box, volume.all_planes()),
                  is_outside ? std::nullopt : std::optional(cutting));
    }
}

TEST(Kernels, MeasureDensitiesAsPlainScalarCodeDoes) {
    Dice dice(3);
    const auto cluster = std::make_unique<Cluster>();
    cluster->count = 201;
    WideLanes lanes;
    for (std::uint32_t lane = 0; lane < cluster->count; ++lane) {
        cluster->spheres[lane] = {dice.within(50), 1};
        cluster->spreads[lane] = dice.between(0, 1);
        cluster->least_densities[lane] = dice.between(0, 20);
        cluster->most_densities[lane] = dice.between(20, 40);
        lanes.set(lane, !dice.one_in(4));
    }
    const Sight sight{{3, 60, -2}, 0.01F, 1000, true};
    on_every_simd_target([&] {
        Cluster::PerItem<float> densities{};
        raise_densities(*cluster, sight, lanes, densities);
        Cluster::Band common{};
        const WideLanes outside = find_out_of_band(*cluster, densities, common);
        for (std::uint32_t lane = 0; lane < cluster->count; ++lane) {
            const float distance = glm::distance(cluster->spheres[lane].center, sight.eye) -
                                   cluster->spreads[lane] - 0.01F;
            EXPECT_NEAR(densities[lane], lanes.has(lane) ? 1000 / distance : 0, 1e-3);
            EXPECT_EQ(outside.has(lane), densities[lane] < cluster->least_densities[lane] ||
                                             densities[lane] > cluster->most_densities[lane]);
        }
        EXPECT_EQ(common.least, std::ranges::max(cluster->least_densities));
    });
}

/// An object of two parts, with how it moves in one step.
struct Mover {
    ObjectId id;
    Transform from;
    Transform to;
    bool is_child = false;
};

void expect_placed(const InstancePlacement& found, const Affine& expected) {
    EXPECT_LT(glm::distance(found.position, expected.position), 1e-4);
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        EXPECT_LT(glm::distance(found.linear[axis], expected.linear[axis]), 2e-5F);
    }
}

TEST(Kernels, WriteInstancesAsPlainScalarCodeDoes) {
    on_every_simd_target([&] {
        Dice dice(4);
        Stage stage;
        const Affine offset(dice.transform(2));
        const ModelRef model =
            ok(Model::create({.parts = {{.mesh = cube_mesh()},
                                        {.mesh = cube_mesh(), .mount = {.offset = offset}}}}));
        const Transform hub = dice.transform(5);
        const ObjectId parent = ok(stage.scene.create({.transform = hub}));
        std::vector<Mover> movers(83);
        for (Mover& mover : movers) {
            mover = {{}, dice.transform(9), dice.transform(9), dice.one_in(3)};
            mover.to.scale = mover.from.scale * 1.5F;
            mover.id =
                ok(stage.scene.create({{model}, mover.from, mover.is_child ? parent : ObjectId{}}));
        }
        ok(stage.scene.begin_step());
        for (Mover& mover : movers) {
            if (dice.one_in(3)) {
                mover.to = mover.from;
                ok(stage.scene.set_affine(mover.id, Affine(mover.to)));
            } else {
                ok(stage.scene.set_transform(mover.id, mover.to));
            }
        }

        const float share = 0.3F;
        const Snapshot frame = stage.seal({.blend = share, .whole_scene = true});
        ASSERT_EQ(entries_in(frame, frame.views()[1]).size(), 2 * movers.size());
        for (const Draw& draw : frame[frame.views()[1].opaque]) {
            for (const std::uint32_t entry : frame.entries().subspan(draw.first, draw.count)) {
                const InstanceBlock& block = frame.blocks()[entry / InstanceBlock::capacity];
                const Instance& instance = block.instances[entry % InstanceBlock::capacity];
                const Mover& mover = *std::ranges::find(movers, instance.object, &Mover::id);
                Affine expected(
                    Transform{glm::mix(mover.from.position, mover.to.position, double{share}),
                              glm::slerp(mover.from.rotation, mover.to.rotation, share),
                              glm::mix(mover.from.scale, mover.to.scale, share)});
                expected = mover.is_child ? Affine(hub) * expected : expected;
                expected = instance.part == 1 ? expected * offset : expected;
                expect_placed(block.placements[entry % InstanceBlock::capacity], expected);
                EXPECT_EQ(draw.mirrored, glm::determinant(expected.linear) < 0);
            }
        }
    });
}

TEST(Kernels, KeepTheBasisAndWindingOfAnyTransformThatASceneAccepts) {
    on_every_simd_target([&] {
        for (const float length : {2e-15F, 1.0F, 9e14F}) {
            for (const float size : {1e-18F, 1.0F, 3e14F}) {
                Stage stage;
                const Transform transform{
                    {}, glm::angleAxis(1.0F, y_axis) * length, {-size, size, size}};
                ok(stage.scene.set_transform(stage.add_cube({}), transform));
                ok(stage.scene.set_affine(stage.add_cube({}), Affine(transform)));
                const Snapshot frame = stage.seal({.whole_scene = true});
                const std::vector entries = entries_in(frame, frame.views()[1]);
                ASSERT_EQ(entries.size(), 2U);
                for (const Entry& entry : entries) {
                    EXPECT_NEAR(frame.transforms()[entry.index].rows[0].z / size, std::sin(1.0F),
                                1e-6);
                    EXPECT_TRUE(entry.draw.mirrored) << size;
                }
            }
        }
    });
}

} // namespace
} // namespace stillframe::test
