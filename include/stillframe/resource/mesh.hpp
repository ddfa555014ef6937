#pragma once

#include <stillframe/base/bounds.hpp>
#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace stillframe {

namespace detail {
struct TriangleTree;
}

class Mesh;
/// Shared ownership of a mesh.
using MeshRef = std::shared_ptr<const Mesh>;

/// Whether a mesh's indices are taken three, two or one at a time.
enum class Topology : std::uint8_t { Triangles, Lines, Points };

/// Displacements, one for each vertex. Any of the arrays may be empty.
struct MorphTarget {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> tangents;
};

/// A level of detail (LOD): a cheaper mesh that is drawn in place of another. It is deformed by the
/// same palette and the same morph weights.
struct DetailLevel {
    MeshRef mesh;
    float below_pixels = 0.0F; ///< Drawn while the mesh's bounding sphere is fewer pixels across.
};

/// What `Mesh::create` takes. Every attribute may be left empty. A mesh with no positions draws
/// nothing.
struct MeshDesc {
    std::string name;
    Topology topology = Topology::Triangles;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;              ///< Without them, faces are shaded flat.
    std::vector<glm::vec4> tangents;             ///< `w` is the bitangent's sign.
    std::vector<std::vector<glm::vec2>> uv_sets; ///< (0, 0) is a texture's top left corner.
    std::vector<glm::vec4> colors;               ///< Linear.
    std::vector<std::uint32_t> indices;          ///< Counter-clockwise. Empty means 0, 1, 2, …

    std::uint32_t influences = 0;      ///< How many `joints` and `weights` each vertex has.
    std::vector<std::uint16_t> joints; ///< Indices into the palette.
    std::vector<float> weights;        ///< Not negative. `create` scales them to a sum of one.
    std::vector<MorphTarget> morph_targets;

    std::vector<DetailLevel> coarser; ///< In order of falling `below_pixels`.
};

/// A mesh that lives in the host's own renderer.
struct HostMeshDesc {
    std::string name;
    std::uint64_t handle = 0;
    Box bounds = Box::unbounded();
    std::uint32_t triangle_count = 0; ///< An estimate of its cost, for the occlusion budget.
    std::uint32_t joint_count = 0;    ///< The palette entries that it reads.
    std::vector<DetailLevel> coarser;
};

/// One immutable version of some geometry, safe to share between threads, scenes and renderers.
class Mesh {
    struct Key {};

public:
    /// Makes a mesh. Fails on arrays of unequal length, a number that is not finite or an index
    /// past the vertices. Afterwards `desc().indices` is filled in, and a joint with no weight is
    /// joint 0.
    [[nodiscard]] static Result<MeshRef> create(MeshDesc desc);
    /// Makes a mesh with no vertices, which stands for one in your own renderer. It is culled by
    /// the bounds that you give. The Vulkan renderer cannot draw it.
    [[nodiscard]] static Result<MeshRef> from_host(HostMeshDesc desc);

    /// Only `create` and `from_host` can call this.
    explicit Mesh(Key /*key*/);
    ~Mesh();

    /// Tells this mesh from every other. Use it as the key of a copy on a device.
    [[nodiscard]] Version version() const { return version_; }
    /// Its vertices and indices.
    [[nodiscard]] const MeshDesc& desc() const { return desc_; }
    /// The handle that `from_host` was given, or nothing for a mesh from `create`.
    [[nodiscard]] std::optional<std::uint64_t> host_handle() const { return host_handle_; }
    /// How many triangles its finest level has.
    [[nodiscard]] std::uint32_t triangle_count() const { return triangle_count_; }
    /// The memory that its arrays take.
    [[nodiscard]] std::size_t byte_size() const { return byte_size_; }

    /// A box around the vertices before any deformation, or around the origin if there are none.
    /// Like the bounds below, it contains the coarser levels too.
    [[nodiscard]] const Box& bounds() const { return bounds_; }
    /// A sphere around the same vertices.
    [[nodiscard]] const Sphere& sphere() const { return sphere_; }
    /// For each palette entry that the mesh reads, around the vertices that it moves.
    [[nodiscard]] std::span<const Box> joint_bounds() const { return joint_bounds_; }
    /// For each morph target, around its displacements.
    [[nodiscard]] std::span<const Box> morph_bounds() const { return morph_bounds_; }
    /// For the library's own use. It is built when a query first needs it.
    [[nodiscard]] const detail::TriangleTree& triangle_tree() const;

private:
    void measure();
    void include_coarser_levels();

    Version version_ = Version::fresh();
    MeshDesc desc_;
    std::optional<std::uint64_t> host_handle_;
    std::uint32_t triangle_count_ = 0;
    std::size_t byte_size_ = 0;
    Box bounds_;
    Sphere sphere_;
    std::vector<Box> joint_bounds_;
    std::vector<Box> morph_bounds_;
    mutable std::atomic<const detail::TriangleTree*> triangle_tree_{nullptr};
};

/// How `with_detail_levels` simplifies.
struct DetailOptions {
    std::uint32_t max_levels = 3; ///< Besides the mesh itself.
    /// The largest error on screen that a level may have before a finer one is drawn.
    float error_pixels = 1.0F;
};

/// A new version of `mesh` with simplified levels of detail, each with as few as a third of the
/// triangles of the one before. Seams of texture, colour and skinning are kept, and hard edges stay
/// hard. A mesh that cannot lose a fifth of its triangles, or has levels already, comes back as it
/// is.
[[nodiscard]] Result<MeshRef> with_detail_levels(const MeshRef& mesh,
                                                 const DetailOptions& options = {});

} // namespace stillframe
