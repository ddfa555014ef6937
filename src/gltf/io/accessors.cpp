#include "gltf/io/accessors.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace stillframe::gltf {
namespace {

/// Zeros take no room in a file, so nothing else bounds how many an accessor can ask for.
constexpr std::uint64_t most_implicit_elements = 1 << 24;

Component component_of(const Json& json) {
    const std::uint64_t code = json["componentType"].integer();
    if (code < static_cast<std::uint64_t>(Component::I8) ||
        code > static_cast<std::uint64_t>(Component::F32)) {
        json["componentType"].malformed("{} is not a component type", code);
    }
    return static_cast<Component>(code);
}

std::uint32_t width_of(const Json& type) {
    // Nothing that is drawn or animated has the type MAT2 or MAT3.
    constexpr std::array<std::pair<std::string_view, std::uint32_t>, 5> widths{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
    for (const auto& [name, width] : widths) {
        if (name == type.required().text()) {
            return width;
        }
    }
    type.malformed("{} does not suit what the accessor is used for", excerpt(type.text()));
}

} // namespace

Elements Accessor::Run::elements() const {
    return {format, view->bytes().subspan(offset), count, stride};
}

Elements Accessor::elements() {
    if (values_.view != nullptr && sparse_values_.count == 0) {
        return values_.elements();
    }
    if (expanded_.empty() && count() > 0) {
        expanded_ = expand();
    }
    return {format(), expanded_, count(), format().size()};
}

std::vector<std::byte> Accessor::expand() const {
    const std::size_t size = format().size();
    std::vector<std::byte> expanded(count() * size);
    const auto copy = [&](const Elements& source, std::size_t from, std::size_t to) {
        std::memcpy(&expanded[to * size], &source.bytes[from * source.stride], size);
    };
    if (values_.view != nullptr) {
        const Elements base = values_.elements();
        for (std::size_t i = 0; i < count(); ++i) {
            copy(base, i, i);
        }
    }
    if (sparse_values_.count == 0) {
        return expanded;
    }
    const std::vector<std::uint32_t> places = read_indices(sparse_indices_.elements());
    const Elements replacements = sparse_values_.elements();
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= count()) {
            json_["sparse"]["indices"].malformed("index {} is past the accessor's {} elements",
                                                 places[i], count());
        }
        copy(replacements, i, places[i]);
    }
    return expanded;
}

Accessor& Accessors::open(const Json& index, Widths widths) {
    const auto [entry, is_new] = opened_.try_emplace(index.index_in(list_));
    Accessor& accessor = entry->second;
    if (is_new) {
        accessor = read(list_.at(entry->first));
    }
    if (accessor.format().width < widths.least || accessor.format().width > widths.most) {
        index.malformed("accessors[{}] is a {}, which does not suit this use", entry->first,
                        accessor.json_["type"].text());
    }
    return accessor;
}

Accessor Accessors::read(const Json& json) {
    const Format format{component_of(json), width_of(json["type"]), json["normalized"].flag()};
    const std::uint64_t count = json["count"].integer();
    const bool stored = json["bufferView"] && count > 0;
    if (const std::uint64_t most = stored ? no_index - 1 : most_implicit_elements; count > most) {
        json.refuse(ErrorCode::LimitExceeded, "{} elements are past the limit of {}{}", count, most,
                    stored ? "" : " for an accessor with no bufferView");
    }

    Accessor accessor;
    accessor.json_ = json;
    accessor.values_ = stored ? locate(json, format, count) : Accessor::Run{format, count};

    const Json sparse = json["sparse"];
    const std::uint64_t replaced = sparse["count"].integer(0);
    if (replaced > count) {
        sparse.malformed("replaces {} of only {} elements", replaced, count);
    }
    if (replaced == 0 && json["bufferView"].is_null()) {
        json["bufferView"].malformed("is null, so the accessor has no data");
    }
    if (replaced > 0) {
        const Json indices = sparse["indices"];
        accessor.sparse_indices_ = locate(indices, {component_of(indices)}, replaced);
        accessor.sparse_values_ = locate(sparse["values"], format, replaced);
    }
    if (!stored || replaced > 0) {
        budget_.spend(count, format.size(), json);
    }
    return accessor;
}

Accessor::Run Accessors::locate(const Json& json, const Format& format, std::size_t count) {
    BufferView& view = buffers_.view(json["bufferView"]);
    const std::uint64_t offset = json["byteOffset"].integer(0);
    const std::uint64_t stride = view.stride() == 0 ? format.size() : view.stride();
    if (stride < format.size()) {
        json.malformed("elements of {} bytes overlap at a byteStride of {}", format.size(), stride);
    }
    const std::uint64_t first_end = offset + format.size();
    if (first_end > view.size() || count - 1 > (view.size() - first_end) / stride) {
        json.malformed("{} elements from byte {} reach past the {} bytes of bufferViews[{}]", count,
                       offset, view.size(), json["bufferView"].integer());
    }
    return {format, count, &view, offset, stride};
}

} // namespace stillframe::gltf
