#pragma once

#include "vulkan/frame/draw_list.hpp"

#include <stillframe/vulkan/pass.hpp>

namespace stillframe::vulkan {

/// The draws of one camera's passes, and the images that they go between. It records them with the
/// barriers that they need, and joins those in a row that can share a render pass.
class CanvasSteps {
public:
    struct Sheet {
        const DeviceImage* image;
        Extent size;              ///< Of the part that is used.
        Use use = use::discarded; ///< In this one, it has yet to be cleared.
        bool is_own = false;      ///< It is the canvas's alone, has one sample, and is used whole.
    };
    struct Input {
        Descriptor descriptor;
        std::uint32_t sheet = no_index;
        const TargetImage* shown = nullptr; ///< The image whose copy it is.
    };
    struct Step {
        PassPoint point;
        std::uint32_t target;
        std::uint32_t depth = no_index;
        DrawList meshes; ///< With no pipeline, it draws these instead.
        DrawState state;
        std::array<Input, std::tuple_size_v<decltype(PassDraw::inputs)>> inputs;
        std::array<std::byte, Bindings::draw_constant_bytes> constants{};
        vk::Rect2D clip;
        std::uint32_t first_vertex = 0;
        std::uint32_t vertex_count = 3;
    };

    explicit CanvasSteps(std::pmr::memory_resource& arena) : sheets(&arena), steps(&arena) {}

    /// Outside a render pass.
    void record(Recorder& recorder, PassPoint point);
    /// Outside a render pass. It does nothing if the sheet is in that layout already.
    void leave_in(Recorder& recorder, std::uint32_t sheet, const Use& use);

    std::pmr::vector<Sheet> sheets;
    std::pmr::vector<Step> steps;

private:
    [[nodiscard]] bool has_inputs_ready(const Step& step) const;
    void prepare_inputs(Recorder& recorder, const Step& step);
    void begin_pass(Recorder& recorder, std::uint32_t target, std::uint32_t depth);
    void draw(Recorder& recorder, const Step& step) const;
};

} // namespace stillframe::vulkan
