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

} // namespace
} // namespace stillframe::test
