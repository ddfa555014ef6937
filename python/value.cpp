#include "value.hpp"

#include "gil.hpp"
#include "resources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <limits>

namespace stillframe::python {
namespace {

template <class T>
std::vector<T> copy_numbers(const py::array& array) {
    const py::array packed = to_array(array, py::dtype::of<T>());
    const T* first = static_cast<const T*>(packed.data());
    return {first, first + packed.size()};
}

template <class T>
Shape shape_of_one(const Shape& given) {
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, ObjectId>) {
        return {};
    } else if constexpr (std::is_same_v<T, glm::dmat4>) {
        return {4, 4};
    } else if constexpr (std::is_same_v<T, Rgba>) {
        return {!given.empty() && given.back() == 3 ? 3 : 4};
    } else {
        return {T::length()};
    }
}

/// Whether the array is a single element that stands for the whole batch.
bool repeats(const Value& value, const Shape& batch, const Shape& one, bool may_repeat) {
    Shape whole = batch;
    whole.insert(whole.end(), one.begin(), one.end());
    if (value.shape() == whole) {
        return false;
    }
    if (may_repeat && value.shape() == one) {
        return true;
    }
    throw py::value_error(fmt::format(
        "{} must have the shape {}{}, not {}", value.name(), spelled(whole),
        may_repeat && whole != one ? " or " + spelled(one) : "", spelled(value.shape())));
}

} // namespace

std::size_t count_of(const Shape& shape) {
    std::size_t count = 1;
    for (const py::ssize_t side : shape) {
        count *= static_cast<std::size_t>(side);
    }
    return count;
}

std::string spelled(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

py::array to_array(py::handle argument, py::handle dtype) {
    using Api = py::detail::npy_api;
    const Api& numpy = Api::get();
    const int layout = dtype ? int{py::array::c_style} | Api::NPY_ARRAY_ALIGNED_ : 0;
    // NumPy lets go of the GIL for a large copy.
    SleepIfUnwound guard;
    PyObject* array = numpy.PyArray_FromAny_(
        argument.ptr(), dtype.inc_ref().ptr(), 0, 0,
        layout | py::array::forcecast | Api::NPY_ARRAY_ENSUREARRAY_, nullptr);
    guard.dismiss();
    if (array == nullptr) {
        throw py::error_already_set();
    }
    return py::reinterpret_steal<py::array>(array);
}

Value::Value(std::string name, py::handle argument)
    : name_(std::move(name)), type_name_(Py_TYPE(argument.ptr())->tp_name) {
    if (argument.is_none()) {
        return;
    }
    if (py::isinstance<py::str>(argument)) {
        content_ = std::string(py::reinterpret_borrow<py::str>(argument));
    } else if (py::isinstance<BoundTexture>(argument)) {
        content_ = argument.cast<const BoundTexture&>().texture;
    } else if (py::isinstance<BoundEnvironment>(argument)) {
        content_ = argument.cast<const BoundEnvironment&>().environment;
    } else {
        const py::array array = to_array(argument);
        const char kind = array.dtype().kind();
        shape_.assign(array.shape(), array.shape() + array.ndim());
        is_boolean_ = kind == 'b';
        is_uint8_ = kind == 'u' && array.itemsize() == 1;
        if (kind == 'f') {
            type_name_ = "float";
            content_ = copy_numbers<double>(array);
        } else if (kind == 'i' || kind == 'u' || is_boolean_) {
            type_name_ = is_boolean_ ? "bool" : "int";
            content_ = copy_numbers<std::int64_t>(array);
        } else {
            throw py::type_error(fmt::format("{} cannot be this {}", name_, type_name_));
        }
    }
}

void Value::refuse_type(std::string_view wanted) const {
    throw py::type_error(fmt::format("{} must be {}, not {}", name_, wanted, type_name_));
}

std::int64_t Value::integer(std::size_t index) const {
    const auto* integers = std::get_if<std::vector<std::int64_t>>(&content_);
    if (integers == nullptr || is_boolean_) {
        refuse_type("int");
    }
    return (*integers)[index];
}

double Value::real(std::size_t index) const {
    const auto* reals = std::get_if<std::vector<double>>(&content_);
    if (is_boolean_) {
        refuse_type("float");
    }
    return reals != nullptr ? (*reals)[index] : static_cast<double>(integer(index));
}

template <class T>
T Value::element(std::size_t first) const {
    if constexpr (std::is_same_v<T, bool>) {
        if (!is_boolean_) {
            refuse_type("bool");
        }
        return std::get<std::vector<std::int64_t>>(content_)[first] != 0;
    } else if constexpr (std::is_same_v<T, ObjectId>) {
        const std::int64_t number = integer(first);
        if (number == -1) {
            return {};
        }
        if (number < least_handle) {
            throw Exception({ErrorCode::StaleHandle,
                             fmt::format("{} has {}, which is not a handle: handles need int64",
                                         name_, number)});
        }
        return ObjectId::from_bits(static_cast<std::uint64_t>(number - least_handle));
    } else if constexpr (std::is_integral_v<T>) {
        const std::int64_t number = integer(first);
        if (!std::in_range<T>(number)) {
            throw py::value_error(fmt::format("{} must be from {} to {}, not {}", name_,
                                              std::numeric_limits<T>::min(),
                                              std::numeric_limits<T>::max(), number));
        }
        return static_cast<T>(number);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(real(first));
    } else if constexpr (std::is_same_v<T, glm::dmat4>) {
        T matrix;
        for (int i = 0; i < 16; ++i) {
            matrix[i % 4][i / 4] = real(first + i);
        }
        return matrix;
    } else if constexpr (std::is_same_v<T, Rgba>) {
        const float full = is_uint8_ ? 255.0F : 1.0F;
        const glm::vec4 color(element<glm::vec3>(first),
                              shape_.back() == 4 ? element<float>(first + 3) : full);
        return {is_uint8_ ? glm::convertSRGBToLinear(color / full) : color};
    } else {
        T vector;
        for (int i = 0; i < T::length(); ++i) {
            vector[i] = element<typename T::value_type>(first + i);
        }
        return vector;
    }
}

template <class T>
std::vector<T> Value::each(const Shape& batch, bool may_repeat) const {
    if (!std::holds_alternative<std::vector<double>>(content_) &&
        !std::holds_alternative<std::vector<std::int64_t>>(content_)) {
        refuse_type(std::is_same_v<T, bool> ? "bool" : "a number or an array");
    }
    const Shape one = shape_of_one<T>(shape_);
    const std::size_t stride = repeats(*this, batch, one, may_repeat) ? 0 : count_of(one);
    std::vector<T> elements(count_of(batch));
    for (std::size_t i = 0; i < elements.size(); ++i) {
        elements[i] = element<T>(i * stride);
    }
    return elements;
}

const std::string& Value::text() const {
    if (!is_text()) {
        refuse_type("str");
    }
    return std::get<std::string>(content_);
}

TextureRef Value::texture() const {
    if (!is_none() && !std::holds_alternative<TextureRef>(content_)) {
        refuse_type("a Texture or None");
    }
    return is_none() ? nullptr : std::get<TextureRef>(content_);
}

EnvironmentRef Value::environment() const {
    if (!is_none() && !std::holds_alternative<EnvironmentRef>(content_)) {
        refuse_type("an Environment or None");
    }
    return is_none() ? nullptr : std::get<EnvironmentRef>(content_);
}

std::size_t Value::index_among(std::initializer_list<std::string_view> names) const {
    const auto* found = std::ranges::find(names, text());
    if (found == names.end()) {
        throw py::value_error(fmt::format("{} must be one of '{}', not '{}'", name_,
                                          fmt::join(names, "', '"), text()));
    }
    return static_cast<std::size_t>(found - names.begin());
}

Shape batch_of_vectors(const Value& first, const Value& second) {
    const Shape& longer = first.shape().size() > 1 ? first.shape() : second.shape();
    return {longer.begin(), longer.end() - (longer.empty() ? 0 : 1)};
}

template std::vector<bool> Value::each(const Shape&, bool) const;
template std::vector<std::uint32_t> Value::each(const Shape&, bool) const;
template std::vector<std::uint64_t> Value::each(const Shape&, bool) const;
template std::vector<float> Value::each(const Shape&, bool) const;
template std::vector<double> Value::each(const Shape&, bool) const;
template std::vector<glm::vec2> Value::each(const Shape&, bool) const;
template std::vector<glm::vec3> Value::each(const Shape&, bool) const;
template std::vector<glm::vec4> Value::each(const Shape&, bool) const;
template std::vector<glm::uvec3> Value::each(const Shape&, bool) const;
template std::vector<glm::dvec3> Value::each(const Shape&, bool) const;
template std::vector<glm::quat> Value::each(const Shape&, bool) const;
template std::vector<glm::dmat4> Value::each(const Shape&, bool) const;
template std::vector<Rgba> Value::each(const Shape&, bool) const;
template std::vector<ObjectId> Value::each(const Shape&, bool) const;

} // namespace stillframe::python
