// OpenSceneGraph with no window: its update and cull traversals, over a spatial tree of groups.

#include "flat/engine.hpp"
#include "character.hpp"

#include <stillframe/base/bounds.hpp>

#include <glm/gtc/type_ptr.hpp>
#include <osg/MatrixTransform>
#include <osgUtil/CullVisitor>
#include <osgUtil/UpdateVisitor>

#include <algorithm>
#include <cmath>

namespace stillframe::bench {
namespace {

osg::Matrix to_osg(const Transform& transform) {
    const auto& [p, r, scale] = transform;
    return osg::Matrix::rotate(osg::Quat(r.x, r.y, r.z, r.w)) *
           osg::Matrix::translate(p.x, p.y, p.z);
}

void store(const osg::Matrix& matrix, Matrix3x4& to) {
    for (int r = 0; r < 3; ++r) {
        to.rows[r] = {matrix(0, r), matrix(1, r), matrix(2, r), matrix(3, r)};
    }
}

/// A mesh with a material. Its state set is what the cull traversal groups it by.
struct Piece final : osg::Drawable {
    Piece(const bench::Object& object, osg::StateSet* state)
        : material(object.material), mesh(object.mesh) {
        const osg::Vec3 corner(half_extent, half_extent, half_extent);
        setInitialBound({-corner, corner});
        setStateSet(state);
    }

    std::uint32_t material;
    std::uint32_t mesh;
    std::optional<OsgCharacter> character;
};

class OsgEngine final : public Engine {
public:
    explicit OsgEngine(const Setting& setting)
        : workload_(setting.workload), upload_(setting.upload), nodes_(workload_.objects.size()),
          characters_(workload_.skeletons.empty() ? 0 : nodes_.size()),
          pieces_(workload_.material_count * mesh_count) {
        moves_.reserve(workload_.movers.size());
        stage_->setCamera(camera_);
        cull_->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
        cull_->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_CULLING);
    }

    void build_scene() override {
        for (const Skeleton& skeleton : workload_.skeletons) {
            motions_.emplace_back(skeleton.motions.begin(), skeleton.motions.end());
        }
        Family family{std::vector<std::vector<std::uint32_t>>(nodes_.size()),
                      std::vector<std::uint32_t>(nodes_.size(), no_index)};
        for (std::uint32_t m = 0; m < workload_.movers.size(); ++m) {
            family.mover[workload_.movers[m]] = m;
        }
        std::vector<std::uint32_t> roots;
        Box box;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            const Object& object = workload_.objects[i];
            (object.parent == no_index ? roots : family.children[object.parent]).push_back(i);
            box.add(object.transform.position);
        }
        const double span = std::max({box.size().x, box.size().y, box.size().z, leaf_side()});
        const double levels = std::ceil(std::log2(span / leaf_side()));
        root_ = build_cell(family, roots, box.min, leaf_side() * std::exp2(levels));
    }

    void stage(const Changes& changes) override {
        for (Move& move : moves_) {
            move.matrix = to_osg(changes.moves[move.mover]);
        }
        newcomers_.clear();
        for (const Replacement& replacement : changes.replacements) {
            newcomers_.push_back(to_osg(replacement.object.transform));
        }
        camera_to_world_ = to_osg(changes.camera);
    }

    void run_frame(const Changes& changes) override {
        write(changes);
        skeletons_->accept(*update_);
        root_->accept(*update_);
        cull();
        Matrix3x4* next = upload_.data();
        for_each_leaf([&](const Piece& piece, const osg::Matrix& model_view) {
            store(model_view, *next++);
            if (piece.character) {
                for (const osgAnimation::Bone* bone : piece.character->bones) {
                    store(bone->getInvBindMatrixInSkeletonSpace() *
                              bone->getMatrixInSkeletonSpace(),
                          *next++);
                }
            }
        });
    }

    [[nodiscard]] Output output() const override {
        const Affine camera(glm::make_mat4(camera_to_world_.ptr()));
        std::vector<Drawn> drawn;
        const Matrix3x4* next = upload_.data();
        for_each_leaf([&](const Piece& piece, const osg::Matrix& /*model_view*/) {
            const Affine world = camera * next++->affine();
            Drawn& one = drawn.emplace_back(Drawn{piece.material, piece.mesh, {world}});
            if (piece.character) {
                one.to_world.resize(piece.character->bones.size());
                std::ranges::generate(one.to_world, [&] { return world * next++->affine(); });
            }
        });
        return {.cameras = {std::move(drawn)}};
    }

private:
    struct Family {
        std::vector<std::vector<std::uint32_t>> children;
        std::vector<std::uint32_t> mover;
    };

    struct Move {
        osg::MatrixTransform* node;
        std::uint32_t mover;
        osg::Matrix matrix;
    };

    [[nodiscard]] double leaf_side() const { return workload_.still ? 16.0 : 64.0; }

    /// An octree, which for a flat city is a quadtree. Nodes are allocated cell by cell, as the
    /// traversals visit them.
    osg::Group* build_cell(const Family& family, std::span<const std::uint32_t> members,
                           const glm::dvec3& corner, double side) {
        auto* cell = new osg::Group;
        if (side <= leaf_side()) {
            for (const std::uint32_t member : members) {
                cell->addChild(build_object(family, member));
            }
            return cell;
        }
        const double half = side / 2;
        std::array<std::vector<std::uint32_t>, 8> parts;
        for (const std::uint32_t member : members) {
            const glm::dvec3& position = workload_.objects[member].transform.position;
            const glm::ivec3 upper(glm::greaterThanEqual(position, corner + half));
            parts[upper.x + 2 * upper.y + 4 * upper.z].push_back(member);
        }
        for (int part = 0; part < 8; ++part) {
            if (!parts[part].empty()) {
                const glm::dvec3 upper{part & 1, (part >> 1) & 1, part >> 2};
                cell->addChild(build_cell(family, parts[part], corner + upper * half, half));
            }
        }
        return cell;
    }

    osg::MatrixTransform* build_object(const Family& family, std::uint32_t index) {
        const Object& object = workload_.objects[index];
        osg::MatrixTransform* node = nodes_[index] =
            new osg::MatrixTransform(to_osg(object.transform));
        node->addChild(characters_.empty() ? shared_piece(object) : character_piece(index));
        if (family.mover[index] != no_index) {
            moves_.push_back({node, family.mover[index]});
        }
        for (const std::uint32_t child : family.children[index]) {
            node->addChild(build_object(family, child));
        }
        return node;
    }

    Piece* shared_piece(const Object& object) {
        osg::ref_ptr<Piece>& piece = pieces_[object.material * mesh_count + object.mesh];
        if (!piece) {
            piece = new Piece(object, new osg::StateSet);
        }
        return piece;
    }

    /// Skeletons hang beside the scene, so that their bones are neither culled nor bounded.
    Piece* character_piece(std::uint32_t index) {
        const Object& object = workload_.objects[index];
        const std::size_t skeleton = workload_.skeleton_of(object.mesh);
        auto* piece = new Piece(object, shared_piece(object)->getStateSet());
        piece->character.emplace(workload_.skeletons[skeleton], motions_[skeleton][object.motion]);
        skeletons_->addChild(piece->character->root);
        characters_[index] = piece->character->animation;
        return piece;
    }

    void write(const Changes& changes) {
        for (const Move& move : moves_) {
            move.node->setMatrix(move.matrix);
        }
        for (std::size_t k = 0; k < newcomers_.size(); ++k) {
            const auto& [site, object] = changes.replacements[k];
            auto* node = new osg::MatrixTransform(newcomers_[k]);
            node->addChild(shared_piece(object));
            nodes_[site]->getParent(0)->replaceChild(nodes_[site], node);
            nodes_[site] = node;
        }
        for (std::size_t i = 0; i < characters_.size(); ++i) {
            characters_[i]->resetTargets();
            characters_[i]->update(changes.motion_times[i]);
        }
    }

    void cull() {
        cull_->reset();
        states_->clean();
        stage_->reset();
        cull_->setStateGraph(states_);
        cull_->setRenderStage(stage_);
        view_->set(osg::Matrix::inverse(camera_to_world_));

        cull_->pushViewport(viewport_);
        cull_->pushProjectionMatrix(projection_);
        cull_->pushModelViewMatrix(view_, osg::Transform::ABSOLUTE_RF);
        root_->accept(*cull_);
        cull_->popModelViewMatrix();
        cull_->popProjectionMatrix();
        cull_->popViewport();

        stage_->sort();
        states_->prune();
    }

    template <class Visit>
    void for_each_leaf(Visit visit) const {
        for (const osgUtil::StateGraph* state : stage_->getStateGraphList()) {
            for (const auto& leaf : state->_leaves) {
                visit(static_cast<const Piece&>(*leaf->getDrawable()), *leaf->_modelview);
            }
        }
    }

    const Workload& workload_;
    std::span<Matrix3x4> upload_;

    std::vector<osg::MatrixTransform*> nodes_;
    std::vector<osgAnimation::Animation*> characters_;
    std::vector<osg::ref_ptr<Piece>> pieces_;
    std::vector<std::vector<OsgMotion>> motions_;
    osg::ref_ptr<osg::Group> root_;
    osg::ref_ptr<osg::Group> skeletons_ = new osg::Group;

    std::vector<Move> moves_;
    std::vector<osg::Matrix> newcomers_;
    osg::Matrix camera_to_world_;

    osg::ref_ptr<osg::Camera> camera_ = new osg::Camera;
    osg::ref_ptr<osg::Viewport> viewport_ =
        new osg::Viewport(0, 0, lens::size.width, lens::size.height);
    osg::ref_ptr<osg::RefMatrix> view_ = new osg::RefMatrix;
    osg::ref_ptr<osg::RefMatrix> projection_ = new osg::RefMatrix(osg::Matrix::perspective(
        glm::degrees(lens::vertical_fov), lens::aspect, lens::near_plane, lens::far_plane));
    osg::ref_ptr<osgUtil::UpdateVisitor> update_ = new osgUtil::UpdateVisitor;
    osg::ref_ptr<osgUtil::CullVisitor> cull_ = new osgUtil::CullVisitor;
    osg::ref_ptr<osgUtil::StateGraph> states_ = new osgUtil::StateGraph;
    osg::ref_ptr<osgUtil::RenderStage> stage_ = new osgUtil::RenderStage;
};

} // namespace

std::unique_ptr<Engine> make_osg(const Setting& setting) {
    return std::make_unique<OsgEngine>(setting);
}

} // namespace stillframe::bench
