#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stillframe {

enum class ColorSpace : std::uint8_t { Srgb, Linear };

/// The compressed formats hold blocks of 4 × 4 texels, in rows. A GPU has some of them.
enum class TextureFormat : std::uint8_t {
    Rgba8,
    Rgba16F, ///< Half floats. It is linear whatever the `ColorSpace`, as are BC4, BC5 and BC6H.
    Bc1,
    Bc3,
    Bc4,
    Bc5, ///< As a normal map, it has its third component worked out.
    Bc6h,
    Bc7,
    Etc2, ///< With EAC alpha.
    Astc4x4,
};

struct TextureDesc {
    std::string name;
    Extent size;
    ColorSpace color_space = ColorSpace::Srgb;   ///< `Linear` for normals and other data.
    std::vector<std::uint8_t> rgba;              ///< Top row first; alpha is not premultiplied.
    TextureFormat format = TextureFormat::Rgba8; ///< Of those bytes.
    /// How many mipmap levels they hold, one after another from the largest. With one, renderers
    /// make the rest, unless the format is compressed.
    std::uint32_t levels = 1;

    [[nodiscard]] Extent level_size(std::uint32_t level) const;
    [[nodiscard]] std::uint64_t level_bytes(std::uint32_t level) const;
};

class Texture;
using TextureRef = std::shared_ptr<const Texture>;

/// One immutable version of an image, safe to share between threads, scenes and renderers.
class Texture {
    struct Key {};

public:
    /// Fails if the size is zero, or has fewer levels than that, or does not match the bytes.
    [[nodiscard]] static Result<TextureRef> create(TextureDesc desc);

    /// A texture that lives in the host's own renderer, which knows it by `handle`.
    [[nodiscard]] static TextureRef from_host(std::uint64_t handle, std::string name = {});

    Texture(Key /*key*/, TextureDesc desc, std::optional<std::uint64_t> host_handle);

    [[nodiscard]] Version version() const { return version_; }
    [[nodiscard]] const TextureDesc& desc() const { return desc_; }
    [[nodiscard]] std::optional<std::uint64_t> host_handle() const { return host_handle_; }
    [[nodiscard]] std::size_t byte_size() const { return desc_.rgba.size(); }

private:
    Version version_ = Version::fresh();
    TextureDesc desc_;
    std::optional<std::uint64_t> host_handle_;
};

enum class Filter : std::uint8_t { Linear, Nearest };
enum class MipFilter : std::uint8_t { Linear, Nearest, None };
enum class Wrap : std::uint8_t { Repeat, Mirror, Clamp };

struct Sampler {
    Filter magnify = Filter::Linear;
    Filter minify = Filter::Linear;
    MipFilter mip = MipFilter::Linear;
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;

    friend constexpr auto operator<=>(const Sampler&, const Sampler&) = default;
};

} // namespace stillframe
