#pragma once

#include "flat/engine.hpp"

namespace stillframe::bench {

/// Follows a workload with a plain list and scalar arithmetic, to judge what an engine drew.
class Reference {
public:
    explicit Reference(const Workload& workload);

    void apply(const Changes& changes);

    /// Throws unless each camera draws all that it sees and at most 2% more, once each, grouped by
    /// material and mesh, with the right matrices and colours; and unless all that the first camera
    /// sees within the shadows' reach is in a cascade.
    void check(const Output& output, const Changes& changes) const;

private:
    const Workload& workload_;
    // As the frame shows them,
    std::vector<Object> objects_;
    Transform camera_;
    // and as they were last set.
    std::vector<Transform> last_moves_;
    Transform last_camera_;
};

} // namespace stillframe::bench
