#include "scene/world.hpp"
#include "support/dice.hpp"
#include "support/stage.hpp"

namespace stillframe::test {
namespace {

struct IndexShape {
    std::size_t objects = 0;
    std::size_t leaves = 0;
    std::size_t depth = 0;
};

void survey(const World& world, std::uint32_t at, std::size_t depth, IndexShape& shape) {
    const SpatialIndex::Node& node = world.index.node(at);
    const Box& box = node.bounds;
    if (!node.is_leaf()) {
        for (const std::uint32_t child : node.children) {
            const SpatialIndex::Node& below = world.index.node(child);
            ASSERT_EQ(below.parent, at);
            ASSERT_TRUE(box.contains(below.bounds.min) && box.contains(below.bounds.max));
            survey(world, child, depth + 1, shape);
        }
        return;
    }
    const SpatialIndex::Cell& cell = world.index.cells()[node.cell];
    ASSERT_EQ(cell.leaf, at);
    ASSERT_GT(cell.weight, 0U);
    ASSERT_EQ(cell.weight, cell.occupied.count());
    cell.occupied.for_each([&](std::uint32_t place) {
        const ConstSlot slot = world.objects.slot(cell.members->items[place].object);
        const glm::dvec3 center = slot.page.current(slot.lane).position();
        ASSERT_TRUE(slot.is(&Page::resting));
        ASSERT_TRUE(box.contains(center - 0.866) && box.contains(center + 0.866));
    });
    shape = {shape.objects + cell.weight, shape.leaves + 1, std::max(shape.depth, depth)};
}

struct IndexedWorld {
    World world;
    Appearance cube{.model = ok(Model::create({.parts = {{.mesh = cube_mesh()}}}))};

    ObjectId add(const glm::dvec3& position) {
        const ObjectDesc desc{
            .appearance = cube, .transform = {position}, .mobility = Mobility::Still};
        ObjectId id;
        world.create({&desc, 1}, {&id, 1});
        return id;
    }
    [[nodiscard]] IndexShape shape() {
        world.settle();
        IndexShape shape;
        if (world.index.root(SpatialIndex::StillTree) != no_index) {
            survey(world, world.index.root(SpatialIndex::StillTree), 0, shape);
        }
        return shape;
    }
};

TEST(SpatialIndex, AGridMadeRowByRowIsBalancedAndFull) {
    IndexedWorld indexed;
    for (int i = 0; i < 128 * 128; ++i) {
        indexed.add({4 * (i % 128) + 2, 0, 4 * (i / 128) + 2});
    }
    const IndexShape shape = indexed.shape();
    EXPECT_EQ(shape.leaves, 64U);
    EXPECT_EQ(shape.depth, 6U);
}

TEST(SpatialIndex, HoldsAnyNumberOfObjectsInOnePlace) {
    IndexedWorld indexed;
    for (int i = 0; i < 2000; ++i) {
        indexed.add({1e12, 0, 0});
    }
    EXPECT_EQ(indexed.shape().objects, 2000U);
    EXPECT_LE(indexed.shape().leaves, 16U);
}

TEST(SpatialIndex, PartsObjectsAsWellFarFromTheOriginAsNearIt) {
    IndexedWorld indexed;
    for (int i = 0; i < 64 * 64; ++i) {
        indexed.add({0x1p40 + 4 * (i * 37 % 64) + 2, 0, 4 * (i / 64) + 2});
    }
    EXPECT_EQ(indexed.shape().leaves, 16U);
    for (const SpatialIndex::Cell& cell : indexed.world.index.cells().items()) {
        EXPECT_LT(indexed.world.index.node(cell.leaf).bounds.size().x, 64.0);
    }
}

TEST(SpatialIndex, StaysSoundAndShrinksAsObjectsComeAndGo) {
    IndexedWorld indexed;
    Dice dice(3);
    std::vector<ObjectId> alive;
    for (const std::size_t wanted : {3000U, 1500U, 4000U, 100U, 0U, 200U}) {
        while (alive.size() != wanted) {
            if (alive.empty() || (alive.size() < wanted) != dice.one_in(4)) {
                alive.push_back(indexed.add(dice.within(dice.one_in(3) ? 3.0F : 2000.0F)));
            } else {
                std::swap(alive[dice.below(alive.size())], alive.back());
                indexed.world.destroy({&alive.back(), 1});
                alive.pop_back();
            }
            if (dice.one_in(50)) {
                indexed.world.settle();
            }
        }
        const IndexShape shape = indexed.shape();
        EXPECT_EQ(shape.objects, wanted);
        EXPECT_LE(shape.leaves, 10 + wanted / 64);
    }
}

} // namespace
} // namespace stillframe::test
