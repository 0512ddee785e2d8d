#include "spirv/division.hpp"

#include <bit>
#include <limits>

namespace afterglow::render {
namespace {

class QuotientWriter {
public:
    explicit QuotientWriter(SpirvModule& module) : module_(module), code_(module) {}

    void run() {
        for (const Instruction& instruction : module_.instructions)
            if (instruction.op == spv::OpFDiv && is_single_precision(instruction.operands[0]))
                code_.define(instruction, divide(instruction.operands[2], instruction.operands[3]));
            else if (instruction.op == spv::OpSMod && !is_power_of_two(instruction.operands[3]))
                code_.define(instruction, remainder(instruction.operands[2], instruction.operands[3]));
            else
                code_.keep(instruction);
        code_.finish();
    }

private:
    /// The test is on the bits, so that a negative zero keeps its sign. A driver drops it wherever
    /// the divisor is a constant.
    Id divide(Id dividend, Id divisor) {
        const Id type = code_.type_of(divisor);
        const Id word = code_.declare_type(spv::OpTypeInt, {32, 0});
        const Id words = shaped_like(type, word);
        const Id truths = shaped_like(type, code_.declare_type(spv::OpTypeBool, {}));
        if (zero_ == 0) {
            zero_ = code_.declare(spv::OpConstant, word, {0});
            infinity_ = code_.declare(
                spv::OpConstant, scalar_of(type),
                {std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity())});
        }
        const Id bits = code_.add(spv::OpBitcast, words, {divisor});
        const Id is_zero = code_.add(spv::OpIEqual, truths, {bits, spread(zero_, words, type)});
        const Id infinite = code_.add(spv::OpFMul, type, {dividend, spread(infinity_, type, type)});
        const Id quotient = code_.add(spv::OpFDiv, type, {dividend, divisor});
        return code_.add(spv::OpSelect, type, {is_zero, infinite, quotient});
    }

    Id remainder(Id dividend, Id divisor) {
        const Id type = code_.type_of(divisor);
        const Id quotient = code_.add(spv::OpSDiv, type, {dividend, divisor});
        return code_.add(spv::OpISub, type, {dividend, code_.add(spv::OpIMul, type, {quotient, divisor})});
    }

    /// Whether it is such a constant, or a vector that begins with one.
    bool is_power_of_two(Id value) const {
        const auto& [op, operands] = code_.definition(value);
        if (op == spv::OpConstantComposite || op == spv::OpCompositeConstruct)
            return is_power_of_two(operands[2]);
        return op == spv::OpConstant && std::has_single_bit(operands[2]);
    }
    bool is_single_precision(Id type) const {
        return code_.definition(scalar_of(type)).operands[1] == 32;
    }
    std::uint32_t width_of(Id type) const {
        const Instruction& definition = code_.definition(type);
        return definition.op == spv::OpTypeVector ? definition.operands[2] : 1;
    }
    Id scalar_of(Id type) const {
        return width_of(type) > 1 ? code_.definition(type).operands[1] : type;
    }
    Id shaped_like(Id shape, Id scalar) {
        const std::uint32_t width = width_of(shape);
        return width > 1 ? code_.declare_type(spv::OpTypeVector, {scalar, width}) : scalar;
    }
    /// A value of `type`, which is as wide as `shape`, with `scalar` in every part.
    Id spread(Id scalar, Id type, Id shape) {
        const std::vector<Id> parts(width_of(shape), scalar);
        return parts.size() > 1 ? code_.add(spv::OpCompositeConstruct, type, parts) : scalar;
    }

    SpirvModule& module_;
    CodeWriter code_;
    Id zero_ = 0;
    Id infinity_ = 0;
};

} // namespace

void define_division(SpirvModule& module) {
    QuotientWriter(module).run();
}

} // namespace afterglow::render
