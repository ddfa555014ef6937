#pragma once

#include "flat/engine.hpp"

#include <OgreHlms.h>
#include <OgreHlmsDatablock.h>

namespace stillframe::bench {

/// The least material system that Ogre's render queue can drive. It has no shaders, and does
/// nothing for an object but copy its matrices.
class UploadHlms final : public Ogre::Hlms {
public:
    explicit UploadHlms(std::span<Matrix3x4> upload);

    [[nodiscard]] Ogre::HlmsDatablock* create_material(std::uint32_t number);
    /// What the last pass drew. Meshes must be named by their numbers.
    [[nodiscard]] std::vector<Drawn> drawn() const;

private:
    Ogre::HlmsCache preparePassHash(const Ogre::CompositorShadowNode* shadows, bool casters,
                                    bool dual_paraboloid, Ogre::SceneManager* scene) override;
    Ogre::uint32 fillBuffersForV2(const Ogre::HlmsCache* cache,
                                  const Ogre::QueuedRenderable& queued, bool casters,
                                  Ogre::uint32 last_hash, Ogre::CommandBuffer* commands) override;
    const Ogre::HlmsCache* createShaderCacheEntry(Ogre::uint32 renderable_hash,
                                                  const Ogre::HlmsCache& pass, Ogre::uint32 hash,
                                                  const Ogre::QueuedRenderable& queued) override;
    Ogre::HlmsDatablock* createDatablockImpl(Ogre::IdString name,
                                             const Ogre::HlmsMacroblock* macroblock,
                                             const Ogre::HlmsBlendblock* blendblock,
                                             const Ogre::HlmsParamVec& parameters) override;

    // Only shaders and Ogre's older objects need these.
    void setupRootLayout(Ogre::RootLayout& /*layout*/) override {}
    Ogre::uint32 fillBuffersFor(const Ogre::HlmsCache*, const Ogre::QueuedRenderable&, bool,
                                Ogre::uint32, Ogre::uint32) override {
        return 0;
    }
    Ogre::uint32 fillBuffersForV1(const Ogre::HlmsCache*, const Ogre::QueuedRenderable&, bool,
                                  Ogre::uint32, Ogre::CommandBuffer*) override {
        return 0;
    }

    std::span<Matrix3x4> upload_;
    Matrix3x4* next_ = nullptr;
    std::vector<const Ogre::Renderable*> order_;
};

} // namespace stillframe::bench
