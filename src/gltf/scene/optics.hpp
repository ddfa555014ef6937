#pragma once

#include "gltf/materials/material_values.hpp"
#include "gltf/scene/visibility.hpp"

#include <optional>
#include <vector>

namespace stillframe::gltf {

[[nodiscard]] inline Json light_list(const Json& root) {
    return root.extension("KHR_lights_punctual")["lights"];
}

/// A light's numbers as its file has them.
struct LightValues {
    explicit LightValues(const Json& json);

    /// What the end of a JSON pointer names, if it can be animated. It points into this object.
    [[nodiscard]] std::optional<Field> field(std::string_view pointer);
    /// A valid light, which casts no shadow.
    [[nodiscard]] Light in_effect() const;

    Light light;
    float shown = 1.0F; ///< Zero while its node is hidden.
};

/// The same for a camera.
struct CameraValues {
    explicit CameraValues(const Json& json);

    [[nodiscard]] std::optional<Field> field(std::string_view pointer);
    /// A valid camera, with no name or mount.
    [[nodiscard]] ModelCamera in_effect() const;

    bool is_orthographic = false;
    float yfov = 0.0F;
    float aspect_ratio = 0.0F;
    float xmag = 0.0F;
    float ymag = 0.0F;
    float znear = 0.0F;
    float zfar = 0.0F;
};

/// The lights and cameras that hang on the scene's nodes.
class Optics {
public:
    /// A node, and the number in the file of what hangs on it.
    struct Hung {
        std::uint32_t node = 0;
        std::uint32_t source = 0;
    };

    Optics(const Json& root, const Hierarchy& hierarchy, const Visibility& visibility);

    /// In the order of the model's.
    [[nodiscard]] std::span<const Hung> lights() const { return lights_; }
    /// In the order of the file's, so that an index usually means the same in the model.
    [[nodiscard]] std::span<const Hung> cameras() const { return cameras_; }

    /// Call it after `Hierarchy::fold`. At most `shadow_casters` of the lights cast shadows.
    void add_to(ModelDesc& model, std::uint32_t shadow_casters, Budget& budget, Notes& notes) const;

private:
    Json root_;
    const Hierarchy& hierarchy_;
    const Visibility& visibility_;
    std::vector<Hung> lights_;
    std::vector<Hung> cameras_;
};

} // namespace stillframe::gltf
