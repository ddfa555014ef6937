#pragma once

// How to read SPIR-V's instructions. The numbers are those of its specification.

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace stillframe::vulkan::spirv {

using Instruction = std::span<const std::uint32_t>;

inline constexpr std::uint32_t magic = 0x0723'0203;
inline constexpr std::size_t header_words = 5;
inline constexpr std::uint32_t input_storage = 1;
inline constexpr std::uint32_t output_storage = 3;
inline constexpr std::uint32_t constant_storage = 9;

enum Opcode : std::uint8_t {
    Undef = 1,
    Name = 5,
    MemberName = 6,
    EntryPoint = 15,
    TypeVoid = 19,
    TypeInt = 21,
    TypeFloat = 22,
    TypeVector = 23,
    TypeMatrix = 24,
    TypeArray = 28,
    TypeStruct = 30,
    TypePointer = 32,
    ConstantTrue = 41,
    ConstantFalse = 42,
    Constant = 43,
    SpecConstant = 50,
    SpecConstantOp = 52,
    Function = 54,
    FunctionCall = 57,
    Variable = 59,
    Store = 62,
    Decorate = 71,
    MemberDecorate = 72,
    LogicalOr = 166,
    LogicalAnd = 167,
    LogicalNot = 168,
    IEqual = 170,
    INotEqual = 171,
    ShiftRightLogical = 194,
    BitwiseAnd = 199,
    Phi = 245,
    SelectionMerge = 247,
    Label = 248,
    Branch = 249,
    BranchConditional = 250,
    Switch = 251,
};
enum Decoration : std::uint8_t {
    SpecId = 1,
    ArrayStride = 6,
    Location = 30,
    Binding = 33,
    Set = 34,
    Offset = 35
};

/// What is past the end of an instruction reads as zero, so a damaged one is merely wrong.
inline std::uint32_t word(Instruction instruction, std::size_t index) {
    return index < instruction.size() ? instruction[index] : 0;
}

inline std::uint32_t opcode(Instruction instruction) {
    return word(instruction, 0) & 0xffffU;
}

inline std::string_view text(Instruction instruction, std::size_t first) {
    const Instruction words = instruction.subspan(std::min(first, instruction.size()));
    const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return padded.substr(0, padded.find('\0'));
}

/// Of a module whose instructions are all whole.
template <class Visit>
void for_each_instruction(std::span<const std::uint32_t> code, const Visit& visit) {
    for (code = code.subspan(header_words); !code.empty(); code = code.subspan(code[0] >> 16)) {
        visit(code.first(code[0] >> 16));
    }
}

} // namespace stillframe::vulkan::spirv
