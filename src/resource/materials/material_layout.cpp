#include <stillframe/resource/material.hpp>

#include "base/fail.hpp"
#include "base/finite.hpp"
#include "base/round_up.hpp"
#include "resource/materials/parameter_bytes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace stillframe {
namespace {

std::string_view type_name(const ParameterValue& value) {
    constexpr std::array names{"float", "int", "vec2", "vec3", "vec4", "mat4"};
    static_assert(names.size() == std::variant_size_v<ParameterValue>);
    return names[value.index()];
}

bool is_finite_value(const ParameterValue& value) {
    return std::visit(
        []<class T>(const T& number) {
            if constexpr (std::is_integral_v<T>) {
                return true;
            } else {
                return is_finite(number);
            }
        },
        value);
}

} // namespace

MaterialLayout::MaterialLayout(Key /*key*/, MaterialLayoutDesc desc) : desc_(std::move(desc)) {
    std::uint32_t end = 0;
    for (const Parameter& parameter : desc_.parameters) {
        const auto size = static_cast<std::uint32_t>(bytes_of(parameter.initial).size());
        offsets_.push_back(round_up(end, std::min(std::bit_ceil(size), 16U)));
        end = offsets_.back() + size;
    }
    block_size_ = round_up(end, 16);
}

Result<MaterialLayoutRef> MaterialLayout::create(MaterialLayoutDesc desc) {
    if (!is_finite(desc.max_displacement) || desc.max_displacement < 0.0F) {
        return fail(ErrorCode::InvalidArgument,
                    "layout {}: its greatest displacement is {}, and must be a number from 0 up",
                    in_quotes(desc.name), desc.max_displacement);
    }
    std::multiset<std::string_view> names(desc.textures.begin(), desc.textures.end());
    for (const Parameter& parameter : desc.parameters) {
        names.insert(parameter.name);
        if (!is_finite_value(parameter.initial)) {
            return fail(ErrorCode::NotFinite, "layout {}: parameter {} starts as NaN or infinity",
                        in_quotes(desc.name), in_quotes(parameter.name));
        }
    }
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
        return fail(ErrorCode::InvalidArgument, "layout {} uses the name {} twice",
                    in_quotes(desc.name), in_quotes(*twice));
    }
    return std::make_shared<const MaterialLayout>(Key{}, std::move(desc));
}

Result<ParameterId> MaterialLayout::parameter(std::string_view name) const {
    const auto found = std::ranges::find(desc_.parameters, name, &Parameter::name);
    if (found == desc_.parameters.end()) {
        return fail(ErrorCode::UnknownName, "layout {} has no parameter {}", in_quotes(desc_.name),
                    in_quotes(name));
    }
    return ParameterId{version_, static_cast<std::uint32_t>(found - desc_.parameters.begin())};
}

Result<std::uint32_t> MaterialLayout::texture_slot(std::string_view name) const {
    const auto found = std::ranges::find(desc_.textures, name);
    if (found == desc_.textures.end()) {
        return fail(ErrorCode::UnknownName, "layout {} has no texture {}", in_quotes(desc_.name),
                    in_quotes(name));
    }
    return static_cast<std::uint32_t>(found - desc_.textures.begin());
}

Result<> MaterialLayout::check(ParameterId id, const ParameterValue& value) const {
    if (id.layout != version_ || id.index >= desc_.parameters.size()) {
        return fail(ErrorCode::WrongType, "the parameter was not looked up in layout {}",
                    in_quotes(desc_.name));
    }
    const Parameter& parameter = desc_.parameters[id.index];
    if (value.index() != parameter.initial.index()) {
        return fail(ErrorCode::WrongType, "parameter {} of layout {} is a {}, and was given a {}",
                    in_quotes(parameter.name), in_quotes(desc_.name), type_name(parameter.initial),
                    type_name(value));
    }
    if (!is_finite_value(value)) {
        return fail(ErrorCode::NotFinite, "parameter {} was given NaN or infinity",
                    in_quotes(parameter.name));
    }
    return {};
}

} // namespace stillframe
