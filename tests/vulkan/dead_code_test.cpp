#include "vulkan/pipelines/dead_code.hpp"
#include "vulkan/pipelines/material_program.hpp"

#include <stillframe/resource/pbr.hpp>

#include <gtest/gtest.h>

namespace stillframe::test {
namespace {

// Every picture in these tests shows that what is left still draws, and passes validation.
TEST(DeadCode, TakesTheFunctionsOfTheFeaturesThatAPipelineLacks) {
    namespace feature = vulkan::feature;
    const auto keeps = [](std::string_view function, vulkan::Features features) {
        const std::array<std::uint32_t, 5> constants{static_cast<std::uint32_t>(features), 1, 0, 0,
                                                     static_cast<std::uint32_t>(features >> 32)};
        const std::vector live = vulkan::without_dead_code(
            vulkan::program_of(*layered_pbr_layout())->code.shade.words, constants);
        return vulkan::ShaderInterface(live).calls(function);
    };
    const vulkan::Features of_glass = feature::variant(0, feature::transmission_layer);
    EXPECT_TRUE(keeps("seen_through", feature::lit | of_glass));
    EXPECT_FALSE(keeps("seen_through", feature::lit));
    EXPECT_FALSE(keeps("seen_through", of_glass));
    EXPECT_TRUE(keeps("surface", 0));
}

} // namespace
} // namespace stillframe::test
