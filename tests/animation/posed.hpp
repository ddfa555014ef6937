#pragma once

#include "animation/poses/pose_evaluator.hpp"
#include "resource/models/rig.hpp"
#include "support/stage.hpp"

namespace stillframe::test {

/// All that an evaluation writes for one object.
struct Shown {
    std::vector<Matrix3x4> palette;
    std::vector<float> weights;
    std::vector<Matrix3x4> mounts;

    Shown(const PoseSubject& subject, const PoseState& state)
        : palette(state.palette_size(subject)), weights(state.weight_count(subject)),
          mounts(subject.model != nullptr ? subject.model->rig().mount_count : 0) {}

    PoseJob job(const PoseState* state) {
        return {state, palette.data(), weights.data(), mounts.data()};
    }
    friend bool operator==(const Shown&, const Shown&) = default;
};

/// One object of a host with a fixed step. Each setter checks its arguments and takes a new step.
struct Posed {
    ModelRef model;
    MeshRef mesh;
    AnimatedBounds bounds;
    PoseSubject subject{model.get(), mesh.get(), &bounds};
    PoseState state{subject};
    std::uint32_t step = 0;

    void animate(const Animation& animation) {
        ok(check_animation(*model, animation));
        state.reserve_animation(subject, animation);
        state.set_animation(subject, animation, ++step);
    }
    void pose(std::span<const Matrix3x4> joints) {
        ok(check_pose(*model, joints));
        state.set_pose(subject, joints, ++step);
    }
    void skin(std::span<const Matrix3x4> palette, const Box& box = Box::unbounded()) {
        ok(check_palette(subject, palette, box));
        state.set_palette(subject, palette, box, ++step);
    }
    void morph(std::span<const float> weights) {
        ok(check_morph_weights(subject, weights));
        state.set_morph_weights(subject, weights, ++step);
    }

    [[nodiscard]] Shown at(float share) const {
        Shown shown(subject, state);
        PoseEvaluator evaluator;
        if (model) {
            evaluator.reserve(*model);
        }
        evaluator.evaluate(model.get(), std::array{shown.job(&state)}, {step, share});
        return shown;
    }
};

/// Every vertex of a model with one skin, as a shader would place it.
inline std::vector<glm::vec3> vertices_of(const Model& model, const Shown& shown) {
    std::vector<glm::vec3> vertices;
    const Matrix3x4* mount = shown.mounts.data();
    for (const Part& part : model.desc().parts) {
        const MeshDesc& mesh = part.mesh->desc();
        const Matrix3x4 placed =
            part.mount.joint == no_index ? Matrix3x4::from(part.mount.offset) : *mount++;
        for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
            glm::vec3 morphed = mesh.positions[v];
            for (std::size_t t = 0; t < mesh.morph_targets.size(); ++t) {
                morphed +=
                    mesh.morph_targets[t].positions[v] * shown.weights[part.first_weight + t];
            }
            glm::vec3 skinned{0.0F};
            for (std::size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; ++i) {
                skinned += shown.palette[mesh.joints[i]].apply(morphed) * mesh.weights[i];
            }
            vertices.push_back(part.skin == no_index ? placed.apply(morphed) : skinned);
        }
    }
    return vertices;
}

inline testing::AssertionResult is_near(const Matrix3x4& got, const Matrix3x4& want,
                                        float tolerance = 1e-5F) {
    for (std::size_t row = 0; row < 3; ++row) {
        const float off = glm::distance(got.rows[row], want.rows[row]);
        if (!(off <= tolerance * (1.0F + glm::length(want.rows[row])))) {
            return testing::AssertionFailure() << "row " << row << " is off by " << off;
        }
    }
    return testing::AssertionSuccess();
}

} // namespace stillframe::test
