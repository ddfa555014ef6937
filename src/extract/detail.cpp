#include "extract/detail.hpp"

#include <bit>
#include <cmath>

namespace stillframe {
namespace {

/// One camera's measure of the objects that it needs.
class DensityMeter {
public:
    DensityMeter(const PlannedCamera& camera, float hysteresis, std::span<std::uint32_t> held)
        : eye_(camera.viewpoint.position), rounding_(glm::length(eye_) * rounding_allowance),
          at_one_metre_(static_cast<float>(camera.lens.pixels_per_metre())),
          perspective_(camera.lens.is_perspective()), above_(1.0F + hysteresis),
          below_(1.0F / above_), held_(held) {}

    float measure(const Page& page, std::uint32_t lane) {
        const Record& record = page.records[lane];
        float density = at_one_metre_;
        if (perspective_) {
            // Any of an object's several parts may be at the near side of it.
            const float nearer = page.has(lane, Trait::Plain) ? 0.0F : page.radius[lane];
            const float distance = glm::distance(page.sphere(lane).center, eye_) - nearer;
            density /= std::max(distance - rounding_, 1e-12F);
        }
        return hold(record.id, density) * record.detail_bias;
    }

private:
    /// The float's last byte gives way to the generation's, so a slot's next object starts afresh.
    float hold(ObjectId object, float density) {
        constexpr std::uint32_t tag_bits = 0xff;
        std::uint32_t& held = held_[object.index];
        const std::uint32_t tag = object.generation & tag_bits;
        if (held != 0 && (held & tag_bits) == tag) {
            density = std::min(std::max(std::bit_cast<float>(held & ~tag_bits), density * below_),
                               density * above_);
        }
        held = (std::bit_cast<std::uint32_t>(density) & ~tag_bits) | tag;
        return density;
    }

    glm::vec3 eye_;
    float rounding_;
    float at_one_metre_;
    bool perspective_;
    float above_;
    float below_;
    std::span<std::uint32_t> held_;
};

Bucket bucket_for(std::span<const DrawOrder::Drawn> keys, Bucket current, float pixels,
                  bool keep_finer) {
    std::uint32_t key = current.key() - keys[current.key()].level;
    while (pixels < keys[key].next_below) {
        ++key;
    }
    return Bucket::of(keep_finer ? std::min(key, current.key()) : key, current.mirrored());
}

} // namespace

void Detail::start(const Extracted& frame) {
    chosen_.assign(frame.selection.copies.size(), 0);
}

void Detail::choose(const Extracted& frame, std::uint32_t camera, CameraHistory& history) {
    const auto& [work, plan, selection, instances] = frame;
    needed_.assign(selection.copies.size(), 0);
    Lanes any = 0;
    for (std::uint32_t view = 0; view < plan.views.count(); ++view) {
        if (plan.views[view].camera == camera) {
            for (const Selection::Hit& hit : selection.hits_of(view)) {
                any |= needed_[hit.copy] |=
                    hit.lanes & selection.source_of(hit).page->with(Trait::Levelled);
            }
        }
    }
    if (any == 0) {
        return;
    }

    history.held_densities.resize(work.world.objects.entries().size());
    DensityMeter meter(plan.cameras[camera], work.settings.detail_hysteresis,
                       history.held_densities);
    const std::span keys = work.world.order.keys();
    for (std::uint32_t copy = 0; copy < needed_.count(); ++copy) {
        const Page& page = *selection.sources[selection.copies[copy].source].page;
        const Lanes chosen = chosen_[copy];
        instances.for_each_object(
            selection, copy, needed_[copy], [&](std::uint32_t lane, InstanceRange range) {
                const float density = meter.measure(page, lane);
                for (std::uint32_t i = range.first; i < range.end; ++i) {
                    const float radius =
                        page.has(lane, Trait::Plain)
                            ? page.radius[lane]
                            : static_cast<float>(frame.instances.sphere_of(frame.work, i).radius);
                    Bucket& bucket = frame.instances.buckets[i];
                    bucket = bucket_for(keys, bucket, 2.0F * radius * density,
                                        (chosen & lane_bit(lane)) != 0);
                }
            });
        chosen_[copy] |= needed_[copy];
    }
}

} // namespace stillframe
