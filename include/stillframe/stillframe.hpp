#pragma once

/// \file
/// The whole of the core, and the loader, the renderer and the oneTBB executor where they are
/// installed. A program links only the libraries that it calls.
///
/// Two headers are left for you to include, because they bring in Vulkan's own:
/// `<stillframe/vulkan/swapchain.hpp>` for a window, and `<stillframe/vulkan/interop.hpp>` for a
/// device or images of your own.

#include <stillframe/animation/animation.hpp>
#include <stillframe/animation/metering.hpp>
#include <stillframe/animation/playback.hpp>
#include <stillframe/extract/preparer.hpp>
#include <stillframe/feedback/occlusion_coordinator.hpp>
#include <stillframe/publish/events.hpp>
#include <stillframe/publish/frame_queue.hpp>
#include <stillframe/publish/publisher.hpp>
#include <stillframe/resource/pbr.hpp>
#include <stillframe/scene/scene.hpp>
#include <stillframe/upload/palette_cache.hpp>
#include <stillframe/upload/release_queue.hpp>
#include <stillframe/upload/ring.hpp>

#if __has_include(<stillframe/gltf/level.hpp>)
#include <stillframe/gltf/level.hpp>
#endif

#if __has_include(<stillframe/tbb/executor.hpp>)
#include <stillframe/tbb/executor.hpp>
#endif

#if __has_include(<stillframe/vulkan/renderer.hpp>)
#include <stillframe/vulkan/renderer.hpp>
#endif
