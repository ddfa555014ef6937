#pragma once

#include "vulkan/frame/frame_plan.hpp"
#include "vulkan/resources/target_image.hpp"

#include <optional>

namespace stillframe::vulkan {

struct Attachment {
    vk::ImageView view;
    std::optional<vk::ClearValue> clear;
    bool stored = true; ///< Whether anything reads it after the pass.
    bool loaded = true; ///< With no clear value, whether the pass needs what it holds.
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
    /// What glass shows, until the next call of any of these three.
    void use_backdrop(const Descriptor& backdrop);
    void drop_backdrop();
    void bind_view(std::uint32_t block);
    /// The images that the pass's shaders read, in `use::sampled`: from one to four.
    void bind_inputs(std::span<const Descriptor> inputs);
    /// For images that are only fetched from.
    [[nodiscard]] Descriptor unfiltered(const DeviceImage& image) const {
        return image.sampled_by(plan_.resources.samplers.unfiltered());
    }
    /// The view and the input reach the command buffer here, after the pipeline: lavapipe 22
    /// crashes on a clear or a query that comes between a descriptor set and the first pipeline.
    void bind(const DrawState& state);
    template <class Constants>
    void push(const Constants& constants) const {
        static_assert(sizeof constants <= Bindings::draw_constant_bytes);
        commands_.pushConstants(layout_, Bindings::draw_stages, 0, sizeof constants, &constants);
    }

    /// Puts a target in `use::color_attachment`, until `close_targets`.
    void open(const TargetImage& target);
    void close_targets();
    /// Outside a render pass. Brings up to date the copy of an image that textures show.
    void refresh(const TargetImage& image) const;

    /// Sets the viewport to the area too.
    void begin_pass(const vk::Rect2D& area, std::initializer_list<Attachment> colors,
                    const Attachment& depth = {}, std::span<const Attachment> more_colors = {});
    void end_pass() const { commands_.endRendering(); }
    void set_viewport(const vk::Rect2D& viewport, const vk::Rect2D& scissor) const;

    void draw(Slice<Batch> batches);
    /// Runs a compute shader that many times, with the words, its two inputs and its output.
    void dispatch(vk::Pipeline pipeline, const std::array<Descriptor, 3>& buffers,
                  const Bindings::ComputeConstants& constants, std::uint32_t invocations);
    /// Runs the gate, which makes the commands for the batches of those draws.
    void gate(vk::Pipeline pipeline, Slice<GatedDraw> draws, std::uint32_t first_query);

    [[nodiscard]] std::size_t draws() const { return draws_; }
    [[nodiscard]] std::size_t draw_calls() const { return draw_calls_; }

private:
    void bind_set(SetKind kind, vk::DescriptorSet set,
                  vk::ArrayProxy<const std::uint32_t> offsets = {}) const;
    void bind_instances(bool markers) const;

    FramePlan& plan_;
    UploadedTables tables_;
    vk::CommandBuffer commands_;
    vk::PipelineLayout layout_;
    DescriptorSets& sets_;
    Descriptor shadow_atlas_;
    bool has_backdrop_ = false;
    vk::DescriptorSet view_set_;
    std::uint32_t view_block_ = 0;
    vk::DescriptorSet idle_pass_set_;
    vk::DescriptorSet pass_set_;
    std::optional<DrawState> bound_;
    std::pmr::vector<const TargetImage*> open_targets_{&plan_.arena};
    std::size_t draws_ = 0;
    std::size_t draw_calls_ = 0;
};

} // namespace stillframe::vulkan
