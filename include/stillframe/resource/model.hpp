#pragma once

#include <stillframe/resource/camera.hpp>
#include <stillframe/resource/clip.hpp>
#include <stillframe/resource/light.hpp>
#include <stillframe/resource/material.hpp>
#include <stillframe/resource/mesh.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe {

/// Anything in a model that a clip may move: a bone, a wheel, a door. These are its rest values.
struct Joint {
    std::string name;
    std::uint32_t parent = no_index; ///< An earlier joint.
    glm::vec3 translation{0.0F};
    glm::quat rotation{1.0F, 0.0F, 0.0F, 0.0F};
    glm::vec3 scale{1.0F};
};

/// Makes a palette: entry i is the pose of `joints[i]` times `inverse_binds[i]`.
struct Skin {
    std::vector<std::uint32_t> joints;
    std::vector<Matrix3x4> inverse_binds;

    friend bool operator==(const Skin&, const Skin&) = default;
};

/// Where something rigid sits in a model.
struct Mount {
    std::uint32_t joint = no_index; ///< The joint that it rides on, if any.
    Affine offset;                  ///< From that joint, or else from the model's origin.
};

/// One mesh of a model, with its material and its place.
struct Part {
    std::string name;
    MeshRef mesh;
    Material material;
    Mount mount;                           ///< Ignored when there is a skin.
    std::uint32_t skin = no_index;         ///< Without one, the mesh's joints are ignored.
    std::uint32_t first_weight = no_index; ///< Where its mesh's run of morph weights starts.
    bool visible = true;                   ///< At rest. A clip may show or hide it.
};

/// A light that every object of a model shines.
struct ModelLight {
    std::string name;
    Light light;
    Mount mount;
};

/// A viewpoint that the author suggests. Spawning a model makes no camera.
struct ModelCamera {
    std::string name;
    Projection projection;
    Mount mount;
    float aspect_ratio = 0.0F; ///< Width over height, or zero if any will do.

    /// The projection, widened if a picture of that size would crop the sides of the view.
    [[nodiscard]] Projection projection_for(Extent size) const;
};

/// What `Model::create` takes.
struct ModelDesc {
    std::string name;
    std::vector<Part> parts;
    std::vector<Joint> joints;
    std::vector<Skin> skins;
    std::vector<float> morph_weights; ///< At rest.
    std::vector<ClipRef> clips;
    std::vector<ModelLight> lights;
    std::vector<ModelCamera> cameras;
    float light_scale = 1.0F; ///< Multiplies the intensity of all its lights, animated or not.
};

namespace detail {
struct Rig;
}

class Model;
/// Shared ownership of a model.
using ModelRef = std::shared_ptr<const Model>;

/// Parts that move as one object, with one skeleton and its clips. It is immutable, safe on any
/// thread, and shared by every object that is spawned from it. To dress or arm a character, copy
/// `desc()`, add parts and create another.
class Model {
    struct Key {};

public:
    /// Makes a model. Fails on an index that names nothing, a mesh that reads past its skin or its
    /// weights, or a number that is not finite. Equal skins become one, so that their parts share a
    /// palette.
    [[nodiscard]] static Result<ModelRef> create(ModelDesc desc);

    /// Only `create` can call this.
    Model(Key /*key*/, ModelDesc desc);
    ~Model();

    /// Tells this model from every other.
    [[nodiscard]] Version version() const { return version_; }
    /// Its parts, joints, clips, lights and cameras.
    [[nodiscard]] const ModelDesc& desc() const { return desc_; }
    /// The index of the first clip with that name. Fails with `UnknownName` if there is none.
    [[nodiscard]] Result<std::uint32_t> find_clip(std::string_view name) const;
    /// The same for a joint.
    [[nodiscard]] Result<std::uint32_t> find_joint(std::string_view name) const;
    /// The same for a part.
    [[nodiscard]] Result<std::uint32_t> find_part(std::string_view name) const;
    /// For the library's own use.
    [[nodiscard]] const detail::Rig& rig() const { return *rig_; }

private:
    Version version_ = Version::fresh();
    ModelDesc desc_;
    std::unique_ptr<const detail::Rig> rig_;
};

/// A new model whose meshes have generated levels of detail (LODs). Its parts, joints and clips
/// keep their indices.
[[nodiscard]] Result<ModelRef> with_detail_levels(const ModelRef& model,
                                                  const DetailOptions& options = {});

} // namespace stillframe
