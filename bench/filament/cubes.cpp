// Filament on the flat workloads of lone cubes that are still, or move.

#include "filament/host.hpp"
#include "flat/engine.hpp"

#include <filament/IndexBuffer.h>
#include <filament/RenderableManager.h>
#include <filament/Scene.h>
#include <filament/VertexBuffer.h>

#include <algorithm>

namespace stillframe::bench {
namespace {

class FilamentEngine final : public Engine {
public:
    explicit FilamentEngine(const Workload& workload)
        : workload_(workload), moves_(workload.movers.size()),
          host_({.projection = Perspective{float(lens::vertical_fov), float(lens::near_plane),
                                           float(lens::far_plane)},
                 .size = lens::size}) {
        for (int c = 0; c < 8; ++c) {
            corners_[c] = {cube_corner(c), {0, 0, 0, 32767}};
        }
    }

    void build_scene() override {
        const std::vector<filament::MaterialInstance*> materials = make_materials();
        std::array<Geometry, mesh_count> meshes{};
        std::ranges::generate(meshes, [&] { return make_cube(); });

        using filament::RenderableManager;
        for (const Object& object : workload_.objects) {
            const utils::Entity entity = objects_.emplace_back(host_.make_entity());
            host_.transforms().create(entity, {}, to_filament(object.transform));
            RenderableManager::Builder(1)
                .boundingBox({{0, 0, 0}, filament::math::float3(half_extent)})
                .geometry(0, RenderableManager::PrimitiveType::TRIANGLES,
                          meshes[object.mesh].vertices, meshes[object.mesh].indices)
                .material(0, materials[object.material])
                .receiveShadows(false)
                .build(host_.engine(), entity);
            host_.scene().addEntity(entity);
            if (objects_.size() % 1024 == 0) {
                host_.engine().flushAndWait(); // Its queue of commands has a fixed size.
            }
        }
        for (const std::uint32_t mover : workload_.movers) {
            movers_.push_back(host_.transforms().getInstance(objects_[mover]));
        }
    }

    void stage(const Changes& changes) override {
        camera_ = to_filament(changes.camera);
        std::ranges::transform(changes.moves, moves_.begin(), to_filament);
    }

    void run_frame(const Changes& /*changes*/) override {
        filament::TransformManager& transforms = host_.transforms();
        for (std::size_t m = 0; m < movers_.size(); ++m) {
            transforms.setTransform(movers_[m], moves_[m]);
        }
        host_.draw(camera_);
    }

    /// Filament's draws cannot be read, so this checks only its matrices and its camera.
    [[nodiscard]] Output output() const override {
        std::vector<Drawn> drawn;
        for (std::size_t i = 0; i < objects_.size(); ++i) {
            if (host_.sees(objects_[i])) {
                const Object& object = workload_.objects[i];
                drawn.push_back({object.material, object.mesh, {host_.world_of(objects_[i])}});
            }
        }
        std::ranges::sort(drawn, {},
                          [](const Drawn& one) { return std::pair{one.material, one.mesh}; });
        return {.cameras = {std::move(drawn)}};
    }

private:
    struct Corner {
        glm::vec3 position;
        std::array<std::int16_t, 4> tangent_frame;
    };

    struct Geometry {
        filament::VertexBuffer* vertices;
        filament::IndexBuffer* indices;
    };

    std::vector<filament::MaterialInstance*> make_materials() {
        std::vector<filament::MaterialInstance*> materials;
        for (std::uint32_t m = 0; m < workload_.material_count; ++m) {
            gltfio::MaterialKey key{};
            gltfio::UvMap uv_map{};
            const float shade = float(m) / float(workload_.material_count);
            materials.push_back(host_.materials().createMaterialInstance(&key, &uv_map));
            materials.back()->setParameter("baseColorFactor",
                                           filament::math::float4{shade, shade, shade, 1});
        }
        return materials;
    }

    Geometry make_cube() {
        using filament::IndexBuffer;
        using filament::VertexBuffer;
        filament::Engine& engine = host_.engine();
        const Geometry cube{VertexBuffer::Builder()
                                .vertexCount(8)
                                .bufferCount(1)
                                .attribute(filament::POSITION, 0,
                                           VertexBuffer::AttributeType::FLOAT3, 0, sizeof(Corner))
                                .attribute(filament::TANGENTS, 0,
                                           VertexBuffer::AttributeType::SHORT4, sizeof(glm::vec3),
                                           sizeof(Corner))
                                .normalized(filament::TANGENTS)
                                .build(engine),
                            IndexBuffer::Builder()
                                .indexCount(cube_indices.size())
                                .bufferType(IndexBuffer::IndexType::USHORT)
                                .build(engine)};
        cube.vertices->setBufferAt(engine, 0, {corners_.data(), sizeof corners_});
        cube.indices->setBuffer(engine, {cube_indices.data(), sizeof cube_indices});
        return cube;
    }

    const Workload& workload_;
    std::array<Corner, 8> corners_{};
    std::vector<filament::math::mat4f> moves_;
    filament::math::mat4f camera_;
    FilamentHost host_;
    std::vector<utils::Entity> objects_;
    std::vector<filament::TransformManager::Instance> movers_;
};

} // namespace

std::unique_ptr<Engine> make_filament(const Setting& setting) {
    return std::make_unique<FilamentEngine>(setting.workload);
}

} // namespace stillframe::bench
