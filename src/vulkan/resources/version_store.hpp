#pragma once

#include "vulkan/device/flat_map.hpp"
#include "vulkan/resources/device_array.hpp"
#include "vulkan/resources/staging.hpp"

namespace stillframe::vulkan {

/// Keeps small immutable things on the device by version: blocks of instances, or materials.
/// Nothing says when one has died. New ones are added at the end, and when that is reached the
/// store starts again with just those that the frame has. So a frame pays only for its own, and
/// memory is flat.
class VersionStore {
public:
    struct Item {
        std::uint64_t version = 0;
        std::size_t size = 0;
        std::size_t offset = 0; ///< In `array`. `place` fills it in.
    };

    /// It has that many bytes besides twice what a frame needs, for what may come back into view.
    VersionStore(const Device& device, std::size_t slack)
        : array_(device), slack_(slack), most_bytes_(device.limits().buffer_bytes) {}

    /// Finds each item, and has `write(index, out)` give the bytes of those that it lacks. Gives
    /// the offset of `scratch` more bytes, which are this frame's alone.
    template <class Write>
    std::size_t place(std::span<Item> items, std::size_t scratch, Staging& staging,
                      std::uint64_t fence, const Write& write) {
        find(items, scratch, fence);
        // Those that are added together go in one copy.
        std::span<std::byte> room;
        for (std::size_t index = 0; index < items.size() && missing_ > 0; ++index) {
            if (Item& item = items[index]; item.offset == absent) {
                if (room.empty()) {
                    room = staging.room(array_.memory(), end_,
                                        run_size(items.subspan(index), staging.most_at_once()));
                }
                write(index, room.data());
                room = room.subspan(item.size);
                item.offset = offsets_.insert(item.version, end_);
                end_ += item.size;
                --missing_;
            }
        }
        return end_;
    }

    /// As when the submission that was to fill it will never run.
    void forget();

    [[nodiscard]] DeviceArray& array() { return array_; }

private:
    static constexpr std::size_t absent = ~std::size_t{0};

    /// Gives each item its offset or `absent`, and makes room for those that are absent.
    void find(std::span<Item> items, std::size_t scratch, std::uint64_t fence);
    /// Of as many of the first absent items as fit in that size, and at least one.
    [[nodiscard]] static std::size_t run_size(std::span<const Item> items, std::size_t most);

    DeviceArray array_;
    std::size_t slack_;
    std::size_t most_bytes_;
    FlatMap<std::size_t> offsets_;
    std::size_t end_ = 0;
    std::size_t missing_ = 0;
    std::size_t most_items_ = 0; ///< In one frame, since it last started again.
};

} // namespace stillframe::vulkan
