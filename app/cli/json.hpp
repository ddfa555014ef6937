#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace stillframe::app {

using Json = nlohmann::ordered_json;

/// Plain ASCII whatever its strings hold, so it is valid for a parser and safe on a terminal.
[[nodiscard]] inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace stillframe::app
