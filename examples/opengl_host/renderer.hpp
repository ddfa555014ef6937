#pragma once

#include "uploads.hpp"

#include <stillframe/frame/snapshot.hpp>
#include <stillframe/upload/ring.hpp>

#include <deque>
#include <vector>

using namespace stillframe;

using Pixel = std::array<std::uint8_t, 4>;

/// A small renderer of opaque, flat-shaded meshes. It knows snapshots, and has never seen a scene.
class GlRenderer {
public:
    static constexpr ClipSpace clip_space{.depth = DepthRange::MinusOneToOne};
    static constexpr Extent size{320, 240};

    GlRenderer();

    /// Its one kind of material, which has a `color` and an `ambient` share.
    [[nodiscard]] const MaterialLayoutRef& paint() const { return paint_; }
    /// The triangles go to GL. The library gets only their handle and their bounds.
    [[nodiscard]] MeshRef make_mesh(std::span<const glm::vec3> triangles);
    /// From (0, 0, 0) to (1, 1, 1).
    [[nodiscard]] const MeshRef& cube() const { return cube_; }

    /// Draws the frame's first camera, and waits only if two frames are still on the device.
    void draw(const Snapshot& frame);
    /// Waits for the device, and gives the last frame's pixels.
    [[nodiscard]] std::vector<Pixel> finish();

private:
    /// What one frame asked of the device, and the way back for the answers.
    struct Queries {
        Fence fence;
        Reply reply;
        std::uint32_t first_test = 0;
        std::vector<GLuint> tests;
        GLuint triangles = 0;
    };

    void run_tests(std::span<const OcclusionTest> tests, std::span<const GLuint> queries) const;
    void send_answers();

    GlContext context_;
    GlUploads uploads_;
    UploadRing ring_ = must(UploadRing::create(uploads_, {.slots = 2}));
    std::deque<Queries> in_flight_;
    MaterialLayoutRef paint_;
    MeshRef cube_;
};
