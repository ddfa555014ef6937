#include "vulkan/passes/inspect_pass.hpp"

#include "vulkan/passes/scene_draws.hpp"

#include <bit>

namespace stillframe::vulkan {
namespace {

vk::ClearValue clear_to_bits(std::uint32_t bits) {
    vk::ClearValue value{};
    value.color.uint32 = std::array{bits, 0U, 0U, 0U};
    return value;
}

} // namespace

std::vector<std::uint32_t> InspectPass::picks_of(const Snapshot& frame, std::uint32_t view) {
    const Extent size = frame.views()[view].size;
    std::vector<std::uint32_t> picks;
    for (std::uint32_t index = 0; index < frame.picks().size(); ++index) {
        const PickRequest& pick = frame.picks()[index];
        if (pick.view == view && pick.pixel.x < size.width && pick.pixel.y < size.height) {
            picks.push_back(index);
        }
    }
    return picks;
}

InspectPass::InspectPass(FramePlan& plan, std::uint32_t view, const Channels& read,
                         const Allocation* memory, Extent room, ViewBlock& block)
    : depth_(
          &plan.attachment({room, depth_format, vk::ImageUsageFlagBits::eDepthStencilAttachment})) {
    const View& camera = plan.frame.views()[view];
    viewport_ = area_of(camera.size);
    for (std::size_t i = 0; i < findings_.size(); ++i) {
        findings_[i] = &plan.attachment({room, inspection_formats[i], copied_attachment});
    }
    if (read.objects || read.depth || read.normals) {
        channels_.draws = plan_draws(plan, camera, {camera.opaque, camera.deferred, camera.blended},
                                     {Destination::Inspection});
    }

    const ReadbackLayout at(camera.size, read);
    const FrameInstances::Run run = plan.instances.add_view(camera);
    block.entry_offset = run.offset;
    if (read.objects) {
        // This channel is defined by the flat arrays, and only a frame that reads it pays for them.
        const auto indices = plan.frame.instance_order().subspan(run.first, run.count);
        std::pmr::vector<std::uint32_t>& words = plan.tables.words();
        block.numbers_objects = 1;
        block.flat_indices = count_of(words) - run.first;
        words.insert(words.end(), indices.begin(), indices.end());
        channels_.copies.push_back({FoundInstance, viewport_, memory, at.objects});
    }
    if (read.depth) {
        channels_.copies.push_back({FoundDepth, viewport_, memory, at.depth});
    }
    if (read.normals) {
        channels_.copies.push_back({FoundNormal, viewport_, memory, at.normals});
    }
    add_picks(plan, view, !read.objects);
}

void InspectPass::add_picks(FramePlan& plan, std::uint32_t view, bool by_entry) {
    const std::vector<std::uint32_t> picks = picks_of(plan.frame, view);
    if (picks.empty()) {
        return;
    }
    const View& camera = plan.frame.views()[view];
    picks_.draws =
        plan_draws(plan, camera, {camera.opaque, camera.deferred, camera.blended},
                   {.destination = Destination::Inspection, .flag = &InstancePlacement::pickable});
    const Allocation* samples = &plan.submission.readbacks.add_picks(picks, by_entry);
    for (std::size_t i = 0; i < picks.size(); ++i) {
        const vk::Rect2D pixel = area_of({1, 1}, plan.frame.picks()[picks[i]].pixel);
        const std::size_t at = i * sizeof(PickedPixel);
        picks_.copies.push_back(
            {FoundInstance, pixel, samples, at + offsetof(PickedPixel, number)});
        picks_.copies.push_back({FoundDepth, pixel, samples, at + offsetof(PickedPixel, depth)});
    }
}

vk::Rect2D InspectPass::Look::area_copied() const {
    glm::uvec2 least{no_index};
    glm::uvec2 greatest{0};
    for (const Copy& copy : copies) {
        const glm::uvec2 corner{copy.area.offset.x, copy.area.offset.y};
        least = glm::min(least, corner);
        greatest = glm::max(greatest,
                            corner + glm::uvec2(copy.area.extent.width, copy.area.extent.height));
    }
    return area_of({greatest.x - least.x, greatest.y - least.y}, least);
}

void InspectPass::record(Recorder& recorder) const {
    for (const Look* look : {&channels_, &picks_}) {
        if (!look->copies.empty()) {
            record(recorder, *look);
        }
    }
}

void InspectPass::record(Recorder& recorder, const Look& look) const {
    const vk::CommandBuffer commands = recorder.commands();
    for (const DeviceImage* image : findings_) {
        image->transition(commands, use::discarded, use::color_attachment);
    }
    depth_->transition(commands, use::discarded, use::depth_attachment);

    // A lone pick shades one pixel.
    const vk::Rect2D area = look.area_copied();
    const auto infinity = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());
    const auto attachment = [&](Finding finding, const vk::ClearValue& clear) {
        return Attachment{findings_[finding]->view(), clear,
                          std::ranges::count(look.copies, finding, &Copy::finding) > 0};
    };
    recorder.begin_pass(area,
                        {attachment(FoundInstance, clear_to_bits(no_index)),
                         attachment(FoundDepth, clear_to_bits(infinity)),
                         attachment(FoundNormal, empty_value)},
                        {.view = depth_->view(), .clear = empty_value, .stored = false});
    recorder.set_viewport(viewport_, area);
    look.draws.record(recorder);
    recorder.end_pass();

    for (const DeviceImage* image : findings_) {
        image->transition(commands, use::color_attachment, use::copy_source);
    }
    for (const Copy& copy : look.copies) {
        findings_[copy.finding]->copy_out(commands, copy.area, *copy.to, copy.offset);
    }
}

} // namespace stillframe::vulkan
