#include "scene/resources/part_table.hpp"

#include <stillframe/animation/animation.hpp>

#include "base/round_up.hpp"
#include "resource/models/rig.hpp"

#include <algorithm>

namespace stillframe {
namespace {

enum class Motion : std::uint8_t { Fixed, OnJoint, Deformed };

Motion motion_of(const PartRecord& record) {
    if (record.skin_start != no_index || record.first_weight != no_index) {
        return Motion::Deformed;
    }
    return record.mount == no_index ? Motion::Fixed : Motion::OnJoint;
}

} // namespace

PartTable::PartTable() : records{{.skin_start = 0, .first_weight = 0}}, record_of_part{0} {}

const PartTable& PartTable::of_lone_mesh() {
    static const PartTable table;
    return table;
}

PartTable::PartTable(const Model& model) {
    const std::span parts = model.desc().parts;
    const Pose rest = model.desc().joints.empty() ? Pose{} : *evaluate_pose(model);
    records.reserve(parts.size());
    std::uint32_t mounts = 0;
    for (const Part& part : parts) {
        const Placement offset(rest.place(part.mount));
        records.push_back(
            {.offset = offset.affine(),

             .has_offset =
                 offset.position() != glm::dvec3{0.0} || offset.basis() != glm::mat3{1.0F},
             .mirrors = offset.mirrors(),
             .part = static_cast<std::uint32_t>(records.size()),
             .mount = part.mount.joint == no_index ? no_index : mounts++,
             .skin_start = part.skin == no_index ? no_index : model.rig().skin_starts[part.skin],
             .first_weight = part.first_weight});
    }

    const auto count = [&](Motion motion) {
        return static_cast<std::uint32_t>(std::ranges::count(records, motion, motion_of));
    };
    const std::uint32_t fixed = count(Motion::Fixed);
    const std::uint32_t rigid = fixed + count(Motion::OnJoint);
    deforms = rigid < records.size();
    separate = {rigid > max_parts_culled_whole ? rigid : 0,
                fixed > max_parts_culled_whole ? fixed : 0};
    if (separate[0] > 0) {
        std::ranges::sort(records, {}, [](const PartRecord& record) {
            return std::pair{motion_of(record), record.part};
        });
    }

    spheres.resize(round_up(separate[0], page_capacity));
    record_of_part.resize(records.size());
    for (std::uint32_t index = 0; index < records.size(); ++index) {
        const PartRecord& record = records[index];
        record_of_part[record.part] = index;
        if (index < separate[0]) {
            spheres[index] =
                CullSphere::around(parts[record.part].mesh->sphere().transformed(record.offset));
        }
    }
}

} // namespace stillframe
