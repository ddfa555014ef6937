#include "gltf/geometry/draco_mesh.hpp"
#include "gltf/geometry/geometry.hpp"

#include <algorithm>
#include <charconv>

namespace stillframe::gltf {
namespace {

constexpr std::uint32_t most_attribute_sets = 256;

/// The 1 of `TEXCOORD_1`.
std::optional<std::uint32_t> set_number(std::string_view semantic, std::string_view prefix) {
    std::uint32_t number = 0;
    const char* end = semantic.data() + semantic.size();
    if (!semantic.starts_with(prefix)) {
        return std::nullopt;
    }
    const auto parsed = std::from_chars(semantic.data() + prefix.size(), end, number);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

class GeometrySurvey {
public:
    GeometrySurvey(const Json& primitive, Accessors& accessors, Notes& notes)
        : primitive_(primitive), accessors_(accessors), notes_(notes) {
        for (const auto& [semantic, id] :
             primitive.extension(draco_extension)["attributes"].members()) {
            draco_ids_[semantic] = id.integer();
        }
    }

    Geometry run(Buffers& buffers, Budget& budget) && {
        if (!primitive_["attributes"]["POSITION"]) {
            return {};
        }
        read_attributes();
        read_targets();
        if (const Json draco = primitive_.extension(draco_extension)) {
            read_draco_indices(draco, buffers, budget);
        } else {
            read_plain_indices();
        }
        return std::move(geometry_);
    }

private:
    Stream plain_stream(const Json& index, Widths widths) {
        if (!index) {
            return {};
        }
        Accessor& accessor = accessors_.open(index, widths);
        return {.accessor = &accessor, .normalized = accessor.format().normalized};
    }

    Stream stream(std::string_view semantic, const Json& index, Widths widths) {
        if (const auto found = draco_ids_.find(semantic); found != draco_ids_.end()) {
            return {.draco_id = found->second,
                    .normalized = accessors_.describe(index)["normalized"].flag()};
        }
        return plain_stream(index, widths);
    }

    void read_attribute(std::string_view semantic, const Json& index) {
        const auto add_to_sets = [&](std::string_view prefix, std::vector<Stream>& sets,
                                     Widths widths) {
            const auto number = set_number(semantic, prefix);
            if (!number) {
                return false;
            }
            if (*number >= most_attribute_sets) {
                index.refuse(ErrorCode::LimitExceeded, "is past the limit of {} sets",
                             most_attribute_sets);
            }
            sets.resize(std::max<std::size_t>(sets.size(), *number + 1));
            sets[*number] = stream(semantic, index, widths);
            return true;
        };
        if (semantic == "POSITION") {
            geometry_.positions = stream(semantic, index, {3});
        } else if (semantic == "NORMAL") {
            geometry_.normals = stream(semantic, index, {3, 4});
        } else if (semantic == "TANGENT") {
            geometry_.tangents = stream(semantic, index, {3, 4});
        } else if (semantic == "COLOR_0") {
            geometry_.colors = stream(semantic, index, {3, 4});
        } else if (!add_to_sets("TEXCOORD_", geometry_.uv_sets, {2, 4}) &&
                   !add_to_sets("JOINTS_", geometry_.joint_sets, {1, 4}) &&
                   !add_to_sets("WEIGHTS_", geometry_.weight_sets, {1, 4})) {
            notes_.add(primitive_, "the attribute {} is ignored", excerpt(semantic));
        }
    }

    void read_attributes() {
        const Json attributes = primitive_["attributes"];
        for (const auto& [semantic, index] : attributes.members()) {
            read_attribute(semantic, index);
        }
        geometry_.vertex_count = accessors_.describe(attributes["POSITION"])["count"].integer();
        // Integers can mean nothing else here, whether or not the exporter says so.
        geometry_.colors.normalized = true;

        std::size_t pairs = 0;
        while (pairs < std::min(geometry_.joint_sets.size(), geometry_.weight_sets.size()) &&
               geometry_.joint_sets[pairs] && geometry_.weight_sets[pairs]) {
            geometry_.joint_sets[pairs].normalized = false;
            geometry_.weight_sets[pairs++].normalized = true;
        }
        if (pairs < std::max(geometry_.joint_sets.size(), geometry_.weight_sets.size())) {
            notes_.add(primitive_,
                       "it lacks JOINTS_{0} or WEIGHTS_{0}, so sets from {0} on are ignored",
                       pairs);
        }
        geometry_.joint_sets.resize(pairs);
        geometry_.weight_sets.resize(pairs);
    }

    void read_targets() {
        for (const Json& target : primitive_["targets"].items()) {
            for (const auto& [semantic, index] : target.members()) {
                if (semantic != "POSITION" && semantic != "NORMAL" && semantic != "TANGENT") {
                    notes_.add(target, "morph targets change the shape only, so {} is ignored",
                               excerpt(semantic));
                }
            }
            geometry_.targets.push_back({plain_stream(target["POSITION"], {3}),
                                         plain_stream(target["NORMAL"], {3, 4}),
                                         plain_stream(target["TANGENT"], {3, 4})});
        }
    }

    void read_plain_indices() {
        const std::uint64_t mode = primitive_["mode"].integer(4);
        if (mode > static_cast<std::uint64_t>(Mode::TriangleFan)) {
            primitive_["mode"].malformed("{} is not a primitive mode", mode);
        }
        geometry_.mode = static_cast<Mode>(mode);
        std::uint64_t count = geometry_.vertex_count;
        if (const Json indices = primitive_["indices"]) {
            geometry_.indices = &accessors_.open(indices, {1});
            if (geometry_.indices->format().component == Component::F32) {
                indices.malformed("accessors[{}] holds floats, not indices", indices.integer());
            }
            count = geometry_.indices->count();
        }
        geometry_.index_count = list_length(geometry_.mode, count);
    }

    void read_draco_indices(const Json& draco, Buffers& buffers, Budget& budget) {
        geometry_.draco = &buffers.view(draco["bufferView"]);
        budget.spend(geometry_.draco->size(), 1, draco);
        const DracoSize size = measure_draco(geometry_.draco->bytes(), draco);
        const Json indices = primitive_["indices"];
        const std::uint64_t declared =
            indices ? accessors_.describe(indices)["count"].integer() : 3 * geometry_.vertex_count;
        // Accessors are often a little off, having been counted before compression.
        if (size.faces > declared || size.points > 3 * size.faces + geometry_.vertex_count) {
            draco.malformed("the Draco data claims {} faces and {} points, far more than its "
                            "accessors do",
                            size.faces, size.points);
        }
        geometry_.vertex_count = size.points;
        geometry_.index_count = 3 * size.faces;
    }

    Json primitive_;
    Accessors& accessors_;
    Notes& notes_;
    std::map<std::string_view, std::uint64_t> draco_ids_;
    Geometry geometry_;
};

} // namespace

std::uint64_t Geometry::vertex_size() const {
    const auto size = [](const Stream& stream, std::uint64_t floats) {
        return stream ? floats * sizeof(float) : 0;
    };
    std::uint64_t total = size(positions, 3) + size(normals, 3) + size(tangents, 4) +
                          size(colors, 4) + uv_sets.size() * sizeof(glm::vec2) +
                          joint_sets.size() * 4 * (sizeof(std::uint16_t) + sizeof(float));
    for (const TargetStreams& target : targets) {
        total += size(target.positions, 3) + size(target.normals, 3) + size(target.tangents, 3);
    }
    return total;
}

Geometry survey_geometry(const Json& primitive, Accessors& accessors, Buffers& buffers,
                         Budget& budget, Notes& notes) {
    return GeometrySurvey(primitive, accessors, notes).run(buffers, budget);
}

} // namespace stillframe::gltf
