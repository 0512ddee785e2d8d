#include "spirv/arithmetic.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <limits>

namespace afterglow::render {
namespace {

class ArithmeticWriter {
public:
    explicit ArithmeticWriter(SpirvModule& module) : module_(module), code_(module) {}

    void run() {
        for (const Instruction& instruction : module_.instructions)
            if (const Id value = write_out(instruction))
                code_.define(instruction, value);
            else
                code_.keep(instruction);
        code_.finish();
    }

private:
    /// The value of the instruction, or 0 if it is to stay as it is.
    Id write_out(const Instruction& instruction) {
        const std::vector<std::uint32_t>& operands = instruction.operands;
        switch (instruction.op) {
        case spv::OpFDiv:
            return divide(operands[2], operands[3]);
        case spv::OpSMod:
            return remainder(operands[2], operands[3]);
        case spv::OpDot:
            return dot(operands[2], operands[3]);
        case spv::OpMatrixTimesVector:
            return matrix_times_vector(operands[2], operands[3]);
        case spv::OpVectorTimesMatrix:
        case spv::OpMatrixTimesMatrix:
            return times_matrix(operands[0], operands[2], operands[3]);
        case spv::OpExtInst:
            functions_ = operands[2];
            return write_out_function(operands[3], std::span(operands).subspan(4));
        default:
            return 0;
        }
    }

    Id write_out_function(std::uint32_t function, std::span<const Id> arguments) {
        const Id first = arguments[0];
        if (!is_vector(first))
            return 0;
        switch (function) {
        case GLSLstd450Length:
            return call(GLSLstd450Sqrt, dot(first, first));
        case GLSLstd450Distance: {
            const Id offset = combine(spv::OpFSub, first, arguments[1]);
            return call(GLSLstd450Sqrt, dot(offset, offset));
        }
        case GLSLstd450Normalize:
            return combine(spv::OpVectorTimesScalar, first,
                           call(GLSLstd450InverseSqrt, dot(first, first)));
        case GLSLstd450Reflect: {
            const Id along = dot(arguments[1], first);
            const Id twice = combine(spv::OpFAdd, along, along);
            return combine(spv::OpFSub, first,
                           combine(spv::OpVectorTimesScalar, arguments[1], twice));
        }
        default:
            return 0;
        }
    }

    /// The test is on the bits, so that a negative zero keeps its sign. A driver drops it wherever
    /// the divisor is a constant.
    Id divide(Id dividend, Id divisor) {
        if (code_.definition(scalar_type(divisor)).operands[1] != 32)
            return 0;
        const auto infinity = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity());
        const Id bits = code_.add(spv::OpBitcast, type_like(divisor, word_), {divisor});
        return where_zero(bits, combine(spv::OpFMul, dividend, constant_like(divisor, infinity)),
                          combine(spv::OpFDiv, dividend, divisor));
    }

    /// Where the divisor is a constant, a driver keeps only one of the two formulas.
    Id remainder(Id dividend, Id divisor) {
        const Id mask = combine(spv::OpISub, divisor, constant_like(divisor, 1));
        const Id multiple = combine(spv::OpIMul, combine(spv::OpSDiv, dividend, divisor), divisor);
        return where_zero(combine(spv::OpBitwiseAnd, divisor, mask),
                          combine(spv::OpBitwiseAnd, dividend, mask),
                          combine(spv::OpISub, dividend, multiple));
    }

    /// `tested == 0 ? if_zero : otherwise`, for each component.
    Id where_zero(Id tested, Id if_zero, Id otherwise) {
        const Id is_zero =
            code_.add(spv::OpIEqual, type_like(tested, truth_), {tested, constant_like(tested, 0)});
        return code_.add(spv::OpSelect, code_.type_of(if_zero), {is_zero, if_zero, otherwise});
    }

    Id dot(Id left, Id right) {
        const Id products = combine(spv::OpFMul, left, right);
        Id sum = part(products, 0);
        for (std::uint32_t index = 1; index < count_parts(left); ++index)
            sum = combine(spv::OpFAdd, sum, part(products, index));
        return sum;
    }

    /// `left` is a vector or a matrix. Each column of `matrix` gives one part of the product.
    Id times_matrix(Id result_type, Id left, Id matrix) {
        std::vector<Id> parts;
        for (std::uint32_t index = 0; index < count_parts(matrix); ++index) {
            const Id column = part(matrix, index);
            parts.push_back(is_vector(left) ? dot(left, column)
                                            : matrix_times_vector(left, column));
        }
        return code_.add(spv::OpCompositeConstruct, result_type, parts);
    }

    /// From the last column to the first, as Mesa does it for Vulkan.
    Id matrix_times_vector(Id matrix, Id vector) {
        Id sum = 0;
        for (std::uint32_t column = count_parts(matrix); column-- > 0;) {
            const Id term =
                combine(spv::OpVectorTimesScalar, part(matrix, column), part(vector, column));
            sum = sum != 0 ? combine(spv::OpFAdd, sum, term) : term;
        }
        return sum;
    }

    const Instruction& type(Id value) const { return code_.definition(code_.type_of(value)); }
    bool is_vector(Id value) const { return type(value).op == spv::OpTypeVector; }
    std::uint32_t count_parts(Id value) const { return type(value).operands[2]; }
    Id scalar_type(Id value) const { return type(value).operands[is_vector(value) ? 1 : 0]; }
    /// `scalar`, or a vector of it that is as wide as `value`.
    Id type_like(Id value, Id scalar) {
        return is_vector(value)
                   ? code_.declare_type(spv::OpTypeVector, {scalar, count_parts(value)})
                   : scalar;
    }
    /// Of the type of `value`, with `bits` in every component.
    Id constant_like(Id value, std::uint32_t bits) {
        const Id scalar = code_.constant(scalar_type(value), bits);
        if (!is_vector(value))
            return scalar;
        return code_.add(spv::OpCompositeConstruct, code_.type_of(value),
                         std::vector<Id>(count_parts(value), scalar));
    }
    Id part(Id value, std::uint32_t index) {
        return code_.add(spv::OpCompositeExtract, type(value).operands[1], {value, index});
    }
    Id combine(spv::Op op, Id left, Id right) {
        return code_.add(op, code_.type_of(left), {left, right});
    }
    Id call(std::uint32_t function, Id argument) {
        return code_.add(spv::OpExtInst, code_.type_of(argument), {functions_, function, argument});
    }

    SpirvModule& module_;
    CodeWriter code_;
    Id word_ = code_.declare_type(spv::OpTypeInt, {32, 0});
    Id truth_ = code_.declare_type(spv::OpTypeBool, {});
    Id functions_ = 0; ///< The imported set of GLSL's functions.
};

bool is_arithmetic(spv::Op op) {
    return op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv ||
           (op >= spv::OpFRem && op <= spv::OpDot) || op == spv::OpExtInst;
}

} // namespace

void define_arithmetic(SpirvModule& module) {
    ArithmeticWriter(module).run();
    std::vector<Instruction> decorations;
    for (const auto& [op, operands] : module.instructions)
        if (is_arithmetic(op))
            decorations.push_back({spv::OpDecorate, {operands[1], spv::DecorationNoContraction}});
    module.decorate(decorations);
}

} // namespace afterglow::render
