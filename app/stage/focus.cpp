#include "stage/focus.hpp"

#include <algorithm>

namespace stillframe::app {
namespace {

double diagonal_of(const Box& box) {
    return box.empty() ? 0 : glm::length(box.size());
}

double bulk_of(const Box& box) {
    return diagonal_of(box) * diagonal_of(box);
}

bool is_flat(const Box& box) {
    return box.size().y < 0.05 * std::min(box.size().x, box.size().z);
}

/// Around the main body of the boxes, which ends at a gap many times as wide as itself. The more
/// of the bulk lies beyond a gap, the wider that must be.
Box main_body(std::vector<Box> boxes) {
    std::erase_if(boxes, [](const Box& box) { return box.empty(); });
    double total = 0;
    for (const Box& box : boxes) {
        total += bulk_of(box);
    }
    // The median of each axis alone may be a point in empty space, so the body starts from the
    // box that is nearest to it.
    glm::dvec3 middle{0};
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        std::ranges::sort(boxes, {}, [&](const Box& box) { return box.center()[axis]; });
        double passed = 0;
        for (auto box = boxes.begin(); box != boxes.end() && passed <= total / 2; ++box) {
            middle[axis] = box->center()[axis];
            passed += bulk_of(*box);
        }
    }
    const auto distance_of = [&](const Box& box) {
        return glm::distance(middle, glm::clamp(middle, box.min, box.max));
    };
    if (!boxes.empty()) {
        middle = std::ranges::min(boxes, {}, distance_of).center();
    }
    std::ranges::sort(boxes, {}, distance_of);

    Box body;
    double bulk = 0;
    for (const Box& box : boxes) {
        const double gap = bulk > 0 ? distance_of(box) / diagonal_of(body) : 0;
        if ((gap > 10 && bulk >= 0.99 * total) || (gap > 100 && bulk >= 0.5 * total)) {
            break;
        }
        body.add(box);
        bulk += bulk_of(box);
    }
    return body;
}

} // namespace

Box bounds_without_strays(const Mesh& mesh) {
    const MeshDesc& desc = mesh.desc();
    if (desc.topology != Topology::Triangles || desc.indices.empty()) {
        return mesh.bounds();
    }
    // Nearly every mesh soon shows that its triangles fill too much of its box to leave such a gap.
    const double enough = bulk_of(mesh.bounds()) / 100;
    std::vector<Box> triangles;
    double bulk = 0;
    for (std::size_t first = 0; first < desc.indices.size() && bulk < enough; first += 3) {
        Box& box = triangles.emplace_back();
        for (const std::uint32_t vertex : std::span(desc.indices).subspan(first, 3)) {
            box.add(glm::dvec3(desc.positions[vertex]));
        }
        bulk += bulk_of(box);
    }
    return bulk < enough ? main_body(std::move(triangles)) : mesh.bounds();
}

std::vector<bool> choose_subject(std::span<const Box> parts) {
    const Box body = main_body({parts.begin(), parts.end()});
    std::vector<bool> chosen(parts.size());
    const auto choose = [&](const auto& is_wanted) {
        Box all;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            chosen[i] =
                body.contains(parts[i].min) && body.contains(parts[i].max) && is_wanted(parts[i]);
            all.add(chosen[i] ? parts[i] : Box{});
        }
        return all;
    };
    const Box upright = choose([](const Box& box) { return !is_flat(box); });
    if (!upright.empty() && 4 * diagonal_of(upright) < diagonal_of(body)) {
        return chosen;
    }
    // What is itself flat, such as a rug, has to be far smaller than the ground to be the subject.
    const auto is_tiny = [&](const Box& box) { return 50 * diagonal_of(box) < diagonal_of(body); };
    if (const Box tiny = upright.empty() ? choose(is_tiny) : Box{};
        tiny.empty() || !is_tiny(tiny)) {
        choose([](const Box& /*box*/) { return true; });
    }
    return chosen;
}

} // namespace stillframe::app
