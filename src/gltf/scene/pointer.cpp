#include "gltf/scene/pointer.hpp"

#include "gltf/io/text.hpp"
#include "gltf/scene/optics.hpp"

#include <charconv>
#include <tuple>

namespace stillframe::gltf {

std::uint32_t take_index(std::string_view& text) {
    std::uint32_t index = no_index;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), index).ptr -
                       text.data());
    return index;
}

Pointer::Pointer(const Json& target, const Json& root) {
    if (target["path"].text() != "pointer") {
        return;
    }
    const Json json = target.extension("KHR_animation_pointer")["pointer"];
    text = json.text();
    for (const auto& [start, listed, list] :
         {std::tuple{std::string_view("/nodes/"), Kind::Node, root["nodes"]},
          {"/materials/", Kind::Material, root["materials"]},
          {"/cameras/", Kind::Camera, root["cameras"]},
          {"/extensions/KHR_lights_punctual/lights/", Kind::Light, light_list(root)}}) {
        if (text.starts_with(start)) {
            kind = listed;
            within = text.substr(start.size());
            index = take_index(within);
            if (index >= list.size()) {
                json.malformed("{} names nothing, as {} has {} entries", excerpt(text),
                               list.place(), list.size());
            }
        }
    }
}

} // namespace stillframe::gltf
