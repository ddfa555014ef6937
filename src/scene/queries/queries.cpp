// The queries of `Scene`, and what they check.

#include <stillframe/scene/scene.hpp>

#include "scene/edits/checks.hpp"
#include "scene/queries/item_search.hpp"

namespace stillframe {
namespace {

Result<> check_place(const glm::dvec3& point, std::string_view name) {
    if (!is_finite(point)) {
        return fail(ErrorCode::NotFinite, "{} has NaN or infinity", name);
    }
    if (glm::length(point) > max_magnitude) {
        return fail(ErrorCode::OutOfRange, "{} is beyond {}", name, max_magnitude);
    }
    return {};
}

/// The same ray, with a direction of unit length.
Result<Ray> checked_ray(Ray ray) {
    STILLFRAME_TRY(check_place(ray.origin, "the ray's origin"));
    if (!is_finite(ray.direction)) {
        return fail(ErrorCode::NotFinite, "the ray's direction has NaN or infinity");
    }
    const glm::dvec3 size = magnitudes(ray.direction);
    const double longest = std::max({size.x, size.y, size.z});
    if (longest == 0.0) {
        return fail(ErrorCode::InvalidArgument, "the ray's direction is zero");
    }
    if (!(ray.length >= 0.0)) {
        return fail(std::isnan(ray.length) ? ErrorCode::NotFinite : ErrorCode::InvalidArgument,
                    "the ray's length is {}: it must be zero or more", ray.length);
    }
    ray.direction = glm::normalize(ray.direction / longest);
    return ray;
}

Result<> run_query(World& world, const Query& query, Probe& probe) {
    return or_out_of_memory([&]() -> Result<> {
        STILLFRAME_TRY(check_editable(world));
        if (query.ignored && !world.objects.contains(query.ignored)) {
            return stale("the object to ignore, object", query.ignored.index);
        }
        world.catch_up();
        search_items(world, query, probe);
        return {};
    });
}

template <class Solid>
Result<std::vector<ObjectId>> objects_touching(World& world, const Solid& solid,
                                               const Query& query) {
    OverlapProbe probe(solid);
    STILLFRAME_TRY(run_query(world, query, probe));
    std::ranges::sort(probe.found, {}, &ObjectId::index);
    probe.found.erase(std::ranges::unique(probe.found).begin(), probe.found.end());
    return std::move(probe.found);
}

} // namespace

Result<std::optional<RayHit>> Scene::cast_ray(const Ray& ray, const Query& query) {
    return checked_ray(ray).and_then([&](const Ray& checked) {
        RayProbe probe(checked);
        return run_query(*world_, query, probe).map([&] { return probe.nearest; });
    });
}

Result<std::vector<ObjectId>> Scene::overlapping(const Sphere& sphere, const Query& query) {
    STILLFRAME_TRY(check_place(sphere.center, "the sphere's centre"));
    STILLFRAME_TRY(check_place({sphere.radius, 0, 0}, "the sphere's radius"));
    return sphere.empty() ? std::vector<ObjectId>{} : objects_touching(*world_, sphere, query);
}

Result<std::vector<ObjectId>> Scene::overlapping(const Box& box, const Query& query) {
    if (box == Box{}) {
        return std::vector<ObjectId>{};
    }
    STILLFRAME_TRY(check_place(box.min, "the box's least corner"));
    STILLFRAME_TRY(check_place(box.max, "the box's greatest corner"));
    return box.empty() ? std::vector<ObjectId>{} : objects_touching(*world_, box, query);
}

} // namespace stillframe
