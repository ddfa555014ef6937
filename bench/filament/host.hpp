#pragma once

#include <stillframe/resource/light.hpp>

#include <filament/Engine.h>
#include <filament/TransformManager.h>
#include <gltfio/MaterialProvider.h>
#include <math/mat4.h>
#include <utils/Entity.h>

#include <memory>
#include <vector>

namespace stillframe::bench {

[[nodiscard]] filament::math::mat4f to_filament(const Transform& transform);

/// Filament on its NOOP back end, with one scene and one view. It does all of a frame's work up to
/// the calls into a graphics API, which it leaves out. Effects that Stillframe lacks are off.
class FilamentHost {
public:
    /// Given `pixels`, it really draws, with OpenGL on an X display, and reads each frame into
    /// them.
    explicit FilamentHost(const Camera& camera, std::vector<std::uint8_t>* pixels = nullptr);
    FilamentHost(const FilamentHost&) = delete;
    FilamentHost& operator=(const FilamentHost&) = delete;
    ~FilamentHost();

    [[nodiscard]] filament::Engine& engine() const { return *engine_; }
    [[nodiscard]] filament::Scene& scene() const { return *scene_; }
    [[nodiscard]] filament::TransformManager& transforms() const {
        return engine_->getTransformManager();
    }
    /// Makes a specialised material for each kind of surface, which gives the fastest frames.
    [[nodiscard]] gltfio::MaterialProvider& materials() const { return *materials_; }

    /// It is destroyed with the host.
    [[nodiscard]] utils::Entity make_entity();
    void add_sun(const Light& sun, const Transform& place);
    /// Returns once Filament's driver thread has taken the frame's commands, and any pixels are in.
    void draw(const filament::math::mat4f& camera);

    // Filament does not say what it drew. These ask it what it holds.

    [[nodiscard]] Affine world_of(utils::Entity entity) const;
    /// Whether it is a renderable whose box meets the camera's frustum.
    [[nodiscard]] bool sees(utils::Entity entity) const;

private:
    /// Filament logs to standard output, where the results go. This discards that while it lives.
    class Silence {
    public:
        Silence();
        Silence(const Silence&) = delete;
        Silence& operator=(const Silence&) = delete;
        ~Silence();

    private:
        int output_;
    };

    Silence silence_;
    Camera lens_;
    std::vector<std::uint8_t>* pixels_;
    filament::Engine* engine_;
    filament::SwapChain* swap_chain_ = nullptr;
    filament::Renderer* renderer_ = nullptr;
    filament::Scene* scene_ = nullptr;
    filament::View* view_ = nullptr;
    filament::Camera* camera_ = nullptr;
    std::unique_ptr<gltfio::MaterialProvider> materials_;
    std::vector<utils::Entity> entities_;
};

} // namespace stillframe::bench
