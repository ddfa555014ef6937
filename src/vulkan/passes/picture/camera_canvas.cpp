#include "vulkan/passes/picture/camera_canvas.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/passes/picture/effects.hpp"
#include "vulkan/passes/scene/blended_strata.hpp"
#include "vulkan/passes/scene/scene_draws.hpp"
#include "vulkan/resources/device_texture.hpp"

#include <resolve.frag.hpp>
#include <resolve_multisampled.frag.hpp>
#include <screen.vert.hpp>

namespace stillframe::vulkan {
namespace {

constexpr vk::Format metres_format = vk::Format::eR32Sfloat;
constexpr std::size_t most_sheets = 1024;
/// Whole levels keep it from being anisotropic, which would blur what a pass reads texel by texel.
constexpr Sampler pass_sampler{
    .mip = MipFilter::Nearest, .wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp};

vk::Rect2D clip_of(const PassDraw& draw, Extent target) {
    const glm::uvec2 end = glm::min(draw.clip_max, {target.width, target.height});
    const glm::uvec2 start = glm::min(draw.clip_min, end);
    return area_of({end.x - start.x, end.y - start.y}, start);
}

} // namespace

CameraCanvas::CameraCanvas(FramePlan& plan, const View& view, const Output& output,
                           Features shading, const SceneImages& scene,
                           const ViewBackground& background, const DeviceImage* unlit_marks,
                           Extent room)
    : plan_(plan), view_(view), background_(background), shading_(shading), room_(room),
      steps_(plan.arena) {
    steps_.sheets = {{scene.color, view.size, use::color_attachment},
                     {scene.depth, view.size, use::depth_attachment}};
    if (unlit_marks != nullptr) {
        marks_ = count_of(steps_.sheets);
        steps_.sheets.push_back({unlit_marks, view.size, use::sampled});
    }
    const auto run_hosts = [&](PassPoint point) {
        point_ = point;
        for (const Pass& pass : output.passes) {
            if (pass.point == point && pass.draw) {
                run(pass.draw);
            }
        }
    };
    const PostProcess& post = view.style.post;
    run_hosts(PassPoint::AfterOpaque);
    run_hosts(PassPoint::AfterBlended);
    if (post.bloom > 0.0F && is_lit(view.style.shading)) {
        run(draw_bloom);
    }
    point_ = PassPoint::AfterToneMapping;
    if (post.fxaa) {
        run(draw_fxaa);
    }
    run_hosts(PassPoint::AfterToneMapping);
    if (output.over) {
        current_picture();
    }
}

void CameraCanvas::run(const std::function<void(Canvas&)>& pass) {
    try {
        pass(*this);
    } catch (const std::exception& thrown) {
        raise(fail(ErrorCode::ConsumerFailed, "a pass threw an exception: {}", thrown.what()));
    }
    if (error_) {
        raise(fail_in(*error_, "in a pass"));
    }
}

template <class Work>
auto CameraCanvas::guarded(const Work& work) {
    auto result = error_ ? Failure(*error_) : attempt(work);
    if (!result) {
        error_ = result.error();
    }
    return result;
}

bool CameraCanvas::draws_at(PassPoint point) const {
    return (backdrop_ && point == PassPoint::AfterOpaque) ||
           std::ranges::count(steps_.steps, point, &CanvasSteps::Step::point) > 0;
}

const DeviceImage* CameraCanvas::picture() const {
    return picture_ != no_index ? steps_.sheets[picture_].image : nullptr;
}

void CameraCanvas::record(Recorder& recorder, PassPoint point) {
    if (backdrop_ && point == PassPoint::AfterOpaque) {
        backdrop_->capture(recorder, *steps_.sheets[SceneColor].image, area_of(view_.size));
    } else if (backdrop_) {
        backdrop_->bind(recorder);
    }
    steps_.record(recorder, point);
    if (point != PassPoint::AfterToneMapping) {
        steps_.leave_in(recorder, SceneColor, use::color_attachment);
        steps_.leave_in(recorder, SceneDepth, use::depth_attachment);
        if (marks_ != no_index) {
            steps_.leave_in(recorder, marks_, use::sampled);
        }
    } else if (picture_ != no_index) {
        steps_.leave_in(recorder, picture_, use::sampled);
    }
}

std::uint32_t CameraCanvas::add_sheet(Extent size, vk::Format format) {
    if (size.width == 0 || size.height == 0) {
        raise(fail(ErrorCode::InvalidArgument, "an image of {}x{} has no pixels", size.width,
                   size.height));
    }
    if (steps_.sheets.size() >= most_sheets) {
        raise(fail(ErrorCode::LimitExceeded, "a camera's passes may have {} images", most_sheets));
    }
    using enum vk::ImageUsageFlagBits;
    steps_.sheets.push_back({&plan_.attachment({size, format, eColorAttachment | eSampled},
                                               static_cast<AttachmentRole>(next_role_++)),
                             size, use::discarded, true});
    return count_of(steps_.sheets) - 1;
}

std::uint32_t CameraCanvas::current_picture() {
    if (point_ != PassPoint::AfterToneMapping) {
        return SceneColor;
    }
    if (picture_ == no_index) {
        picture_ = add_sheet(view_.size, scene_format);
        steps_.sheets[picture_].use = use::color_attachment;
    }
    return picture_;
}

std::uint32_t CameraCanvas::sheet_of(const PassImage& image) const {
    if (image.index >= steps_.sheets.size() || !steps_.sheets[image.index].is_own ||
        image.index == picture_ || steps_.sheets[image.index].size != image.size) {
        raise(fail(ErrorCode::StaleHandle,
                   "an image is not one that this canvas gave: to read the picture, call `color`"));
    }
    return image.index;
}

CanvasSteps::Input CameraCanvas::input_of(const PassInput& given) {
    if (const auto* image = std::get_if<PassImage>(&given)) {
        const DeviceImage& read = *steps_.sheets[sheet_of(*image)].image;
        Samplers& samplers = plan_.resources.samplers;
        return {read.sampled_by(read.desc().format == metres_format ? samplers.unfiltered()
                                                                    : samplers.get(pass_sampler)),
                image->index};
    }
    const auto& texture = std::get<TextureRef>(given);
    if (!texture) {
        return {plan_.white()};
    }
    or_raise(check_texture(texture, *plan_.resources.device));
    // After tone mapping the picture is in sRGB, so a texture's bytes are left as they are.
    const ColorSpace space =
        point_ == PassPoint::AfterToneMapping ? ColorSpace::Linear : texture->desc().color_space;
    return {.descriptor = plan_.texture(texture, {space}, pass_sampler),
            .shown = TargetImage::behind(texture)};
}

void CameraCanvas::rub_out_marks(CanvasSteps::Step step, PipelineKey key) {
    key.destination = Destination::UnlitMarks;
    if (marks_ != no_index) {
        step.point = PassPoint::AfterBlended;
        step.target = marks_;
        step.depth = SceneDepth;
        step.state.pipeline = plan_.pipeline(key);
        steps_.steps.push_back(step);
    } else if (plan_.settings.warms_up && spares_unlit(plan_, view_)) {
        plan_.resources.pipelines.want(key);
    }
}

PassImage CameraCanvas::resolve(std::uint32_t sheet) {
    const DeviceImage& source = *steps_.sheets[sheet].image;
    const bool is_depth = source.desc().format == depth_format;
    const bool multisampled = source.desc().samples != vk::SampleCountFlagBits::e1;
    const vk::Format format = is_depth ? metres_format : scene_format;
    const PipelineKey key{
        shaders::screen_vert.words,
        (multisampled ? shaders::resolve_multisampled_frag : shaders::resolve_frag).words,
        is_depth ? feature::depth_in_metres : 0, Destination::Image, format};
    CanvasSteps::Step step{
        .point = point_,
        .target = add_sheet(view_.size, format),
        .state = {.pipeline = plan_.pipeline(key), .tests_depth = false, .writes_depth = false},
        .clip = area_of(view_.size)};
    step.inputs.fill({plan_.white()});
    step.inputs[0] = {source.sampled_by(plan_.resources.samplers.unfiltered()), sheet};
    steps_.steps.push_back(step);
    return {step.target, view_.size};
}

PassImage CameraCanvas::image(Extent size) {
    return guarded([&] { return PassImage{add_sheet(size, scene_format), size}; })
        .value_or(PassImage{});
}

PassImage CameraCanvas::color() {
    return guarded([&] { return resolve(current_picture()); }).value_or(PassImage{});
}

PassImage CameraCanvas::depth() {
    needs_depth_after_scene_ |= point_ != PassPoint::AfterOpaque;
    return guarded([&] { return resolve(SceneDepth); }).value_or(PassImage{});
}

Canvas::Layers CameraCanvas::draw_layers(std::uint32_t layers) {
    const auto drawn = guarded([&] {
        if (!backdrop_ && sees_glass(plan_.frame, view_)) {
            backdrop_.emplace(plan_, view_, background_, static_cast<AttachmentRole>(next_role_++));
        }
        const SceneImages images(plan_, room_, AttachmentRole::Layers);
        const std::uint32_t color = count_of(steps_.sheets);
        steps_.sheets.insert(steps_.sheets.end(),
                             {{images.color, view_.size}, {images.depth, view_.size}});
        steps_.steps.push_back(
            {.point = point_,
             .target = color,
             .depth = color + 1,
             .meshes = plan_draws(plan_, view_, {view_.opaque, view_.deferred, view_.blended},
                                  {.shading = shading_, .layers = layers})});
        return Layers{resolve(color), resolve(color + 1)};
    });
    return drawn.value_or(Layers{});
}

std::uint32_t CameraCanvas::send(std::span<const std::byte> data) {
    const auto first = guarded([&] {
        std::pmr::vector<std::uint32_t>& words = plan_.tables.words();
        const std::uint32_t at = count_of(words);
        words.resize(at + (data.size() + 3) / 4);
        std::ranges::copy(data, std::as_writable_bytes(std::span(words).subspan(at)).begin());
        return at;
    });
    return first.value_or(0);
}

void CameraCanvas::draw(const PassDraw& draw) {
    static_cast<void>(guarded([&] {
        CanvasSteps::Step step{.point = point_,
                               .target = draw.target.index == no_index ? current_picture()
                                                                       : sheet_of(draw.target),
                               .depth = draw.tests_depth ? std::uint32_t{SceneDepth} : no_index,
                               .first_vertex = draw.first_vertex,
                               .vertex_count = draw.vertex_count};
        std::ranges::transform(draw.inputs, step.inputs.begin(),
                               [&](const PassInput& given) { return input_of(given); });
        const CanvasSteps::Sheet target = steps_.sheets[step.target];
        const bool on_scene = step.target == SceneColor;
        const std::array<std::pair<bool, const char*>, 5> faults{
            {{draw.fragment.words.empty(), "has no fragment shader"},
             {draw.constants.size() > step.constants.size(), "has over 128 bytes of constants"},
             {draw.tests_depth && !on_scene,
              "tests depth, and is not on the picture before tone mapping"},
             {target.image->desc().format == metres_format, "has an image of depths as its target"},
             {std::ranges::count(step.inputs, step.target, &CanvasSteps::Input::sheet) > 0,
              "reads its own target"}}};
        for (const auto& [is_so, fault] : faults) {
            if (is_so) {
                raise(fail(ErrorCode::InvalidArgument, "a draw {}", fault));
            }
        }

        const PipelineKey key{
            .vertex = (draw.vertex.words.empty() ? shaders::screen_vert : draw.vertex).words,
            .fragment = draw.fragment.words,
            .destination = draw.tests_depth ? Destination::Scene
                           : on_scene       ? Destination::SceneColor
                                            : Destination::Image,
            .format = scene_format,
            .blend = draw.blend};
        step.state = {.pipeline = plan_.pipeline(key),
                      .tests_depth = draw.tests_depth,
                      .writes_depth = false};
        step.clip = clip_of(draw, target.size);
        std::ranges::copy(draw.constants, step.constants.begin());
        needs_depth_after_scene_ |= draw.tests_depth && point_ != PassPoint::AfterOpaque;
        steps_.steps.push_back(step);
        if (on_scene && draw.blend != AlphaMode::Additive) {
            rub_out_marks(step, key);
        }
    }));
}

} // namespace stillframe::vulkan
