#include "extract/model/query_check.hpp"

#include "support/results.hpp"

#include <set>

namespace stillframe::test {
namespace {

using Corners = std::array<glm::dvec3, 3>;

struct Face {
    const ListedObject* object;
    std::uint32_t part;
    std::uint32_t number;
    Corners corners;
    double slack; ///< How far the library may have it from here.
};

double distance_to_edges(const glm::dvec3& point, const Corners& corners) {
    double least = Box::infinity;
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 edge = corners[(i + 1) % 3] - corners[i];
        const double share = glm::dot(point - corners[i], edge) / (glm::dot(edge, edge) + 1e-300);
        least = std::min(least,
                         distance_between(point, corners[i] + edge * std::clamp(share, 0.0, 1.0)));
    }
    return least;
}

/// How far along the line it meets the triangle, if it does.
std::optional<double> crossing(const glm::dvec3& from, const glm::dvec3& along, const Corners& of) {
    const glm::dvec3 solved =
        glm::inverse(glm::dmat3{of[1] - of[0], of[2] - of[0], -along}) * (from - of[0]);
    const bool meets = solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1;
    return meets ? std::optional(solved.z) : std::nullopt;
}

glm::dvec3 normal_of(const Corners& corners) {
    return glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
}

double distance_to(const glm::dvec3& point, const Corners& corners) {
    return std::min(distance_to_edges(point, corners),
                    std::abs(crossing(point, normal_of(corners), corners).value_or(Box::infinity)));
}

/// Whether anything is left when it is clipped to the box.
bool survives(const Corners& corners, const glm::dvec3& center, const glm::dvec3& half) {
    std::vector<glm::dvec3> polygon(corners.begin(), corners.end());
    for (int side = 0; side < 6 && !polygon.empty(); ++side) {
        const auto depth = [&](const glm::dvec3& point) {
            return half[side / 2] - (point[side / 2] - center[side / 2]) * (side % 2 ? 1 : -1);
        };
        std::vector<glm::dvec3> kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const glm::dvec3 from = polygon[i];
            const glm::dvec3 to = polygon[(i + 1) % polygon.size()];
            if (depth(from) >= 0) {
                kept.push_back(from);
            }
            if ((depth(from) >= 0) != (depth(to) >= 0)) {
                kept.push_back(glm::mix(from, to, depth(from) / (depth(from) - depth(to))));
            }
        }
        polygon = kept;
    }
    return !polygon.empty();
}

class QueryCheck {
public:
    QueryCheck(Editor& editor, const Query& query, Coverage& coverage)
        : scene_(editor.scene), query_(query), coverage_(coverage) {
        const ShownScene shown(editor.list, 1.0F);
        for (const ShownPart& part : shown.parts) {
            const ListedObject& object = *shown.objects[part.object].listed;
            bool is_wanted = object.settings.visible && (object.settings.layers & query.layers);
            for (const ListedObject* above = &object; above; above = above->parent) {
                is_wanted &= above->id != query.ignored;
            }
            if (is_wanted && part.mesh->host_handle()) {
                boxed_.insert(object.id.index);
            } else if (is_wanted) {
                add_faces(object, part);
            }
        }
    }

    std::vector<Face> faces;

    void check(const Ray& ray) {
        const std::optional hit = ok(scene_.cast_ray(ray, query_));
        const double reached = hit ? hit->distance : ray.length;
        bool is_explained = !hit || boxed_.contains(hit->object.index);
        for (const Face& face : faces) {
            if (hit && face.object->id == hit->object && face.part == hit->part &&
                face.number == hit->triangle) {
                is_explained =
                    distance_to(ray.origin + ray.direction * reached, face.corners) <= face.slack &&
                    reached <= ray.length;
            }
            if (const std::optional along = crossing(ray.origin, ray.direction, face.corners)) {
                const double slack =
                    face.slack / std::abs(glm::dot(normal_of(face.corners), ray.direction));
                require(
                    !(*along > slack && *along < reached - slack &&
                      distance_to_edges(ray.origin + ray.direction * *along, face.corners) > slack),
                    "a ray passes through", face);
            }
        }
        if (!is_explained) {
            throw std::runtime_error(fmt::format("a ray hits nothing real in object {}, at {}",
                                                 hit->object.index, text_of(hit->position)));
        }
        const std::optional boxed = ok(scene_.cast_ray(ray, against_bounds()));
        if (hit && !(boxed && boxed->distance <= reached * 1.001 + 0.1)) {
            throw std::runtime_error("a ray hits a triangle before it hits any bounds");
        }
        coverage_.ray_hits += hit ? 1 : 0;
    }

    /// `touches(face, growth)` tests a face against the solid, grown by that much.
    template <class Solid, class Touches>
    void check(const Solid& solid, const Touches& touches) {
        const std::vector found = ok(scene_.overlapping(solid, query_));
        const std::vector boxed = ok(scene_.overlapping(solid, against_bounds()));
        std::set<std::uint32_t> possible = boxed_;
        for (const Face& face : faces) {
            if (touches(face, face.slack)) {
                possible.insert(face.object->id.index);
                require(!touches(face, -face.slack) ||
                            (std::ranges::count(found, face.object->id) == 1 &&
                             std::ranges::count(boxed, face.object->id) == 1),
                        "an overlap leaves out", face);
            }
        }
        for (const ObjectId id : found) {
            if (!possible.contains(id.index)) {
                throw std::runtime_error(fmt::format("object {} overlaps nothing", id.index));
            }
        }
        coverage_.overlaps += found.size();
    }

private:
    void add_faces(const ListedObject& object, const ShownPart& part) {
        const std::uint32_t* corner = part.mesh->desc().indices.data();
        for (std::uint32_t i = 0; i < part.mesh->triangle_count(); ++i, corner += 3) {
            faces.push_back(
                {&object,
                 part.part,
                 i,
                 {part.points[corner[0]], part.points[corner[1]], part.points[corner[2]]},
                 2 * part.world.tolerance + 0.01 * part.world.stretch});
        }
    }

    [[nodiscard]] Query against_bounds() const {
        return {query_.layers, Against::Bounds, query_.ignored};
    }

    static void require(bool holds, std::string_view otherwise, const Face& face) {
        if (!holds) {
            throw std::runtime_error(fmt::format("{} triangle {} of part {} of {}", otherwise,
                                                 face.number, face.part,
                                                 description_of(*face.object)));
        }
    }

    Scene& scene_;
    Query query_;
    Coverage& coverage_;
    std::set<std::uint32_t> boxed_; ///< The objects with a host's mesh, which has no triangles.
};

} // namespace

void check_queries(Editor& editor, Dice dice, Coverage& coverage) {
    editor.note("queries");
    QueryCheck check(editor,
                     {.layers = dice.one_in(3) ? 1 + dice.below(7) : ~0U,
                      .ignored = dice.one_in(3) ? one_of(dice, editor.list)->id : ObjectId{}},
                     coverage);
    if (check.faces.empty()) {
        return;
    }
    const auto heading = [&] { return glm::normalize(glm::dvec3(dice.rotation() * glm::vec3{1})); };
    const auto on_a_face = [&] {
        const Corners& corners = one_of(dice, check.faces).corners;
        return (corners[0] + corners[1] + corners[2]) / 3.0;
    };
    for (const double back : {0.5, 300.0}) {
        const glm::dvec3 direction = heading();
        check.check(Ray{on_a_face() - direction * back, direction,
                        dice.one_in(2) ? Box::infinity : back * dice.between(0.5F, 2)});
    }
    const glm::dvec3 center = on_a_face() + heading();
    if (const double size = dice.between(0, dice.one_in(3) ? 30 : 2); dice.one_in(2)) {
        check.check(Sphere{center, size}, [&](const Face& face, double growth) {
            return distance_to(center, face.corners) <= size + growth;
        });
    } else {
        const glm::dvec3 half = glm::abs(heading()) * size;
        check.check(Box{center - half, center + half}, [&](const Face& face, double growth) {
            return survives(face.corners, center, half + growth);
        });
    }
}

} // namespace stillframe::test
