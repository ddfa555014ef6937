#pragma once

#include "vulkan/frame_plan.hpp"

#include <map>

namespace stillframe::vulkan {

/// All that must be the same for draws to go out in one call.
struct DrawState {
    vk::Pipeline pipeline;
    vk::Buffer geometry;
    const DeviceMesh* extras = nullptr; ///< Only if the shader reads them.
    std::uint32_t material = no_index;  ///< Likewise.
    vk::CullModeFlags cull;
    bool clockwise = false;
    bool tests_depth = true;
    bool writes_depth = true;

    friend bool operator==(const DrawState&, const DrawState&) = default;
};

/// With no clear value, it keeps what it holds.
struct Attachment {
    vk::ImageView view;
    std::optional<vk::ClearValue> clear;
};

/// All zeros: transparent, or with reversed depth, as far as can be.
inline constexpr vk::ClearValue empty_value{};

/// What the passes share while they record. It leaves out commands that would change nothing.
class Recorder {
public:
    Recorder(FramePlan& plan, const UploadedTables& tables);

    [[nodiscard]] vk::CommandBuffer commands() const { return commands_; }
    [[nodiscard]] const Queries& queries() const { return plan_.submission.queries; }
    /// See `PassTimer`.
    void charge(PassTimer::Cameras cameras) { plan_.submission.timer.charge(cameras); }
    void lap(TimedPass pass) { plan_.submission.timer.lap(commands_, pass); }
    void lap_within(TimedPass pass) { plan_.submission.timer.lap_within(commands_, pass); }

    /// For the views that are bound from now on.
    void use_shadows(const DeviceImage& atlas);
    void bind_view(std::uint32_t block);
    /// The image that the pass's fragment shader reads, in `use::sampled`.
    void bind_input(const DeviceImage& image);
    /// The view and the input reach the command buffer here, after the pipeline: lavapipe 22
    /// crashes on a clear or a query that comes between a descriptor set and the first pipeline.
    void bind(const DrawState& state);
    void push(const Bindings::PushConstants& constants) const;

    /// Sets the viewport to the area too.
    void begin_pass(const vk::Rect2D& area, std::initializer_list<Attachment> colors,
                    const Attachment& depth = {});
    void end_pass() const { commands_.endRendering(); }
    void set_viewport(const vk::Rect2D& viewport, const vk::Rect2D& scissor) const;

    void draw_indirect(Slice<Command> run);
    /// Runs a compute shader that has the frame's commands and those results for its storage.
    void dispatch(vk::Pipeline pipeline, const vk::DescriptorBufferInfo& results,
                  std::uint32_t groups);

    [[nodiscard]] std::size_t draws() const { return draws_; }
    [[nodiscard]] std::size_t draw_calls() const { return draw_calls_; }

private:
    void bind_set(SetKind kind, vk::DescriptorSet set,
                  vk::ArrayProxy<const std::uint32_t> offsets = {}) const;
    void bind_material(std::uint32_t index);
    void bind_extras(const DeviceMesh& mesh);

    FramePlan& plan_;
    UploadedTables tables_;
    vk::CommandBuffer commands_;
    DescriptorSets& sets_;
    vk::DescriptorSet view_set_;
    std::uint32_t view_block_ = 0;
    vk::DescriptorSet idle_pass_set_;
    vk::DescriptorSet pass_set_;
    /// Materials that differ only in their blocks share a set.
    std::map<std::array<std::pair<VkImageView, VkSampler>, pbr_slot_count>, vk::DescriptorSet>
        material_sets_;
    std::map<const DeviceMesh*, vk::DescriptorSet> extras_sets_;
    std::optional<DrawState> bound_;
    std::size_t draws_ = 0;
    std::size_t draw_calls_ = 0;
};

} // namespace stillframe::vulkan
