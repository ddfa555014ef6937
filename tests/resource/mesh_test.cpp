#include "support/stage.hpp"

namespace stillframe::test {
namespace {

template <class Spoil>
Result<MeshRef> cube_but(const Spoil& spoil) {
    MeshDesc desc = cube_desc();
    spoil(desc);
    return Mesh::create(std::move(desc));
}

MeshDesc rolling_hills(std::uint32_t side) {
    MeshDesc hills{.uv_sets = {{}}};
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::vec2 at = glm::vec2(i % side, i / side) / float(side);
        hills.positions.emplace_back(at.x, 0.1F * std::sin(6 * at.x) * std::cos(5 * at.y), at.y);
        hills.uv_sets[0].push_back(at);
        if (i % side + 1 < side && i / side + 1 < side) {
            hills.indices.insert(hills.indices.end(),
                                 {i, i + side, i + 1, i + 1, i + side, i + side + 1});
        }
    }
    return hills;
}

TEST(Mesh, NamesWhatIsWrongWithIt) {
    EXPECT_TRUE(fails(cube_but([](MeshDesc& m) { m.indices[4] = 8; }), ErrorCode::OutOfRange,
                      "mesh \"cube\": index 4 is 8, past its 8 vertices"));
    EXPECT_TRUE(fails(cube_but([](MeshDesc& m) { m.positions[3].y = INFINITY; }),
                      ErrorCode::NotFinite, "vertex 3"));
    EXPECT_TRUE(fails(cube_but([](MeshDesc& m) { m.normals.resize(7); }),
                      ErrorCode::InvalidArgument, "7 normals"));
    EXPECT_TRUE(fails(cube_but([](MeshDesc& m) { m.indices.pop_back(); }),
                      ErrorCode::InvalidArgument, "multiple of 3"));
    EXPECT_TRUE(fails(cube_but([](MeshDesc& m) { m.influences = 4; }), ErrorCode::InvalidArgument,
                      "need 32"));
    EXPECT_TRUE(
        fails(cube_but([](MeshDesc& m) { m.coarser = {{cube_mesh(), 10}, {cube_mesh(), 20}}; }),
              ErrorCode::InvalidArgument, "level 1"));
    EXPECT_TRUE(fails(Texture::create({.size = {2, 2}, .rgba = {1, 2, 3, 4}}),
                      ErrorCode::InvalidArgument, "2×2"));
}

TEST(Mesh, WeightsSumToOneAndUnusedJointsAreHarmless) {
    const MeshRef mesh = ok(Mesh::create({.topology = Topology::Points,
                                          .positions = {{0, 0, 0}, {1, 0, 0}},
                                          .influences = 2,
                                          .joints = {1, 2, 3, 60000},
                                          .weights = {1, 3, 0, 0}}));
    EXPECT_EQ(mesh->desc().weights, (std::vector{0.25F, 0.75F, 1.0F, 0.0F}));
    EXPECT_EQ(mesh->joint_bounds().size(), 4U);
    EXPECT_EQ(mesh->desc().indices, (std::vector{0U, 1U}));
}

TEST(Mesh, BoundsHoldTheCoarserLevels) {
    MeshDesc wide = cube_desc();
    wide.positions[7].x = 3.0F;
    const MeshRef mesh =
        ok(cube_but([&](MeshDesc& m) { m.coarser = {{ok(Mesh::create(wide)), 10}}; }));
    EXPECT_EQ(mesh->bounds().max.x, 3.0);
    EXPECT_GE(mesh->sphere().center.x + mesh->sphere().radius, 3.0);
}

TEST(Mesh, GeneratedLevelsGetCheaperAndKeepTheirAttributes) {
    const MeshRef mesh = ok(with_detail_levels(ok(Mesh::create(rolling_hills(40)))));
    ASSERT_EQ(mesh->desc().coarser.size(), 3U);
    std::uint32_t triangles = mesh->triangle_count();
    for (const DetailLevel& level : mesh->desc().coarser) {
        EXPECT_LT(level.mesh->triangle_count(), triangles / 2);
        triangles = level.mesh->triangle_count();
        const MeshDesc& desc = level.mesh->desc();
        for (std::size_t i = 0; i < desc.positions.size(); ++i) {
            ASSERT_EQ(desc.uv_sets[0][i], (glm::vec2{desc.positions[i].x, desc.positions[i].z}));
        }
    }
    EXPECT_EQ(ok(with_detail_levels(mesh)), mesh);
}

/// A box of side two whose faces are grids. Every triangle has vertices of its own, with its face's
/// normal. What lies beyond x = 0.25 takes its colour from another spot of a texture.
MeshDesc faceted_box() {
    constexpr int cells = 8;
    constexpr std::array<glm::ivec2, 6> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}};
    MeshDesc box{.uv_sets = {{}}};
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes{face < 3 ? 1.0F : -1.0F};
        const glm::vec3 across = axes[(face + 1) % 3];
        const glm::vec3 normal = axes[face % 3];
        const auto place = [&](glm::vec2 cell) {
            cell = cell * (2.0F / cells) - 1.0F;
            return normal + across * cell.x + glm::cross(normal, across) * cell.y;
        };
        for (int i = 0; i < cells * cells; ++i) {
            const glm::ivec2 cell{i % cells, i / cells};
            for (const glm::ivec2 corner : corners) {
                box.positions.push_back(place(cell + corner));
                box.normals.push_back(normal);
                box.uv_sets[0].emplace_back(place(glm::vec2(cell) + 0.5F).x > 0.25F ? 1.0F : 0.0F);
            }
        }
    }
    return box;
}

TEST(Mesh, SplitVerticesGetLevelsThatKeepTheirSeamsAndHardEdges) {
    const MeshRef mesh = ok(with_detail_levels(ok(Mesh::create(faceted_box()))));
    ASSERT_EQ(mesh->desc().coarser.size(), 3U);
    EXPECT_LE(mesh->desc().coarser.back().mesh->triangle_count(), 40U);
    for (const DetailLevel& level : mesh->desc().coarser) {
        const MeshDesc& desc = level.mesh->desc();
        float painted_area = 0.0F;
        for (std::size_t i = 0; i < desc.indices.size(); i += 3) {
            const std::span corners = std::span(desc.indices).subspan(i, 3);
            const glm::vec3 first = desc.positions[corners[0]];
            const glm::vec3 area =
                glm::cross(desc.positions[corners[1]] - first, desc.positions[corners[2]] - first) /
                2.0F;
            painted_area += glm::length(area) * desc.uv_sets[0][corners[0]].x;
            for (const std::uint32_t corner : corners) {
                ASSERT_EQ(desc.uv_sets[0][corner], desc.uv_sets[0][corners[0]]);
                ASSERT_NEAR(glm::dot(desc.normals[corner], area), glm::length(area), 1e-5F);
            }
        }
        EXPECT_NEAR(painted_area, 4.0F + 4 * 2 * 0.75F, 1e-4F);
    }
}

TEST(Mesh, ALevelThatLosesItsThinPartsWaitsUntilTheMeshIsASpeck) {
    MeshDesc fenced{.positions = faceted_box().positions};
    for (int slat = 0; slat < 1200; ++slat) {
        const glm::vec3 foot{-1.0F, -1.0F, float(slat) / 1200 - 0.4999F};
        const glm::vec3 width{0.01F, 0.0F, 0.0F};
        const glm::vec3 head = foot + 2.0F * y_axis;
        fenced.positions.insert(fenced.positions.end(),
                                {foot, foot + width, head, head, foot + width, head + width});
    }
    const MeshRef mesh = ok(with_detail_levels(ok(Mesh::create(fenced))));
    ASSERT_FALSE(mesh->desc().coarser.empty());
    for (const DetailLevel& level : mesh->desc().coarser) {
        EXPECT_LT(level.below_pixels, 40.0F);
    }
}

TEST(Mesh, LevelsDoNotJoinVerticesThatMoveApart) {
    MeshDesc box = faceted_box();
    box.influences = 1;
    box.weights.assign(box.positions.size(), 1.0F);
    box.morph_targets.resize(1);
    for (std::size_t i = 0; i < box.positions.size(); ++i) {
        box.joints.push_back(box.uv_sets[0][i].x > 0.0F ? 1 : 0);
        box.morph_targets[0].positions.emplace_back(box.normals[i].x < 0.0F ? 1.0F : 0.0F);
    }
    box.uv_sets.clear();
    box.normals.clear();
    const MeshRef mesh = ok(with_detail_levels(ok(Mesh::create(box))));
    ASSERT_FALSE(mesh->desc().coarser.empty());
    for (const DetailLevel& level : mesh->desc().coarser) {
        const MeshDesc& desc = level.mesh->desc();
        for (std::size_t i = 0; i < desc.indices.size(); ++i) {
            const std::uint32_t corner = desc.indices[i];
            const std::uint32_t first = desc.indices[i - i % 3];
            ASSERT_EQ(desc.joints[corner], desc.joints[first]);
            ASSERT_EQ(desc.morph_targets[0].positions[corner],
                      desc.morph_targets[0].positions[first]);
        }
    }
}

} // namespace
} // namespace stillframe::test
