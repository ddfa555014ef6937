#pragma once

#include <stillframe/base/ids.hpp>
#include <stillframe/base/math.hpp>
#include <stillframe/resource/environment.hpp>

#include <pybind11/numpy.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace stillframe::python {

namespace py = pybind11;

using Shape = std::vector<py::ssize_t>;

[[nodiscard]] std::size_t count_of(const Shape& shape);
/// As Python writes a tuple.
[[nodiscard]] std::string spelled(const Shape& shape);

/// The argument as NumPy sees it, converted to `dtype` in C order if one is given.
[[nodiscard]] py::array to_array(py::handle argument, py::handle dtype = {});

/// A linear colour whose alpha may be left out. One that is given as uint8 is decoded from sRGB.
struct Rgba : glm::vec4 {};

/// One argument, copied out of Python. So it can be read without the GIL, and no other thread can
/// change it between its checks and its use. A read of the wrong type or shape throws, by name.
///
/// `T` is `bool`, a number, a vector, an xyzw quaternion, a `dmat4`, an `Rgba` or an `ObjectId`.
class Value {
public:
    Value(std::string name, py::handle argument);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_none() const { return std::holds_alternative<std::monostate>(content_); }
    [[nodiscard]] bool is_text() const { return std::holds_alternative<std::string>(content_); }
    [[nodiscard]] bool is_integer() const {
        return std::holds_alternative<std::vector<std::int64_t>>(content_);
    }
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] Shape first_axis() const { return {shape_.empty() ? 1 : shape_.front()}; }

    /// One for each element of a batch, from an array of that many or from a single one.
    template <class T>
    [[nodiscard]] std::vector<T> each(const Shape& batch) const {
        return each<T>(batch, true);
    }
    template <class T>
    [[nodiscard]] T as() const {
        return each<T>({}).front();
    }
    /// From an array of shape (N, …).
    template <class T>
    [[nodiscard]] std::vector<T> rows() const {
        return each<T>(first_axis(), false);
    }
    /// From an array of scalars, of any shape.
    template <class T>
    [[nodiscard]] std::vector<T> all() const {
        return each<T>(shape_);
    }

    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] TextureRef texture() const;
    [[nodiscard]] EnvironmentRef environment() const;

    /// The enumerator that the text names. `names` lists them all, in their order.
    template <class Enum>
    [[nodiscard]] Enum choice(std::initializer_list<std::string_view> names) const {
        return static_cast<Enum>(index_among(names));
    }

private:
    /// Integers are kept apart, since a double does not hold every handle.
    using Content = std::variant<std::monostate, std::vector<double>, std::vector<std::int64_t>,
                                 std::string, TextureRef, EnvironmentRef>;

    template <class T>
    [[nodiscard]] std::vector<T> each(const Shape& batch, bool may_repeat) const;
    template <class T>
    [[nodiscard]] T element(std::size_t first) const;
    [[nodiscard]] double real(std::size_t index) const;
    [[nodiscard]] std::int64_t integer(std::size_t index) const;
    [[nodiscard]] std::size_t index_among(std::initializer_list<std::string_view> names) const;
    [[noreturn]] void refuse_type(std::string_view wanted) const;

    std::string name_;
    std::string type_name_;
    Shape shape_;
    bool is_boolean_ = false;
    bool is_uint8_ = false;
    Content content_;
};

/// The batch that two arrays of vectors make, where either may be a single vector.
[[nodiscard]] Shape batch_of_vectors(const Value& first, const Value& second);

/// Added to every handle, so that one which has been cut to 32 bits is not that of the first slot.
inline constexpr std::int64_t least_handle = std::int64_t{1} << 32;

/// How Python sees a handle: as an `int`, which is -1 for none.
[[nodiscard]] inline std::int64_t to_number(ObjectId id) {
    return id ? static_cast<std::int64_t>(id.bits()) + least_handle : -1;
}

} // namespace stillframe::python
