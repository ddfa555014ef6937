#include "gltf/io/json.hpp"

#include "gltf/io/budget.hpp"
#include "gltf/io/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace stillframe::gltf {
namespace {

/// An array or object that a walk of the document is inside.
struct OpenContainer {
    const nlohmann::json* container;
    nlohmann::json::const_iterator item;
};

// The library's `dump` is slow to start, and a level may have extras on every node. So these two
// write the commonest values themselves.

void append_quoted(std::string& json, const std::string& text) {
    if (std::ranges::any_of(text,
                            [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; })) {
        json += nlohmann::json(text).dump();
    } else {
        json.append(1, '"').append(text).append(1, '"');
    }
}

void append_leaf(std::string& json, const nlohmann::json& value) {
    if (value.is_string()) {
        append_quoted(json, value.get_ref<const std::string&>());
    } else {
        json +=
            value.is_number_unsigned() ? std::to_string(value.get<std::uint64_t>()) : value.dump();
    }
}

/// Past the closing quote of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, text.size());
}

/// A parsed value takes up to thirty times the room of its text, so limits are checked on the text.
void hold_to_limits(std::string_view text, Budget& budget) {
    std::int64_t depth = 0;
    std::uint64_t values = 1;
    std::uint64_t nodes = 1;
    std::string_view top_level_key;
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        const std::size_t next = letter == '"' ? end_of_string(text, at) : at + 1;
        if (letter == '"' && depth == 1) {
            top_level_key = text.substr(at, next - at);
        } else if (letter == '{' || letter == '[') {
            ++values;
            if (++depth > budget.limits().json_depth) {
                refuse(ErrorCode::LimitExceeded,
                       "at byte {} of the JSON, nesting is past the limit of {} levels", at,
                       budget.limits().json_depth);
            }
        } else if (letter == '}' || letter == ']') {
            --depth;
        } else if (letter == ',') {
            ++values;
            nodes += depth == 2 && top_level_key == "\"nodes\"" ? 1 : 0;
        }
        at = next;
    }
    if (nodes > 1) {
        budget.check_nodes(nodes);
    }
    constexpr std::uint64_t bytes_per_value = 96;
    budget.spend(1, text.size() + values * bytes_per_value, {});
}

/// The parser's own sentence, without its error number or its echo of the text.
std::string_view parser_complaint(std::string_view what) {
    what.remove_prefix(what.find(' ') + 1);
    return what.substr(0, std::min<std::size_t>(what.find("; last read"), 200));
}

} // namespace

JsonDocument::JsonDocument(std::string_view text, Budget& budget) {
    hold_to_limits(text, budget);
    // Some exporters write names in the system's code page.
    const std::string mended = is_utf8(text) ? std::string() : to_utf8(text);
    try {
        root_ =
            std::make_unique<nlohmann::json>(nlohmann::json::parse(mended.empty() ? text : mended));
    } catch (const nlohmann::json::exception& error) {
        refuse(ErrorCode::MalformedFile, "the JSON is truncated or damaged: {}",
               parser_complaint(error.what()));
    }
}

JsonDocument::~JsonDocument() = default;

Json Json::child(const nlohmann::json& value) const {
    Json inner = *this;
    inner.node_ = &value;
    inner.missing_key_ = value.is_null() ? "" : nullptr;
    return inner;
}

bool Json::is_object() const {
    return *this && node_->is_object();
}

bool Json::is_array() const {
    return *this && node_->is_array();
}

Json Json::required() const {
    if (!*this) {
        malformed("is missing");
    }
    return *this;
}

bool Json::has_members() const {
    // Languages with one type for lists and tables write an empty object as [].
    if (!*this || node_->empty()) {
        return false;
    }
    if (!node_->is_object()) {
        malformed("should be an object");
    }
    return true;
}

Json Json::operator[](const char* key) const {
    if (has_members()) {
        if (const auto found = node_->find(std::string_view(key)); found != node_->end()) {
            return child(*found);
        }
    }
    Json lacking = *this;
    lacking.missing_key_ = *this ? key : missing_key_;
    return lacking;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
    std::vector<std::pair<std::string_view, Json>> all;
    if (has_members()) {
        for (auto member = node_->begin(); member != node_->end(); ++member) {
            all.emplace_back(member.key(), child(member.value()));
        }
    }
    return all;
}

std::size_t Json::size() const {
    if (!*this || node_->empty()) {
        return 0;
    }
    if (!node_->is_array()) {
        malformed("should be an array");
    }
    return node_->size();
}

Json Json::at(std::size_t index) const {
    return child((*node_)[index]);
}

std::vector<Json> Json::items() const {
    std::vector<Json> all(size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index] = at(index);
    }
    return all;
}

std::uint32_t Json::index_in(const Json& list) const {
    const std::uint64_t index = integer();
    if (index >= list.size()) {
        malformed("index {} is out of range, as {} has {} entries", index, list.place(),
                  list.size());
    }
    return static_cast<std::uint32_t>(index);
}

std::uint64_t Json::integer() const {
    const double value = required().precise(0.0);
    if (value < 0.0 || value >= 0x1p53 || value != std::floor(value)) {
        malformed("should be a whole number from 0 to 2^53, not {}", value);
    }
    return static_cast<std::uint64_t>(value);
}

std::uint64_t Json::integer(std::uint64_t fallback) const {
    return *this ? integer() : fallback;
}

double Json::precise(double fallback) const {
    if (!*this) {
        return fallback;
    }
    if (!node_->is_number()) {
        malformed("should be a number");
    }
    // The largest float, printed with few digits, reads back as a little more than itself.
    constexpr double largest = std::numeric_limits<float>::max();
    return std::clamp(node_->get<double>(), -largest, largest);
}

float Json::number(float fallback) const {
    return static_cast<float>(precise(fallback));
}

bool Json::flag() const {
    return *this && (node_->is_boolean() ? node_->get<bool>() : precise(0.0) != 0.0);
}

std::string_view Json::text(std::string_view fallback) const {
    if (*this && !node_->is_string()) {
        malformed("should be a string");
    }
    return *this ? label() : fallback;
}

std::string_view Json::label() const {
    return *this && node_->is_string() ? node_->get_ref<const std::string&>() : std::string_view();
}

// The library's own `dump` recurses, so it is given only values with nothing inside.
std::string Json::dump() const {
    std::string text;
    std::vector<OpenContainer> levels;
    for (const nlohmann::json* here = *this ? node_ : nullptr; here != nullptr;) {
        if (here->is_structured() && !here->empty()) {
            text += here->is_array() ? '[' : '{';
            levels.push_back({here, here->begin()});
        } else {
            append_leaf(text, *here);
            while (!levels.empty() && ++levels.back().item == levels.back().container->end()) {
                text += levels.back().container->is_array() ? ']' : '}';
                levels.pop_back();
            }
            text += levels.empty() ? "" : ",";
        }
        here = levels.empty() ? nullptr : &*levels.back().item;
        if (here != nullptr && levels.back().container->is_object()) {
            append_quoted(text, levels.back().item.key());
            text += ':';
        }
    }
    return text;
}

std::string Json::place() const {
    std::vector<OpenContainer> levels;
    for (const nlohmann::json* here = root_; here != node_; here = &*levels.back().item) {
        if (here->is_structured() && !here->empty()) {
            levels.push_back({here, here->begin()});
            continue;
        }
        while (++levels.back().item == levels.back().container->end()) {
            levels.pop_back();
        }
    }

    std::string path;
    const auto add_key = [&](std::string_view key) {
        path += path.empty() || key.empty() ? "" : ".";
        path += key.substr(0, 100);
    };
    for (const auto& [container, item] : levels) {
        if (container->is_array()) {
            path += fmt::format("[{}]", item - container->begin());
        } else {
            add_key(item.key());
        }
    }
    add_key(missing_key_ != nullptr ? missing_key_ : "");
    return path.empty() ? "the document" : path;
}

} // namespace stillframe::gltf
