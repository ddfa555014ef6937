#include "scene/resources/shape_table.hpp"

#include "base/rollback.hpp"

#include <map>

namespace stillframe {
namespace {

/// Slots for a model's resources, one for each version. The model's batches take them over.
template <class Table>
class BorrowedSlots {
public:
    explicit BorrowedSlots(Table& table) : table_(table) {}
    BorrowedSlots(const BorrowedSlots&) = delete;
    BorrowedSlots& operator=(const BorrowedSlots&) = delete;
    ~BorrowedSlots() {
        for (const auto& [version, slot] : slots_) {
            if (slot != no_index) {
                table_.release(slot);
            }
        }
    }

    template <class Value>
    std::uint32_t slot_of(Version version, const Value& value) {
        std::uint32_t& slot = slots_.try_emplace(version, no_index).first->second;
        if (slot == no_index) {
            slot = table_.add(value, false);
        }
        return slot;
    }

private:
    Table& table_;
    std::map<Version, std::uint32_t> slots_;
};

/// All but its keys, and what depends on them.
Shape shape_of(Shape::Compiled& compiled) {
    const ModelDesc& model = compiled.model->desc();
    const Sphere sphere = compiled.at_rest = compiled.bounds.at_rest(*compiled.model);
    Shape shape{.records = compiled.parts.records.data(),
                .part_count = static_cast<std::uint32_t>(model.parts.size()),
                .separate = compiled.parts.separate,
                .deforms = compiled.parts.deforms,
                .has_lights = !model.lights.empty(),
                .compiled = &compiled};
    for (const PartRecord& record : compiled.parts.records) {
        const Mesh& mesh = *model.parts[record.part].mesh;
        const double apart =
            glm::distance(record.offset.apply(mesh.sphere().center), sphere.center);
        shape.spread = std::max(shape.spread, static_cast<float>(apart / sphere.radius));
        shape.has_levels |= !mesh.desc().coarser.empty();
    }
    shape.many_keys.resize(shape.part_count > 1 ? shape.part_count : 0);
    return shape;
}

} // namespace

std::uint32_t ShapeTable::acquire(const Appearance& appearance) {
    if (!appearance.model && !appearance.mesh) {
        return no_index;
    }
    const std::uint32_t shape =
        appearance.model ? shape_of_model(appearance.model)
                         : shape_of_pair(appearance.mesh.index, appearance.material.index);
    ++shapes_[shape].users;
    return shape;
}

std::uint32_t ShapeTable::acquire_variant(std::uint32_t shape, std::uint32_t part,
                                          std::uint32_t material) {
    const std::uint32_t record = shapes_[shape].record_of(part);
    const std::uint32_t mesh = batches_.batch_of(shapes_[shape].keys()[record]).mesh;
    if (shapes_[shape].compiled == nullptr) {
        return acquire({.mesh = {mesh}, .material = {material}});
    }
    const std::uint32_t batch = batches_.acquire(mesh, material);
    Rollback acquired([&] { batches_.release(batch); });
    if (const std::uint32_t base = shape; shapes_[base].base == no_index) {
        Shape variant = shape_of(*shapes_[base].compiled);
        variant.base = base;
        variant.is_restless = shapes_[base].is_restless;
        reserve_one();
        for (std::uint32_t each = 0; each < variant.part_count; ++each) {
            variant.key(each) = shapes_[base].key(each);
            batches_.retain(batches_.level(variant.key(each)).batch);
        }
        shape = add(std::move(variant));
        ++shapes_[base].users;
    }
    acquired.commit();
    const DrawKey old = std::exchange(shapes_[shape].key(record), batches_[batch].first_key);
    batches_.release(batches_.level(old).batch);
    summarise(shape);
    ++shapes_[shape].users;
    return shape;
}

void ShapeTable::release(std::uint32_t shape) {
    while (shape != no_index && --shapes_[shape].users == 0) {
        if (const auto& owned = shapes_[shape].owned; owned && owned->model.use_count() > 1) {
            unused_models_.add(shape);
            return;
        }
        drop(std::exchange(shape, shapes_[shape].base));
    }
}

std::uint32_t ShapeTable::shape_of_pair(std::uint32_t mesh, std::uint32_t material) {
    if (const std::uint32_t batch = batches_.find(mesh, material);
        batch != no_index && batches_[batch].lone_shape != no_index) [[likely]] {
        return batches_[batch].lone_shape;
    }
    Shape shape{.records = PartTable::of_lone_mesh().records.data(), .part_count = 1};
    reserve_one();
    const std::uint32_t batch = batches_.acquire(mesh, material);
    measure_lone(shape, batch);
    batches_.set_lone_shape(batch, add(std::move(shape)));
    return batches_[batch].lone_shape;
}

void ShapeTable::reserve_one() {
    shapes_.reserve_more(1);
    summaries_.resize(shapes_.size() + 1);
    unused_models_.reserve(shapes_.size() + 1);
}

std::uint32_t ShapeTable::add(Shape&& shape) {
    const std::uint32_t index = shapes_.add(std::move(shape));
    summarise(index);
    return index;
}

void ShapeTable::summarise(std::uint32_t shape) {
    Shape& whole = shapes_[shape];
    whole.margin = whole.posed_margin = 0.0F;
    for (std::uint32_t index = 0; index < whole.part_count; ++index) {
        const PartRecord& record = whole.records[index];
        if (const Level& level = batches_.level(whole.keys()[index]); level.margin > 0.0F) {
            whole.margin = std::max(whole.margin, level.margin * stretch_of(record.offset));
            if (record.mount != no_index && level.diameter > 0.0F) {
                whole.posed_margin =
                    std::max(whole.posed_margin, 2 * level.margin / level.diameter);
            }
        }
    }
    whole.sphere = CullSphere::around(whole.compiled != nullptr
                                          ? whole.compiled->at_rest
                                          : batches_.level(whole.only_key).finest->sphere());
    whole.sphere.radius += whole.margin;

    const bool is_bare = whole.part_count == 1 && !whole.records[0].has_offset && !whole.has_levels;
    summaries_[shape] = {whole.sphere, is_bare ? whole.only_key : no_index};
}

void ShapeTable::measure_lone(Shape& shape, std::uint32_t batch) const {
    shape.only_key = batches_[batch].first_key;
    shape.has_levels = batches_[batch].level_count > 1;
}

void ShapeTable::follow_mesh(std::uint32_t shape) {
    const Level& level = batches_.level(shapes_[shape].only_key);
    if (const std::uint32_t batch = level.batch;
        level.finest != batches_.meshes[batches_[batch].mesh].get()) {
        batches_.renumber(batch);
        measure_lone(shapes_[shape], batch);
        summarise(shape);
    }
}

void ShapeTable::follow_margins() {
    for (std::uint32_t index = 0; index < shapes_.size(); ++index) {
        if (const Shape& shape = shapes_[index]; shape.part_count > 0) {
            for (const DrawKey key : std::span(shape.keys(), shape.part_count)) {
                batches_.follow_material(key);
            }
            summarise(index);
        }
    }
}

std::uint32_t ShapeTable::shape_of_model(const ModelRef& model) {
    const auto known = shape_by_model_.find(model->version().value);
    if (known == shape_by_model_.end()) {
        return add_model(model);
    }
    if (ModelRef& held = shapes_[known->second].owned->model; !held) {
        held = model;
    }
    return known->second;
}

std::uint32_t ShapeTable::add_model(const ModelRef& model) {
    // A scene that is never prepared must not keep every model that it has ever shown.
    if (++models_since_collection_ > 32 + shape_by_model_.size() / 2) {
        collect();
    }
    auto compiled = std::make_unique<Shape::Compiled>(
        Shape::Compiled{.model = model, .version = model->version(), .parts = PartTable(*model)});
    Shape shape = shape_of(*compiled);
    shape.owned = std::move(compiled);

    BorrowedSlots mesh_slots(batches_.meshes);
    BorrowedSlots material_slots(batches_.materials);
    std::uint32_t acquired = 0;
    Rollback keys([&] {
        for (const DrawKey key : std::span(shape.keys(), acquired)) {
            batches_.release(batches_.level(key).batch);
        }
    });
    for (; acquired < shape.part_count; ++acquired) {
        const Part& part = model->desc().parts[shape.records[acquired].part];
        const std::uint32_t mesh = mesh_slots.slot_of(part.mesh->version(), part.mesh);
        const std::uint32_t batch =
            batches_.acquire(mesh, material_slots.slot_of(part.material.version(), part.material));
        shape.key(acquired) = batches_[batch].first_key;
    }
    reserve_one();
    std::uint32_t& listed = shape_by_model_[model->version().value];
    keys.commit();
    return listed = add(std::move(shape));
}

void ShapeTable::collect() {
    models_since_collection_ = 0;
    unused_models_.for_each([&](std::uint32_t index) {
        Shape& shape = shapes_[index];
        if (shape.users > 0) {
            unused_models_.remove(index);
            return;
        }
        // Edits to a model's materials must outlast its objects, for as long as it can be spawned.
        if (shape.owned->model && has_edits(shape)) {
            shape.owned->idle_model = std::exchange(shape.owned->model, nullptr);
        }
        if (shape.owned->model || shape.owned->idle_model.expired()) {
            drop(index);
        }
    });
}

bool ShapeTable::has_edits(const Shape& shape) const {
    for (std::uint32_t record = 0; record < shape.part_count; ++record) {
        const std::uint32_t slot = batches_.batch_of(shape.keys()[record]).material;
        const Part& part = shape.model()->desc().parts[shape.records[record].part];
        if (batches_.materials[slot].material.version() != part.material.version()) {
            return true;
        }
    }
    return false;
}

void ShapeTable::drop(std::uint32_t index) {
    const Shape& shape = shapes_[index];
    if (shape.owned) {
        shape_by_model_.erase(shape.owned->version.value);
        unused_models_.remove(index);
    } else if (shape.compiled == nullptr) {
        batches_.set_lone_shape(batches_.level(shape.only_key).batch, no_index);
    }
    for (const DrawKey key : std::span(shape.keys(), shape.part_count)) {
        batches_.release(batches_.level(key).batch);
    }
    shapes_.remove(index);
}

} // namespace stillframe
