#include "keywords.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stillframe::python {

Keywords::Keywords(const py::kwargs& arguments) {
    for (const auto& [name, argument] : arguments) {
        given_.emplace_back(py::str(name), argument);
    }
}

const Value* Keywords::find(std::string_view name) {
    if (std::ranges::find(known_, name) == known_.end()) {
        known_.push_back(name);
    }
    const auto found = std::ranges::find(given_, name, &Value::name);
    return found == given_.end() ? nullptr : &*found;
}

void Keywords::finish() const {
    for (const Value& value : given_) {
        if (std::ranges::find(known_, value.name()) == known_.end()) {
            throw py::type_error(fmt::format("unexpected keyword '{}'; this call takes {}",
                                             value.name(), fmt::join(known_, ", ")));
        }
    }
}

} // namespace stillframe::python
