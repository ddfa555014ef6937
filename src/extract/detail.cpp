#include "extract/detail.hpp"

#include <bit>
#include <cmath>

namespace stillframe {
namespace {

/// One camera's measure of the objects that it needs.
class DensityMeter {
public:
    DensityMeter(const PlannedCamera& camera, float hysteresis, HeldDensities& held)
        : eye_(camera.viewpoint.position), rounding_(glm::length(eye_) * rounding_allowance),
          at_one_metre_(static_cast<float>(camera.lens.pixels_per_metre())),
          perspective_(camera.lens.is_perspective()), above_(1.0F + hysteresis),
          below_(1.0F / above_), held_(held) {}

    /// Call it before measuring a page's objects.
    void turn_to(const Page& page) {
        if (perspective_) {
            inverse_distances(page, eye_, rounding_, at_one_metre_, at_centers_);
        } else {
            at_centers_.fill(at_one_metre_);
        }
    }

    float at_center(const Page& page, std::uint32_t lane) {
        return hold(page, lane, at_centers_[lane]);
    }

    /// For an object of several parts, any of which may be there.
    float at_near_side(const Page& page, std::uint32_t lane) {
        const float distance =
            at_one_metre_ / at_centers_[lane] - (perspective_ ? page.spheres[lane].radius : 0.0F);
        return hold(page, lane, at_one_metre_ / std::max(distance, least_distance));
    }

private:
    /// The float's last byte gives way to the generation's, so a slot's next object starts afresh.
    float hold(const Page& page, std::uint32_t lane, float density) {
        const Record& record = page.records[lane];
        constexpr std::uint32_t tag_bits = 0xff;
        std::uint32_t& held = held_.of(record.id.index);
        const std::uint32_t tag = record.id.generation & tag_bits;
        if (held != 0 && (held & tag_bits) == tag) {
            density = std::min(std::max(std::bit_cast<float>(held & ~tag_bits), density * below_),
                               density * above_);
        }
        held = (std::bit_cast<std::uint32_t>(density) & ~tag_bits) | tag;
        return density * page.detail_biases[lane];
    }

    glm::vec3 eye_;
    float rounding_;
    float at_one_metre_;
    bool perspective_;
    float above_;
    float below_;
    HeldDensities& held_;
    Page::PerLane<float> at_centers_{};
};

/// `finest_so_far` says that the bucket holds another camera's choice.
Bucket bucket_for(const DrawOrder::Drawn* keys, Bucket current, float pixels, bool finest_so_far) {
    std::uint32_t key = current.key() - keys[current.key()].level;
    while (pixels < keys[key].next_below) {
        ++key;
    }
    return Bucket::of(finest_so_far ? std::min(key, current.key()) : key, current.mirrored());
}

void choose_in_copy(const Extracted& frame, std::uint32_t copy, Lanes needed, Lanes chosen,
                    DensityMeter& meter) {
    const Page& page = *frame.selection.sources[frame.selection.copies[copy].source].page;
    const DrawOrder::Drawn* keys = frame.work.world.order.keys().data();
    Bucket* buckets = frame.instances.buckets.data();
    const auto choose = [&](std::uint32_t lane, std::uint32_t instance, float radius,
                            float density) {
        buckets[instance] = bucket_for(keys, buckets[instance], 2.0F * radius * density,
                                       (chosen & lane_bit(lane)) != 0);
    };
    meter.turn_to(page);
    const Lanes plain = page.with(Trait::Plain);
    frame.instances.for_each_object(
        frame.selection, copy, needed & plain, [&](std::uint32_t lane, InstanceRange one) {
            choose(lane, one.first, page.spheres[lane].radius, meter.at_center(page, lane));
        });
    frame.instances.for_each_object(
        frame.selection, copy, needed & ~plain, [&](std::uint32_t lane, InstanceRange parts) {
            const float density = meter.at_near_side(page, lane);
            for (std::uint32_t part = parts.first; part < parts.end; ++part) {
                choose(lane, part,
                       static_cast<float>(frame.instances.sphere_of(frame.work, part).radius),
                       density);
            }
        });
}

} // namespace

void Detail::start(const Extracted& frame) {
    chosen_.assign(frame.selection.copies.size(), 0);
}

void Detail::agree_across_origins(const Extracted& frame) {
    const Selection& selection = frame.selection;
    Bucket* buckets = frame.instances.buckets.data();
    for (std::uint32_t copy = 0; copy < selection.copies.count(); ++copy) {
        for (std::uint32_t other = selection.copies[copy].next; other != no_index;
             other = selection.copies[other].next) {
            const Lanes in_both = chosen_[copy] & chosen_[other];
            Page::PerLane<std::uint32_t> twins{};
            frame.instances.for_each_object(
                selection, other, in_both,
                [&](std::uint32_t lane, InstanceRange range) { twins[lane] = range.first; });
            frame.instances.for_each_object(
                selection, copy, in_both, [&](std::uint32_t lane, InstanceRange range) {
                    for (std::uint32_t i = range.first, twin = twins[lane]; i < range.end;
                         ++i, ++twin) {
                        buckets[i].bits = buckets[twin].bits =
                            std::min(buckets[i].bits, buckets[twin].bits);
                    }
                });
        }
    }
}

void Detail::choose(const Extracted& frame, std::uint32_t camera, CameraHistory& history) {
    const auto& [work, plan, selection, instances] = frame;
    history.held_densities.next_frame(work.world.objects.entries().size());
    needed_.assign(selection.copies.size(), 0);
    Lanes any = 0;
    for (std::uint32_t view = 0; view < plan.views.count(); ++view) {
        if (plan.views[view].camera == camera) {
            for (const Selection::Hit& hit : selection.hits_of(view)) {
                any |= needed_[hit.copy] |= hit.lanes & selection.source_of(hit).levelled;
            }
        }
    }
    if (any == 0) {
        return;
    }

    DensityMeter meter(plan.cameras[camera], work.settings.detail_hysteresis,
                       history.held_densities);
    for (std::uint32_t copy = 0; copy < needed_.count(); ++copy) {
        if (needed_[copy] != 0) {
            choose_in_copy(frame, copy, needed_[copy], chosen_[copy], meter);
            chosen_[copy] |= needed_[copy];
        }
    }
}

} // namespace stillframe
