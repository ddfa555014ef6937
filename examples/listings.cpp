// The listings of the manual that are not from a whole example. They are compiled and never run.
// Each function's parameters are what its page takes as given.

#include <stillframe/stillframe.hpp>
#include <stillframe/vulkan/swapchain.hpp>

#include <array>
#include <iostream>
#include <thread>

using namespace stillframe;

// What the reader's own program is taken to have.
void add_sparks(const glm::dvec3& position, const glm::vec3& normal);
void hurt(ObjectId victim);
void highlight(ObjectId object, const glm::dvec3& position);
void play_footstep(std::uint32_t foot);
void record_depth(std::span<const float> depth);
void report(const Outcome& outcome);
Snapshot step_and_prepare();
Result<> record_and_submit(const Lease& lease);
std::vector<std::pair<OcclusionTicket, std::uint64_t>> take_finished_queries();
std::vector<Revised> objects_in_view();
void draw(std::uint64_t object);
void start_query(const OcclusionTicket& ticket);
struct Image;

namespace coordinates {

void place(Scene& scene, ObjectId crate) {
    const glm::quat quarter_turn = glm::angleAxis(glm::radians(90.0F), glm::vec3{0, 1, 0});
    must(scene.set_transform(
        crate, {.position = {4, 0, -2}, .rotation = quarter_turn, .scale = glm::vec3{2}}));
}

} // namespace coordinates

namespace scenes {

void add_trees(Scene& scene, const ModelRef& tree, std::span<const glm::dvec3> spots) {
    const ModelRef with_lods = must(with_detail_levels(tree));
    for (const glm::dvec3& spot : spots) {
        must(scene.create({.appearance = {.model = with_lods},
                           .transform = {.position = spot},
                           .mobility = Mobility::Still}));
    }
}

void add_poster(Scene& scene, const TextureRef& poster) {
    const Material paper = must(make_material({.base_color_texture = {poster}}));
    must(scene.add_decal({.material = must(scene.add_material(paper)), .size = {1, 1.5, 0.2}},
                         {.position = {0, 2, -5}}));
}

void query(Scene& scene, glm::dvec3 muzzle, glm::dvec3 aim, glm::dvec3 blast, ObjectId hero) {
    constexpr std::uint32_t walls = 1, enemies = 2;
    const Ray shot{.origin = muzzle, .direction = aim, .length = 50};
    if (const auto hit = must(scene.cast_ray(shot, {.layers = enemies | walls, .ignored = hero}))) {
        add_sparks(hit->position, hit->normal);
    }
    for (const ObjectId victim : must(scene.overlapping(Sphere{blast, 3}, {.layers = enemies}))) {
        hurt(victim);
    }
}

void pick(Scene& scene, Preparer& preparer, CameraId camera, unsigned x, unsigned y) {
    must(preparer.request_pick(scene, camera, {x, y}));

    // Prepare and draw as usual. The answer comes a few frames later:
    for (const Pick& pick : preparer.take_picks(scene)) {
        if (pick.outcome == PickOutcome::Hit) {
            highlight(pick.object, pick.position);
        }
    }
}

} // namespace scenes

namespace materials {

void edit(Scene& scene, ObjectId crate, const TextureRef& planks) {
    const Material wood = must(make_material({.roughness = 0.8F, .base_color_texture = {planks}}));
    const MaterialId id = must(scene.add_material(wood));
    must(scene.set_material(crate, 0, id));
    must(scene.set_parameter(id, "roughness", 0.3F)); // Every object that uses it gets wet.
}

void make_glass(Scene& scene) {
    const Material bottle = must(make_material({
        .base_color = {0.6, 1, 0.7, 1},
        .roughness = 0.1F,
        .ior = 1.52F,
        .transmission = {{.factor = 1, .thickness = 0.01F}},
    }));
    must(scene.add_material(bottle));
}

void make_texture(Scene& scene, const std::vector<std::uint8_t>& pixels) {
    const TextureRef planks = must(Texture::create({.size = {256, 256}, .rgba = pixels}));
    edit(scene, {}, planks);
}

} // namespace materials

namespace lights {

void add(Scene& scene) {
    must(scene.add_light({.kind = LightKind::Directional}, look_at({-2, 4, 3}, {0, 0, 0})));
    must(scene.add_light(
        {.kind = LightKind::Point, .color = {1, 0.7, 0.4}, .intensity = 10, .range = 8},
        {.position = {0, 2.5, 0}}));
    must(scene.set_sky({.environment = must(gltf::load_environment("sunset.hdr"))}));
}

} // namespace lights

namespace animation {

void play(Scene& scene, const ModelRef& model, ObjectId hero, double time) {
    const std::uint32_t walk = must(model->find_clip("walk"));
    const std::uint32_t run = must(model->find_clip("run"));

    // In each step, with the time that you keep:
    must(scene.set_animation(hero,
                             {.playing = {walk, time}, .fading_in = {run, time}, .fade = 0.25F}));
}

void layer(Scene& scene, const ModelRef& model, ObjectId hero, std::uint32_t run,
           std::uint32_t swing, double time, double swing_time, glm::quat glance) {
    const JointMask upper_body = must(JointMask::below(*model, "spine"));
    const std::uint32_t head = must(model->find_joint("head"));

    // In each step:
    const Animation running_attack{
        .playing = {run, time},
        .layers = {{.playback = {swing, swing_time, Ending::Clamp}, .mask = upper_body}},
        .overrides = {{.joint = head, .rotation = glance, .additive = true}},
    };
    must(scene.set_animation(hero, running_attack));
}

void attach(Scene& scene, ObjectId sword, ObjectId hero) {
    must(scene.set_parent(sword, hero, "hand"));
}

void advance(const ModelRef& model, Animation& animation, Transform& place, double step) {
    const Animation before = animation;
    animation.playing.time += step;
    const Transform moved = must(root_motion(*model, before, animation));
    place.position += place.rotation * (place.scale * glm::vec3(moved.position));
    place.rotation *= moved.rotation;

    constexpr std::array footfalls{0.0F, 0.35F};
    for (const std::uint32_t foot :
         must(events_between(*model, before.playing, animation.playing.time, footfalls))) {
        play_footstep(foot);
    }
}

} // namespace animation

namespace loading {

int load(Scene& scene) {
    const Result<gltf::Asset> asset = gltf::load("castle.glb", {.scene = "Night"});
    if (!asset) {
        std::cerr << asset.error().message << '\n';
        return 1;
    }
    for (const std::string& note : asset->notes) {
        std::cerr << note << '\n';
    }
    must(scene.spawn(asset->model));
    return 0;
}

void choose_format(const vulkan::Renderer& renderer) {
    gltf::Options options;
    for (const auto format : {TextureFormat::Etc2, TextureFormat::Bc7, TextureFormat::Astc4x4}) {
        if (renderer.supports(format)) {
            options.ktx2_format = format;
        }
    }
}

void share(Executor& executor) {
    gltf::Cache cache;
    const gltf::Options options{.cache = &cache, .executor = &executor};
    const gltf::Asset town = must(gltf::load("town.glb", options));
    const gltf::Asset farm = must(gltf::load("farm.glb", options));

    // This lets assets/props/well.gltf use ../textures/stone.png.
    const gltf::Asset well = must(gltf::load("assets/props/well.gltf", {.root = "assets"}));
}

void instantiate(Scene& scene, ObjectId hero, double time) {
    const gltf::Asset castle = must(gltf::load("castle.glb"));
    const gltf::Level level = must(gltf::instantiate(scene, castle, {.position = {0, 0, -40}}));

    const glm::dvec3 start = must(scene.world_transform(must(level.find("Start")))).position;
    must(scene.teleport(hero, {.position = start}));
    const ObjectId door = must(level.find("Door", must(level.find("Gatehouse"))));
    must(scene.set_visible(door, false));

    const std::uint32_t open = must(castle.model->find_clip("Open gate"));
    must(level.set_animation(scene, {.playing = {open, time, Ending::Clamp}}));
}

} // namespace loading

namespace rendering {

void split_screen(vulkan::Renderer& renderer, const Snapshot& frame, CameraId left, CameraId right,
                  CameraId sensor) {
    const vulkan::ImageRef screen = must(renderer.create_image({1280, 720}));
    const vulkan::Outputs outputs{
        {.camera = left, .target = screen},
        {.camera = right, .target = screen, .offset = {640, 0}},
        {.camera = sensor, .read = {.color = true, .depth = true}},
    };
    must(renderer.draw(frame, outputs));
    for (const vulkan::Readback& earlier : renderer.take_readbacks()) {
        record_depth(earlier.depth);
    }
}

void warm_up(Scene& scene, vulkan::Renderer& renderer, const vulkan::Outputs& outputs,
             Executor& executor) {
    Preparer everything({.detail = DetailPolicy::Off});
    const Snapshot whole = must(everything.prepare(scene, {.whole_scene = true}));
    must(renderer.warm_up(whole, outputs, &executor));
}

} // namespace rendering

namespace threads {

struct Minimap {
    using Payload = TargetBinding;

    Result<std::shared_ptr<Image>> preflight(const Snapshot&, const Payload& bound) const {
        return target.hold(bound);
    }
    Result<> consume(const Snapshot& frame, const Payload&, std::shared_ptr<Image>& image);

    TargetSlot<Image> target;
};

void publish(Preparer& preparer, Minimap& minimap, OrderedEvents<int>& footsteps,
             const Snapshot& frame, const std::atomic<bool>& playing, UploadRing& ring) {
    Publisher publisher(preparer.id(), minimap, footsteps);
    report(publisher.publish(frame, minimap.target.binding(), footsteps.mark()));

    FrameQueue queue(publisher, {.capacity = 1, .policy = QueuePolicy::Wait});
    std::jthread consumer([&](const std::stop_token& stop) { queue.publish_all(stop, report); });
    while (playing) {
        const auto input = std::chrono::steady_clock::now();
        const Snapshot next = step_and_prepare();
        if (!queue.push(next, minimap.target.binding(), footsteps.mark(), input)) {
            break;
        }
    }

    MemoryMeter meter;
    queue.measure(meter);
    meter.add(frame);
    const MemoryTerms now = meter.sample(ring.figures().in_flight_bytes, preparer.retained_bytes());
    std::cout << now.total() << " bytes\n";
}

Result<> upload_and_draw(UploadRing& ring, Fence completed, Fence next,
                         std::span<const std::byte> transforms, const MeshRef& mesh) {
    STILLFRAME_TRY(ring.advance(completed));
    Result<Recording> recording = ring.begin(next);
    STILLFRAME_TRY(recording);
    recording->keep(mesh);
    STILLFRAME_TRY(recording->upload(transforms, 256).and_then(record_and_submit));
    return recording->submit();
}

} // namespace threads

namespace embedding {

void handle_errors(Scene& scene, ObjectId crate) {
    if (const Result<> gone = scene.destroy(crate); !gone) {
        std::cerr << gone.error().message << '\n';
    }
    try {
        must(scene.destroy(crate));
    } catch (const Exception& error) {
        std::cerr << (error.code() == ErrorCode::StaleHandle ? "Already gone" : error.what());
    }
}

// `now` is your implementation of Revisions.
void cull(OcclusionCoordinator& occlusion, const Revisions& now, std::uint64_t frame,
          Revised view) {
    must(occlusion.begin_frame(frame));
    for (const auto& [ticket, samples] : take_finished_queries()) {
        occlusion.complete(ticket, samples, now);
    }
    for (const Revised object : objects_in_view()) {
        if (!occlusion.hidden(view, object)) {
            draw(object.id);
        }
    }
    // Query the hidden objects too, or they count as visible again.
    for (const Revised object : objects_in_view()) {
        start_query(must(occlusion.issue(view.id, object.id, now)));
    }
}

} // namespace embedding
