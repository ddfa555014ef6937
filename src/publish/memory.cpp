#include <stillframe/publish/memory.hpp>

#include <algorithm>

namespace stillframe {

void MemoryMeter::add(const Snapshot& snapshot) {
    if (std::ranges::find(frames_, snapshot.id()) != frames_.end()) {
        return;
    }
    frames_.push_back(snapshot.id());
    payload_bytes_ += snapshot.figures().payload.total();
    for (const MeshRef& mesh : snapshot.meshes()) {
        add(*mesh);
    }
    for (const DebugMesh& debug : snapshot.debug_meshes()) {
        add(*debug.mesh);
    }
    for (const TextureRef& texture : snapshot.textures()) {
        add(*texture);
    }
}

void MemoryMeter::add(const Mesh& mesh) {
    versions_.emplace_back(mesh.version(), mesh.byte_size());
}

void MemoryMeter::add(const Texture& texture) {
    versions_.emplace_back(texture.version(), texture.byte_size());
}

MemoryTerms MemoryMeter::sample(std::size_t upload_bytes, std::size_t scratch_bytes) {
    MemoryTerms terms{.payloads = payload_bytes_, .upload = upload_bytes, .scratch = scratch_bytes};
    std::sort(versions_.begin(), versions_.end());
    versions_.erase(std::unique(versions_.begin(), versions_.end()), versions_.end());
    for (const auto& [version, bytes] : versions_) {
        terms.resources += bytes;
    }
    if (terms.total() > high_water_.total()) {
        high_water_ = terms;
    }
    frames_.clear();
    versions_.clear();
    payload_bytes_ = 0;
    return terms;
}

} // namespace stillframe
