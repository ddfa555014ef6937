#include "upload_hlms.hpp"

#include <Animation/OgreSkeletonInstance.h>
#include <OgreItem.h>
#include <OgreMesh2.h>
#include <OgreRenderQueue.h>
#include <OgreRenderSystem.h>
#include <OgreSubItem.h>

#include <algorithm>
#include <cstring>

namespace stillframe::bench {

UploadHlms::UploadHlms(std::span<Matrix3x4> upload)
    : Hlms(Ogre::HLMS_PBS, "upload", nullptr, nullptr), upload_(upload) {
    order_.reserve(upload.size());
}

Ogre::HlmsDatablock* UploadHlms::create_material(std::uint32_t number) {
    const std::string name = std::to_string(number);
    Ogre::HlmsDatablock* material = createDatablock(name, name, {}, {}, {});
    // This is all of a material that the queue sorts by.
    material->mTextureHash = number;
    return material;
}

std::vector<Drawn> UploadHlms::drawn() const {
    std::vector<Drawn> all;
    const Matrix3x4* next = upload_.data();
    for (const Ogre::Renderable* renderable : order_) {
        const Ogre::Item& item = *static_cast<const Ogre::SubItem*>(renderable)->getParent();
        Drawn& one = all.emplace_back(Drawn{renderable->getDatablock()->mTextureHash,
                                            std::uint32_t(std::stoul(item.getMesh()->getName()))});
        one.to_world.resize(item.hasSkeleton() ? item.getSkeletonInstance()->getNumBones() : 1);
        std::ranges::generate(one.to_world, [&] { return next++->affine(); });
    }
    return all;
}

Ogre::HlmsCache UploadHlms::preparePassHash(const Ogre::CompositorShadowNode* shadows, bool casters,
                                            bool dual_paraboloid, Ogre::SceneManager* scene) {
    next_ = upload_.data();
    order_.clear();
    return Hlms::preparePassHash(shadows, casters, dual_paraboloid, scene);
}

Ogre::uint32 UploadHlms::fillBuffersForV2(const Ogre::HlmsCache* /*cache*/,
                                          const Ogre::QueuedRenderable& queued, bool /*casters*/,
                                          Ogre::uint32 /*last_hash*/,
                                          Ogre::CommandBuffer* /*commands*/) {
    if (queued.renderable->hasSkeletonAnimation()) {
        const Ogre::SkeletonInstance& skeleton = *queued.movableObject->getSkeletonInstance();
        const auto& animated = static_cast<const Ogre::RenderableAnimated&>(*queued.renderable);
        for (const unsigned short bone : *animated.getBlendIndexToBoneIndexMap()) {
            skeleton._getBoneFullTransform(bone).store4x3(&next_++->rows[0].x);
        }
    } else {
        std::memcpy(&next_++->rows[0].x, queued.movableObject->_getParentNodeFullTransform()[0],
                    sizeof(Matrix3x4));
    }
    order_.push_back(queued.renderable);
    return static_cast<Ogre::uint32>(order_.size() - 1);
}

const Ogre::HlmsCache* UploadHlms::createShaderCacheEntry(Ogre::uint32 /*renderable_hash*/,
                                                          const Ogre::HlmsCache& pass,
                                                          Ogre::uint32 hash,
                                                          const Ogre::QueuedRenderable& queued) {
    Ogre::HlmsPso pipeline;
    pipeline.initialize();
    pipeline.macroblock = queued.renderable->getDatablock()->getMacroblock();
    pipeline.blendblock = queued.renderable->getDatablock()->getBlendblock();
    pipeline.pass = pass.pso.pass;
    mRenderSystem->_hlmsPipelineStateObjectCreated(&pipeline);
    return addShaderCache(hash, pipeline);
}

Ogre::HlmsDatablock* UploadHlms::createDatablockImpl(Ogre::IdString name,
                                                     const Ogre::HlmsMacroblock* macroblock,
                                                     const Ogre::HlmsBlendblock* blendblock,
                                                     const Ogre::HlmsParamVec& parameters) {
    return OGRE_NEW Ogre::HlmsDatablock(name, this, macroblock, blendblock, parameters);
}

} // namespace stillframe::bench
