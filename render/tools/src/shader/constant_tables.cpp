#include "shader/constant_tables.hpp"

#include <map>
#include <set>

namespace afterglow::render {
namespace {

/// A shorter array does well enough in registers.
constexpr std::size_t shortest_table = 48;

class TableMover {
public:
    TableMover(SpirvModule& module, std::vector<std::uint32_t>& words)
        : module_(module), code_(module), words_(words) {}

    void run() {
        find_tables();
        if (tables_.empty())
            return;
        declare_buffer();
        for (const Instruction& instruction : module_.instructions) {
            const std::vector<std::uint32_t>& operands = instruction.operands;
            if (instruction.op == spv::OpLoad && tables_.contains(variable_of(operands[2])))
                code_.define(instruction, read(operands[0], locate(operands[2])));
            else if (instruction.op != spv::OpStore || !tables_.contains(operands[0]))
                code_.keep(instruction);
        }
        code_.finish();
        module_.instructions.insert(module_.instructions.begin(),
                                    {spv::OpCapability, {spv::CapabilitySampledBuffer}});
        module_.decorate({{spv::OpDecorate, {buffer_, spv::DecorationDescriptorSet, 0}},
                          {spv::OpDecorate, {buffer_, spv::DecorationBinding, tables_binding}}});
    }

private:
    /// A table is a variable that is given one constant, and of which only parts are read.
    void find_tables() {
        std::map<Id, Id> constants;
        std::set<Id> used_otherwise;
        for (const auto& [op, operands] : module_.instructions) {
            if (op == spv::OpAccessChain)
                chains_[operands[1]] = operands[2];
            else if (op == spv::OpStore && is_whole_variable(operands[0]) &&
                     !constants.contains(operands[0]))
                constants[operands[0]] = operands[1];
            else if (op == spv::OpLoad && !chains_.contains(operands[2]))
                used_otherwise.insert(operands[2]);
            else if (op == spv::OpStore || op == spv::OpFunctionCall || op == spv::OpExtInst)
                for (const Id operand : operands)
                    used_otherwise.insert(chains_.contains(operand) ? chains_[operand] : operand);
        }
        for (const auto& [chain, base] : chains_)
            if (chains_.contains(base))
                used_otherwise.insert(chains_[base]);
        std::map<Id, std::size_t> placed;
        for (const auto& [variable, constant] : constants) {
            if (used_otherwise.contains(variable))
                continue;
            const auto [place, is_new] = placed.emplace(constant, words_.size());
            if (is_new && (!flatten(constant) || words_.size() - place->second < shortest_table)) {
                words_.resize(place->second);
                placed.erase(place);
            } else {
                tables_[variable] = static_cast<std::uint32_t>(place->second);
            }
        }
    }

    /// Of the shader's own, and with no value until it is stored to.
    bool is_whole_variable(Id pointer) const {
        const auto& [op, operands] = code_.definition(pointer);
        return op == spv::OpVariable && operands.size() == 3 &&
               (operands[2] == spv::StorageClassFunction ||
                operands[2] == spv::StorageClassPrivate);
    }

    bool flatten(Id constant) {
        const auto& [op, operands] = code_.definition(constant);
        if (op == spv::OpConstant && operands.size() == 3) {
            words_.push_back(operands[2]);
            return true;
        }
        bool flat = op == spv::OpConstantComposite;
        for (std::size_t index = 2; flat && index < operands.size(); ++index)
            flat = flatten(operands[index]);
        return flat;
    }

    Id variable_of(Id pointer) const {
        const auto chain = chains_.find(pointer);
        return chain != chains_.end() ? chain->second : 0;
    }

    void declare_buffer() {
        word_ = code_.declare_type(spv::OpTypeInt, {32, 0});
        texel_ = code_.declare_type(spv::OpTypeVector, {word_, 4});
        image_ = code_.declare_type(spv::OpTypeImage,
                                    {word_, spv::DimBuffer, 0, 0, 0, 1, spv::ImageFormatUnknown});
        sampler_ = code_.declare_type(spv::OpTypeSampledImage, {image_});
        const Id pointer =
            code_.declare_type(spv::OpTypePointer, {spv::StorageClassUniformConstant, sampler_});
        buffer_ = code_.declare(spv::OpVariable, pointer, {spv::StorageClassUniformConstant});
    }

    /// The types of a value's parts. None for a number.
    std::vector<Id> parts_of(Id type) const {
        const auto& [op, operands] = code_.definition(type);
        if (op == spv::OpTypeStruct)
            return {operands.begin() + 1, operands.end()};
        if (op == spv::OpTypeInt || op == spv::OpTypeFloat)
            return {};
        const auto count = op == spv::OpTypeArray ? value_of(operands[2]) : operands[2];
        std::vector<Id> parts(count, operands[1]);
        return parts;
    }

    std::uint32_t size_of(Id type) const {
        std::uint32_t size = 0;
        for (const Id part : parts_of(type))
            size += size_of(part);
        return std::max(size, 1U);
    }

    std::uint32_t value_of(Id constant) const { return code_.definition(constant).operands[2]; }
    Id number(std::uint32_t value) { return code_.declare(spv::OpConstant, word_, {value}); }
    Id plus(Id left, Id right) { return code_.add(spv::OpIAdd, word_, {left, right}); }

    /// Where in the buffer an access chain leads.
    Id locate(Id chain) {
        const std::vector<std::uint32_t>& operands = code_.definition(chain).operands;
        Id place = number(tables_.at(operands[2]));
        Id type = code_.definition(code_.type_of(operands[2])).operands[2];
        for (const Id index : std::span(operands).subspan(3)) {
            const std::vector<Id> parts = parts_of(type);
            if (code_.definition(type).op == spv::OpTypeStruct) {
                for (const Id before : std::span(parts).first(value_of(index)))
                    place = plus(place, number(size_of(before)));
                type = parts[value_of(index)];
            } else {
                type = parts[0];
                place = plus(place, code_.add(spv::OpIMul, word_, {index, number(size_of(type))}));
            }
        }
        return place;
    }

    Id read(Id type, Id place) {
        std::vector<Id> values;
        for (const Id part : parts_of(type)) {
            values.push_back(read(part, place));
            place = plus(place, number(size_of(part)));
        }
        if (!values.empty())
            return code_.add(spv::OpCompositeConstruct, type, values);
        const Id image =
            code_.add(spv::OpImage, image_, {code_.add(spv::OpLoad, sampler_, {buffer_})});
        const Id bits = code_.add(spv::OpCompositeExtract, word_,
                                  {code_.add(spv::OpImageFetch, texel_, {image, place}), 0});
        return type == word_ ? bits : code_.add(spv::OpBitcast, type, {bits});
    }

    SpirvModule& module_;
    CodeWriter code_;
    std::vector<std::uint32_t>& words_;
    std::map<Id, Id> chains_;            ///< What each access chain starts from.
    std::map<Id, std::uint32_t> tables_; ///< Where each variable's words begin.
    Id word_ = 0;
    Id texel_ = 0;
    Id image_ = 0;
    Id sampler_ = 0;
    Id buffer_ = 0;
};

} // namespace

void move_tables_to_buffer(SpirvModule& module, std::vector<std::uint32_t>& words) {
    TableMover(module, words).run();
}

} // namespace afterglow::render
