#include "gltf/geometry/draco_mesh.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <stdexcept>

namespace stillframe::gltf {
namespace {

[[noreturn]] void refuse_draco(const Json& place, std::string_view why) {
    place.malformed("the Draco data is truncated or damaged: {}", why);
}

draco::DecoderBuffer draco_buffer(Bytes packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    return buffer;
}

Component draco_component(draco::DataType type, const Json& place) {
    switch (type) {
    case draco::DT_INT8:
        return Component::I8;
    case draco::DT_UINT8:
        return Component::U8;
    case draco::DT_INT16:
        return Component::I16;
    case draco::DT_UINT16:
        return Component::U16;
    case draco::DT_INT32:
        return Component::I32;
    case draco::DT_UINT32:
        return Component::U32;
    case draco::DT_FLOAT32:
        return Component::F32;
    default:
        refuse_draco(place, "an attribute has a type that glTF lacks");
    }
}

} // namespace

DracoSize measure_draco(Bytes packed, const Json& place) {
    draco::DecoderBuffer buffer = draco_buffer(packed);
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
        refuse_draco(place, "it has no header");
    }
    if (header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
        header.version_minor != 2) {
        place.refuse(ErrorCode::Unsupported,
                     "the Draco data is not a mesh of version 2.2, as the extension requires; "
                     "compress the model again");
    }
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        refuse_draco(place, "its metadata cannot be read");
    }

    std::uint8_t traversal = 0;
    std::uint32_t faces = 0;
    std::uint32_t points = 0;
    const auto read = [&](std::uint32_t& count) { return draco::DecodeVarint(&count, &buffer); };
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
            ? !(buffer.Decode(&traversal) && read(points) && read(faces))
            : !(read(faces) && read(points))) {
        refuse_draco(place, "it has no sizes");
    }
    return {faces, points};
}

DracoMesh::DracoMesh(Bytes packed, const Json& place) : place_(place) {
    draco::DecoderBuffer buffer = draco_buffer(packed);
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) {
            refuse_draco(place, decoded.status().error_msg_string());
        }
        mesh_ = std::move(decoded).value();
    } catch (const std::logic_error& error) {
        refuse_draco(place, error.what());
    }
}

DracoMesh::~DracoMesh() = default;

std::size_t DracoMesh::point_count() const {
    return mesh_->num_points();
}

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{3} * mesh_->num_faces());
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh_->face(face)) {
            indices.push_back(corner.value());
        }
    }
    return indices;
}

Elements DracoMesh::attribute(std::uint64_t id) {
    const draco::PointAttribute* found =
        mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
    if (found == nullptr || found->buffer() == nullptr) {
        place_.malformed("the Draco data has no attribute {}", id);
    }
    const Format format{draco_component(found->data_type(), place_), found->num_components()};
    const std::size_t size = format.size();
    if (format.width == 0 || format.width > 4 ||
        (!found->is_mapping_identity() && found->indices_map_size() < point_count())) {
        refuse_draco(place_, "an attribute has the wrong shape");
    }

    attribute_.resize(point_count() * size);
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        const std::size_t offset = found->mapped_index(point).value() * size;
        if (offset + size > found->buffer()->data_size()) {
            refuse_draco(place_, "a point has no value");
        }
        std::memcpy(&attribute_[point.value() * size], found->buffer()->data() + offset, size);
    }
    return {format, attribute_, point_count(), size};
}

} // namespace stillframe::gltf
