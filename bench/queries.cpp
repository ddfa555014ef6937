// Microseconds for one ray cast or overlap, in scenes of growing size and the same density.
//
// Each query starts somewhere new, so a large scene's are answered from cold memory.

#include "ordinary/assets.hpp"
#include "random.hpp"

#include <stillframe/base/distribution.hpp>
#include <stillframe/scene/scene.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cmath>
#include <functional>

namespace stillframe::bench {
namespace {

constexpr double spacing = 6.0;

struct Field {
    Scene scene;
    double side = 0.0;

    [[nodiscard]] glm::dvec3 place(std::uint32_t key) const {
        return {side * uniform(key, 0), 0.0, side * uniform(key, 1)};
    }
    [[nodiscard]] Ray level_ray(std::uint32_t key) const {
        const double angle = 7 * uniform(key, 2);
        return {place(key) + glm::dvec3{0, 0.2 + uniform(key, 3), 0},
                {std::cos(angle), 0.0, std::sin(angle)},
                50.0};
    }
};

enum class Crowd : std::uint8_t { Still, Moving, Posed };

Field make_field(Crowd crowd, std::uint32_t count) {
    Field field{.side = spacing * std::sqrt(count)};
    std::array<ModelRef, 8> models;
    for (std::uint32_t key = 0; key < models.size(); ++key) {
        models[key] = crowd == Crowd::Posed ? make_walker(key).model
                                            : make_building(key, 1 + key % 3, 1.5F).model;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        const Transform place{field.place(~i), glm::angleAxis(float(i), glm::vec3{0, 1, 0})};
        const ObjectId id = must(field.scene.create(
            {.appearance = {models[i % models.size()]},
             .transform = place,
             .mobility = crowd == Crowd::Still ? Mobility::Still : Mobility::Moving}));
        if (crowd != Crowd::Still) {
            must(field.scene.set_transform(id, place));
        }
        if (crowd == Crowd::Posed) {
            must(field.scene.set_animation(id, {{0, uniform(i, 4)}}));
        }
    }
    return field;
}

/// One mesh of about that many triangles, which rays from the middle of the field all hit.
Field make_dome(std::uint32_t triangles) {
    Field field{.side = 10.0};
    const auto rings = static_cast<std::uint32_t>(std::sqrt(triangles / 4));
    const MeshRef dome = must(Mesh::create(lump({5, 0, 5}, glm::vec3{40}, rings)));
    must(field.scene.spawn(must(Model::create({.parts = {{.mesh = dome}}}))));
    return field;
}

/// It gives whether it found anything.
using Ask = std::function<bool(Field&, std::uint32_t key)>;

/// The fields take turns, so that a change in the machine's pace meets them all.
void measure(std::string_view name, std::span<Field> fields, std::uint32_t queries,
             const Ask& ask) {
    constexpr std::uint32_t warm_rounds = 3;
    constexpr std::uint32_t rounds = 12;
    std::vector<Distribution> microseconds(fields.size());
    std::vector<std::size_t> found(fields.size());
    for (std::uint32_t round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            for (std::uint32_t key = round * queries; key < (round + 1) * queries; ++key) {
                found[i] += ask(fields[i], key) ? 1 : 0;
            }
            const std::chrono::duration<double, std::micro> took =
                std::chrono::steady_clock::now() - start;
            if (round >= warm_rounds) {
                microseconds[i].add(took.count() / queries);
            }
        }
    }
    fmt::print("  {:<22}", name);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        fmt::print("{:9.2f} ({:3}% find)", microseconds[i].p50(),
                   100 * found[i] / rounds / queries);
    }
    fmt::print("\n");
}

void measure_all(std::string_view title, std::span<Field> fields, std::uint32_t queries) {
    fmt::print("{}\n", title);
    for (const Against against : {Against::Triangles, Against::Bounds}) {
        const std::string_view kind = against == Against::Bounds ? "bounds" : "triangles";
        measure(fmt::format("ray, {}", kind), fields, queries,
                [&](Field& field, std::uint32_t key) {
                    return must(field.scene.cast_ray(field.level_ray(key), {.against = against}))
                        .has_value();
                });
        measure(fmt::format("sphere, {}", kind), fields, queries,
                [&](Field& field, std::uint32_t key) {
                    const Sphere blast{field.place(key), 3.0};
                    return !must(field.scene.overlapping(blast, {.against = against})).empty();
                });
    }
}

void measure_crowd(std::string_view kind, Crowd crowd, std::initializer_list<std::uint32_t> counts,
                   std::uint32_t queries) {
    std::vector<Field> fields;
    for (const std::uint32_t count : counts) {
        fields.push_back(make_field(crowd, count));
    }
    measure_all(fmt::format("{} objects: {}", kind, fmt::join(counts, ", ")), fields, queries);
}

} // namespace
} // namespace stillframe::bench

int main() try {
    using namespace stillframe::bench;
    measure_crowd("Still", Crowd::Still, {10'000, 100'000, 1'000'000}, 10'000);
    measure_crowd("Moving", Crowd::Moving, {1'000, 10'000, 100'000}, 1'000);
    measure_crowd("Posed", Crowd::Posed, {300, 3'000}, 500);
    std::array domes{make_dome(10'000), make_dome(100'000), make_dome(1'000'000)};
    measure_all("Triangles in one mesh: 10000, 100000, 1000000", domes, 5'000);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
