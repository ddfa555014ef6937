// MuJoCo's OpenGL renderer, used as an expert would: the scene is updated once, the cameras are
// tiles of one buffer, and one read brings back all their colours and depths.

#include "pictures/shoot.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/ranges.h>
#include <glm/gtc/type_ptr.hpp>
#include <mujoco/mujoco.h>

#include <cmath>
#include <map>

namespace stillframe::bench {
namespace {

/// MuJoCo gives its clipping planes as shares of this.
constexpr float model_extent = 30.0F;

/// An OpenGL context with no window, which is current while it lives.
class GlContext {
public:
    GlContext() : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
        require(eglInitialize(display_, nullptr, nullptr) != 0 && eglBindAPI(EGL_OPENGL_API) != 0,
                "EGL has no OpenGL");
        context_ = eglCreateContext(display_, nullptr, nullptr, nullptr);
        require(context_ != nullptr && eglMakeCurrent(display_, nullptr, nullptr, context_) != 0,
                "EGL gave no context");
    }
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext() {
        eglMakeCurrent(display_, nullptr, nullptr, nullptr);
        eglDestroyContext(display_, context_);
    }

private:
    EGLDisplay display_;
    EGLContext context_ = nullptr;
};

std::string words_of(std::span<const glm::vec3> vectors) {
    return fmt::format("{}", fmt::join(std::span(&vectors[0].x, 3 * vectors.size()), " "));
}

/// Each actor, and then each camera, is a body that the game places.
std::string xml_of(const Shoot& shoot, int columns) {
    const Script& script = shoot.script;
    const auto& lens = std::get<Perspective>(script.lens.projection);
    std::map<std::uint64_t, const Mesh*> meshes;
    std::string bodies;
    for (const Actor& actor : script.actors) {
        const Part& part = script.assets[actor.asset].model->desc().parts.at(0);
        const auto color = std::get<glm::vec4>(must(part.material.get("base_color")));
        meshes[part.mesh->version().value] = part.mesh.get();
        bodies += fmt::format(R"(<body mocap="true"><geom type="mesh" mesh="{}" rgba="{} {} {} 1"
                                 contype="0" conaffinity="0"/></body>)",
                              part.mesh->version().value, color.r, color.g, color.b);
    }
    for (std::uint32_t i = 0; i < shoot.cameras; ++i) {
        bodies += fmt::format(R"(<body mocap="true"><camera fovy="{}"/></body>)",
                              glm::degrees(lens.vertical_fov));
    }
    std::string assets;
    for (const auto& [name, mesh] : meshes) {
        assets += fmt::format(R"(<mesh name="{}" vertex="{}" normal="{}" face="{}"/>)", name,
                              words_of(mesh->desc().positions), words_of(mesh->desc().normals),
                              fmt::join(mesh->desc().indices, " "));
    }
    const std::array sunward{script.sun_place.rotation * glm::vec3(0, 0, -1)};
    return fmt::format(
        R"(<mujoco><statistic extent="{}"/><asset>{}</asset>
           <visual><global offwidth="{}" offheight="{}"/><quality offsamples="0" shadowsize="0"/>
           <map znear="{}" zfar="{}"/><headlight active="0"/></visual>
           <worldbody><light type="directional" dir="{}" ambient=".35 .35 .35" castshadow="false"/>
           {}</worldbody></mujoco>)",
        model_extent, assets, script.lens.size.width * columns, script.lens.size.height * columns,
        lens.near_plane / model_extent, lens.far_plane / model_extent, words_of(sunward), bodies);
}

class MujocoShoot final : public Trial {
public:
    MujocoShoot(const Shoot& shoot, Film& film)
        : shoot_(shoot), film_(film), width_(static_cast<int>(shoot.script.lens.size.width)),
          height_(static_cast<int>(shoot.script.lens.size.height)),
          columns_(static_cast<int>(std::lround(std::sqrt(shoot.cameras)))),
          colors_(3 * shoot.pixels()), depths_(shoot.pixels()) {
        require(std::cmp_equal(columns_ * columns_, shoot.cameras), "the cameras make no square");
        film.color.resize(colors_.size());
        film.depth.resize(depths_.size());
        mjv_defaultScene(&scene_);
        mjv_defaultOption(&option_);
        mjv_defaultCamera(&camera_);
        mjr_defaultContext(&context_);
    }
    MujocoShoot(const MujocoShoot&) = delete;
    MujocoShoot& operator=(const MujocoShoot&) = delete;
    ~MujocoShoot() override {
        mjr_freeContext(&context_);
        mjv_freeScene(&scene_);
        mj_deleteData(data_);
        mj_deleteModel(model_);
    }

    std::size_t build_scene() override {
        std::array<char, 512> error{};
        const std::unique_ptr<mjSpec, decltype(&mj_deleteSpec)> spec(
            mj_parseXMLString(xml_of(shoot_, columns_).c_str(), nullptr, error.data(),
                              error.size()),
            mj_deleteSpec);
        require(spec != nullptr, "{}", error.data());
        model_ = mj_compile(spec.get(), nullptr);
        require(model_ != nullptr, "{}", mjs_getError(spec.get()));
        data_ = mj_makeData(model_);
        mjv_makeScene(model_, &scene_, 1000);
        for (const int effect : {mjRND_SHADOW, mjRND_REFLECTION, mjRND_SKYBOX, mjRND_HAZE}) {
            scene_.flags[effect] = 0;
        }
        mjr_makeContext(model_, &context_, mjFONTSCALE_100);
        mjr_setBuffer(mjFB_OFFSCREEN, &context_);
        context_.readDepthMap = mjDEPTH_ZEROFAR;
        camera_.type = mjCAMERA_FIXED;
        camera_.fixedcamid = 0;
        return shoot_.script.actors.size();
    }

    void stage(std::uint32_t frame) override {
        mjtNum* position = data_->mocap_pos;
        mjtNum* rotation = data_->mocap_quat;
        const auto put = [&](const Transform& place) {
            const glm::quat& q = place.rotation;
            position = std::copy_n(glm::value_ptr(place.position), 3, position);
            rotation = std::ranges::copy(std::array{q.w, q.x, q.y, q.z}, rotation).out;
        };
        for (const Actor& actor : shoot_.script.actors) {
            put(shoot_.script.place(actor, frame + 1));
        }
        for (std::uint32_t i = 0; i < shoot_.cameras; ++i) {
            put(shoot_.camera(i, frame));
        }
    }

    void run_frame() override {
        mj_kinematics(model_, data_);
        mj_camlight(model_, data_);
        mjv_updateScene(model_, data_, &option_, nullptr, &camera_, mjCAT_ALL, &scene_);
        for (int i = 0; i < columns_ * columns_; ++i) {
            camera_.fixedcamid = i;
            mjv_updateCamera(model_, data_, &camera_, &scene_);
            mjr_render({i % columns_ * width_, i / columns_ * height_, width_, height_}, &scene_,
                       &context_);
        }
        mjr_readPixels(colors_.data(), depths_.data(),
                       {0, 0, columns_ * width_, columns_ * height_}, &context_);
        untile();
    }

    std::size_t finish_frame() override { return 0; }
    Seen check() override { return {}; }

private:
    /// Its rows run upwards, and its depths from 1 at the near plane to 0 at the far one.
    void untile() {
        const auto& lens = std::get<Perspective>(shoot_.script.lens.projection);
        const float offset = lens.near_plane / (lens.far_plane - lens.near_plane);
        const float scale = offset * lens.far_plane;
        auto color = film_.color.begin();
        auto depth = film_.depth.begin();
        for (int i = 0; i < columns_ * columns_; ++i) {
            for (int row = height_ - 1; row >= 0; --row) {
                const std::ptrdiff_t first =
                    std::ptrdiff_t{(i / columns_ * height_ + row) * columns_ + i % columns_} *
                    width_;
                color = std::copy_n(colors_.begin() + 3 * first, 3 * width_, color);
                depth = std::transform(depths_.begin() + first, depths_.begin() + first + width_,
                                       depth, [=](float z) { return scale / (z + offset); });
            }
        }
    }

    const Shoot& shoot_;
    Film& film_;
    int width_;
    int height_;
    int columns_;
    std::vector<std::uint8_t> colors_;
    std::vector<float> depths_;
    GlContext gl_;
    mjModel* model_ = nullptr;
    mjData* data_ = nullptr;
    mjvScene scene_{};
    mjvOption option_{};
    mjvCamera camera_{};
    mjrContext context_{};
};

} // namespace

std::unique_ptr<Trial> film_in_mujoco(const Shoot& shoot, Film& film) {
    return std::make_unique<MujocoShoot>(shoot, film);
}

} // namespace stillframe::bench
