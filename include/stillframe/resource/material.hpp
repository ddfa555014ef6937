#pragma once

#include <stillframe/base/error.hpp>
#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/base/shared.hpp>
#include <stillframe/resource/texture.hpp>

#include <any>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stillframe {

/// A value of any type that a material's parameter can have.
using ParameterValue =
    std::variant<float, std::int32_t, glm::vec2, glm::vec3, glm::vec4, glm::mat4>;

/// One parameter of a layout.
struct Parameter {
    std::string name;
    ParameterValue initial; ///< Its type is the parameter's type.
};

/// What `MaterialLayout::create` takes.
struct MaterialLayoutDesc {
    std::string name;
    /// Packed in this order by std140's rules, into a block that is a multiple of 16 bytes.
    std::vector<Parameter> parameters;
    /// A texture's slot is its position in this list.
    std::vector<std::string> textures;
    /// The farthest that its shader moves a vertex, in the units of the mesh. Culling allows for
    /// it.
    float max_displacement = 0.0F;
    /// What a renderer draws its materials with. The core does not look inside.
    std::any shader;
};

/// A parameter that has been looked up, so that an edit need not compare names.
struct ParameterId {
    Version layout;
    std::uint32_t index = no_index;
};

class MaterialLayout;
/// Shared ownership of a layout.
using MaterialLayoutRef = std::shared_ptr<const MaterialLayout>;

/// Names and types the parameters of a family of materials. Immutable, and safe on any thread.
class MaterialLayout {
    struct Key {};

public:
    /// Makes a layout for your own renderer. For the Vulkan one, use `vulkan::make_layout`. Fails
    /// on a repeated name, a number that is not finite, or a negative displacement.
    [[nodiscard]] static Result<MaterialLayoutRef> create(MaterialLayoutDesc desc);

    /// Only `create` can call this.
    MaterialLayout(Key /*key*/, MaterialLayoutDesc desc);

    /// Tells this layout from every other.
    [[nodiscard]] Version version() const { return version_; }
    /// What it was made from.
    [[nodiscard]] const MaterialLayoutDesc& desc() const { return desc_; }
    /// How many bytes a material's parameters take.
    [[nodiscard]] std::uint32_t block_size() const { return block_size_; }
    /// Where each parameter lies in the block.
    [[nodiscard]] std::span<const std::uint32_t> offsets() const { return offsets_; }

    /// Looks up a parameter. Fails with `UnknownName` if there is none of that name.
    [[nodiscard]] Result<ParameterId> parameter(std::string_view name) const;
    /// Looks up a texture's slot. Fails with `UnknownName` if there is none of that name.
    [[nodiscard]] Result<std::uint32_t> texture_slot(std::string_view name) const;

    /// Fails if `Material::set` would refuse the value.
    [[nodiscard]] Result<> check(ParameterId id, const ParameterValue& value) const;

private:
    Version version_ = Version::fresh();
    MaterialLayoutDesc desc_;
    std::vector<std::uint32_t> offsets_;
    std::uint32_t block_size_ = 0;
};

/// What a surface's alpha does. From `Blend` on, surfaces are blended: they are drawn last, from
/// back to front, and hide nothing.
enum class AlphaMode : std::uint8_t {
    Opaque,
    Mask,
    Blend,
    /// The colour has already been multiplied by the alpha, which only dims what lies behind.
    Premultiplied,
    /// The colour, times the alpha, is added to what lies behind. It is light and not matter, so it
    /// casts no shadow, and picks and depth pass through it.
    Additive,
};

/// What sorting and rasterising need to know about a material, whatever its layout.
struct Surface {
    AlphaMode alpha = AlphaMode::Opaque;
    bool double_sided = false;
    /// The mesh turns about its origin, so that +Z faces each camera and +Y is up in its picture.
    /// It keeps its scale, and casts no shadow. A mesh with a skin or morph targets is not turned.
    bool billboard = false;
    bool fog = true; ///< Whether it fades into the sky's haze.
    /// It shows what lies behind it, as glass does, so it is drawn among the blended surfaces.
    /// `make_material` sets this.
    bool transmits = false;

    friend constexpr auto operator<=>(const Surface&, const Surface&) = default;
};

/// A texture in one of a material's slots.
struct TextureBinding {
    std::uint32_t slot = 0;
    TextureRef texture;
    Sampler sampler;
};

/// A value for each parameter and texture of a layout. Copies are cheap, and share one version of
/// those values. An edit gives this material a new version, and leaves every copy and every
/// snapshot as it was. Setting a value that it already has makes no new version. Different copies
/// may be used on different threads.
class Material {
public:
    /// A white, rough, non-metallic material of the built-in layout (see pbr.hpp).
    Material();
    /// The layout's initial values, and no textures. Throws an `Exception` if `layout` is null.
    explicit Material(MaterialLayoutRef layout, Surface surface = {});

    /// A move copies, so a material that has been moved from is as it was.
    Material(const Material&) = default;
    Material& operator=(const Material&) = default;
    ~Material() = default;

    /// Names its present values. Two materials with the same version are equal.
    [[nodiscard]] Version version() const { return values().version; }
    /// The names and types of its parameters and textures.
    [[nodiscard]] const MaterialLayoutRef& layout() const { return values().layout; }
    /// How it is blended and which sides are drawn.
    [[nodiscard]] Surface surface() const { return values().surface; }
    /// Its parameters, packed as the layout says. The span is valid until the next edit.
    [[nodiscard]] std::span<const std::byte> bytes() const { return values().bytes; }
    /// The slots that have a texture, in rising order.
    [[nodiscard]] std::span<const TextureBinding> textures() const { return values().textures; }
    /// A parameter's value. Fails with `UnknownName` if the layout has no such parameter.
    [[nodiscard]] Result<ParameterValue> get(std::string_view name) const;

    /// Sets a parameter. Fails on an unknown name, a value of another type, or a number that is not
    /// finite.
    [[nodiscard]] Result<> set(std::string_view name, const ParameterValue& value);
    /// The same, for a parameter that has been looked up in this material's layout.
    [[nodiscard]] Result<> set(ParameterId id, const ParameterValue& value);
    /// Puts a texture in the slot of that name, or empties the slot if it is null. Fails on an
    /// unknown name.
    [[nodiscard]] Result<> set_texture(std::string_view name, TextureRef texture,
                                       Sampler sampler = {});
    /// Changes how it is blended and which sides are drawn.
    void set_surface(Surface surface);

private:
    friend class MaterialTable;

    struct Values : detail::Counted {
        Version version;
        MaterialLayoutRef layout;
        Surface surface;
        std::vector<std::byte> bytes;
        std::vector<TextureBinding> textures;
    };

    [[nodiscard]] const Values& values() const { return values_.as<Values>(); }
    /// After this, and until it is copied, setting a parameter allocates nothing.
    void unshare();
    Values& next_version();
    /// For a value that has been checked. Returns whether that made a new version.
    bool write(ParameterId id, const ParameterValue& value);

    detail::Shared values_;
};

} // namespace stillframe
