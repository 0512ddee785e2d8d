#include "spirv/module.hpp"

#include <algorithm>
#include <cstring>

namespace afterglow::render {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::size_t id_bound_word = 3;

} // namespace

Ids reachable(const Graph& graph, Ids ids) {
    std::vector<Id> pending(ids.begin(), ids.end());
    while (!pending.empty()) {
        auto [edge, end] = graph.equal_range(pending.back());
        for (pending.pop_back(); edge != end; ++edge)
            if (ids.insert(edge->second).second)
                pending.push_back(edge->second);
    }
    return ids;
}

SpirvModule::SpirvModule(std::span<const std::uint32_t> words)
    : header_(words.begin(), words.begin() + header_words) {
    for (auto word = words.begin() + header_words; word != words.end();) {
        const auto end = word + (*word >> spv::WordCountShift);
        const auto op = static_cast<spv::Op>(*word & spv::OpCodeMask);
        if (op == spv::OpName)
            names[word[1]] = reinterpret_cast<const char*>(&word[2]);
        else if (op != spv::OpMemberName)
            instructions.push_back({op, {word + 1, end}});
        word = end;
    }
}

std::vector<std::uint32_t> SpirvModule::words() const {
    std::vector<std::uint32_t> words = header_;
    const auto write = [&](const Instruction& instruction) {
        const auto count = static_cast<std::uint32_t>(instruction.operands.size() + 1);
        words.push_back(count << spv::WordCountShift | instruction.op);
        words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
    };
    const auto decorations = std::ranges::find_if(instructions, [](const Instruction& one) {
        return one.op == spv::OpDecorate || one.op == spv::OpMemberDecorate;
    });
    std::for_each(instructions.begin(), decorations, write);
    for (const auto& [id, name] : names) {
        Instruction naming{spv::OpName, {id}};
        naming.operands.resize(name.size() / 4 + 2);
        std::memcpy(&naming.operands[1], name.data(), name.size());
        write(naming);
    }
    std::for_each(decorations, instructions.end(), write);
    return words;
}

Id SpirvModule::named(std::string_view name) const {
    const auto found = std::ranges::find(names, name, &decltype(names)::value_type::second);
    return found != names.end() ? found->first : 0;
}

std::unordered_map<Id, std::vector<Id>> SpirvModule::parameters() const {
    std::unordered_map<Id, std::vector<Id>> parameters;
    std::vector<Id>* of_function = nullptr;
    for (const auto& [op, operands] : instructions)
        if (op == spv::OpFunction)
            of_function = &parameters[operands[1]];
        else if (op == spv::OpFunctionParameter && of_function != nullptr)
            of_function->push_back(operands[1]);
    return parameters;
}

Id SpirvModule::new_id() {
    return header_[id_bound_word]++;
}

void SpirvModule::decorate(const std::vector<Instruction>& decorations) {
    instructions.insert(std::ranges::find(instructions, spv::OpDecorate, &Instruction::op),
                        decorations.begin(), decorations.end());
}

CodeWriter::CodeWriter(SpirvModule& module) : module_(module) {
    for (const Instruction& instruction : module.instructions) {
        bool has_result = false;
        bool has_type = false;
        spv::HasResultAndType(instruction.op, &has_result, &has_type);
        if (has_result)
            definitions_[instruction.operands[has_type ? 1 : 0]] = &instruction;
        if (has_type)
            types_[instruction.operands[1]] = instruction.operands[0];
        if (const auto& [op, operands] = instruction;
            op >= spv::OpTypeVoid && op <= spv::OpTypeFunction)
            known_types_[{op, {operands.begin() + 1, operands.end()}}] = operands[0];
    }
}

Id CodeWriter::add(spv::Op op, Id type, const std::vector<std::uint32_t>& operands) {
    const Id result = module_.new_id();
    types_[result] = type;
    std::vector<std::uint32_t>& all =
        written_.emplace_back(Instruction{op, {type, result}}).operands;
    all.insert(all.end(), operands.begin(), operands.end());
    return result;
}

void CodeWriter::define(const Instruction& replaced, Id value) {
    keep({spv::OpCopyObject, {replaced.operands[0], replaced.operands[1], value}});
}

Id CodeWriter::declare_type(spv::Op op, std::vector<std::uint32_t> operands) {
    const auto [known, is_new] = known_types_.try_emplace({op, operands});
    if (is_new) {
        known->second = module_.new_id();
        operands.insert(operands.begin(), known->second);
        definitions_[known->second] = &declared_.emplace_back(Instruction{op, std::move(operands)});
    }
    return known->second;
}

Id CodeWriter::constant(Id type, std::uint32_t bits) {
    Id& known = constants_[{type, bits}];
    if (known == 0)
        known = declare(spv::OpConstant, type, {bits});
    return known;
}

Id CodeWriter::declare(spv::Op op, Id type, std::vector<std::uint32_t> operands) {
    operands.insert(operands.begin(), {type, module_.new_id()});
    types_[operands[1]] = type;
    return declared_.emplace_back(Instruction{op, std::move(operands)}).operands[1];
}

void CodeWriter::finish() {
    written_.insert(std::ranges::find(written_, spv::OpFunction, &Instruction::op),
                    declared_.begin(), declared_.end());
    module_.instructions = std::move(written_);
}

} // namespace afterglow::render
