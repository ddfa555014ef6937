#include "vulkan/pipelines/dead_code.hpp"

#include "vulkan/pipelines/spirv_words.hpp"

#include <unordered_map>
#include <unordered_set>

namespace stillframe::vulkan {
namespace {

/// Finds the functions and blocks of a module that may run. It knows the few operations by which
/// the library's shaders test their features, and takes any other branch to go both ways.
class Reachability {
public:
    Reachability(ShaderCode code, std::span<const std::uint32_t> constants) {
        spirv::for_each_instruction(code, [&](spirv::Instruction instruction) {
            read_value(instruction, constants);
            read_flow(instruction);
        });
        while (!pending_.empty()) {
            const std::uint32_t block = pending_.back();
            pending_.pop_back();
            if (reached_.insert(block).second) {
                const auto [first, end] = successors_.equal_range(block);
                std::for_each(first, end,
                              [&](const auto& edge) { pending_.push_back(edge.second); });
            }
        }
    }

    [[nodiscard]] bool reaches(std::uint32_t id) const { return reached_.contains(id); }

private:
    using Value = std::optional<std::uint32_t>;

    [[nodiscard]] Value value_of(std::uint32_t id) const {
        const auto found = values_.find(id);
        return found != values_.end() ? found->second : std::nullopt;
    }

    [[nodiscard]] Value result_of(std::uint32_t operation, spirv::Instruction operands) const {
        const Value a = value_of(spirv::word(operands, 0));
        const Value b = value_of(spirv::word(operands, 1));
        const bool both = a && b;
        switch (operation) {
        case spirv::LogicalNot:
            return a ? Value(*a == 0) : std::nullopt;
        case spirv::LogicalAnd:
            return a == 0U || b == 0U ? 0 : both ? Value(1) : std::nullopt;
        case spirv::LogicalOr:
            return a > 0U || b > 0U ? 1 : both ? Value(0) : std::nullopt;
        case spirv::IEqual:
            return both ? Value(a == b) : std::nullopt;
        case spirv::INotEqual:
            return both ? Value(a != b) : std::nullopt;
        case spirv::BitwiseAnd:
            return both ? Value(*a & *b) : std::nullopt;
        case spirv::ShiftRightLogical:
            return both && *b < 32 ? Value(*a >> *b) : std::nullopt;
        default:
            return std::nullopt;
        }
    }

    void read_value(spirv::Instruction instruction, std::span<const std::uint32_t> constants) {
        const auto word = [&](std::size_t index) { return spirv::word(instruction, index); };
        switch (const std::uint32_t opcode = spirv::opcode(instruction)) {
        case spirv::Decorate:
            if (word(2) == spirv::SpecId && word(3) < constants.size()) {
                values_[word(1)] = constants[word(3)];
            }
            break;
        case spirv::ConstantTrue:
        case spirv::ConstantFalse:
            values_[word(2)] = opcode == spirv::ConstantTrue ? 1 : 0;
            break;
        case spirv::Constant:
            values_[word(2)] = instruction.size() == 4 ? Value(word(3)) : std::nullopt;
            break;
        case spirv::SpecConstantOp:
            values_[word(2)] = result_of(word(3), instruction.subspan(4));
            break;
        case spirv::LogicalNot:
        case spirv::LogicalAnd:
        case spirv::LogicalOr:
            values_[word(2)] = result_of(opcode, instruction.subspan(3));
            break;
        case spirv::Phi:
            // This is how `&&` and `||` end. Its operands are pairs of a value and a block.
            for (std::size_t i = 3; i < instruction.size(); i += 2) {
                if (shortcuts_.contains(block_) && shortcuts_.at(block_) == word(i + 1)) {
                    values_[word(2)] = value_of(word(i));
                }
            }
            break;
        default:
            break;
        }
    }

    void read_flow(spirv::Instruction instruction) {
        const auto word = [&](std::size_t index) { return spirv::word(instruction, index); };
        switch (spirv::opcode(instruction)) {
        case spirv::EntryPoint:
            pending_.push_back(word(2));
            break;
        case spirv::Function:
            block_ = word(2);
            opens_function_ = true;
            break;
        case spirv::Label:
            if (std::exchange(opens_function_, false)) {
                successors_.emplace(block_, word(1));
            }
            block_ = word(1);
            merge_ = 0;
            break;
        case spirv::SelectionMerge:
            merge_ = word(1);
            break;
        case spirv::FunctionCall:
            successors_.emplace(block_, word(3));
            break;
        case spirv::Branch:
            successors_.emplace(block_, word(1));
            break;
        case spirv::BranchConditional:
            if (const Value condition = value_of(word(1))) {
                const std::uint32_t taken = word(*condition != 0 ? 2 : 3);
                successors_.emplace(block_, taken);
                if (taken == merge_) {
                    shortcuts_[taken] = block_;
                }
                break;
            }
            [[fallthrough]];
        case spirv::Switch:
            // Some of these are literals, which at worst keep a block that could have gone.
            for (const std::uint32_t target : instruction.subspan(2)) {
                successors_.emplace(block_, target);
            }
            break;
        default:
            break;
        }
    }

    std::unordered_map<std::uint32_t, Value> values_;
    /// From a block to the blocks and functions that it leads to, and from a function to its first.
    std::unordered_multimap<std::uint32_t, std::uint32_t> successors_;
    /// For a selection's last block, its first, if that always goes straight there.
    std::unordered_map<std::uint32_t, std::uint32_t> shortcuts_;
    std::unordered_set<std::uint32_t> reached_;
    std::vector<std::uint32_t> pending_;
    std::uint32_t block_ = 0;
    std::uint32_t merge_ = 0;
    bool opens_function_ = false;
};

/// Visits each instruction, and says whether it is part of a function that is never called.
template <class Visit>
void for_each_by_fate(ShaderCode code, const Reachability& flow, const Visit& visit) {
    bool is_dead = false;
    spirv::for_each_instruction(code, [&](spirv::Instruction instruction) {
        if (spirv::opcode(instruction) == spirv::Function) {
            is_dead = !flow.reaches(instruction[2]);
        }
        visit(instruction, is_dead);
    });
}

} // namespace

std::vector<std::uint32_t> without_dead_code(ShaderCode code,
                                             std::span<const std::uint32_t> constants) {
    const Reachability flow(code, constants);

    // What a dead function defines must lose its name and its decorations. An instruction that
    // defines a value has the value's type first, and then its id.
    std::unordered_set<std::uint32_t> types;
    std::unordered_set<std::uint32_t> gone;
    for_each_by_fate(code, flow, [&](spirv::Instruction instruction, bool is_dead) {
        const std::uint32_t opcode = spirv::opcode(instruction);
        if (opcode >= spirv::TypeVoid && opcode <= spirv::TypePointer) {
            types.insert(instruction[1]);
        } else if (is_dead && types.contains(spirv::word(instruction, 1))) {
            gone.insert(spirv::word(instruction, 2));
        }
    });

    std::vector<std::uint32_t> kept(code.begin(), code.begin() + spirv::header_words);
    std::uint32_t void_type = 0;
    std::uint32_t block = 0;
    for_each_by_fate(code, flow, [&](spirv::Instruction instruction, bool is_dead) {
        const std::uint32_t opcode = spirv::opcode(instruction);
        void_type = opcode == spirv::TypeVoid ? instruction[1] : void_type;
        block = opcode == spirv::Label ? instruction[1] : block;
        const bool annotates = opcode == spirv::Name || opcode == spirv::Decorate;
        if (is_dead || (annotates && gone.contains(instruction[1]))) {
            return;
        }
        if (opcode != spirv::FunctionCall || flow.reaches(block)) {
            kept.insert(kept.end(), instruction.begin(), instruction.end());
        } else if (instruction[1] != void_type) {
            kept.insert(kept.end(), {3U << 16 | spirv::Undef, instruction[1], instruction[2]});
        }
    });
    return kept;
}

} // namespace stillframe::vulkan
