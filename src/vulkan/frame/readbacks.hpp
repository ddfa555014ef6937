#pragma once

#include "vulkan/device/device.hpp"

#include <deque>

namespace stillframe::vulkan {

/// Whether the device must find each pixel's instance. The host looks labels up by that, so they
/// take no image of their own.
[[nodiscard]] inline bool needs_objects(const Channels& read) {
    return read.objects || read.labels;
}

/// Where each channel of a read-back starts in its memory. One that is not asked for has no length.
struct ReadbackLayout {
    ReadbackLayout(Extent size, const Channels& read);

    std::size_t normals = 0;
    std::size_t flow;
    std::size_t color;
    std::size_t depth;
    std::size_t objects;
    std::size_t end;
    std::size_t handed_over; ///< The bytes of all the read-back's channels.
};

[[nodiscard]] std::size_t byte_size(const Readback& readback);

struct PickedPixel {
    std::uint32_t number; ///< An entry's or an instance's; `no_index` for nothing.
    float depth;
};

/// The pixels that one submission brings back: whole pictures, and those under picks.
class Readbacks {
public:
    explicit Readbacks(DeviceRef device) : device_(std::move(device)) {}

    /// Memory laid out by `ReadbackLayout`. Its address holds until `clear`, as does the next's.
    [[nodiscard]] const Allocation& add_view(const Snapshot& frame, std::uint32_t view,
                                             const Channels& read,
                                             std::optional<double> flow_since);
    /// Memory for a `PickedPixel` for each of those picks.
    [[nodiscard]] const Allocation& add_picks(std::vector<std::uint32_t> picks, bool by_entry);

    /// Their spans hold nothing until the submission has been answered.
    [[nodiscard]] std::vector<Readback> take() { return std::exchange(views_, {}); }
    [[nodiscard]] std::size_t byte_size() const;

    /// Once the fence has completed.
    void answer(const Reply& reply) const;
    void clear();

private:
    using Instances = std::shared_ptr<const std::vector<Instance>>;
    struct Owner {
        DeviceRef device;
        Allocation memory;
        Instances instances;
        std::span<const std::uint32_t> objects;
        std::vector<std::uint32_t> labels;
    };
    struct Picks {
        std::vector<std::uint32_t> indices;
        Allocation samples;
        bool by_entry;
    };

    DeviceRef device_;
    Instances instances_;
    std::vector<std::shared_ptr<Owner>> owners_;
    std::vector<Readback> views_;
    std::deque<Picks> picks_;
};

} // namespace stillframe::vulkan
