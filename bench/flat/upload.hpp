#pragma once

#include <stillframe/frame/snapshot.hpp>

#include <memory>
#include <span>

namespace stillframe::bench {

/// Stands for a host's renderer: it copies what a device needs of each frame into a buffer.
class Upload {
public:
    struct Entry {
        Affine to_origin;      ///< From the mesh to the view's origin.
        std::uint32_t palette; ///< As in `Instance`.
    };

    virtual ~Upload() = default;

    virtual void copy(const Snapshot& frame) = 0;

    // These read the copied bytes, as a shader would.

    /// The instance of one of a view's draw entries.
    [[nodiscard]] virtual Entry entry(const View& view, std::uint32_t index) const = 0;
    [[nodiscard]] virtual std::span<const Matrix3x4> palettes() const = 0;
    [[nodiscard]] virtual std::span<const std::byte> material_bytes() const = 0;
};

/// One that `gathers` writes a record for each draw entry, in the order of the draws.
[[nodiscard]] std::unique_ptr<Upload> make_upload(std::span<std::byte> buffer, bool gathers);

} // namespace stillframe::bench
