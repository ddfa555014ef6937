#include "flat/reference.hpp"

#include "placing.hpp"
#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace stillframe::bench {
namespace {

/// In metres. Engines work in floats, up to 2 km from the origin.
constexpr double tolerance = 1e-3;

Affine rigid(const glm::dvec3& position, const glm::quat& rotation) {
    return {glm::mat3_cast(rotation), position};
}

bool nearly_equal(const Affine& a, const Affine& b) {
    double error = glm::distance(a.position, b.position);
    for (int column = 0; column < 3; ++column) {
        error += glm::distance(a.linear[column], b.linear[column]);
    }
    return error < tolerance;
}

std::vector<Affine> skinned(const Affine& world, const Skeleton& skeleton, const Motion& motion,
                            double time) {
    std::size_t k = 0;
    while (k + 2 < motion.times.size() && motion.times[k + 1] <= time) {
        ++k;
    }
    const float t = (float(time) - motion.times[k]) / (motion.times[k + 1] - motion.times[k]);

    std::vector<Affine> pose;
    std::vector<Affine> palette;
    for (std::size_t j = 0; j < skeleton.bones.size(); ++j) {
        const Bone& bone = skeleton.bones[j];
        const BoneKey& from = motion.keys[j][k];
        const BoneKey& to = motion.keys[j][k + 1];
        const Affine local = rigid(glm::mix(from.translation, to.translation, t),
                                   glm::slerp(from.rotation, to.rotation, t));
        pose.push_back((bone.parent == no_index ? world : pose[bone.parent]) * local);
        palette.push_back(pose.back() * Affine{glm::mat3(1.0F), -bone.bind_position});
    }
    return palette;
}

/// From the world to the space of a camera.
Affine view_of(const Transform& camera) {
    const glm::mat3 back = glm::transpose(glm::mat3_cast(camera.rotation));
    return {back, glm::dmat3(back) * -camera.position};
}

/// Whether an object's box, in a camera's space, reaches inside all six planes.
bool in_view(const Affine& box, double far_plane) {
    const double up = std::tan(lens::vertical_fov / 2);
    const double right = up * lens::aspect;
    const std::array<glm::dvec4, 6> planes{{{1, 0, -right, 0},
                                            {-1, 0, -right, 0},
                                            {0, 1, -up, 0},
                                            {0, -1, -up, 0},
                                            {0, 0, -1, -lens::near_plane},
                                            {0, 0, 1, far_plane}}};
    return std::ranges::all_of(planes, [&](const glm::dvec4& plane) {
        const glm::dvec3 normal{plane};
        const glm::dvec3 reach = glm::abs(normal * glm::dmat3(box.linear)) * double{half_extent};
        return glm::dot(normal, box.position) + plane.w + reach.x + reach.y + reach.z > tolerance;
    });
}

/// Every object's right matrices in one frame. A peer's draws do not say which object they are, so
/// an instance is recognised by its material, its mesh and its place.
class Truth {
public:
    Truth(const Workload& workload, std::span<const Object> objects, const Changes& changes)
        : changes_(changes) {
        for (std::uint32_t i = 0; i < objects.size(); ++i) {
            const Object& object = objects[i];
            const Affine local = rigid(object.transform.position, object.transform.rotation);
            worlds_.push_back(object.parent == no_index ? local : worlds_[object.parent] * local);
            if (!workload.skeletons.empty()) {
                const Skeleton& skeleton = workload.skeletons[workload.skeleton_of(object.mesh)];
                palettes_.push_back(skinned(worlds_[i], skeleton, skeleton.motions[object.motion],
                                            changes.motion_times[i]));
            }
            index_.emplace_back(Place{object.material, object.mesh, matrices(i)[0].position.x}, i);
        }
        std::sort(index_.begin(), index_.end());
    }

    /// Which objects a view draws.
    [[nodiscard]] std::vector<bool> identify(std::span<const Drawn> view) const {
        std::vector<bool> found(worlds_.size());
        for (const Drawn& drawn : view) {
            found[find(drawn, found)] = true;
            require(changes_.colors.empty() || drawn.color == changes_.colors[drawn.material],
                    "material {} has the wrong colour", drawn.material);
        }
        return found;
    }

    [[nodiscard]] std::vector<std::size_t> seen_from(const Transform& camera, double reach) const {
        const Affine view = view_of(camera);
        std::vector<std::size_t> seen;
        for (std::size_t i = 0; i < worlds_.size(); ++i) {
            if (in_view(view * worlds_[i], reach)) {
                seen.push_back(i);
            }
        }
        return seen;
    }

private:
    using Place = std::tuple<std::uint32_t, std::uint32_t, double>;

    [[nodiscard]] std::span<const Affine> matrices(std::uint32_t object) const {
        return palettes_.empty() ? std::span(&worlds_[object], 1) : std::span(palettes_[object]);
    }

    [[nodiscard]] std::uint32_t find(const Drawn& drawn, const std::vector<bool>& taken) const {
        const glm::dvec3 at = drawn.to_world.at(0).position;
        const Place first{drawn.material, drawn.mesh, at.x - tolerance};
        const Place last{drawn.material, drawn.mesh, at.x + tolerance};
        for (auto it = std::lower_bound(index_.begin(), index_.end(), std::pair{first, 0U});
             it != index_.end() && it->first <= last; ++it) {
            if (!taken[it->second] &&
                std::ranges::equal(matrices(it->second), drawn.to_world, nearly_equal)) {
                return it->second;
            }
        }
        throw std::runtime_error(fmt::format(
            "the instance at ({:.3f}, {:.3f}, {:.3f}) is a repeat, or has matrices that "
            "no object with material {} and mesh {} has",
            at.x, at.y, at.z, drawn.material, drawn.mesh));
    }

    const Changes& changes_;
    std::vector<Affine> worlds_;
    std::vector<std::vector<Affine>> palettes_;
    std::vector<std::pair<Place, std::uint32_t>> index_;
};

void check_grouping(std::span<const Drawn> view) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> begun;
    std::pair current{no_index, no_index};
    for (const Drawn& drawn : view) {
        const std::pair group{drawn.material, drawn.mesh};
        require(std::exchange(current, group) == group || begun.insert(group).second,
                "the draws of material {} and mesh {} are not together", group.first, group.second);
    }
}

void check_camera(const Truth& truth, const Transform& camera, std::span<const Drawn> view) {
    const std::vector<bool> drawn = truth.identify(view);
    const std::vector<std::size_t> seen = truth.seen_from(camera, lens::far_plane);
    for (const std::size_t object : seen) {
        require(drawn[object], "object {} is in view, but is not drawn", object);
    }
    // In a scene scaled down to a handful, one object at the edge would be more than 2%.
    const std::size_t spare = std::max<std::size_t>(seen.size() / 50, 5);
    require(view.size() <= seen.size() + spare, "{} objects are drawn where {} are in view",
            view.size(), seen.size());
}

void check_cascades(const Truth& truth, const Transform& camera, const Output& output) {
    std::vector<std::vector<bool>> cascades;
    cascades.reserve(output.cascades.size());
    for (const auto& cascade : output.cascades) {
        cascades.push_back(truth.identify(cascade));
    }
    require(cascades.size() == 4, "there are {} cascades in place of 4", cascades.size());
    // A box that only grazes a corner of the view may pass all the planes and still be outside.
    const double reach = lens::shadow_distance - 4.0 * half_extent;
    for (const std::size_t object : truth.seen_from(camera, reach)) {
        require(std::ranges::any_of(cascades, [&](const auto& drawn) { return drawn[object]; }),
                "object {} is in view, but casts no shadow", object);
    }
}

} // namespace

Reference::Reference(const Workload& workload) : workload_(workload), objects_(workload.objects) {
    for (const std::uint32_t mover : workload.movers) {
        last_moves_.push_back(objects_[mover].transform);
    }
}

void Reference::apply(const Changes& changes) {
    const auto show = [&](Transform& last, const Transform& next) {
        const Transform before = std::exchange(last, next);
        return workload_.fixed_step ? between_steps(before, next) : next;
    };
    camera_ = show(last_camera_, changes.camera);
    for (std::size_t m = 0; m < changes.moves.size(); ++m) {
        objects_[workload_.movers[m]].transform = show(last_moves_[m], changes.moves[m]);
    }
    for (const Replacement& replacement : changes.replacements) {
        objects_[replacement.site] = replacement.object;
    }
}

void Reference::check(const Output& output, const Changes& changes) const {
    const Truth truth(workload_, objects_, changes);
    const std::size_t cameras = workload_.many_views ? 2 : 1;
    require(output.cameras.size() == cameras, "there are {} cameras in place of {}",
            output.cameras.size(), cameras);
    check_camera(truth, camera_, output.cameras[0]);
    if (workload_.many_views) {
        check_camera(truth, facing_backward(camera_), output.cameras[1]);
        check_cascades(truth, camera_, output);
    } else {
        // Detail levels split a mesh's group, rightly.
        check_grouping(output.cameras[0]);
    }
}

} // namespace stillframe::bench
