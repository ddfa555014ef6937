#include "vulkan/passes/scene/backdrop.hpp"

#include "vulkan/resources/device_texture.hpp"

#include <resolve.frag.hpp>
#include <resolve_multisampled.frag.hpp>
#include <screen.vert.hpp>

namespace stillframe::vulkan {

Backdrop::Backdrop(FramePlan& plan, const View& view, const ViewBackground& background,
                   AttachmentRole role)
    : background_(background),
      resolved_(
          plan.attachment({view.size, scene_format, copied_attachment}, AttachmentRole::Backdrop)),
      blurred_(plan.attachment(
          image_for({.size = view.size, .format = TextureFormat::Rgba16F}, ColorSpace::Linear),
          role)),
      sampled_(blurred_.sampled_by(plan.resources.samplers.trilinear())),
      pipeline_(plan.pipeline(
          {shaders::screen_vert.words,
           (plan.resources.pipelines.multisampled() ? shaders::resolve_multisampled_frag
                                                    : shaders::resolve_frag)
               .words,
           background.features, Destination::Image, scene_format})) {}

void Backdrop::capture(Recorder& recorder, const DeviceImage& scene,
                       const vk::Rect2D& stale) const {
    const vk::CommandBuffer commands = recorder.commands();
    const Extent size = resolved_.desc().size;
    scene.transition(commands, use::color_attachment, use::sampled);
    resolved_.transition(commands, use::discarded, use::color_attachment);
    recorder.begin_pass(stale, {{.view = resolved_.view(), .loaded = false}});
    recorder.set_viewport(area_of(size), stale);
    recorder.bind_inputs(std::array{recorder.unfiltered(scene), background_.sky});
    recorder.bind({.pipeline = pipeline_, .tests_depth = false, .writes_depth = false});
    recorder.push(ViewBackground::Constants{background_.color});
    commands.draw(3, 1, 0, 0);
    recorder.end_pass();
    scene.transition(commands, use::sampled, use::color_attachment);

    constexpr vk::ImageSubresourceLayers first{.aspectMask = vk::ImageAspectFlagBits::eColor,
                                               .layerCount = 1};
    resolved_.transition(commands, use::color_attachment, use::copy_source);
    blurred_.transition(commands, stale == area_of(size) ? use::discarded : use::sampled,
                        use::copy_destination);
    const vk::Offset3D corner{stale.offset.x, stale.offset.y, 0};
    commands.copyImage(resolved_.image(), use::copy_source.layout, blurred_.image(),
                       use::copy_destination.layout,
                       vk::ImageCopy{.srcSubresource = first,
                                     .srcOffset = corner,
                                     .dstSubresource = first,
                                     .dstOffset = corner,
                                     .extent = {stale.extent.width, stale.extent.height, 1}});
    make_mipmaps(commands, blurred_, stale);
    bind(recorder);
}

} // namespace stillframe::vulkan
