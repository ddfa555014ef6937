#include "filament/host.hpp"

#include "filament/sky.hpp"
#include "trial.hpp"

#include <backend/PixelBufferDescriptor.h>
#include <fcntl.h>
#include <filament/Box.h>
#include <filament/Camera.h>
#include <filament/ColorGrading.h>
#include <filament/Frustum.h>
#include <filament/LightManager.h>
#include <filament/RenderableManager.h>
#include <filament/Renderer.h>
#include <filament/Scene.h>
#include <filament/SwapChain.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <glm/gtc/type_ptr.hpp>
#include <unistd.h>
#include <utils/EntityManager.h>

#include <cstdio>

namespace stillframe::bench {

filament::math::mat4f to_filament(const Transform& transform) {
    const Affine affine(transform);
    filament::math::mat4f matrix;
    for (int column = 0; column < 4; ++column) {
        const glm::vec3 v = column < 3 ? affine.linear[column] : glm::vec3(affine.position);
        matrix[column].xyz = {v.x, v.y, v.z};
    }
    return matrix;
}

FilamentHost::Silence::Silence() : output_(dup(STDOUT_FILENO)) {
    std::fflush(stdout);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
}

FilamentHost::Silence::~Silence() {
    std::fflush(stdout);
    dup2(output_, STDOUT_FILENO);
    close(output_);
}

FilamentHost::FilamentHost(const Camera& camera, std::vector<std::uint8_t>* pixels)
    : lens_(camera), pixels_(pixels),
      engine_(filament::Engine::create(pixels != nullptr ? filament::Engine::Backend::OPENGL
                                                         : filament::Engine::Backend::NOOP)) {
    require(engine_ != nullptr, "it has no OpenGL: scripts/bench gives it an X display");
    swap_chain_ = engine_->createSwapChain(camera.size.width, camera.size.height,
                                           filament::SwapChain::CONFIG_READABLE);
    renderer_ = engine_->createRenderer();
    scene_ = engine_->createScene();
    view_ = engine_->createView();
    materials_.reset(gltfio::createMaterialGenerator(engine_, pixels != nullptr));
    const auto& lens = std::get<Perspective>(camera.projection);
    camera_ = engine_->createCamera(make_entity());
    camera_->setProjection(glm::degrees(lens.vertical_fov),
                           double(camera.size.width) / camera.size.height, lens.near_plane,
                           lens.far_plane);
    view_->setScene(scene_);
    view_->setCamera(camera_);
    view_->setViewport({0, 0, camera.size.width, camera.size.height});
    view_->setShadowingEnabled(false);
    view_->setScreenSpaceRefractionEnabled(false);
    view_->setAntiAliasing(filament::View::AntiAliasing::NONE);
    view_->setDithering(filament::View::Dithering::NONE);
    if (pixels != nullptr) {
        pixels->resize(std::size_t{4} * camera.size.width * camera.size.height);
        add_default_sky(*engine_, *scene_);
        camera_->setExposure(1.0F);
        view_->setColorGrading(filament::ColorGrading::Builder()
                                   .toneMapping(filament::ColorGrading::ToneMapping::LINEAR)
                                   .build(*engine_));
    }
}

FilamentHost::~FilamentHost() {
    // The engine frees the rest.
    filament::Engine::destroy(engine_);
    utils::EntityManager::get().destroy(entities_.size(), entities_.data());
}

utils::Entity FilamentHost::make_entity() {
    return entities_.emplace_back(utils::EntityManager::get().create());
}

void FilamentHost::add_sun(const Light& sun, const Transform& place) {
    using filament::LightManager;
    const float near_plane = std::get<Perspective>(lens_.projection).near_plane;
    LightManager::ShadowOptions shadows;
    shadows.mapSize = sun.shadow_resolution;
    shadows.shadowCascades = static_cast<std::uint8_t>(lens_.cascades.count);
    shadows.shadowNearHint = near_plane;
    shadows.shadowFarHint = lens_.cascades.distance;
    LightManager::ShadowCascades::computePracticalSplits(shadows.cascadeSplitPositions,
                                                         shadows.shadowCascades, near_plane,
                                                         lens_.cascades.distance, 0.8F);

    const utils::Entity entity = make_entity();
    LightManager::Builder(LightManager::Type::DIRECTIONAL)
        .direction(-to_filament(place)[2].xyz)
        .intensity(sun.intensity)
        .castShadows(true)
        .shadowOptions(shadows)
        .build(*engine_, entity);
    scene_->addEntity(entity);
    view_->setShadowingEnabled(true);
}

void FilamentHost::draw(const filament::math::mat4f& camera) {
    camera_->setModelMatrix(camera);
    // It may advise skipping the frame, and lets that advice be ignored.
    renderer_->beginFrame(swap_chain_);
    renderer_->render(view_);
    bool is_awaited = pixels_ != nullptr;
    if (is_awaited) {
        const auto arrive = [](void* /*pixels*/, std::size_t /*size*/, void* awaited) {
            *static_cast<bool*>(awaited) = false;
        };
        renderer_->readPixels(0, 0, lens_.size.width, lens_.size.height,
                              {pixels_->data(), pixels_->size(),
                               filament::backend::PixelDataFormat::RGBA,
                               filament::backend::PixelDataType::UBYTE, arrive, &is_awaited});
    }
    renderer_->endFrame();
    do {
        engine_->flushAndWait();
    } while (is_awaited);
}

Affine FilamentHost::world_of(utils::Entity entity) const {
    const auto& matrix = transforms().getWorldTransform(transforms().getInstance(entity));
    return Affine(glm::dmat4(glm::make_mat4(matrix.asArray())));
}

bool FilamentHost::sees(utils::Entity entity) const {
    const auto& renderables = engine_->getRenderableManager();
    if (!renderables.hasComponent(entity) || !scene_->hasEntity(entity)) {
        return false;
    }
    const filament::Box own =
        renderables.getAxisAlignedBoundingBox(renderables.getInstance(entity));
    const auto& world = transforms().getWorldTransform(transforms().getInstance(entity));
    return camera_->getFrustum().intersects(
        filament::Box{(world * own.center).xyz, abs(world.upperLeft()) * own.halfExtent});
}

} // namespace stillframe::bench
