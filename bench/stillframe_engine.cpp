// Stillframe through its public API, with default settings.

#include "engine.hpp"
#include "stillframe_assets.hpp"

#include <stillframe/extract/preparer.hpp>
#include <stillframe/resource/pbr.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>

namespace stillframe::bench {
namespace {

/// Copies an array to the front of `space`, and leaves `space` as what remains.
template <class T>
std::span<const T> upload_array(std::span<const T> source, std::span<std::byte>& space) {
    if (source.size_bytes() > space.size()) {
        throw std::runtime_error("the frame holds more than the whole scene");
    }
    const std::span copy{reinterpret_cast<T*>(space.data()), source.size()};
    std::copy(source.begin(), source.end(), copy.begin());
    space = space.subspan(source.size_bytes());
    return copy;
}

class StillframeEngine final : public Engine {
public:
    StillframeEngine(const Setting& setting, Executor* executor)
        : workload_(setting.workload), upload_(setting.upload), executor_(executor),
          preparer_({.executor = executor}), materials_(workload_.material_count),
          objects_(workload_.objects.size()), movers_(workload_.movers.size()) {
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
        snapshot_.reset();
        write(changes);
        snapshot_ = must(preparer_.prepare(scene_));

        // The peers write their matrices in the order of their draws. Ours need the order too.
        std::span<std::byte> space = std::as_writable_bytes(upload_);
        transforms_ = upload_array(snapshot_->transforms(), space);
        palettes_ = upload_array(snapshot_->palettes(), space);
        order_ = upload_array(snapshot_->instance_order(), space);
    }

    [[nodiscard]] Output output() const override {
        std::map<Version, std::uint32_t> material_numbers;
        for (std::uint32_t m = 0; m < materials_.size(); ++m) {
            material_numbers[must(scene_.material(materials_[m])).version()] = m;
        }
        Output output;
        for (const View& view : snapshot_->views()) {
            auto& views = view.kind == ViewKind::Camera ? output.cameras : output.cascades;
            std::vector<Drawn>& drawn = views.emplace_back();
            for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
                for (const Draw& draw : (*snapshot_)[draws]) {
                    const Version material = snapshot_->materials()[draw.material].version;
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
        camera_ = must(scene_.add_camera(camera));
        if (workload_.many_views) {
            camera.cascades.count = 0;
            rear_camera_ = must(scene_.add_camera(camera));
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
            must(scene_.set_transforms(movers_, changes.moves, executor_));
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
        const Mesh& mesh = *snapshot_->meshes()[draw.mesh];
        PbrBlock block{};
        std::memcpy(&block, snapshot_->bytes_of(snapshot_->materials()[draw.material]).data(),
                    sizeof block);
        for (const std::uint32_t instance : order_.subspan(draw.first, draw.count)) {
            Drawn& one = drawn.emplace_back(
                Drawn{material, std::uint32_t(std::stoul(mesh.desc().name)), {}, block.base_color});
            Affine world = transforms_[instance].affine();
            world.position += view.origin;
            const std::uint32_t palette = snapshot_->instances()[instance].palette;
            if (palette == no_index) {
                one.to_world = {world};
                continue;
            }
            for (const Matrix3x4& joint : palettes_.subspan(palette, mesh.joint_bounds().size())) {
                one.to_world.push_back(world * joint.affine());
            }
        }
    }

    const Workload& workload_;
    std::span<Matrix3x4> upload_;
    Executor* executor_;
    Scene scene_;
    Preparer preparer_;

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

    std::optional<Snapshot> snapshot_;
    std::span<const Matrix3x4> transforms_;
    std::span<const Matrix3x4> palettes_;
    std::span<const std::uint32_t> order_;
};

} // namespace

std::unique_ptr<Engine> make_stillframe(const Setting& setting, Executor* executor) {
    return std::make_unique<StillframeEngine>(setting, executor);
}

} // namespace stillframe::bench
