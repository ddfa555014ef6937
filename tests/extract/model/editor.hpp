#pragma once

#include "extract/model/assets.hpp"
#include "extract/model/reference.hpp"

namespace stillframe::test {

/// What a run uses besides lone meshes and cameras, so that a fault can be narrowed down.
struct Features {
    bool models = false;
    bool poses = false;
    bool parents = false;
    bool steps = false;
    bool detail = false;
    bool shadows = false;
    bool occlusion = false;
};

/// Makes random edits both to a scene and to a plain list, and keeps a log of them. No choice
/// depends on a handle's value, so a seed gives the same edits whatever the library does.
class Editor {
public:
    using Edit = void (Editor::*)();

    Editor(const Features& features, std::uint32_t seed);

    /// The edits that suit those features, each as many times as it should be likely.
    [[nodiscard]] static std::vector<Edit> edits_for(const Features& features);
    void make(Edit edit, std::uint32_t seed);
    void note(const std::string& line);
    /// Call it before each frame. It adds a camera if the last one has gone.
    void start_frame();
    /// Near one of the two places, kilometres apart, where things stand.
    [[nodiscard]] glm::dvec3 somewhere(Dice& dice, float reach) const;

    void create_some();

    Scene scene;
    ObjectList list;
    std::string log;
    std::uint64_t frames = 0; ///< How many have been started.

private:
    // The life of objects, and their resources: editor.cpp.
    void create_chain();
    void create_siblings();
    void create_vehicle();
    void destroy_some();
    void change_settings();
    void change_appearance();
    void give_material();
    void edit_material();
    void replace_mesh();
    void remove_resources();
    void add_camera();
    void change_camera();
    void add_light();

    // Placements: editor_moves.cpp.
    void move_one();
    void move_many();
    void move_by_matrices();
    void teleport_one();
    void aim_camera();
    void nudge_cameras();
    void reparent();
    void change_mobility();
    void begin_step();

    // Poses: editor_poses.cpp.
    void start_clips();
    void play_on();
    void give_joints();
    void give_palette();
    void give_weights();

    /// A random object that passes the test, or null.
    template <class Test>
    ListedObject* any(const Test& test) {
        std::vector<ListedObject*> passed;
        for (const auto& object : list) {
            if (test(*object)) {
                passed.push_back(object.get());
            }
        }
        return passed.empty() ? nullptr : one_of(dice_, passed);
    }
    /// Any but a camera or a light.
    ListedObject* any_thing();

    ListedObject draft(ListedObject* parent);
    Appearance dress(ListedObject& object);
    void create(std::vector<ListedObject> drafts);
    ListedObject& enlist(ListedObject object, ObjectId id);
    ObjectSettings random_settings();
    Camera random_camera();
    Transform random_transform(const ListedObject* parent);

    void teleport(ListedObject& object, const Transform& transform);
    void move(std::span<ListedObject* const> objects, std::span<const GivenPlacement> placements);
    void cut(ListedObject& object) const;

    Animation random_animation();
    std::vector<Matrix3x4> random_joints(const Model& model);
    void set_palette(ListedObject& object, std::vector<Matrix3x4> palette);
    void pose_changed(ListedObject& object);

    Features features_;
    Dice dice_;
    glm::dvec3 home_;
    PartsBin bin_;
    std::vector<std::shared_ptr<MeshSlot>> meshes_;
    std::vector<std::shared_ptr<MaterialSlot>> materials_;
    std::vector<std::shared_ptr<ModelSlot>> models_;
    std::shared_ptr<ModelSlot> level_; ///< A rigid model of hundreds of parts.
    std::size_t objects_made_ = 0;
    bool stepping_ = false;
};

} // namespace stillframe::test
