#include "gltf/loaded.hpp"

#include <glm/gtc/packing.hpp>

#include <cstring>

namespace stillframe::test {
namespace {

using namespace std::string_literals;

const std::string radiance_header = "#?RADIANCE\n# A remark\nFORMAT=32-bit_rle_rgbe\n\n";
/// Eight pixels of (4, 2, 0) in runs, but for the last, which is (4, 2, 1).
const std::string packed_row =
    "\2\2\0\10"s + "\x88\x80" + "\x88\x40" + "\x87\0\1\x20"s + "\x88\x83";

Result<EnvironmentRef> environment_of(const std::string& bytes, const gltf::Limits& limits = {}) {
    ScratchFolder folder;
    return gltf::load_environment(folder.write("sky.hdr", bytes), limits);
}

glm::dvec3 radiance_at(const Environment& environment, std::size_t pixel) {
    std::uint64_t halves = 0;
    std::memcpy(&halves, &environment.background()->desc().rgba.at(8 * pixel), sizeof halves);
    return glm::vec3(glm::unpackHalf4x16(halves)) * environment.scale();
}

TEST(GltfEnvironment, PackedAndPlainRowsAreReadInTheStatedOrder) {
    std::string plain_row(32, '\0');
    plain_row.replace(0, 4, "\0\x80\0\x80"s);
    const EnvironmentRef sky =
        ok(environment_of(radiance_header + "+Y 2 +X 8\n" + packed_row + plain_row));
    ASSERT_EQ(sky->background()->desc().size, (Extent{8, 2}));
    EXPECT_TRUE(is_near(radiance_at(*sky, 0), {0, 0.5, 0}, 0.01));
    EXPECT_TRUE(is_near(radiance_at(*sky, 1), {0, 0, 0}));
    EXPECT_TRUE(is_near(radiance_at(*sky, 8), {4, 2, 0}, 0.01));
    EXPECT_TRUE(is_near(radiance_at(*sky, 15), {4, 2, 1}, 0.01));
}

TEST(GltfEnvironment, AFileThatIsCutAnywhereIsRefused) {
    const std::string whole = radiance_header + "-Y 2 +X 8\n" + packed_row + packed_row;
    for (std::size_t size = 2; size < whole.size(); ++size) {
        EXPECT_TRUE(fails(environment_of(whole.substr(0, size)), ErrorCode::MalformedFile,
                          "sky.hdr: the picture is truncated"))
            << size;
    }
}

TEST(GltfEnvironment, OtherFaultsAreNamed) {
    const std::string start = radiance_header + "-Y 1 +X 8\n";
    constexpr ErrorCode malformed = ErrorCode::MalformedFile;
    EXPECT_TRUE(fails(environment_of(png_picture()), ErrorCode::Unsupported, "not a Radiance"));
    EXPECT_TRUE(fails(environment_of("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"),
                      ErrorCode::Unsupported, "xyze"));
    EXPECT_TRUE(fails(environment_of(radiance_header + "-Y 0 +X 8\n"), malformed, "its size"));
    EXPECT_TRUE(fails(environment_of(start + "\2\2\0\10\x89\1"s), malformed, "a run"));
    EXPECT_TRUE(fails(environment_of(start + "\2\2\0\10\0\0"s), malformed, "a run"));
    EXPECT_TRUE(
        fails(environment_of(radiance_header + "-Y 16384 +X 16384\n"), malformed, "truncated"));
    EXPECT_TRUE(fails(environment_of(start + packed_row, {.image_side = 4}),
                      ErrorCode::LimitExceeded, "8x1"));
    EXPECT_TRUE(fails(gltf::load_environment("absent.hdr"), ErrorCode::Io, "absent.hdr"));
}

} // namespace
} // namespace stillframe::test
