#include "vulkan/passes/output_order.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/frame/frame_materials.hpp"

#include <algorithm>

namespace stillframe::vulkan {
namespace {

void find_seen_images(const Snapshot& frame, const View& camera,
                      std::pmr::vector<TargetImage*>& seen) {
    const auto note = [&](const FrameMaterial& material) {
        for (const FrameTexture& bound : frame[material.textures]) {
            TargetImage* image = TargetImage::behind(frame.textures()[bound.texture]);
            if (image != nullptr && std::ranges::count(seen, image) == 0) {
                seen.push_back(image);
            }
        }
    };
    const auto note_draws = [&](const View& view) {
        for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : frame[draws]) {
                const FrameMaterial& material = frame.materials()[draw.material];
                if (view.kind == ViewKind::Camera ||
                    (casts_shadows(material.surface) &&
                     shapes_shadow(material.surface,
                                   *program_of(*frame.layouts()[material.layout].layout)))) {
                    note(material);
                }
            }
        }
    };
    note_draws(camera);
    for (const FrameDecal& decal : frame[camera.decals]) {
        note(frame.materials()[decal.material]);
    }
    for (const ViewLight& light : frame[camera.lights]) {
        std::ranges::for_each(frame[light.shadows], note_draws);
    }
}

/// Each output of the cycle needs the next, and the last needs the first.
Failure cycle_among(std::span<const std::size_t> cycle, std::span<const ImageRef> images) {
    const auto name_of = [&](std::size_t index) {
        return in_quotes(TargetImage::of(*images[index]).texture()->desc().name);
    };
    std::string chain = name_of(cycle[0]);
    for (std::size_t i = 0; i < cycle.size(); ++i) {
        const std::size_t next = cycle[(i + 1) % cycle.size()];
        if (images[next] != images[cycle[i]] || i + 1 == cycle.size()) {
            chain += (chain == name_of(cycle[0]) ? " shows " : ", which shows ") + name_of(next);
        }
    }
    return fail(ErrorCode::InvalidArgument,
                "the image {}: put what shows an image on a layer that its camera does not see",
                chain);
}

} // namespace

bool shows_images(const Snapshot& frame) {
    return std::ranges::any_of(frame.textures(), TargetImage::behind);
}

std::pmr::vector<OrderedOutput> order_outputs(const Snapshot& frame, const Outputs& outputs,
                                              std::span<const ImageRef> images,
                                              std::pmr::memory_resource& memory) {
    std::pmr::vector<OrderedOutput> given(&memory);
    given.reserve(outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        given.push_back({index, std::pmr::vector<TargetImage*>(&memory)});
    }
    if (!shows_images(frame)) {
        return given;
    }
    for (OrderedOutput& each : given) {
        find_seen_images(frame, *frame.find_view(outputs[each.index].camera), each.sees);
    }

    std::pmr::vector<OrderedOutput> ordered(&memory);
    std::pmr::vector<bool> placed(outputs.size(), false, &memory);
    const auto first_need_of = [&](std::size_t index) {
        std::size_t other = 0;
        while (other < outputs.size() &&
               (placed[other] || !images[other] ||
                (std::ranges::count(given[index].sees, images[other].get()) == 0 &&
                 (other >= index || images[other] != images[index])))) {
            ++other;
        }
        return other;
    };
    std::pmr::vector<std::size_t> waiting(&memory);
    for (std::size_t start = 0; start < outputs.size(); ++start) {
        for (waiting.assign(placed[start] ? 0 : 1, start); !waiting.empty();) {
            const std::size_t need = first_need_of(waiting.back());
            if (const auto again = std::ranges::find(waiting, need); again != waiting.end()) {
                raise(cycle_among({again, waiting.end()}, images));
            }
            if (need < outputs.size()) {
                waiting.push_back(need);
            } else {
                placed[waiting.back()] = true;
                ordered.push_back(std::move(given[waiting.back()]));
                waiting.pop_back();
            }
        }
    }
    return ordered;
}

} // namespace stillframe::vulkan
