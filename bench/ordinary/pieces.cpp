#include "ordinary/pieces.hpp"

#include <stillframe/extract/preparer.hpp>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace stillframe::bench {
namespace {

/// In metres. Frames hold floats, some kilometres from their origin.
constexpr double tolerance = 0.01;

std::pair<ObjectId, std::uint32_t> name_of(const Piece& piece) {
    return {piece.object, piece.part};
}

Affine world_of(const Snapshot& frame, const View& view, std::uint32_t instance) {
    Affine world = frame.transforms()[instance].affine();
    world.position += view.origin;
    return world;
}

/// Calls `visit` with each of a view's draws and each index of that draw's instances.
template <class Visit>
void for_each_entry(const Snapshot& frame, const View& view, const Visit& visit) {
    for (const Slice<Draw> draws : {view.opaque, view.deferred, view.blended}) {
        for (const Draw& draw : frame[draws]) {
            for (const std::uint32_t instance : frame.instances_of(draw)) {
                visit(draw, instance);
            }
        }
    }
}

bool nearly_equal(const Affine& a, const Affine& b) {
    double error = glm::distance(a.position, b.position);
    for (int column = 0; column < 3; ++column) {
        error += glm::distance(a.linear[column], b.linear[column]) /
                 std::max(glm::length(b.linear[column]), 1.0F);
    }
    return error < tolerance;
}

/// Holds one frame against the pieces.
class Judge {
public:
    Judge(const Snapshot& frame, std::span<const Piece> pieces, const Sight& sight)
        : frame_(frame), pieces_(pieces), sight_(sight) {}

    /// Checks each of a view's entries, marks its piece, and gives their number.
    std::size_t read_view(const View& view, std::vector<bool>& marks) const {
        std::vector<bool> drawn(pieces_.size());
        std::size_t entries = 0;
        for_each_entry(frame_, view, [&](const Draw& draw, std::uint32_t instance) {
            const std::size_t index = find(instance);
            const char* fault =
                drawn[index] ? "is drawn twice" : fault_in(view, draw, instance, pieces_[index]);
            require_of(pieces_[index], fault == nullptr, fault);
            drawn[index] = marks[index] = true;
            ++entries;
        });
        return entries;
    }

    void check_blended_order(const View& view) const {
        double behind = Box::infinity;
        for (const Draw& draw : frame_[view.blended]) {
            for (const std::uint32_t instance : frame_.instances_of(draw)) {
                const Piece& piece = pieces_[find(instance)];
                if (piece.palette.empty()) {
                    const double depth = sight_.depth(piece.sphere().center);
                    require_of(piece, depth < behind + tolerance, "is blended over a nearer one");
                    behind = depth;
                }
            }
        }
    }

    static void require_of(const Piece& piece, bool holds, const char* fault) {
        require(holds, "part {} of object {} {}", piece.part, piece.object.index, fault);
    }

private:
    [[nodiscard]] std::size_t find(std::uint32_t instance) const {
        const Instance& drawn = frame_.instances()[instance];
        const std::pair name{drawn.object, drawn.part};
        const auto found = std::ranges::lower_bound(pieces_, name, {}, name_of);
        require(found != pieces_.end() && name_of(*found) == name,
                "part {} of object {} is drawn, but is not in the scene", drawn.part,
                drawn.object.index);
        return found - pieces_.begin();
    }

    [[nodiscard]] const char* fault_in(const View& view, const Draw& draw, std::uint32_t instance,
                                       const Piece& piece) const {
        const FrameMaterial& material = frame_.materials()[draw.material];
        if (piece.hidden ? material.surface.alpha != AlphaMode::Mask
                         : material.version != piece.material) {
            return "has the wrong material";
        }
        if (!is_fine_enough(*frame_.meshes()[draw.mesh], piece)) {
            return "has the wrong mesh, or too coarse a level";
        }
        if (draw.mirrored != (glm::determinant(piece.to_world.linear) < 0)) {
            return "is wound the wrong way";
        }
        if (!nearly_equal(world_of(frame_, view, instance), piece.to_world)) {
            return "has the wrong matrix";
        }
        return has_palette(frame_.instances()[instance].palette, piece) ? nullptr
                                                                        : "has the wrong palette";
    }

    /// Hysteresis may hold a level a little past its threshold.
    [[nodiscard]] bool is_fine_enough(const Mesh& mesh, const Piece& piece) const {
        return &mesh == piece.mesh ||
               std::ranges::any_of(piece.mesh->desc().coarser, [&](const DetailLevel& level) {
                   const Sphere bounds = piece.mesh->sphere().transformed(piece.to_world);
                   return level.mesh.get() == &mesh &&
                          sight_.pixels(bounds) < 1.25 * level.below_pixels;
               });
    }

    /// Only the joints that the mesh reads need be right.
    [[nodiscard]] bool has_palette(std::uint32_t first, const Piece& piece) const {
        if (first == no_index || piece.palette.empty()) {
            return first == no_index && piece.palette.empty();
        }
        const std::span bounds = piece.mesh->joint_bounds();
        for (std::size_t j = 0; j < bounds.size(); ++j) {
            if (!bounds[j].empty() &&
                !nearly_equal(piece.to_world * frame_.palettes()[first + j].affine(),
                              piece.to_world * piece.palette[j].affine())) {
                return false;
            }
        }
        return true;
    }

    const Snapshot& frame_;
    std::span<const Piece> pieces_;
    const Sight& sight_;
};

} // namespace

glm::dvec3 Piece::vertex(std::size_t index) const {
    const MeshDesc& desc = mesh->desc();
    if (palette.empty()) {
        return to_world.apply(desc.positions[index]);
    }
    glm::vec3 skinned{0.0F};
    for (std::size_t k = index * desc.influences; k < (index + 1) * desc.influences; ++k) {
        skinned += desc.weights[k] * palette[desc.joints[k]].apply(desc.positions[index]);
    }
    return to_world.apply(skinned);
}

Sphere Piece::sphere() const {
    if (palette.empty()) {
        return mesh->sphere().transformed(to_world);
    }
    Box box;
    for (std::size_t j = 0; j < mesh->joint_bounds().size(); ++j) {
        box.add(mesh->joint_bounds()[j].transformed(palette[j].affine()));
    }
    return Sphere::around(box).transformed(to_world);
}

Sight::Sight(const Camera& camera, const Transform& place) : height_(camera.size.height) {
    const glm::mat3 back = glm::transpose(glm::mat3_cast(place.rotation));
    to_camera_ = {back, glm::dmat3(back) * -place.position};
    const auto& lens = std::get<Perspective>(camera.projection);
    spread_ = std::tan(lens.vertical_fov / 2.0) * glm::dvec2{camera.size.width / height_, 1};
    near_plane_ = lens.near_plane;
    far_plane_ = lens.far_plane;
}

double Sight::clearance(const glm::dvec3& point) const {
    const glm::dvec3 local = to_camera_.apply(point);
    const double ahead = -local.z;
    const glm::dvec2 sides =
        (spread_ * ahead - glm::abs(glm::dvec2(local))) / glm::sqrt(1.0 + spread_ * spread_);
    return std::min({sides.x, sides.y, ahead - near_plane_, far_plane_ - ahead});
}

bool Sight::sees(const Piece& piece) const {
    const Sphere bounds = piece.sphere();
    if (clearance(bounds.center) < -bounds.radius) {
        return false;
    }
    for (std::size_t vertex = 0; vertex < piece.mesh->desc().positions.size(); ++vertex) {
        if (clearance(piece.vertex(vertex)) > tolerance) {
            return true;
        }
    }
    return false;
}

double Sight::pixels(const Sphere& sphere) const {
    return sphere.radius * height_ / (spread_.y * glm::length(to_camera_.apply(sphere.center)));
}

std::vector<Piece> pieces_of(const Script& script, std::span<const ObjectId> objects,
                             std::uint32_t frame) {
    std::vector<Pose> rest_poses;
    rest_poses.reserve(script.assets.size());
    for (const Asset& asset : script.assets) {
        rest_poses.push_back(must(evaluate_pose(*asset.model)));
    }
    std::vector<Piece> pieces;
    pieces.reserve(objects.size());
    const ObjectId* next_prop = objects.data() + script.actors.size();
    for (std::size_t i = 0; i < script.actors.size(); ++i) {
        const Actor& actor = script.actors[i];
        const Model& model = *script.assets[actor.asset].model;
        const Affine world = script.shown_place(actor, frame);
        const Pose pose = actor.role == Role::Character
                              ? must(evaluate_pose(model, script.shown_animation(actor, frame)))
                              : rest_poses[actor.asset];
        if (const auto& prop = script.prop; prop && actor.role == Role::Character) {
            const Part& part = script.assets[prop->asset].model->desc().parts.front();
            pieces.push_back(
                {*next_prop++, 0, true, part.mesh.get(), part.material.version(),
                 world * pose.place({prop->joint, Affine(prop->grip)}) * part.mount.offset});
        }
        std::uint32_t number = 0;
        for (const Part& part : model.desc().parts) {
            Piece& piece =
                pieces.emplace_back(Piece{objects[i], number++, actor.casts_shadows,
                                          part.mesh.get(), part.material.version(), world});
            piece.hidden = actor.role == Role::Character && script.hidden_part == piece.part;
            if (part.skin == no_index) {
                piece.to_world = world * pose.place(part.mount);
                continue;
            }
            const Skin& skin = model.desc().skins[part.skin];
            for (std::size_t j = 0; j < skin.joints.size(); ++j) {
                piece.palette.push_back(Matrix3x4::from(pose.joints[skin.joints[j]].affine() *
                                                        skin.inverse_binds[j].affine()));
            }
        }
    }
    if (!std::ranges::is_sorted(pieces, {}, name_of)) {
        std::ranges::sort(pieces, {}, name_of);
    }
    return pieces;
}

std::vector<Piece> pieces_of(Scene& scene, float blend) {
    const Snapshot frame = must(
        Preparer({.culling = false, .detail = DetailPolicy::Off}).prepare(scene, {.blend = blend}));
    const View& view = frame.cameras().front();
    std::vector<Piece> pieces;
    for_each_entry(frame, view, [&](const Draw& draw, std::uint32_t index) {
        const Instance& instance = frame.instances()[index];
        Piece& piece = pieces.emplace_back(Piece{
            instance.object, instance.part, must(scene.settings(instance.object)).casts_shadows,
            frame.meshes()[draw.mesh].get(), frame.materials()[draw.material].version,
            world_of(frame, view, index)});
        if (instance.palette != no_index) {
            const std::span joints =
                frame.palettes().subspan(instance.palette, piece.mesh->joint_bounds().size());
            piece.palette.assign(joints.begin(), joints.end());
        }
    });
    std::ranges::sort(pieces, {}, name_of);
    return pieces;
}

Seen check_frame(const Snapshot& frame, std::span<const Piece> pieces, const Camera& camera,
                 const Transform& place, bool has_sun) {
    const Sight sight(camera, place);
    const Judge judge(frame, pieces, sight);
    std::vector<bool> drawn(pieces.size());
    std::vector<bool> shadowed(pieces.size());
    Seen seen;
    for (const View& view : frame.views()) {
        const bool is_camera = view.kind == ViewKind::Camera;
        const std::size_t entries = judge.read_view(view, is_camera ? drawn : shadowed);
        seen.visible += is_camera ? entries : 0;
        seen.draw_entries += entries;
    }
    judge.check_blended_order(frame.cameras().front());

    // An object is culled whole, so a part may be drawn from this far outside the view.
    constexpr double object_reach = 3.0;
    std::size_t nearly_in_view = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Piece& piece = pieces[i];
        const Sphere bounds = piece.sphere();
        nearly_in_view += sight.clearance(bounds.center) > -bounds.radius - object_reach ? 1 : 0;
        const bool lacks_shadow =
            has_sun && piece.casts_shadows && !shadowed[i] &&
            sight.depth(bounds.center) + bounds.radius < camera.cascades.distance;
        if ((!drawn[i] || lacks_shadow) && sight.sees(piece)) {
            Judge::require_of(piece, false,
                              drawn[i] ? "is in view, but casts no shadow"
                                       : "is in view, but is not drawn");
        }
    }
    require(seen.visible <= nearly_in_view + nearly_in_view / 50 + 5,
            "{} parts are drawn where {} are in or near the view", seen.visible, nearly_in_view);
    return seen;
}

} // namespace stillframe::bench
