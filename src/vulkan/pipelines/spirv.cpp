#include "vulkan/pipelines/spirv.hpp"

#include "vulkan/device/errors.hpp"
#include "vulkan/pipelines/spirv_words.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::vulkan {

ShaderInterface::ShaderInterface(ShaderCode code) {
    if (code.size() <= spirv::header_words || code[0] != spirv::magic) {
        raise(fail(ErrorCode::InvalidArgument, "a shader's words are not SPIR-V"));
    }
    for (code = code.subspan(spirv::header_words); !code.empty();) {
        const std::size_t length = code[0] >> 16;
        if (length == 0 || length > code.size()) {
            raise(fail(ErrorCode::InvalidArgument, "a shader's SPIR-V is damaged"));
        }
        read(code.first(length));
        code = code.subspan(length);
    }
}

void ShaderInterface::read(ShaderCode instruction) {
    const auto word = [&](std::size_t index) { return spirv::word(instruction, index); };
    const std::uint32_t opcode = spirv::opcode(instruction);
    if (opcode == spirv::Name) {
        things_[word(1)].name = spirv::text(instruction, 2);
    } else if (opcode == spirv::MemberName) {
        things_[word(1)].members[word(2)].name = spirv::text(instruction, 3);
    } else if (opcode == spirv::Decorate) {
        things_[word(1)].decorations[word(2)] = word(3);
    } else if (opcode == spirv::MemberDecorate && word(3) == spirv::Offset) {
        things_[word(1)].members[word(2)].offset = word(4);
    } else if (opcode >= spirv::TypeInt && opcode <= spirv::TypePointer) {
        things_[word(1)].definition = instruction;
    } else if (opcode == spirv::Constant || opcode == spirv::SpecConstant ||
               opcode == spirv::Variable) {
        things_[word(2)].definition = instruction;
    }
}

const ShaderInterface::Thing& ShaderInterface::thing(std::uint32_t id) const {
    static const Thing unknown;
    const auto found = things_.find(id);
    return found != things_.end() ? found->second : unknown;
}

std::uint32_t ShaderInterface::inputs() const {
    return locations_in(spirv::input_storage);
}

std::uint32_t ShaderInterface::outputs() const {
    return locations_in(spirv::output_storage);
}

std::map<std::uint32_t, std::uint32_t> ShaderInterface::output_locations() const {
    std::map<std::uint32_t, std::uint32_t> locations;
    for (const auto& [id, each] : things_) {
        if (spirv::opcode(each.definition) == spirv::Variable &&
            spirv::word(each.definition, 3) == spirv::output_storage &&
            each.decorations.contains(spirv::Location)) {
            locations[id] = each.decorations.at(spirv::Location);
        }
    }
    return locations;
}

std::set<std::uint32_t> ShaderInterface::sets() const {
    std::set<std::uint32_t> used;
    for (const auto& [id, each] : things_) {
        if (each.decorations.contains(spirv::Set)) {
            used.insert(each.decorations.at(spirv::Set));
        }
    }
    return used;
}

std::uint64_t ShaderInterface::constant_bytes() const {
    const auto block = std::ranges::find_if(things_, [](const auto& entry) {
        return spirv::opcode(entry.second.definition) == spirv::Variable &&
               spirv::word(entry.second.definition, 3) == spirv::constant_storage;
    });
    if (block == things_.end()) {
        return 0;
    }
    // It goes down to the last number of the last member. Types name only earlier ones.
    std::uint64_t last = 0;
    const Thing* type =
        &thing(spirv::word(thing(spirv::word(block->second.definition, 1)).definition, 3));
    for (std::size_t depth = 0; depth < things_.size(); ++depth) {
        const std::uint32_t opcode = spirv::opcode(type->definition);
        const std::uint32_t count = spirv::word(type->definition, 3);
        const Thing* inner = &thing(spirv::word(type->definition, 2));
        if (opcode == spirv::TypeStruct && !type->members.empty()) {
            last += type->members.rbegin()->second.offset;
            inner = &thing(type->definition.back());
        } else if (opcode == spirv::TypeArray && type->decorations.contains(spirv::ArrayStride)) {
            last += (spirv::word(thing(count).definition, 3) - std::uint64_t{1}) *
                    type->decorations.at(spirv::ArrayStride);
        } else if (opcode == spirv::TypeMatrix) {
            last += (count - std::uint64_t{1}) * (spirv::word(inner->definition, 3) > 2 ? 16 : 8);
        } else if (opcode == spirv::TypeVector) {
            last += (count - std::uint64_t{1}) * 4;
        } else {
            break;
        }
        type = inner;
    }
    return last + 4;
}

std::uint32_t ShaderInterface::locations_in(std::uint32_t storage) const {
    std::uint32_t locations = 0;
    for (const auto& [id, each] : things_) {
        if (spirv::opcode(each.definition) == spirv::Variable &&
            spirv::word(each.definition, 3) == storage &&
            each.decorations.contains(spirv::Location)) {
            locations |= 1U << std::min(each.decorations.at(spirv::Location), 31U);
        }
    }
    return locations;
}

std::map<std::uint32_t, ShaderInterface::Resource>
ShaderInterface::resources_in(std::uint32_t set) const {
    std::map<std::uint32_t, Resource> resources;
    for (const auto& [id, each] : things_) {
        if (!each.decorations.contains(spirv::Set) || each.decorations.at(spirv::Set) != set ||
            !each.decorations.contains(spirv::Binding)) {
            continue;
        }
        const auto [place, is_new] =
            resources.try_emplace(each.decorations.at(spirv::Binding), Resource{each.name});
        if (!is_new) {
            raise(fail(ErrorCode::InvalidArgument, "{} and {} have the same slot",
                       in_quotes(place->second.name), in_quotes(each.name)));
        }
        const Thing& pointer = thing(spirv::word(each.definition, 1));
        const Thing& type = thing(spirv::word(pointer.definition, 3));
        for (const auto& [index, member] : type.members) {
            place->second.members.push_back(
                {member.name, zero_of(thing(spirv::word(type.definition, 2 + index))),
                 member.offset});
        }
    }
    return resources;
}

std::optional<ParameterValue> ShaderInterface::zero_of(const Thing& type) const {
    const auto is = [](const Thing& which, spirv::Opcode opcode, std::uint32_t last_word) {
        return spirv::opcode(which.definition) == opcode && which.definition.back() == last_word;
    };
    const auto element_of = [&](const Thing& whole) -> const Thing& {
        return thing(spirv::word(whole.definition, 2));
    };
    const auto is_vector = [&](const Thing& which, std::uint32_t length) {
        return is(which, spirv::TypeVector, length) && is(element_of(which), spirv::TypeFloat, 32);
    };
    const std::array<std::pair<bool, ParameterValue>, std::variant_size_v<ParameterValue>> kinds{
        {{is(type, spirv::TypeFloat, 32), 0.0F},
         {is(type, spirv::TypeInt, /*is signed*/ 1), 0},
         {is_vector(type, 2), glm::vec2(0.0F)},
         {is_vector(type, 3), glm::vec3(0.0F)},
         {is_vector(type, 4), glm::vec4(0.0F)},
         {is(type, spirv::TypeMatrix, 4) && is_vector(element_of(type), 4), glm::mat4(0.0F)}}};
    for (const auto& [matches, zero] : kinds) {
        if (matches) {
            return zero;
        }
    }
    return std::nullopt;
}

std::optional<std::uint32_t> ShaderInterface::constant(std::uint32_t id) const {
    for (const auto& [result, each] : things_) {
        if (each.decorations.contains(spirv::SpecId) && each.decorations.at(spirv::SpecId) == id) {
            return spirv::word(each.definition, 3);
        }
    }
    return std::nullopt;
}

bool ShaderInterface::calls(std::string_view function) const {
    // A function's name goes on with a bracket and its parameters' types.
    return std::ranges::any_of(things_, [&](const auto& entry) {
        const std::string_view name = entry.second.name;
        return name.starts_with(function) && name.substr(function.size()).starts_with('(');
    });
}

std::vector<std::uint32_t> with_outputs(ShaderCode code, std::uint32_t locations) {
    const std::map outputs = ShaderInterface(code).output_locations();
    const auto goes = [&](std::uint32_t id) {
        return outputs.contains(id) && (locations >> outputs.at(id) & 1U) == 0;
    };
    std::vector<std::uint32_t> kept(code.begin(), code.begin() + spirv::header_words);
    spirv::for_each_instruction(code, [&](ShaderCode instruction) {
        const std::uint32_t opcode = spirv::opcode(instruction);
        if (opcode == spirv::EntryPoint) {
            // The variables that it uses follow its name.
            const ShaderCode head = instruction.first(4 + spirv::text(instruction, 3).size() / 4);
            const std::size_t start = kept.size();
            kept.insert(kept.end(), head.begin(), head.end());
            std::ranges::remove_copy_if(instruction.subspan(head.size()), std::back_inserter(kept),
                                        goes);
            kept[start] = static_cast<std::uint32_t>(kept.size() - start) << 16 | opcode;
            return;
        }
        const bool names_first =
            opcode == spirv::Name || opcode == spirv::Decorate || opcode == spirv::Store;
        if ((names_first && goes(instruction[1])) ||
            (opcode == spirv::Variable && goes(instruction[2]))) {
            return;
        }
        kept.insert(kept.end(), instruction.begin(), instruction.end());
        if (opcode == spirv::Decorate && instruction[2] == spirv::Location &&
            outputs.contains(instruction[1])) {
            kept.back() = std::popcount(locations & ((1U << instruction[3]) - 1));
        }
    });
    return kept;
}

} // namespace stillframe::vulkan
