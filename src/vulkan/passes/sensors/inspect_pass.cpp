#include "vulkan/passes/sensors/inspect_pass.hpp"

#include "vulkan/passes/lighting/lights.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"

namespace stillframe::vulkan {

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
                         const Allocation* memory, const Findings& findings,
                         const SceneImages* scene, ViewBlock& block)
    : findings_(findings) {
    const View& camera = plan.frame.views()[view];
    viewport_ = area_of(camera.size);
    const DrawPurpose purpose{Destination::Inspection, view_facts(plan, camera),
                              read.flow ? feature::finds_flow : 0};
    channels_.finds_flow = read.flow;
    if (scene != nullptr && scene->findings != nullptr) {
        channels_.follows_scene = true;
        channels_.draws = plan_draws(plan, camera, {camera.blended}, purpose);
        channels_.depth = channels_.draws.empty() ? nullptr : scene->depth;
    } else if (Findings::features_for(read) != 0) {
        channels_.draws =
            plan_draws(plan, camera, {camera.opaque, camera.deferred, camera.blended}, purpose);
        channels_.depth = &own_depth(plan);
    }

    const ReadbackLayout at(camera.size, read);
    const FrameInstances::Run run = plan.instances.add_view(camera);
    block.entry_offset = run.offset;
    if (needs_objects(read)) {
        // This channel is defined by the flat arrays, and only a frame that reads it pays for them.
        const auto indices = plan.frame.instance_order().subspan(run.first, run.count);
        std::pmr::vector<std::uint32_t>& words = plan.tables.words();
        block.numbers_objects = 1;
        block.flat_indices = count_of(words) - run.first;
        words.insert(words.end(), indices.begin(), indices.end());
        channels_.copies.push_back({Findings::Instance, viewport_, memory, at.objects});
    }
    if (read.depth) {
        channels_.copies.push_back({Findings::Depth, viewport_, memory, at.depth});
    }
    if (read.normals) {
        channels_.copies.push_back({Findings::Normal, viewport_, memory, at.normals});
    }
    if (read.flow) {
        channels_.copies.push_back({Findings::Flow, viewport_, memory, at.flow});
    }
    add_picks(plan, view, !needs_objects(read));
}

const DeviceImage& InspectPass::own_depth(FramePlan& plan) const {
    return plan.attachment({findings_[Findings::Depth].desc().size, depth_format,
                            vk::ImageUsageFlagBits::eDepthStencilAttachment});
}

void InspectPass::add_picks(FramePlan& plan, std::uint32_t view, bool by_entry) {
    const std::vector<std::uint32_t> picks = picks_of(plan.frame, view);
    if (picks.empty()) {
        return;
    }
    const View& camera = plan.frame.views()[view];
    picks_.draws = plan_draws(plan, camera, {camera.opaque, camera.deferred, camera.blended},
                              {.destination = Destination::Inspection,
                               .shading = view_facts(plan, camera),
                               .flag = &InstancePlacement::pickable});
    picks_.depth = &own_depth(plan);
    const Allocation* samples = &plan.submission.readbacks.add_picks(picks, by_entry);
    for (std::size_t i = 0; i < picks.size(); ++i) {
        const vk::Rect2D pixel = area_of({1, 1}, plan.frame.picks()[picks[i]].pixel);
        const std::size_t at = i * sizeof(PickedPixel);
        picks_.copies.push_back(
            {Findings::Instance, pixel, samples, at + offsetof(PickedPixel, number)});
        picks_.copies.push_back(
            {Findings::Depth, pixel, samples, at + offsetof(PickedPixel, depth)});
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
    if (look.depth != nullptr) {
        draw(recorder, look);
    }
    findings_.transition(commands, use::color_attachment, use::copy_source);
    if (look.finds_flow) {
        findings_[Findings::Flow].transition(commands, use::color_attachment, use::copy_source);
    }
    for (const Copy& copy : look.copies) {
        findings_[copy.finding].copy_out(commands, copy.area, *copy.to, copy.offset);
    }
}

void InspectPass::draw(Recorder& recorder, const Look& look) const {
    const vk::CommandBuffer commands = recorder.commands();
    const bool starts = !look.follows_scene;
    findings_.transition(commands, starts ? use::discarded : use::color_attachment,
                         use::color_attachment);
    look.depth->transition(commands, starts ? use::discarded : use::depth_attachment,
                           use::depth_attachment);

    // A lone pick shades one pixel.
    const vk::Rect2D area = look.area_copied();
    const auto attachment = [&](Findings::Kind kind) {
        return findings_.attachment(kind, starts,
                                    std::ranges::count(look.copies, kind, &Copy::finding) > 0);
    };
    Attachment flow;
    if (look.finds_flow) {
        findings_[Findings::Flow].transition(commands, use::color_attachment,
                                             use::color_attachment);
        flow = attachment(Findings::Flow);
    }
    recorder.begin_pass(
        area,
        {attachment(Findings::Instance), attachment(Findings::Depth), attachment(Findings::Normal)},
        {.view = look.depth->view(),
         .clear = starts ? std::optional(empty_value) : std::nullopt,
         .stored = false},
        std::span(&flow, look.finds_flow ? 1 : 0));
    recorder.set_viewport(viewport_, area);
    look.draws.record(recorder);
    recorder.end_pass();
}

} // namespace stillframe::vulkan
