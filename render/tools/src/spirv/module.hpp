// SPIR-V as a list of instructions, for the few steps that read or change it.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace afterglow::render {

using Id = std::uint32_t;
using Ids = std::unordered_set<Id>;

/// Edges from one id to another.
using Graph = std::unordered_multimap<Id, Id>;
/// `ids`, and all that edges lead to from them.
Ids reachable(const Graph& graph, Ids ids);

struct Instruction {
    spv::Op op = spv::OpNop;
    std::vector<std::uint32_t> operands; ///< Its type and its result first, where it has them.
};

class SpirvModule {
public:
    /// The words must be valid, and have at least one OpDecorate.
    explicit SpirvModule(std::span<const std::uint32_t> words);
    std::vector<std::uint32_t> words() const;

    Id new_id();
    void decorate(const std::vector<Instruction>& decorations);

    /// 0 if nothing has that name.
    Id named(std::string_view name) const;
    /// The ids of each function's parameters.
    std::unordered_map<Id, std::vector<Id>> parameters() const;

    std::vector<Instruction> instructions;
    /// In place of OpName. A function's name is followed by its parameters: "previous(vf2;".
    std::map<Id, std::string> names;

private:
    std::vector<std::uint32_t> header_;
};

/// Writes the instructions of a module anew. Until `finish`, the module keeps its old ones.
class CodeWriter {
public:
    explicit CodeWriter(SpirvModule& module);

    /// Of a type, or of any other id that the module had before.
    const Instruction& definition(Id id) const { return *definitions_.at(id); }
    Id type_of(Id value) const { return types_.at(value); }

    void keep(const Instruction& instruction) { written_.push_back(instruction); }
    /// Returns its result.
    Id add(spv::Op op, Id type, const std::vector<std::uint32_t>& operands);
    /// Gives the result of an instruction that is not kept.
    void define(const Instruction& replaced, Id value);
    /// The type of these operands, which is new only if the module has none.
    Id declare_type(spv::Op op, std::vector<std::uint32_t> operands);
    /// A scalar of 32 bits.
    Id constant(Id type, std::uint32_t bits);
    /// A new constant or global variable.
    Id declare(spv::Op op, Id type, std::vector<std::uint32_t> operands);
    void finish();

private:
    SpirvModule& module_;
    std::unordered_map<Id, const Instruction*> definitions_;
    std::unordered_map<Id, Id> types_;
    std::map<std::pair<spv::Op, std::vector<std::uint32_t>>, Id> known_types_;
    std::map<std::pair<Id, std::uint32_t>, Id> constants_;
    std::deque<Instruction> declared_;
    std::vector<Instruction> written_;
};

} // namespace afterglow::render
