#include "extract/parts.hpp"

namespace stillframe {

void PartedObject::write_pose(const FrameWork& work, const PoseRoom& at, Poser& evaluator) const {
    FrameStorage& frame = work.frame;
    const Record& record = page_.records[lane_];
    const auto first_joint = static_cast<std::uint32_t>(at.joints);

    if (const Model* model = this->model()) {
        const std::span skins = model->desc().skins;
        for (std::uint32_t skin = 0; skin < skins.size(); ++skin) {
            const std::uint32_t first = first_joint + model->rig().skin_starts[skin];
            frame.palette_table[at.palettes + skin] = {record.id, model->version(), skin, first,
                                                       std::uint32_t(skins[skin].joints.size())};
        }
    } else if (has_host_palette()) {
        frame.palette_table[at.palettes] = {record.id,
                                            work.world.catalog.mesh_of(shape_, 0).version(), 0,
                                            first_joint, std::uint32_t(room().joints)};
    }

    evaluator.pose(
        work, model(),
        {character_, frame.palettes.data() + at.joints, frame.morph_weights.data() + at.weights});
}

void PartedObject::write_instances(const FrameWork& work, const PoseRoom& at,
                                   const Poser& evaluator, const glm::dvec3& origin,
                                   InstanceCursor out) const {
    const Record& record = page_.records[lane_];
    const Affine object = page_.placements[lane_].affine();
    std::size_t next_mount = 0;
    for (std::uint32_t index = 0; index < part_count(); ++index) {
        // A lone mesh is posed as if it were a model's only part.
        std::uint32_t skin_start = has_host_palette() ? 0 : no_index;
        std::uint32_t first_weight = has_host_weights() ? 0 : no_index;
        Affine placed = object;
        if (const Model* model = this->model()) {
            const Part& part = model->desc().parts[index];
            skin_start = part.skin == no_index ? no_index : model->rig().skin_starts[part.skin];
            first_weight = part.first_weight;
            if (part.skin == no_index) {
                placed = object * evaluator.place(part.mount, next_mount);
            }
        }

        Instance instance{.object = record.id,
                          .user_data = record.user_data,
                          .part = index,
                          .layers = record.layers};
        const std::uint32_t key = work.world.order.key_of_batch(shape_.batches[index]);
        bool mirrored = is_mirrored(placed.linear);
        if (skin_start != no_index) {
            instance.palette = static_cast<std::uint32_t>(at.joints) + skin_start;
            // A skeleton under a mirrored node turns its skin inside out.
            const std::uint32_t joint = work.world.order.keys()[key].leading_joint;
            mirrored ^= is_mirrored(work.frame.palettes[instance.palette + joint]);
        }
        if (first_weight != no_index) {
            instance.morph_weights = static_cast<std::uint32_t>(at.weights) + first_weight;
        }
        out.transform[index] = Matrix3x4::from(placed, origin);
        out.instance[index] = instance;
        out.bucket[index] = Bucket::of(key, mirrored);
    }
}

} // namespace stillframe
