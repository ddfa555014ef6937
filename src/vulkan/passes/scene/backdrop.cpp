#include "vulkan/passes/scene/backdrop.hpp"

#include "vulkan/frame/view_block.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"

#include <resolve.frag.hpp>
#include <resolve_multisampled.frag.hpp>
#include <screen.vert.hpp>

namespace stillframe::vulkan {
namespace {

/// Each costs a copy of the whole picture. The farthest glass and the nearest get them.
constexpr std::size_t most_captures = 4;

/// Around a draw's instances in the picture, where each side goes from -1 to 1.
Box on_screen(const Snapshot& frame, const Draw& draw, const View& view,
              const glm::dmat4& to_clip) {
    const auto entries = frame.entries().subspan(draw.first, draw.count);
    Box seen;
    for (const std::uint32_t entry : entries.first(std::min<std::size_t>(entries.size(), 16))) {
        const Box box = box_of(frame, draw, entry);
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 point =
                glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4));
            const glm::dvec4 clip = to_clip * glm::dvec4(point - view.position, 1.0);
            if (!(clip.w > 0.0) || entries.size() > 16) {
                return Box::unbounded();
            }
            seen.add(glm::dvec3(clip.x, clip.y, 0.0) / clip.w);
        }
    }
    return seen;
}

bool overlap(const Box& a, const Box& b) {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

} // namespace

std::pmr::vector<Slice<Draw>> blended_runs(FramePlan& plan, const View& view) {
    const Snapshot& frame = plan.frame;
    const std::span<const Draw> draws = frame[view.blended];
    const auto is_glass = [&](const Draw& draw) {
        return frame.materials()[draw.material].surface.transmits;
    };
    std::pmr::vector<std::uint32_t> starts(1, 0, &plan.arena);
    if (is_lit(view.style.shading) && std::ranges::any_of(draws, is_glass)) {
        const glm::dmat4 to_clip = clip_from_eye(view, view);
        // What the latest capture lacks, as a few boxes that the draws take turns to join.
        std::array<Box, 16> lacking{Box::unbounded()};
        std::size_t added = 0;
        auto index =
            static_cast<std::uint32_t>(std::ranges::find_if(draws, is_glass) - draws.begin());
        for (; index < draws.size(); ++index) {
            const Box seen = on_screen(frame, draws[index], view, to_clip);
            if (is_glass(draws[index]) &&
                std::ranges::any_of(lacking, [&](const Box& box) { return overlap(box, seen); })) {
                starts.push_back(index);
                lacking = {};
            }
            lacking[added++ % lacking.size()].add(seen);
        }
    }
    if (starts.size() > 1 + most_captures) {
        starts.erase(starts.begin() + 2, starts.end() - (most_captures - 1));
    }
    starts.push_back(view.blended.count);
    std::pmr::vector<Slice<Draw>> runs(&plan.arena);
    for (std::size_t i = 1; i < starts.size(); ++i) {
        runs.push_back({view.blended.first + starts[i - 1], starts[i] - starts[i - 1]});
    }
    return runs;
}

Backdrop::Backdrop(FramePlan& plan, const View& view, const ViewBackground& background)
    : background_(background),
      resolved_(
          plan.attachment({view.size, scene_format, copied_attachment}, AttachmentRole::Backdrop)),
      blurred_(plan.attachment(
          image_for({.size = view.size, .format = TextureFormat::Rgba16F}, ColorSpace::Linear),
          AttachmentRole::Backdrop)),
      sampled_(blurred_.sampled_by(plan.resources.samplers.trilinear())),
      pipeline_(plan.pipeline(
          {shaders::screen_vert.words,
           (plan.resources.pipelines.multisampled() ? shaders::resolve_multisampled_frag
                                                    : shaders::resolve_frag)
               .words,
           background.features, Destination::Image, scene_format})) {}

void Backdrop::capture(Recorder& recorder, const DeviceImage& scene) const {
    const vk::CommandBuffer commands = recorder.commands();
    const Extent size = resolved_.desc().size;
    scene.transition(commands, use::color_attachment, use::sampled);
    resolved_.transition(commands, use::discarded, use::color_attachment);
    recorder.begin_pass(area_of(size), {{.view = resolved_.view(), .loaded = false}});
    recorder.bind_inputs(std::array{recorder.unfiltered(scene), background_.sky});
    recorder.bind({.pipeline = pipeline_, .tests_depth = false, .writes_depth = false});
    recorder.push(ViewBackground::Constants{background_.color});
    commands.draw(3, 1, 0, 0);
    recorder.end_pass();
    scene.transition(commands, use::sampled, use::color_attachment);

    constexpr vk::ImageSubresourceLayers first{.aspectMask = vk::ImageAspectFlagBits::eColor,
                                               .layerCount = 1};
    resolved_.transition(commands, use::color_attachment, use::copy_source);
    blurred_.transition(commands, use::discarded, use::copy_destination);
    commands.copyImage(resolved_.image(), use::copy_source.layout, blurred_.image(),
                       use::copy_destination.layout,
                       vk::ImageCopy{.srcSubresource = first,
                                     .dstSubresource = first,
                                     .extent = {size.width, size.height, 1}});
    make_mipmaps(commands, blurred_);
    recorder.use_backdrop(sampled_);
}

} // namespace stillframe::vulkan
