#pragma once

#include "gltf/io/refusal.hpp"

#include <stillframe/base/math.hpp>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stillframe::gltf {

class Budget;

/// A value in a document, or the lack of one; `null` counts as lacking. Reading it as the wrong
/// type refuses the file and names the place. It borrows from its `JsonDocument`.
class Json {
public:
    Json() = default;
    explicit Json(const nlohmann::json& root) : root_(&root), node_(&root) {}

    explicit operator bool() const { return missing_key_ == nullptr && node_ != nullptr; }
    /// Lacking, but written down as `null`.
    [[nodiscard]] bool is_null() const { return missing_key_ != nullptr && *missing_key_ == 0; }
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    /// Itself, if it is there.
    [[nodiscard]] Json required() const;

    /// `key` must be a literal. What is lacking has no members and no items.
    Json operator[](const char* key) const;
    [[nodiscard]] Json extension(const char* name) const { return (*this)["extensions"][name]; }
    [[nodiscard]] std::vector<std::pair<std::string_view, Json>> members() const;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Json at(std::size_t index) const;
    [[nodiscard]] std::vector<Json> items() const;

    /// This number, as an index that is within `list`.
    [[nodiscard]] std::uint32_t index_in(const Json& list) const;
    /// The item of `list` that this number is the index of.
    [[nodiscard]] Json item_of(const Json& list) const { return list.at(index_in(list)); }

    /// Whole, not negative and below 2^53, so that a few of them add up with no overflow.
    [[nodiscard]] std::uint64_t integer() const;
    [[nodiscard]] std::uint64_t integer(std::uint64_t fallback) const;
    /// Within the range of a float.
    [[nodiscard]] double precise(double fallback) const;
    [[nodiscard]] float number(float fallback) const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;
    /// For text that only people read: empty unless it is a string.
    [[nodiscard]] std::string_view label() const;
    [[nodiscard]] std::string_view name() const { return (*this)["name"].label(); }

    /// The whole value as compact JSON, with keys in sorted order. It is empty if that is lacking.
    [[nodiscard]] std::string dump() const;

    /// An array of exactly as many numbers as that GLM vector or matrix has.
    template <class Numbers>
    [[nodiscard]] Numbers numbers(Numbers fallback) const {
        using Number = typename Numbers::value_type;
        constexpr std::size_t count = sizeof(Numbers) / sizeof(Number);
        if (*this && size() != count) {
            malformed("should have {} numbers, not {}", count, size());
        }
        for (std::size_t i = 0; i < size(); ++i) {
            glm::value_ptr(fallback)[i] = static_cast<Number>(at(i).required().precise(0.0));
        }
        return fallback;
    }

    /// Such as `meshes[2].primitives[0]`. It searches the document, so that reads which succeed
    /// need not keep track of where they are.
    [[nodiscard]] std::string place() const;

    template <class... Args>
    [[noreturn]] void refuse(ErrorCode code, fmt::format_string<Args...> text,
                             Args&&... args) const {
        gltf::refuse(code, "{}: {}", place(), fmt::format(text, std::forward<Args>(args)...));
    }
    template <class... Args>
    [[noreturn]] void malformed(fmt::format_string<Args...> text, Args&&... args) const {
        refuse(ErrorCode::MalformedFile, text, std::forward<Args>(args)...);
    }

    /// What was made from this value. An error refuses the file, at this place.
    template <class T>
    T check(Result<T> made) const {
        if (!made) {
            const ErrorCode code = made.error().code;
            refuse(code == ErrorCode::InvalidArgument ? ErrorCode::MalformedFile : code, "{}",
                   made.error().message);
        }
        return *std::move(made);
    }

private:
    [[nodiscard]] Json child(const nlohmann::json& value) const;
    [[nodiscard]] bool has_members() const;

    const nlohmann::json* root_ = nullptr;
    const nlohmann::json* node_ = nullptr; ///< The value, or else the nearest one that is there.
    const char* missing_key_ = nullptr;
};

class JsonDocument {
public:
    /// Holds the text to the budget's limits before it builds anything.
    JsonDocument(std::string_view text, Budget& budget);
    ~JsonDocument();

    [[nodiscard]] Json root() const { return Json(*root_); }

private:
    std::unique_ptr<nlohmann::json> root_;
};

} // namespace stillframe::gltf
