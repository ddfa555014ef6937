#include "town/workshop.hpp"

#include "town/finishes.hpp"

#include <glm/gtc/quaternion.hpp>

namespace stillframe::app {
namespace {

Box box_around(const MeshDesc& mesh) {
    Box box;
    for (const glm::vec3& position : mesh.positions) {
        box.add(glm::dvec3(position));
    }
    return box;
}

} // namespace

Workshop::Workshop() {
    for (std::size_t finish = 0; finish < finish_count; ++finish) {
        materials_[finish] = keep(finish_material(static_cast<Finish>(finish)));
    }
}

std::vector<Part> Workshop::parts(const std::string& name, const Thresholds& thresholds,
                                  const Shape& shape) {
    std::vector<Sculpt> levels(thresholds.size() + 1);
    for (std::size_t level = 0; level < levels.size(); ++level) {
        shape(levels[level], static_cast<int>(level));
    }
    Box whole;
    for (std::size_t finish = 0; finish < finish_count; ++finish) {
        whole.add(box_around(levels[0].mesh(static_cast<Finish>(finish))));
    }

    std::vector<Part> made;
    for (std::size_t index = 0; index < finish_count; ++index) {
        const auto finish = static_cast<Finish>(index);
        MeshDesc finest = levels[0].mesh(finish);
        if (finest.positions.empty()) {
            continue;
        }
        // Each part is judged by its own size, and all should change level together.
        const auto share =
            static_cast<float>(glm::length(box_around(finest).size()) / glm::length(whole.size()));
        for (std::size_t level = 1; level < levels.size(); ++level) {
            if (const MeshDesc& coarse = levels[level].mesh(finish); !coarse.positions.empty()) {
                finest.coarser.push_back(
                    {keep(Mesh::create(coarse)), thresholds[level - 1] * share});
            }
        }
        finest.name = name;
        made.push_back({name, keep(Mesh::create(std::move(finest))), materials_[index]});
    }
    return made;
}

ModelRef Workshop::model(const std::string& name, const Thresholds& thresholds,
                         const Shape& shape) {
    return keep(Model::create({.name = name, .parts = parts(name, thresholds, shape)}));
}

ModelRef Workshop::model(const std::string& name, const Sculpt& sculpt) {
    return model(name, {}, [&](Sculpt& only, int /*level*/) { only = sculpt; });
}

Transform placed(const glm::dvec3& position, float yaw, float scale) {
    return {position, yaw_rotation(yaw), glm::vec3{scale}};
}

Transform within(const Transform& outer, const Transform& inner) {
    return {Affine(outer).apply(inner.position), outer.rotation * inner.rotation,
            outer.scale * inner.scale};
}

} // namespace stillframe::app
