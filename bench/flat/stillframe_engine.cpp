// Stillframe through its public API, with default settings.

#include "flat/engine.hpp"
#include "flat/stillframe_assets.hpp"
#include "flat/upload.hpp"
#include "frame_loop.hpp"

#include <stillframe/resource/pbr.hpp>

#include <algorithm>
#include <cstring>
#include <map>

namespace stillframe::bench {
namespace {

class StillframeEngine final : public Engine {
public:
    StillframeEngine(const Setting& setting, const Way& way)
        : workload_(setting.workload), way_(way), loop_(way),
          upload_(make_upload(std::as_writable_bytes(setting.upload), way.gathers)),
          materials_(workload_.material_count), objects_(workload_.objects.size()),
          movers_(workload_.movers.size()) {
        stage(workload_.changes(0));
    }

    void build_scene() override {
        add_resources();
        for (std::size_t i = 0; i < objects_.size(); ++i) {
            const Object& object = workload_.objects[i];
            objects_[i] = must(scene_.create(describe(object)));
            if (!models_.empty()) {
                must(scene_.set_material(objects_[i], 0, materials_[object.material]));
            }
        }
        std::ranges::transform(workload_.movers, movers_.begin(),
                               [&](std::uint32_t mover) { return objects_[mover]; });
        add_views();
    }

    void stage(const Changes& changes) override {
        newcomers_.resize(changes.replacements.size());
        replaced_.resize(changes.replacements.size());
        for (std::size_t k = 0; k < newcomers_.size(); ++k) {
            newcomers_[k] = describe(changes.replacements[k].object);
        }
        animations_.resize(changes.motion_times.size());
        for (std::size_t i = 0; i < animations_.size(); ++i) {
            animations_[i].playing = {workload_.objects[i].motion, changes.motion_times[i]};
        }
        colors_.assign(changes.colors.begin(), changes.colors.end());
    }

    void run_frame(const Changes& changes) override {
        loop_.release();
        write(changes);
        loop_.run(scene_, workload_.fixed_step);
        if (!way_.draws) {
            upload_->copy(loop_.frame());
        }
    }

    std::size_t finish_frame() override { return loop_.finish(); }

    [[nodiscard]] Output output() const override {
        const Snapshot& frame = loop_.frame();
        if (way_.draws) {
            upload_->copy(frame); // The renderer's own copy is out of reach.
        }
        std::map<Version, std::uint32_t> material_numbers;
        for (std::uint32_t m = 0; m < materials_.size(); ++m) {
            material_numbers[must(scene_.material(materials_[m])).version()] = m;
        }
        Output output;
        for (const View& view : frame.views()) {
            auto& views = view.kind == ViewKind::Camera ? output.cameras : output.cascades;
            std::vector<Drawn>& drawn = views.emplace_back();
            for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
                for (const Draw& draw : frame[draws]) {
                    const Version material = frame.materials()[draw.material].version;
                    read_draw(view, draw, material_numbers.at(material), drawn);
                }
            }
        }
        return output;
    }

private:
    void add_resources() {
        for (std::uint32_t m = 0; m < materials_.size(); ++m) {
            const float shade = float(m) / float(materials_.size());
            const Pbr pbr{.base_color = {shade, shade, shade, 1.0F}};
            materials_[m] = must(scene_.add_material(must(make_material(pbr))));
        }
        if (!workload_.skeletons.empty()) {
            models_ = character_models(workload_);
            return;
        }
        for (std::uint32_t mesh = 0; mesh < mesh_count; ++mesh) {
            meshes_[mesh] = must(scene_.add_mesh(rigid_mesh(workload_, mesh)));
        }
    }

    void add_views() {
        Camera camera{.projection = Perspective{float(lens::vertical_fov), float(lens::near_plane),
                                                float(lens::far_plane)},
                      .size = lens::size,
                      .cascades = {.count = 4, .distance = lens::shadow_distance}};
        camera_ = loop_.add_camera(scene_, camera);
        if (workload_.many_views) {
            camera.cascades.count = 0;
            rear_camera_ = loop_.add_camera(scene_, camera);
            must(scene_.add_light({}, look_at({0, 0, 0}, {-2, -4, -1})));
        }
    }

    [[nodiscard]] ObjectDesc describe(const Object& object) const {
        return {.appearance = models_.empty() ? Appearance{.mesh = meshes_[object.mesh],
                                                           .material = materials_[object.material]}
                                              : Appearance{.model = models_[object.mesh]},
                .transform = object.transform,
                .parent = object.parent == no_index ? ObjectId{} : objects_[object.parent],
                .mobility = workload_.still ? Mobility::Still : Mobility::Moving};
    }

    void write(const Changes& changes) {
        if (workload_.fixed_step) {
            must(scene_.begin_step());
        }
        must(scene_.set_transform(camera_, changes.camera));
        if (rear_camera_) {
            must(scene_.set_transform(rear_camera_, facing_backward(changes.camera)));
        }
        if (!movers_.empty()) {
            must(scene_.set_transforms(movers_, changes.moves, way_.executor));
        }
        if (!newcomers_.empty()) {
            replace(changes.replacements);
        }
        if (!animations_.empty()) {
            must(scene_.set_animations(objects_, animations_));
        }
        if (!colors_.empty()) {
            must(scene_.set_parameters(materials_, base_color_, colors_));
        }
    }

    void replace(std::span<const Replacement> replacements) {
        for (std::size_t k = 0; k < replacements.size(); ++k) {
            replaced_[k] = objects_[replacements[k].site];
        }
        must(scene_.destroy(replaced_));
        must(scene_.create(newcomers_, replaced_));
        for (std::size_t k = 0; k < replacements.size(); ++k) {
            objects_[replacements[k].site] = replaced_[k];
        }
    }

    void read_draw(const View& view, const Draw& draw, std::uint32_t material,
                   std::vector<Drawn>& drawn) const {
        const Snapshot& frame = loop_.frame();
        const Mesh& mesh = *frame.meshes()[draw.mesh];
        PbrBlock block{};
        std::memcpy(&block,
                    upload_->material_bytes().data() + frame.materials()[draw.material].byte_offset,
                    sizeof block);
        for (std::uint32_t entry = draw.first; entry < draw.first + draw.count; ++entry) {
            Drawn& one = drawn.emplace_back(
                Drawn{material, std::uint32_t(std::stoul(mesh.desc().name)), {}, block.base_color});
            auto [world, palette] = upload_->entry(view, entry);
            world.position += view.origin;
            if (palette == no_index) {
                one.to_world = {world};
                continue;
            }
            for (const Matrix3x4& joint :
                 upload_->palettes().subspan(palette, mesh.joint_bounds().size())) {
                one.to_world.push_back(world * joint.affine());
            }
        }
    }

    const Workload& workload_;
    Way way_;
    Scene scene_;
    FrameLoop loop_;
    std::unique_ptr<Upload> upload_;

    std::array<MeshId, mesh_count> meshes_;
    std::vector<ModelRef> models_;
    std::vector<MaterialId> materials_;
    std::vector<ObjectId> objects_;
    std::vector<ObjectId> movers_;
    CameraId camera_;
    CameraId rear_camera_;
    ParameterId base_color_ = must(pbr_layout()->parameter("base_color"));

    std::vector<ObjectDesc> newcomers_;
    std::vector<ObjectId> replaced_;
    std::vector<Animation> animations_;
    std::vector<ParameterValue> colors_;
};

} // namespace

std::unique_ptr<Engine> make_stillframe(const Setting& setting, const Way& way) {
    return std::make_unique<StillframeEngine>(setting, way);
}

} // namespace stillframe::bench
