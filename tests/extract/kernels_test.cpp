#include "extract/kernels.hpp"
#include "support/dice.hpp"
#include "support/simd_targets.hpp"

#include <memory>

namespace stillframe::test {
namespace {

/// A page of random objects, some placed by matrices, with a random view of it.
struct RandomPage {
    std::unique_ptr<Page> page = std::make_unique<Page>();
    Viewpoint viewpoint;
    Volume volume;
    Lanes lanes = 0;

    explicit RandomPage(Dice& dice)
        : viewpoint{dice.within(10), glm::dmat3(basis_of(dice.rotation(), glm::vec3{1.0F}))},
          volume(Volume::seen_through({Perspective{1.5F, 1.0F, 40.0F}, {4, 3}}, viewpoint)) {
        const std::uint32_t sparseness = 1U << dice.below(6);
        const std::uint32_t one_affine_in = dice.one_in(2) ? 5 : 1000;
        for (std::uint32_t lane = 0; lane < page_capacity; ++lane) {
            Transform transform = dice.transform(30);
            transform.rotation *= dice.between(0.5F, 2.0F);
            page->insert({.placement = dice.one_in(one_affine_in) ? Placement(Affine(transform))
                                                                  : Placement(transform),
                          .record = {.id = {lane, 9},
                                     .user_data = dice.below(1000),
                                     .shape = dice.below(2),
                                     .character = dice.below(9),
                                     .revision = dice.below(9),
                                     .layers = dice.below(4)},
                          .sphere = {transform.position, dice.between(0, 8)}});
            lanes |= dice.one_in(sparseness) ? lane_bit(lane) : 0;
        }
    }
};

template <class Check>
void on_random_pages(const Check& check) {
    on_every_simd_target([&] {
        Dice dice(8);
        for (int i = 0; i < 60; ++i) {
            check(RandomPage(dice));
        }
    });
}

TEST(Kernels, CullAsPlainScalarCodeDoes) {
    on_random_pages([](const RandomPage& random) {
        Lanes expected = 0;
        for (std::uint32_t lane = 0; lane < page_capacity; ++lane) {
            const CullSphere sphere = random.page->spheres[lane];
            const bool seen = random.volume.may_touch({sphere.center, sphere.radius});
            expected |= seen && (random.page->records[lane].layers & 2U) != 0 ? lane_bit(lane) : 0;
        }
        const Lanes kept = cull_page(*random.page, random.volume, random.volume.all_planes());
        EXPECT_EQ(random.page->on_layers(kept, 2), expected);
    });
}

TEST(Kernels, TestBoxesAsTheirCornersSay) {
    on_random_pages([](const RandomPage& random) {
        const CullSphere sphere = random.page->spheres[0];
        const glm::vec3 half = glm::vec3{1, 2, 3} * sphere.radius;
        const BoxTest test = test_box({sphere.center - half, sphere.center + half}, random.volume);
        for (std::size_t plane = 0; plane < random.volume.planes().size(); ++plane) {
            int corners_outside = 0;
            for (int i = 0; i < 8; ++i) {
                const glm::vec3 corner =
                    sphere.center + half * (glm::vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0F - 1.0F);
                corners_outside +=
                    glm::dot(random.volume.planes()[plane], glm::dvec4{corner, 1}) < 0 ? 1 : 0;
            }
            EXPECT_EQ((test.outside >> plane & 1U) != 0, corners_outside == 8);
            EXPECT_EQ((test.cutting >> plane & 1U) != 0, corners_outside > 0);
        }
    });
}

TEST(Kernels, MeasureDistancesAsPlainScalarCodeDoes) {
    on_random_pages([](const RandomPage& random) {
        Page::PerLane<float> measured{};
        inverse_distances(*random.page, {99, 2, 3}, 0.5F, 7.0F, measured);
        for (std::uint32_t lane = 0; lane < page_capacity; ++lane) {
            EXPECT_NEAR(measured[lane],
                        7 / (glm::distance(random.page->spheres[lane].center, {99, 2, 3}) - 0.5F),
                        1e-6F);
        }
    });
}

TEST(Kernels, KeepTheBasisOfAnyTransformThatASceneAccepts) {
    on_every_simd_target([] {
        for (const auto& [length, scale] : {std::pair{2e-15F, 1e14F}, {5e14F, 1e-14F}}) {
            const glm::quat turn = glm::angleAxis(1.0F, glm::vec3{0, 1, 0});
            const auto page = std::make_unique<Page>();
            page->insert({.placement = Placement(Transform{{}, turn * length, glm::vec3{scale}}),
                          .record = {.shape = 0}});
            const std::uint32_t key = 0;
            Matrix3x4 transform;
            Instance instance;
            Bucket bucket;
            write_plain_instances(*page, 1, {}, &key, {&transform, &instance, &bucket});
            EXPECT_NEAR(transform.rows[0].z / scale, std::sin(1.0F), 1e-5F);
        }
    });
}

TEST(Kernels, WriteInstancesAsPlainScalarCodeDoes) {
    on_random_pages([](const RandomPage& random) {
        const std::array keys{5U, 11U};
        std::array<Matrix3x4, page_capacity + 1> transforms;
        Page::PerLane<Instance> instances;
        Page::PerLane<Bucket> buckets;
        write_plain_instances(*random.page, random.lanes, random.viewpoint.position, keys.data(),
                              {transforms.data(), instances.data(), buckets.data()});
        std::size_t i = 0;
        for (const std::uint32_t lane : EachLane(random.lanes)) {
            const Affine affine = random.page->placements[lane].affine();
            const Record& record = random.page->records[lane];
            for (std::size_t row = 0; row < 3; ++row) {
                EXPECT_LT(
                    glm::distance(transforms[i].rows[row],
                                  Matrix3x4::from(affine, random.viewpoint.position).rows[row]),
                    1e-5F);
            }
            EXPECT_EQ(instances[i], (Instance{.object = record.id,
                                              .user_data = record.user_data,
                                              .layers = record.layers}));
            EXPECT_EQ(buckets[i++].bits,
                      Bucket::of(keys[record.shape], glm::determinant(affine.linear) < 0).bits);
        }
        EXPECT_EQ(transforms[i], Matrix3x4{}) << "it wrote past the last instance";
    });
}

} // namespace
} // namespace stillframe::test
