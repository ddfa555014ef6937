// Filament on an ordinary scene's script, with the instancing and the animator of its glTF library.
// It plays one clip at a time, with no fixed step and no parent.

#include "filament/glb.hpp"
#include "filament/host.hpp"
#include "ordinary/contests.hpp"

#include <filament/RenderableManager.h>
#include <filament/Scene.h>
#include <gltfio/Animator.h>
#include <gltfio/AssetLoader.h>
#include <gltfio/ResourceLoader.h>

#include <algorithm>

namespace stillframe::bench {
namespace {

std::span<const utils::Entity> entities_of(const gltfio::FilamentInstance& instance) {
    return {instance.getEntities(), instance.getEntityCount()};
}

/// Filament sends each skinned part's bones, of 64 bytes each, through a queue that is sure to hold
/// only 1 MiB in a frame. It does not check that they fit.
void require_bones_fit(const Script& script) {
    constexpr std::size_t most = 16'384;
    std::size_t bones = 0;
    for (const Actor& actor : script.actors) {
        const ModelDesc& model = script.assets[actor.asset].model->desc();
        for (const Part& part : model.parts) {
            bones += part.skin == no_index ? 0 : model.skins[part.skin].joints.size();
        }
    }
    require(
        bones <= most,
        "the skinned parts have {} bones in all, and it can send {}: lower --scale, or leave it "
        "out with --engine",
        bones, most);
}

class FilamentTrial final : public Trial {
public:
    FilamentTrial(const Script& script, std::vector<std::uint8_t>* pixels)
        : script_(script), host_(script.lens, pixels),
          loader_(gltfio::AssetLoader::create({&host_.engine(), &host_.materials()})),
          instances_(script.actors.size()), movers_(script.movers.size()) {}

    FilamentTrial(const FilamentTrial&) = delete;
    FilamentTrial& operator=(const FilamentTrial&) = delete;

    ~FilamentTrial() override {
        for (const gltfio::FilamentAsset* asset : assets_) {
            loader_->destroyAsset(asset);
            host_.engine().flushAndWait();
        }
        gltfio::AssetLoader::destroy(&loader_);
    }

    std::size_t build_scene() override {
        require_bones_fit(script_);
        for (std::uint32_t asset = 0; asset < script_.assets.size(); ++asset) {
            instantiate(asset);
        }
        filament::TransformManager& transforms = host_.transforms();
        transforms.openLocalTransformTransaction();
        for (std::size_t i = 0; i < instances_.size(); ++i) {
            transforms.setTransform(root_of(i), to_filament(script_.place(script_.actors[i], 0)));
            add_to_scene(i);
        }
        // This puts parents before their children, so the movers are looked up after it.
        transforms.commitLocalTransformTransaction();
        for (std::size_t m = 0; m < movers_.size(); ++m) {
            const std::uint32_t actor = script_.movers[m];
            movers_[m].root = root_of(actor);
            if (script_.actors[actor].role == Role::Character) {
                movers_[m].animator = instances_[actor]->getAnimator();
            }
        }
        if (script_.sun) {
            host_.add_sun(*script_.sun, script_.sun_place);
        }
        return instances_.size();
    }

    void stage(std::uint32_t frame) override {
        frame_ = frame;
        camera_ = to_filament(script_.shown_camera(frame));
        for (std::size_t m = 0; m < movers_.size(); ++m) {
            const Actor& actor = script_.actors[script_.movers[m]];
            movers_[m].place = to_filament(script_.place(actor, frame + 1));
            movers_[m].playing = script_.shown_animation(actor, frame).playing;
        }
    }

    void run_frame() override {
        if (!movers_.empty()) {
            move();
        }
        host_.draw(camera_);
    }

    std::size_t finish_frame() override { return 0; }

    /// Filament's draws cannot be read, so this checks only where its nodes are.
    Seen check() override {
        Seen seen;
        for (std::size_t i = 0; i < instances_.size(); ++i) {
            check_nodes(i);
            seen.visible +=
                std::ranges::count_if(entities_of(*instances_[i]),
                                      [&](utils::Entity entity) { return host_.sees(entity); });
        }
        return seen;
    }

private:
    struct Mover {
        filament::TransformManager::Instance root;
        gltfio::Animator* animator = nullptr;
        filament::math::mat4f place;
        Playback playing;
    };

    [[nodiscard]] filament::TransformManager::Instance root_of(std::size_t actor) const {
        return host_.transforms().getInstance(instances_[actor]->getRoot());
    }

    void instantiate(std::uint32_t number) {
        std::vector<gltfio::FilamentInstance*> made(
            std::ranges::count(script_.actors, number, &Actor::asset));
        if (made.empty()) {
            return;
        }
        const Asset& source = script_.assets[number];
        const std::vector<std::uint8_t> bytes = gltf_bytes(source);
        gltfio::FilamentAsset* asset = loader_->createInstancedAsset(
            bytes.data(), static_cast<std::uint32_t>(bytes.size()), made.data(), made.size());
        require(asset != nullptr, "cannot read the model {}", source.file.string());
        assets_.push_back(asset);
        gltfio::ResourceLoader resources({&host_.engine(), source.file.c_str(), false, false});
        require(resources.loadResources(asset), "cannot load the model {}", source.file.string());
        host_.engine().flushAndWait();

        auto next = made.begin();
        for (std::size_t i = 0; i < instances_.size(); ++i) {
            if (script_.actors[i].asset == number) {
                instances_[i] = *next++;
            }
        }
    }

    /// Only what draws: Filament visits all of a scene's entities in every frame.
    void add_to_scene(std::size_t actor) {
        filament::RenderableManager& renderables = host_.engine().getRenderableManager();
        for (const utils::Entity entity : entities_of(*instances_[actor])) {
            if (renderables.hasComponent(entity)) {
                renderables.setCastShadows(renderables.getInstance(entity),
                                           script_.actors[actor].casts_shadows);
                host_.scene().addEntity(entity);
            }
        }
    }

    /// In a transaction the hierarchy is walked once, and not again for each channel of each clip.
    void move() {
        filament::TransformManager& transforms = host_.transforms();
        transforms.openLocalTransformTransaction();
        for (const Mover& mover : movers_) {
            transforms.setTransform(mover.root, mover.place);
            if (mover.animator != nullptr) {
                mover.animator->applyAnimation(mover.playing.clip, float(mover.playing.time));
            }
        }
        transforms.commitLocalTransformTransaction();
        for (const Mover& mover : movers_) {
            if (mover.animator != nullptr) {
                mover.animator->updateBoneMatrices();
            }
        }
    }

    /// Each joint and each rigid part must have a node in its place.
    void check_nodes(std::size_t index) const {
        const Actor& actor = script_.actors[index];
        const Model& model = *script_.assets[actor.asset].model;
        const Pose pose = must(evaluate_pose(model, script_.shown_animation(actor, frame_)));
        const auto expect_node = [&](const glm::dvec3& in_model) {
            const glm::dvec3 place = script_.shown_place(actor, frame_).apply(in_model);
            const auto is_there = [&](utils::Entity entity) {
                return glm::distance(host_.world_of(entity).position, place) < 0.01;
            };
            require(std::ranges::any_of(entities_of(*instances_[index]), is_there),
                    "object {} has a node out of place", index);
        };
        for (const Matrix3x4& joint : pose.joints) {
            expect_node(joint.translation());
        }
        for (const Part& part : model.desc().parts) {
            if (part.skin == no_index) {
                expect_node(pose.place(part.mount).position);
            }
        }
    }

    const Script& script_;
    FilamentHost host_;
    gltfio::AssetLoader* loader_;
    std::vector<gltfio::FilamentAsset*> assets_;
    std::vector<gltfio::FilamentInstance*> instances_; ///< For each actor.
    std::vector<Mover> movers_;
    std::uint32_t frame_ = 0;
    filament::math::mat4f camera_;
};

} // namespace

std::unique_ptr<Trial> play_in_filament(const Script& script, std::vector<std::uint8_t>* pixels) {
    return std::make_unique<FilamentTrial>(script, pixels);
}

} // namespace stillframe::bench
