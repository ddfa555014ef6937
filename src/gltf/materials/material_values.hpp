#pragma once

#include "gltf/io/notes.hpp"

#include <stillframe/resource/pbr.hpp>

#include <array>
#include <limits>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe::gltf {

/// The keys that lead from an object to a value within it. Null ones are skipped.
using KeyPath = std::array<const char*, 4>;

[[nodiscard]] Json follow(Json object, const KeyPath& path);

/// `Floats` is a float, or a GLM vector.
template <class Floats>
[[nodiscard]] std::span<float> numbers_of(Floats& value) {
    constexpr std::size_t float_size = sizeof(float);
    return {reinterpret_cast<float*>(&value), sizeof(Floats) / float_size};
}

/// A number, a vector or a colour: where a file has it, and where the loader keeps it.
struct Field {
    KeyPath path{};
    std::span<float> numbers;
    float least = 0.0F;
    float most = std::numeric_limits<float>::max();

    /// Each is held to the range. `from` has at least as many as `numbers`.
    void assign(std::span<const float> from) const;
};

/// A use that a material has for a texture.
struct TextureUse {
    KeyPath path{};
    PbrTexture* map = nullptr;
    ColorSpace color_space = ColorSpace::Linear;
};

/// Those of the layers that it has come last, from the most to the least telling.
[[nodiscard]] std::vector<TextureUse> texture_uses(Pbr& pbr);

/// A material's numbers as its file has them, with a layer for each of its extensions.
class MaterialValues {
public:
    /// It reads all but the textures.
    MaterialValues(const Json& json, Notes& notes);

    /// What the end of a JSON pointer names, if it can be animated. It points into this object.
    [[nodiscard]] std::optional<Field> animate(std::string_view pointer);
    /// What is drawn. It lacks the layers that have no effect, unless they are animated.
    [[nodiscard]] Pbr in_effect() const;

    Pbr pbr;

private:
    [[nodiscard]] std::vector<Field> fields();

    float emissive_strength_ = 1.0F;
    bool has_specular_texture_ = false;
    bool has_animated_mapping_ = false;
    std::set<std::string_view> animated_extensions_;
};

} // namespace stillframe::gltf
