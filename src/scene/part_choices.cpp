#include "scene/part_choices.hpp"

#include "base/rollback.hpp"
#include "resource/models/rig.hpp"
#include "scene/world.hpp"

namespace stillframe {

std::size_t PartChoices::place_of(std::uint32_t part) const {
    return std::ranges::lower_bound(choices_, part, {}, &PartChoice::part) - choices_.begin();
}

std::uint32_t PartChoices::kept_material(std::uint32_t part) const {
    const std::size_t place = place_of(part);
    return place < choices_.size() && choices_[place].part == part ? kept_[place] : no_index;
}

void PartChoices::choose(World& world, std::uint32_t object, PartChoice choice) {
    MaterialTable& materials = world.batches.materials;
    make_room(choices_, choices_.size() + 1);
    make_room(kept_, kept_.size() + 1);
    const Model* model = world.shape_of(object).model();
    const bool is_driven =
        model != nullptr && std::ranges::binary_search(model->rig().driven_parts, choice.part);

    std::uint32_t kept = kept_material(choice.part);
    if (choice.visible && kept != no_index) {
        world.set_material(object, choice.part, kept);
        materials.release(std::exchange(kept, no_index));
    } else if (!choice.visible && kept == no_index && !is_driven) {
        kept = world.material_of(object, choice.part);
        materials.retain(kept);
        Rollback retained([&] { materials.release(kept); });
        world.set_material(object, choice.part, world.unseen_material());
        retained.commit();
    }

    const std::size_t place = place_of(choice.part);
    if (place == choices_.size() || choices_[place].part != choice.part) {
        choices_.emplace(choices_.begin() + static_cast<std::ptrdiff_t>(place));
        kept_.emplace(kept_.begin() + static_cast<std::ptrdiff_t>(place));
    }
    choices_[place] = choice;
    kept_[place] = kept;
}

void PartChoices::keep_material(MaterialTable& materials, std::uint32_t part,
                                std::uint32_t material) {
    materials.retain(material);
    materials.release(std::exchange(kept_[place_of(part)], material));
}

void PartChoices::reset(MaterialTable& materials) {
    for (const std::uint32_t kept : kept_) {
        if (kept != no_index) {
            materials.release(kept);
        }
    }
    choices_.clear();
    kept_.clear();
}

} // namespace stillframe
