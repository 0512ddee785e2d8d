#include "shader/spirv_module.hpp"

#include <algorithm>

namespace afterglow::render {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::size_t id_bound_word = 3;

} // namespace

SpirvModule::SpirvModule(std::span<const std::uint32_t> words)
    : header_(words.begin(), words.begin() + header_words) {
    for (auto word = words.begin() + header_words; word != words.end();) {
        const auto end = word + (*word >> spv::WordCountShift);
        instructions.push_back({static_cast<spv::Op>(*word & spv::OpCodeMask), {word + 1, end}});
        word = end;
    }
}

std::vector<std::uint32_t> SpirvModule::words() const {
    std::vector<std::uint32_t> words = header_;
    for (const Instruction& instruction : instructions) {
        const auto count = static_cast<std::uint32_t>(instruction.operands.size() + 1);
        words.push_back(count << spv::WordCountShift | instruction.op);
        words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
    }
    return words;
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
    for (const std::vector<Instruction>* list : {&declared_, &module_.instructions}) {
        for (const Instruction& known : *list)
            if (known.op == op &&
                std::ranges::equal(std::span(known.operands).subspan(1), operands))
                return known.operands[0];
    }
    operands.insert(operands.begin(), module_.new_id());
    return declared_.emplace_back(Instruction{op, std::move(operands)}).operands[0];
}

Id CodeWriter::declare(spv::Op op, Id type, std::vector<std::uint32_t> operands) {
    operands.insert(operands.begin(), {type, module_.new_id()});
    return declared_.emplace_back(Instruction{op, std::move(operands)}).operands[1];
}

void CodeWriter::finish() {
    written_.insert(std::ranges::find(written_, spv::OpFunction, &Instruction::op),
                    declared_.begin(), declared_.end());
    module_.instructions = std::move(written_);
}

} // namespace afterglow::render
