#pragma once

#include "scene/objects/item.hpp"
#include "scene/objects/object_store.hpp"
#include "scene/resources/shape_table.hpp"

namespace stillframe {

/// What it takes to read an object's looks, and the moment at which this frame shows them.
struct SceneObjects {
    const ObjectStore& objects;
    const ShapeTable& shapes;
    const BatchTable& batches;
    const Pool<PoseState>& poses;
    StepBlend blend;

    [[nodiscard]] const Record& record_of(Item item) const {
        return objects.slot(item.object).record();
    }
    [[nodiscard]] const PoseState* pose_of(const Record& record) const {
        return record.pose == no_index ? nullptr : &poses[record.pose];
    }
};

} // namespace stillframe
