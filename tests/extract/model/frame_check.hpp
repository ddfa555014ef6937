#pragma once

#include <stillframe/extract/preparer.hpp>

#include "extract/model/reference.hpp"
#include "extract/model/region.hpp"

#include <map>
#include <stdexcept>

namespace stillframe::test {

/// How often each kind of case was met, so that a test can show that it did not pass idly.
struct Coverage {
    std::size_t entries = 0;
    std::size_t culled = 0;
    std::size_t blended = 0;
    std::size_t mirrored = 0;
    std::size_t of_large_models = 0;
    std::size_t skinned = 0;
    std::size_t morphed = 0;
    std::size_t children = 0;
    std::size_t between_steps = 0;
    std::size_t coarser = 0;
    std::size_t in_cascades = 0;
    std::size_t in_local_shadows = 0;
    std::size_t deferred = 0;
    std::size_t occluded = 0;
    std::size_t ray_hits = 0;
    std::size_t overlaps = 0;
};

/// For each camera, the latest frame of which a test has been answered with no samples.
using LatestOcclusions = std::map<ObjectId, std::uint64_t>;

/// Holds one frame to the reference. It judges by what the draws name, and assumes no order among
/// instances, or among the entries of a list that is not sorted by depth.
class FrameCheck {
public:
    FrameCheck(const Snapshot& frame, const ObjectList& list, const PreparerSettings& settings,
               const FrameRequest& request, const LatestOcclusions& occlusions, Coverage& coverage);

    /// Throws `std::runtime_error` at the first difference, and says where it is.
    void run();

private:
    /// What a view owes, as worked out from the scene and not from the view's own fields.
    struct Duty {
        Region region;
        std::uint32_t layers = all_layers;
        const ShownObject* camera = nullptr; ///< Only for a camera's own view.
    };
    static constexpr int not_drawn = -1;

    // Which views there should be: frame_check.cpp.
    void check_camera(std::size_t index, const ShownObject& camera);
    void check_light(const View& camera, const ShownObject& light);
    void check_requested_views();
    void check_view(const View& view, const Duty& duty);
    void check_absent(const View& view, const Duty& duty, const ShownPart& part);
    [[nodiscard]] bool may_be_occluded(const View& view, const Duty& duty,
                                       const ShownPart& part) const;

    // What they draw: entry_check.cpp.
    void check_depth_order(const View& view, std::span<const ShownPart* const> blended);
    void check_list(const View& view, const Duty& duty, Slice<Draw> View::* list);
    const ShownPart& check_entry(const View& view, const Duty& duty, const Draw& draw,
                                 std::uint32_t index);
    void check_instance(const View& view, const ShownPart& part, std::uint32_t index);
    void check_winding(const Draw& draw, const ShownPart& part);
    void check_proxy(const View& view, const Draw& draw, const ShownPart& part);
    void count(const View& view, const Draw& draw, const ShownPart& part);

    // At which level: detail_check.cpp.
    void check_detail();
    void check_level(const View& view, const ShownPart& part, int level);

    [[nodiscard]] static bool is_eligible(const View& view, const Duty& duty,
                                          const ListedObject& object);
    /// Whether the box of an occlusion test holds all of a part.
    [[nodiscard]] static bool encloses(const View& view, const OcclusionTest& test,
                                       const ShownPart& part);
    /// For each part, the level at which the view draws it.
    [[nodiscard]] std::vector<int>& levels_in(const View& view) {
        return levels_[&view - frame_.views().data()];
    }
    [[noreturn]] void fail(const std::string& what) const;

    const Snapshot& frame_;
    const PreparerSettings& settings_;
    const FrameRequest& request_;
    const LatestOcclusions& occlusions_;
    Coverage& coverage_;
    const ShownScene shown_;
    std::map<std::uint64_t, const ShownObject*> by_handle_;
    std::vector<std::vector<int>> levels_;
    /// For each instance, the last view for whose origin it was found to be right.
    std::vector<const View*> checked_for_;
    std::size_t entries_ = 0;

    // What is being looked at, for the message.
    const View* view_ = nullptr;
    const ShownPart* part_ = nullptr;
};

} // namespace stillframe::test
