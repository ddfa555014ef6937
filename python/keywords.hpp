#pragma once

#include "value.hpp"

#include <string_view>
#include <utility>
#include <vector>

namespace stillframe::python {

/// A call's keyword arguments, which stand for the fields of the library's descriptors. One that is
/// left out leaves its field as it is. Once made, this needs no GIL.
class Keywords {
public:
    explicit Keywords(const py::kwargs& arguments);

    /// For a keyword that may also be given by position.
    void add(Value value) { given_.push_back(std::move(value)); }

    /// Null if it was left out.
    [[nodiscard]] const Value* find(std::string_view name);

    /// Returns whether it was given.
    template <class T>
    bool read(std::string_view name, T& field) {
        const Value* value = find(name);
        if (value != nullptr) {
            field = value->as<T>();
        }
        return value != nullptr;
    }
    template <class T>
    void read_rows(std::string_view name, std::vector<T>& field) {
        if (const Value* value = find(name)) {
            field = value->rows<T>();
        }
    }
    template <class Enum>
    void choose(std::string_view name, Enum& field, std::initializer_list<std::string_view> names) {
        if (const Value* value = find(name)) {
            field = value->choice<Enum>(names);
        }
    }

    /// Refuses any that nothing has asked for. Call it before anything is changed.
    void finish() const;

private:
    std::vector<Value> given_;
    std::vector<std::string_view> known_;
};

} // namespace stillframe::python
