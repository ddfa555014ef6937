#include "scene/catalog.hpp"

#include <algorithm>

namespace stillframe {
namespace {

std::uint64_t slot_pair(std::uint32_t mesh, std::uint32_t material) {
    return std::uint64_t{mesh} << 32 | material;
}

bool is_plain(const ModelDesc& model) {
    if (model.parts.size() != 1) {
        return false;
    }
    const Part& part = model.parts[0];
    return part.skin == no_index && part.first_weight == no_index && part.mount.joint == no_index &&
           part.mount.offset.position == glm::dvec3{0.0} &&
           part.mount.offset.linear == glm::mat3{1.0F};
}

/// Tighter than the box around a sphere, which matters for the flat and the tall.
Box rigid_box(const ModelDesc& model) {
    Box box;
    for (const Part& part : model.parts) {
        box.add(part.mesh->bounds().transformed(part.mount.offset));
    }
    return box;
}

/// Slots for a model's resources, one for each version. The catalog's users take them over.
template <class Table>
class BorrowedSlots {
public:
    explicit BorrowedSlots(Table& table) : table_(table) {}
    BorrowedSlots(const BorrowedSlots&) = delete;
    BorrowedSlots& operator=(const BorrowedSlots&) = delete;
    ~BorrowedSlots() {
        for (const auto& [version, slot] : slots_) {
            table_.release(slot);
        }
    }

    template <class Value>
    std::uint32_t slot_of(Version version, const Value& value) {
        const auto [entry, is_new] = slots_.try_emplace(version);
        if (is_new) {
            entry->second = table_.add(value, false);
        }
        return entry->second;
    }

private:
    Table& table_;
    std::map<Version, std::uint32_t> slots_;
};

} // namespace

std::uint32_t Catalog::acquire(const Appearance& appearance) {
    if (!appearance.model && !appearance.mesh) {
        return no_index;
    }
    const std::uint32_t shape =
        appearance.model
            ? shape_of_model(appearance.model)
            : shape_of_batch(batch_of(appearance.mesh.index, appearance.material.index));
    ++shapes_[shape].users;
    return shape;
}

std::uint32_t Catalog::acquire_variant(std::uint32_t shape, std::uint32_t part,
                                       std::uint32_t material) {
    const std::uint32_t batch = batch_of(batches_[shapes_[shape].batches[part]].mesh, material);
    std::uint32_t variant = shape;
    if (!shapes_[shape].model) {
        variant = shape_of_batch(batch);
    } else {
        if (shapes_[shape].base == no_index) {
            variant = add_shape(
                {.batches = shapes_[shape].batches, .model = shapes_[shape].model, .base = shape});
            ++shapes_[shape].users;
        }
        ++batches_[batch].users;
        release_batch(std::exchange(shapes_[variant].batches[part], batch));
        order_changed = true;
    }
    ++shapes_[variant].users;
    return variant;
}

void Catalog::release(std::uint32_t shape) {
    if (shape != no_index && --shapes_[shape].users == 0) {
        unused_shapes_.push_back(shape);
    }
}

std::uint32_t Catalog::batch_of(std::uint32_t mesh, std::uint32_t material) {
    std::uint32_t& hint = batch_hints_[(material * meshes.size() + mesh) % batch_hints_.size()];
    if (hint >= batches_.size() || batches_[hint].mesh != mesh ||
        batches_[hint].material != material) [[unlikely]] {
        hint = find_or_add_batch(mesh, material);
    }
    return hint;
}

std::uint32_t Catalog::find_or_add_batch(std::uint32_t mesh, std::uint32_t material) {
    const auto [entry, is_new] = batch_by_slots_.try_emplace(slot_pair(mesh, material));
    if (is_new) {
        entry->second = batches_.add({.mesh = mesh, .material = material});
        meshes.retain(mesh);
        materials.retain(material);
    }
    return entry->second;
}

std::uint32_t Catalog::shape_of_batch(std::uint32_t batch) {
    if (batches_[batch].lone_shape == no_index) {
        batches_[batch].lone_shape = add_shape({.batches = {batch}});
    }
    return batches_[batch].lone_shape;
}

std::uint32_t Catalog::shape_of_model(const ModelRef& model) {
    const auto [entry, is_new] = shape_by_model_.try_emplace(model->version().value);
    if (is_new) {
        BorrowedSlots mesh_slots(meshes);
        BorrowedSlots material_slots(materials);
        Shape shape{.model = model, .model_version = model->version()};
        for (const Part& part : model->desc().parts) {
            shape.batches.push_back(
                batch_of(mesh_slots.slot_of(part.mesh->version(), part.mesh),
                         material_slots.slot_of(part.material.version(), part.material)));
        }
        entry->second = add_shape(std::move(shape));
    } else if (!shapes_[entry->second].model) {
        shapes_[entry->second].model = model;
    }
    return entry->second;
}

std::uint32_t Catalog::add_shape(Shape&& shape) {
    for (const std::uint32_t batch : shape.batches) {
        ++batches_[batch].users;
    }
    measure(shape);
    order_changed = true;
    return shapes_.add(std::move(shape));
}

void Catalog::measure(Shape& shape) {
    shape.drawable = !shape.batches.empty();
    shape.lit = shape.model && !shape.model->desc().lights.empty();
    shape.levelled = false;
    for (std::size_t part = 0; part < shape.batches.size(); ++part) {
        shape.levelled |= !mesh_of(shape, part).desc().coarser.empty();
    }
    if (!shape.model) {
        const Mesh& mesh = mesh_of(shape, 0);
        shape.plain = true;
        shape.sphere = mesh.sphere();
        shape.box = mesh.bounds();
        return;
    }
    const ModelDesc& model = shape.model->desc();
    const bool rigid = model.joints.empty() && model.morph_weights.empty();
    shape.plain = is_plain(model);
    shape.sphere = shape.bounds.at_rest(*shape.model);
    shape.box = rigid ? rigid_box(model) : shape.sphere.box();
}

PoseSubject Catalog::subject(std::uint32_t shape) {
    if (!shapes_[shape].model) {
        return {.mesh = &mesh_of(shapes_[shape], 0)};
    }
    const std::uint32_t base = shapes_[shape].base;
    return {.model = shapes_[shape].model.get(),
            .bounds = &shapes_[base == no_index ? shape : base].bounds};
}

void Catalog::replace_mesh(std::uint32_t slot, MeshRef mesh) {
    meshes[slot] = std::move(mesh);
    replaced_meshes_.push_back(slot);
    order_changed = true;
}

bool Catalog::mark_outdated_shapes() {
    if (replaced_meshes_.empty()) {
        return false;
    }
    std::ranges::sort(replaced_meshes_);
    // A model's meshes have no handles, so only lone shapes can be affected.
    for (std::uint32_t index = 0; index < batches_.size(); ++index) {
        const Batch& batch = batches_[index];
        if (batch.lone_shape != no_index &&
            std::ranges::binary_search(replaced_meshes_, batch.mesh)) {
            measure(shapes_[batch.lone_shape]);
            shapes_[batch.lone_shape].outdated = true;
        }
    }
    replaced_meshes_.clear();
    return true;
}

void Catalog::clear_outdated_marks() {
    for (std::uint32_t index = 0; index < shapes_.size(); ++index) {
        shapes_[index].outdated = false;
    }
}

void Catalog::collect() {
    std::ranges::sort(unused_shapes_);
    const auto repeats = std::ranges::unique(unused_shapes_);
    unused_shapes_.erase(repeats.begin(), repeats.end());
    // Variants go first, since one may be the last user of its model's shape.
    for (std::uint32_t& index : unused_shapes_) {
        if (const Shape& shape = shapes_[index]; shape.users == 0 && shape.base != no_index) {
            --shapes_[shape.base].users;
            drop(std::exchange(index, shape.base));
        }
    }
    std::erase_if(unused_shapes_, [&](std::uint32_t index) {
        Shape& shape = shapes_[index];
        const bool exists = shape.model_version || !shape.batches.empty();
        if (shape.users > 0 || !exists) {
            return true;
        }
        // Edits to a model's materials must outlast its objects, for as long as it can be spawned.
        if (shape.model && has_edits(shape)) {
            shape.idle_model = std::exchange(shape.model, nullptr);
        }
        if (!shape.model && !shape.idle_model.expired()) {
            return false;
        }
        drop(index);
        return true;
    });
}

bool Catalog::has_edits(const Shape& shape) const {
    return !std::ranges::equal(
        shape.batches, shape.model->desc().parts, [&](std::uint32_t batch, const Part& part) {
            return materials[batches_[batch].material].version() == part.material.version();
        });
}

void Catalog::drop(std::uint32_t index) {
    const Shape& shape = shapes_[index];
    if (shape.model_version) {
        shape_by_model_.erase(shape.model_version.value);
    } else if (shape.base == no_index) {
        batches_[shape.batches[0]].lone_shape = no_index;
    }
    for (const std::uint32_t batch : shape.batches) {
        release_batch(batch);
    }
    shapes_.remove(index);
    order_changed = true;
}

void Catalog::release_batch(std::uint32_t batch) {
    if (--batches_[batch].users == 0) {
        batch_by_slots_.erase(slot_pair(batches_[batch].mesh, batches_[batch].material));
        meshes.release(batches_[batch].mesh);
        materials.release(batches_[batch].material);
        batches_.remove(batch);
    }
}

} // namespace stillframe
