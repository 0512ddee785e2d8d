#include "spirv/fixed_order.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace afterglow::render {
namespace {

class SumWriter {
public:
    explicit SumWriter(SpirvModule& module) : module_(module), code_(module) {}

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
        if (instruction.op == spv::OpDot)
            return dot(operands[2], operands[3]);
        if (instruction.op == spv::OpVectorTimesMatrix)
            return vector_times_matrix(operands[0], operands[2], operands[3]);
        if (instruction.op == spv::OpMatrixTimesVector)
            return matrix_times_vector(operands[2], operands[3]);
        if (instruction.op != spv::OpExtInst ||
            code_.definition(code_.type_of(operands[4])).op != spv::OpTypeVector)
            return 0;
        functions_ = operands[2];
        return write_out_function(operands[3], std::span(operands).subspan(4));
    }

    Id write_out_function(std::uint32_t function, std::span<const Id> arguments) {
        const Id first = arguments[0];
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

    Id dot(Id left, Id right) {
        const Id products = combine(spv::OpFMul, left, right);
        Id sum = part(products, 0);
        for (std::uint32_t index = 1; index < count_parts(left); ++index)
            sum = combine(spv::OpFAdd, sum, part(products, index));
        return sum;
    }

    Id vector_times_matrix(Id type, Id vector, Id matrix) {
        std::vector<Id> sums;
        for (std::uint32_t column = 0; column < count_parts(matrix); ++column)
            sums.push_back(dot(vector, part(matrix, column)));
        return code_.add(spv::OpCompositeConstruct, type, sums);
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

    std::uint32_t count_parts(Id value) const {
        return code_.definition(code_.type_of(value)).operands[2];
    }
    Id part(Id value, std::uint32_t index) {
        const Id type = code_.definition(code_.type_of(value)).operands[1];
        return code_.add(spv::OpCompositeExtract, type, {value, index});
    }
    Id combine(spv::Op op, Id left, Id right) {
        return code_.add(op, code_.type_of(left), {left, right});
    }
    Id call(std::uint32_t function, Id argument) {
        return code_.add(spv::OpExtInst, code_.type_of(argument), {functions_, function, argument});
    }

    SpirvModule& module_;
    CodeWriter code_;
    Id functions_ = 0; ///< The imported set of GLSL's functions.
};

bool is_arithmetic(spv::Op op) {
    return op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv ||
           (op >= spv::OpFRem && op <= spv::OpDot) || op == spv::OpExtInst;
}

} // namespace

void fix_order_of_arithmetic(SpirvModule& module) {
    SumWriter(module).run();
    std::vector<Instruction> decorations;
    for (const auto& [op, operands] : module.instructions)
        if (is_arithmetic(op))
            decorations.push_back({spv::OpDecorate, {operands[1], spv::DecorationNoContraction}});
    module.decorate(decorations);
}

} // namespace afterglow::render
