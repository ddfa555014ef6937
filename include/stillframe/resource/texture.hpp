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

/// How a texture's 8-bit colours are encoded.
enum class ColorSpace : std::uint8_t { Srgb, Linear };

/// How a texture's bytes are laid out. The compressed formats hold blocks of 4 × 4 texels, in rows,
/// and a GPU supports only some of them.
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

/// What `Texture::create` takes.
struct TextureDesc {
    std::string name;
    Extent size;
    /// A material's slots for normals and other data ignore this, and read plain numbers.
    ColorSpace color_space = ColorSpace::Srgb;
    std::vector<std::uint8_t> rgba;              ///< Top row first; alpha is not premultiplied.
    TextureFormat format = TextureFormat::Rgba8; ///< Of those bytes.
    /// How many mipmap levels they hold, one after another from the largest. With one, renderers
    /// make the rest, unless the format is compressed.
    std::uint32_t levels = 1;

    /// The size of a mipmap level. Level 0 is the largest.
    [[nodiscard]] Extent level_size(std::uint32_t level) const;
    /// How many bytes a mipmap level takes in `rgba`.
    [[nodiscard]] std::uint64_t level_bytes(std::uint32_t level) const;
};

class Texture;
/// Shared ownership of a texture.
using TextureRef = std::shared_ptr<const Texture>;

/// One immutable version of an image, safe to share between threads, scenes and renderers.
class Texture {
    struct Key {};

public:
    /// Makes a texture. Fails if the size is zero, is too small for that many levels, or does not
    /// match the bytes.
    [[nodiscard]] static Result<TextureRef> create(TextureDesc desc);

    /// A texture that lives in the host's own renderer, which knows it by `handle`.
    [[nodiscard]] static TextureRef from_host(std::uint64_t handle, std::string name = {});

    /// Only `create` and `from_host` can call this.
    Texture(Key /*key*/, TextureDesc desc, std::optional<std::uint64_t> host_handle);

    /// Tells this texture from every other. Use it as the key of a copy on a device.
    [[nodiscard]] Version version() const { return version_; }
    /// Its size, format and texels.
    [[nodiscard]] const TextureDesc& desc() const { return desc_; }
    /// The handle that `from_host` was given, or nothing for a texture from `create`.
    [[nodiscard]] std::optional<std::uint64_t> host_handle() const { return host_handle_; }
    /// The memory that its texels take.
    [[nodiscard]] std::size_t byte_size() const { return desc_.rgba.size(); }

private:
    Version version_ = Version::fresh();
    TextureDesc desc_;
    std::optional<std::uint64_t> host_handle_;
};

/// How neighbouring texels are mixed.
enum class Filter : std::uint8_t { Linear, Nearest };
/// How mipmap levels are mixed. `None` reads only the largest.
enum class MipFilter : std::uint8_t { Linear, Nearest, None };
/// What lies outside texture coordinates of 0 to 1.
enum class Wrap : std::uint8_t { Repeat, Mirror, Clamp };

/// How a material reads a texture.
struct Sampler {
    Filter magnify = Filter::Linear;
    Filter minify = Filter::Linear;
    MipFilter mip = MipFilter::Linear;
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;

    friend constexpr auto operator<=>(const Sampler&, const Sampler&) = default;
};

} // namespace stillframe
