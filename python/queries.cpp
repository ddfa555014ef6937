#include "arrays.hpp"
#include "keywords.hpp"
#include "topics.hpp"

#include <limits>

namespace stillframe::python {
namespace {

Query read_query(Keywords& keywords) {
    Query query;
    keywords.read("layers", query.layers);
    keywords.read("ignore", query.ignored);
    keywords.choose("against", query.against, {"triangles", "bounds"});
    keywords.finish();
    return query;
}

template <class Scalar, class Field>
py::array column_of(const std::vector<RayHit>& hits, Field RayHit::* field, const Shape& batch,
                    const Shape& one = {}) {
    std::vector<Field> column(hits.size());
    std::ranges::transform(hits, column.begin(), field);
    return array_of<Scalar>(column.data(), batch, one);
}

py::dict hits_as_arrays(const std::vector<RayHit>& hits, const Shape& batch) {
    std::vector<ObjectId> objects;
    std::vector<std::uint32_t> labels;
    for (const RayHit& hit : hits) {
        objects.push_back(hit.object);
        labels.push_back(static_cast<std::uint32_t>(hit.user_data));
    }
    py::dict arrays;
    arrays["distance"] = column_of<double>(hits, &RayHit::distance, batch);
    arrays["position"] = column_of<double>(hits, &RayHit::position, batch, {3});
    arrays["normal"] = column_of<float>(hits, &RayHit::normal, batch, {3});
    arrays["object"] = handle_array(objects, batch);
    arrays["label"] = array_of<std::uint32_t>(labels.data(), batch);
    arrays["part"] = column_of<std::int32_t>(hits, &RayHit::part, batch);
    arrays["triangle"] = column_of<std::int32_t>(hits, &RayHit::triangle, batch);
    return arrays;
}

py::dict cast_rays(BoundScene& self, const py::object& origins, const py::object& directions,
                   const py::kwargs& arguments) {
    const Value from("origins", origins);
    const Value along("directions", directions);
    const Shape batch = batch_of_vectors(from, along);
    Keywords keywords(arguments);
    double length = Box::infinity;
    keywords.read("length", length);
    const Query query = read_query(keywords);

    const RayHit miss{.part = no_index,
                      .distance = Box::infinity,
                      .position = glm::dvec3(std::numeric_limits<double>::quiet_NaN())};
    std::vector<RayHit> hits;
    {
        const auto turn = self.turn();
        const std::vector<glm::dvec3> starts = from.each<glm::dvec3>(batch);
        const std::vector<glm::dvec3> ways = along.each<glm::dvec3>(batch);
        for (std::size_t i = 0; i < starts.size(); ++i) {
            hits.push_back(
                must(turn->scene.cast_ray({starts[i], ways[i], length}, query)).value_or(miss));
        }
    }
    return hits_as_arrays(hits, batch);
}

py::array overlapping(BoundScene& self, const py::object& center, const py::object& radius,
                      const py::kwargs& arguments) {
    const Sphere sphere{Value("center", center).as<glm::dvec3>(),
                        Value("radius", radius).as<double>()};
    Keywords keywords(arguments);
    const Query query = read_query(keywords);
    const std::vector<ObjectId> found = must(self.turn()->scene.overlapping(sphere, query));
    return handle_array(found, {std::ssize(found)});
}

} // namespace

void bind_queries(SceneClass& scene) {
    scene.def(
        "cast_rays", cast_rays, py::arg("origins"), py::arg("directions"),
        R"(Finds each ray's nearest hit, with no renderer. Either array may be a single vector.

It gives a dict of arrays: 'distance' (inf for a miss), 'position' (NaN), 'normal' (0), 'object'
(-1), 'label' (0), 'part' (-1) and 'triangle' (-1).

length=inf: how far the rays go, in metres.
layers=0xffffffff: only objects that share a bit with this mask are found.
ignore: an object that is not found, and nor are its descendants.
against='triangles': or 'bounds', a box around each part.)");
    scene.def("overlapping", overlapping, py::arg("center"), py::arg("radius"),
              "The objects that touch a sphere. It takes cast_rays's layers, ignore and against.");
}

} // namespace stillframe::python
