#include "scene/driven_model.hpp"

#include "resource/models/rig.hpp"
#include "scene/world.hpp"

namespace stillframe {
namespace {

/// Gives the copy the source's value of that parameter, with the samples of it blended in.
void drive_parameter(MaterialTable& materials, std::uint32_t copy, const Material& source,
                     std::string_view name, std::span<const ParameterSample> samples) {
    ParameterValue rest = *source.get(name);
    ParameterValue value = rest;
    for (const ParameterSample& sample : samples) {
        if (sample.channel->parameter == name) {
            sample.add_to(floats_of(value), floats_of(rest));
        }
    }
    const MaterialId id = materials.handle(copy);
    if (const ParameterId parameter = *source.layout()->parameter(name);
        source.layout()->check(parameter, value)) {
        materials.set_parameters({&id, 1}, parameter, {&value, 1});
    }
}

} // namespace

void DrivenModel::apply(World& world, std::uint32_t object, const AnimationMoment& animation) {
    MaterialTable& materials = world.batches.materials;
    const Model& model = *world.shape_of(object).model();
    const std::vector<Part>& parts = model.desc().parts;
    parts_.resize(model.rig().driven_parts.size());
    sample_visibility(model, animation, world.part_choices_of(object), shown_);
    for (auto& [material, samples] : samples_) {
        samples.clear();
    }
    sample_parameters(model, animation, Property::Material, [&](const ParameterSample& sample) {
        samples_[parts[sample.channel->target].material.version()].push_back(sample);
    });
    for (auto& [key, copy] : copies_) {
        copy.is_used = false;
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        parts_[i].part = model.rig().driven_parts[i];
    }

    for (std::size_t i = 0; i < parts_.size(); ++i) {
        PartMaterials& held = parts_[i];
        // Any other material than the last one given is the model's own, or a choice of the host's.
        if (const std::uint32_t current = world.material_of(object, held.part);
            current != held.drawn_with) {
            materials.retain(current);
            if (held.source != no_index) {
                materials.release(held.source);
            }
            held.source = held.drawn_with = current;
        }
        const std::uint32_t wanted =
            shown_[i] <= least_shown
                ? world.unseen_material()
                : driven_material(world, parts[held.part].material.version(), held.source);
        if (wanted != held.drawn_with) {
            world.set_material(object, held.part, wanted);
            held.drawn_with = wanted;
        }
    }
    drop_unused_copies(materials);
}

std::uint32_t DrivenModel::driven_material(World& world, Version in_model, std::uint32_t source) {
    MaterialTable& materials = world.batches.materials;
    const auto samples = samples_.find(in_model);
    if (samples == samples_.end() || samples->second.empty()) {
        return source;
    }
    Copy& copy = copies_[{in_model, source}];
    if (copy.is_used) {
        return copy.slot;
    }
    const Material rest = materials[source].material;
    if (copy.slot == no_index) {
        copy.slot = materials.add(rest, false);
    } else if (copy.source != rest.version()) {
        world.replace_material(copy.slot, rest);
        copy.parameters.clear();
    }
    copy.source = rest.version();
    const std::vector<Parameter>& known = rest.layout()->desc().parameters;
    for (const ParameterSample& sample : samples->second) {
        const std::string& name = sample.channel->parameter;
        if (std::ranges::find(copy.parameters, name) == copy.parameters.end() &&
            std::ranges::find(known, name, &Parameter::name) != known.end()) {
            copy.parameters.emplace_back(name);
        }
    }
    for (const std::string_view name : copy.parameters) {
        drive_parameter(materials, copy.slot, rest, name, samples->second);
    }
    copy.is_used = true;
    return copy.slot;
}

void DrivenModel::drop_unused_copies(MaterialTable& materials) {
    for (auto entry = copies_.begin(); entry != copies_.end();) {
        const Copy& copy = entry->second;
        if (!copy.is_used && copy.slot != no_index) {
            materials.release(copy.slot);
        }
        entry = copy.is_used ? std::next(entry) : copies_.erase(entry);
    }
}

void DrivenModel::reset(MaterialTable& materials) {
    for (const PartMaterials& held : parts_) {
        if (held.source != no_index) {
            materials.release(held.source);
        }
    }
    for (auto& [key, copy] : copies_) {
        copy.is_used = false;
    }
    drop_unused_copies(materials);
    parts_.clear();
    samples_.clear();
}

std::uint32_t DrivenModel::source_of(std::uint32_t part, std::uint32_t drawn_with) const {
    const auto found = std::ranges::lower_bound(parts_, part, {}, &PartMaterials::part);
    const bool stands_in =
        found != parts_.end() && found->part == part && found->drawn_with == drawn_with;
    return stands_in ? found->source : drawn_with;
}

} // namespace stillframe
