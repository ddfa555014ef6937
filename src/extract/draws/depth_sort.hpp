#pragma once

#include "base/radix_sort.hpp"
#include "frame/storage.hpp"
#include "scene/resources/batch_table.hpp"

namespace stillframe {

/// Sorts a camera's blended entries from back to front. The order depends on where the camera
/// faces and not on where it stands, and ties go by handle and then by part; so neither sliding
/// sideways, nor any other object's coming or going, can change it. The exception is an instance
/// that lies within the bounds of another near it in that order, which is drawn before that one.
class DepthSort {
public:
    struct Sorted {
        double depth;
        std::uint32_t entry;
        std::uint32_t tag;
    };

    explicit DepthSort(ArrayLedger& ledger)
        : added_(ledger), sorted_(ledger), bounds_(ledger), sort_(ledger) {}

    void start(const View& view);
    /// For entries that are all drawn with that level. The tag, which counts the calls from zero,
    /// comes back with each.
    void add(const FrameStorage& frame, std::span<const std::uint32_t> entries, const Level& level,
             std::uint32_t tag);
    /// The result is good until the next call.
    [[nodiscard]] std::span<const Sorted> sort(const InstanceStorage& instances);

private:
    void put_contents_first(const InstanceStorage& instances);

    glm::dvec3 forward_{0.0};
    double eye_depth_ = 0.0;
    ReusedArray<Sorted> added_;
    ReusedArray<Sorted> sorted_;
    ReusedArray<const Box*> bounds_; ///< For each tag, of its mesh; or null if it has a crowd.
    RadixSort sort_;
};

} // namespace stillframe
