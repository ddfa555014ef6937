#pragma once

// The exact tests of each kind of query.

#include <stillframe/scene/queries.hpp>

#include "scene/queries/reach.hpp"

#include <vector>

namespace stillframe {

/// Its corners are in the world's axes, relative to the origin of a probe's reach.
using Triangle = std::array<glm::dvec3, 3>;

/// What a query looks for, and what it has found.
class Probe {
public:
    Probe(const Reach& whole, double sweep) : reach(whole), length(sweep) {}
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;

    const Reach reach;
    double length; ///< Of the reach. Nothing beyond it matters any more.
    /// The object, part and triangle that are being tested.
    RayHit subject;

    /// Whether there is no more to learn of the subject's object.
    [[nodiscard]] virtual bool is_done_with_object() const = 0;
    virtual void test(const Triangle& triangle) = 0;
    /// The subject is a solid that holds the origin.
    virtual void start_inside() = 0;

protected:
    ~Probe() = default;
};

class RayProbe final : public Probe {
public:
    /// The ray's direction has unit length.
    explicit RayProbe(const Ray& ray);

    std::optional<RayHit> nearest;

    [[nodiscard]] bool is_done_with_object() const override { return false; }
    void test(const Triangle& triangle) override;
    void start_inside() override { hit(0.0, -reach.direction); }

private:
    void hit(double distance, const glm::dvec3& normal);
};

class OverlapProbe final : public Probe {
public:
    explicit OverlapProbe(const Sphere& sphere);
    explicit OverlapProbe(const Box& box);

    std::vector<ObjectId> found; ///< An object whose parts lie in several cells may be repeated.

    [[nodiscard]] bool is_done_with_object() const override {
        return !found.empty() && found.back() == subject.object;
    }
    void test(const Triangle& triangle) override;
    void start_inside() override { found.push_back(subject.object); }

private:
    std::optional<double> radius_; ///< For a sphere.
    glm::dvec3 half_box_{0.0};
};

} // namespace stillframe
