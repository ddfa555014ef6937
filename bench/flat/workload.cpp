#include "flat/workload.hpp"

#include "placing.hpp"

namespace stillframe::bench {
namespace {

Object object_at(std::uint32_t object, const glm::dvec3& position) {
    const std::uint32_t key = scramble(8 * object + 8) & 1023;
    return {
        .transform = turned(position, angle_of(object)), .material = key >> 4, .mesh = key & 15};
}

template <class Place>
Workload populated(std::uint32_t count, Transform (*camera)(std::uint32_t), Place place) {
    Workload workload{.changes = [camera](std::uint32_t frame) { return Changes{camera(frame)}; }};
    workload.objects.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        workload.objects.push_back(object_at(i, place(i)));
    }
    return workload;
}

/// Adds to what happens in each frame.
template <class Edit>
void each_frame(Workload& workload, const Edit& edit) {
    workload.changes = [before = workload.changes, edit](std::uint32_t frame) {
        Changes changes = before(frame);
        edit(frame, changes);
        return changes;
    };
}

/// Sends every object with no parent round a circle about where it stands.
void circle(Workload& workload, double radius) {
    std::vector<glm::dvec3> centers;
    for (std::uint32_t i = 0; i < workload.objects.size(); ++i) {
        if (workload.objects[i].parent == no_index) {
            workload.movers.push_back(i);
            centers.push_back(workload.objects[i].transform.position);
        }
    }
    each_frame(workload, [radius, centers, movers = workload.movers](auto frame, Changes& changes) {
        changes.moves.reserve(movers.size());
        for (std::size_t m = 0; m < movers.size(); ++m) {
            changes.moves.push_back(circling(centers[m], radius, angle_of(movers[m], frame)));
        }
    });
}

/// What a frame costs with next to nothing in it.
Workload empty(std::uint32_t count) {
    Workload workload =
        populated(count, wall_camera, [](std::uint32_t i) { return glm::dvec3{0, 2, -100.0 - i}; });
    workload.still = true;
    return workload;
}

Workload flat(std::uint32_t count) {
    Workload workload = populated(
        count, wall_camera, [](std::uint32_t i) { return glm::dvec3{1.5 * on_grid(i, 64), -120}; });
    circle(workload, 0.25);
    return workload;
}

glm::dvec3 city_site(std::uint32_t site, std::uint32_t count) {
    const glm::dvec2 place = 4.0 * on_grid(site, side_for(count));
    return {place.x, 0.5, place.y};
}

Workload city(std::uint32_t count) {
    Workload workload =
        populated(count, city_camera, [count](std::uint32_t i) { return city_site(i, count); });
    workload.still = true;
    return workload;
}

Workload churn(std::uint32_t count) {
    Workload workload = city(count);
    each_frame(workload, [count, per_frame = count / 100](std::uint32_t frame, Changes& changes) {
        for (std::uint32_t c = per_frame * frame; c < per_frame * (frame + 1); ++c) {
            const auto site = static_cast<std::uint32_t>((7919ULL * c + 13) % count);
            changes.replacements.push_back({site, object_at(count + c, city_site(site, count))});
        }
    });
    return workload;
}

Workload views(std::uint32_t count) {
    Workload workload = city(count);
    workload.many_views = true;
    return workload;
}

Workload swarm(std::uint32_t count) {
    Workload workload =
        populated(count, city_camera, [](std::uint32_t i) { return in_cube(i, 500); });
    circle(workload, 2.0);
    return workload;
}

Workload stepped_swarm(std::uint32_t count) {
    Workload workload = swarm(count);
    workload.fixed_step = true;
    return workload;
}

/// Each hundred objects are a root that moves as in the swarm, nine children within 8 m of it along
/// each axis, and ten grandchildren within 2 m of each child.
Workload tree(std::uint32_t count) {
    Workload workload = populated(count, city_camera, [](std::uint32_t i) {
        const std::uint32_t rank = i % 100;
        return in_cube(i, rank == 0 ? 500 : (rank < 10 ? 16 : 4));
    });
    for (std::uint32_t i = 0; i < count; ++i) {
        if (const std::uint32_t rank = i % 100; rank != 0) {
            workload.objects[i].parent = i - rank + rank / 10;
        }
    }
    circle(workload, 2.0);
    return workload;
}

Workload materials(std::uint32_t count) {
    Workload workload = populated(count, wall_camera, [](std::uint32_t i) {
        return glm::dvec3{0.75 * on_grid(i, 128), -120};
    });
    workload.still = true;
    workload.material_count = count;
    for (std::uint32_t i = 0; i < count; ++i) {
        workload.objects[i].material = i;
    }
    each_frame(workload, [count](std::uint32_t frame, Changes& changes) {
        for (std::uint32_t i = 0; i < count; ++i) {
            const double red = std::fmod(uniform(i, 4) + frame / 60.0, 1.0);
            changes.colors.emplace_back(red, uniform(i, 5), uniform(i, 6), 1.0);
        }
    });
    return workload;
}

/// A root with `limbs` chains.
Skeleton skeleton_with(std::uint32_t bone_count, std::uint32_t limbs) {
    Skeleton skeleton{.bones = {Bone{}}};
    for (std::uint32_t j = 1; j < bone_count; ++j) {
        const std::uint32_t parent = j <= limbs ? 0 : j - limbs;
        const glm::vec3 offset{0.01 * ((j - 1) % limbs - (limbs - 1) / 2.0), 0.05, 0};
        skeleton.bones.push_back({parent, offset, skeleton.bones[parent].bind_position + offset});
    }
    return skeleton;
}

/// One wave through the bones, at 30 keys a second.
void add_wave(Skeleton& skeleton, std::uint32_t intervals) {
    Motion& motion = skeleton.motions.emplace_back();
    motion.keys.resize(skeleton.bones.size());
    for (std::uint32_t k = 0; k <= intervals; ++k) {
        motion.times.push_back(static_cast<float>(k / 30.0));
        for (std::uint32_t j = 0; j < skeleton.bones.size(); ++j) {
            const auto s = static_cast<float>(std::sin(full_turn * k / intervals + 0.37 * j));
            const glm::vec3 axis = glm::mat3(1.0F)[static_cast<int>(j % 3)];
            motion.keys[j].push_back({skeleton.bones[j].offset + glm::vec3{0, 0.005F * s, 0},
                                      glm::angleAxis(0.3F * s, axis)});
        }
    }
}

Workload crowd_of(std::uint32_t count, std::vector<Skeleton> skeletons) {
    Workload workload = populated(count, wall_camera, in_crowd);
    workload.skeletons = std::move(skeletons);
    std::vector<double> durations;
    for (std::uint32_t i = 0; i < count; ++i) {
        Object& object = workload.objects[i];
        const auto& motions = workload.skeletons[workload.skeleton_of(object.mesh)].motions;
        object.motion = one_of(motions.size(), i, 5);
        durations.push_back(motions[object.motion].times.back());
    }
    each_frame(workload, [durations](std::uint32_t frame, Changes& changes) {
        for (std::uint32_t i = 0; i < durations.size(); ++i) {
            changes.motion_times.push_back(std::fmod(uniform(i, 4) + frame / 60.0, durations[i]));
        }
    });
    return workload;
}

Workload crowd(std::uint32_t count) {
    Skeleton skeleton = skeleton_with(64, 7);
    add_wave(skeleton, 30);
    return crowd_of(count, {skeleton});
}

Workload mixed_crowd(std::uint32_t count) {
    std::vector skeletons{skeleton_with(64, 7), skeleton_with(81, 10), skeleton_with(41, 5),
                          skeleton_with(25, 4)};
    for (Skeleton& skeleton : skeletons) {
        for (const std::uint32_t intervals : {30, 21, 48}) {
            add_wave(skeleton, intervals);
        }
    }
    return crowd_of(count, std::move(skeletons));
}

} // namespace

const std::vector<Recipe>& recipes() {
    static const std::vector<Recipe> all{
        {"empty", 1, empty, Peers::All},
        {"flat4k", 4'096, flat, Peers::All},
        {"city100k", 100'000, city, Peers::All},
        {"city1m", 1'000'000, city},
        {"swarm100k", 100'000, swarm},
        {"churn100k", 100'000, churn},
        {"crowd1k", 1'000, crowd},
        {"mixed1k", 1'000, mixed_crowd},
        {"tree100k", 100'000, tree},
        {"views100k", 100'000, views, Peers::None},
        {"materials16k", 16'384, materials, Peers::None},
        {"steps100k", 100'000, stepped_swarm, Peers::None},
    };
    return all;
}

Transform facing_backward(Transform camera) {
    camera.rotation = camera.rotation * turned({}, full_turn / 2).rotation;
    return camera;
}

} // namespace stillframe::bench
