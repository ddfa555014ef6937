// Ogre-Next on its null render system: a whole frame, with no device behind it.

#include "assets.hpp"
#include "upload_hlms.hpp"

#include <Animation/OgreSkeletonInstance.h>
#include <Compositor/OgreCompositorManager2.h>
#include <Compositor/OgreCompositorNodeDef.h>
#include <Compositor/OgreCompositorWorkspaceDef.h>
#include <Compositor/Pass/PassScene/OgreCompositorPassSceneDef.h>
#include <OgreCamera.h>
#include <OgreDepthBuffer.h>
#include <OgreHlmsManager.h>
#include <OgreItem.h>
#include <OgreLogManager.h>
#include <OgreRoot.h>
#include <OgreSceneManager.h>
#include <OgreTextureGpuManager.h>

namespace stillframe::bench {
namespace {

struct QuietLog : Ogre::LogManager {
    QuietLog() { createLog("", true, false, true); }
};

/// A workspace on the null window crashes, so it draws to a texture.
Ogre::TextureGpu* off_screen_target(Ogre::RenderSystem& system) {
    Ogre::TextureGpu* target = system.getTextureGpuManager()->createTexture(
        "target", Ogre::GpuPageOutStrategy::Discard, Ogre::TextureFlags::RenderToTexture,
        Ogre::TextureTypes::Type2D);
    target->setResolution(lens::size.width, lens::size.height);
    target->setPixelFormat(Ogre::PFG_RGBA8_UNORM);
    target->_setDepthBufferDefaults(Ogre::DepthBuffer::POOL_NO_DEPTH, false, Ogre::PFG_NULL);
    target->scheduleTransitionTo(Ogre::GpuResidency::Resident);
    return target;
}

void add_scene_pass(Ogre::Root& root, Ogre::SceneManager* scene, Ogre::Camera* camera) {
    Ogre::CompositorManager2& compositor = *root.getCompositorManager2();
    Ogre::CompositorNodeDef* node = compositor.addNodeDefinition("node");
    node->addTextureSourceName("target", 0, Ogre::TextureDefinitionBase::TEXTURE_INPUT);
    node->setNumTargetPass(1);
    Ogre::CompositorTargetDef* target = node->addTargetPass("target");
    target->setNumPasses(1);
    auto* pass = static_cast<Ogre::CompositorPassSceneDef*>(target->addPass(Ogre::PASS_SCENE));
    // Otherwise it chooses a detail level for every object, seen or not.
    pass->mUpdateLodLists = false;
    pass->mIncludeOverlays = false;
    compositor.addWorkspaceDefinition("workspace")->connectExternal(0, "node", 0);
    compositor.addWorkspace(scene, off_screen_target(*root.getRenderSystem()), camera, "workspace",
                            true);
}

class OgreEngine final : public Engine {
public:
    explicit OgreEngine(const Setting& setting)
        : workload_(setting.workload),
          mobility_(workload_.still ? Ogre::SCENE_STATIC : Ogre::SCENE_DYNAMIC),
          things_(workload_.objects.size()), moves_(workload_.movers.size()) {
        root_.loadPlugin(STILLFRAME_OGRE_NULL_PLUGIN, false, nullptr);
        root_.setRenderSystem(root_.getAvailableRenderers().front());
        root_.initialise(false);
        root_.createRenderWindow("", lens::size.width, lens::size.height, false);
        hlms_ = OGRE_NEW UploadHlms(setting.upload);
        root_.getHlmsManager()->registerHlms(hlms_);

        // It is no faster with worker threads.
        scene_ = root_.createSceneManager(Ogre::ST_GENERIC, 0);
        camera_ = scene_->createCamera("camera");
        camera_->setFOVy(Ogre::Radian(float(lens::vertical_fov)));
        camera_->setAspectRatio(float(lens::aspect));
        camera_->setNearClipDistance(float(lens::near_plane));
        // It takes its planes from a matrix of floats, which puts the far one centimetres off.
        camera_->setFarClipDistance(float(lens::far_plane) + 0.1F);
        add_scene_pass(root_, scene_, camera_);
        // Its first frame takes staging memory, which is not the scene's.
        root_.renderOneFrame();
    }

    /// In any other order, Ogre closes the gaps in its arrays again and again.
    ~OgreEngine() override {
        for (; !things_.empty(); things_.pop_back()) {
            if (things_.back().item != nullptr) {
                destroy(things_.back());
            }
        }
    }

    void build_scene() override {
        meshes_ = ogre_meshes(workload_, *root_.getRenderSystem()->getVaoManager());
        for (std::uint32_t number = 0; number < workload_.material_count; ++number) {
            materials_.push_back(hlms_->create_material(number));
        }
        for (std::size_t i = 0; i < things_.size(); ++i) {
            const Object& object = workload_.objects[i];
            things_[i] = create(object);
            if (Ogre::SkeletonInstance* skeleton = things_[i].item->getSkeletonInstance()) {
                animations_.push_back(skeleton->getAnimation(std::to_string(object.motion)));
                animations_.back()->setEnabled(true);
            }
        }
    }

    void stage(const Changes& changes) override {
        for (std::size_t m = 0; m < moves_.size(); ++m) {
            moves_[m] = {things_[workload_.movers[m]].node, to_ogre(changes.moves[m].position),
                         to_ogre(changes.moves[m].rotation)};
        }
    }

    void run_frame(const Changes& changes) override {
        camera_->setPosition(to_ogre(changes.camera.position));
        camera_->setOrientation(to_ogre(changes.camera.rotation));
        for (const Move& move : moves_) {
            move.node->setPosition(move.position);
            move.node->setOrientation(move.rotation);
        }
        // One at a time, each newcomer takes the slots that were just freed.
        for (const auto& [site, object] : changes.replacements) {
            destroy(things_[site]);
            things_[site] = create(object);
        }
        for (std::size_t i = 0; i < animations_.size(); ++i) {
            animations_[i]->setTime(static_cast<float>(changes.motion_times[i]));
        }
        root_.renderOneFrame();
    }

    [[nodiscard]] Output output() const override { return {.cameras = {hlms_->drawn()}}; }

private:
    struct Thing {
        Ogre::SceneNode* node = nullptr;
        Ogre::Item* item = nullptr;
    };

    struct Move {
        Ogre::SceneNode* node = nullptr;
        Ogre::Vector3 position;
        Ogre::Quaternion rotation;
    };

    Thing create(const Object& object) {
        Ogre::SceneNode* parent = object.parent == no_index ? scene_->getRootSceneNode(mobility_)
                                                            : things_[object.parent].node;
        const Thing thing{parent->createChildSceneNode(mobility_,
                                                       to_ogre(object.transform.position),
                                                       to_ogre(object.transform.rotation)),
                          scene_->createItem(meshes_[object.mesh], mobility_)};
        thing.item->setDatablock(materials_[object.material]);
        thing.node->attachObject(thing.item);
        return thing;
    }

    void destroy(Thing& thing) {
        scene_->destroyItem(thing.item);
        scene_->destroySceneNode(thing.node);
        thing = {};
    }

    const Workload& workload_;
    Ogre::SceneMemoryMgrTypes mobility_;

    QuietLog log_;
    Ogre::Root root_{"", "", ""};
    UploadHlms* hlms_ = nullptr;
    Ogre::SceneManager* scene_ = nullptr;
    Ogre::Camera* camera_ = nullptr;

    std::vector<Ogre::MeshPtr> meshes_;
    std::vector<Ogre::HlmsDatablock*> materials_;
    std::vector<Thing> things_;
    std::vector<Ogre::SkeletonAnimation*> animations_;
    std::vector<Move> moves_;
};

} // namespace

std::unique_ptr<Engine> make_ogre(const Setting& setting) {
    return std::make_unique<OgreEngine>(setting);
}

} // namespace stillframe::bench
