// A float that is a small whole number gets a twin, the same value computed as an integer. Indexes
// and tests then use the twins, and the floats that nothing needs any more are swept away.
#include "ir/fold.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"
#include "optimize/range_analysis.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::optimize {
namespace {

using namespace ir;

/// The floats that an index, a remainder or the end of a loop is computed from.
std::vector<bool> values_wanted_as_integers(const Function& function, const Flow& flow) {
    std::vector<bool> wanted(function.values.size());
    std::vector<Value> waiting;
    for (const BlockId block : function.order) {
        for (const Value value : function.blocks[block].code) {
            const Instruction& user = function[value];
            if (user.opcode == Opcode::to_index || user.opcode == Opcode::to_integer ||
                user.opcode == Opcode::modulo ||
                (user.opcode == Opcode::branch && flow.is_header(block)))
                waiting.insert(waiting.end(), user.operands.begin(), user.operands.end());
        }
    }
    while (!waiting.empty()) {
        const Instruction& source = function[waiting.back()];
        const bool is_new = !wanted[waiting.back()];
        wanted[waiting.back()] = true;
        waiting.pop_back();
        if (is_new && source.type == Type::number && source.opcode != Opcode::maths &&
            (source.opcode == Opcode::phi || behaviour(source.opcode) == Behaviour::pure)) {
            waiting.insert(waiting.end(),
                           source.operands.begin() + (source.opcode == Opcode::select ? 2 : 0),
                           source.operands.end());
        }
    }
    return wanted;
}

class Narrowing {
public:
    Narrowing(const Module& module, Function& function)
        : function_(function), flow_(function), ranges_(module, function, flow_),
          wanted_(values_wanted_as_integers(function, flow_)), twins_(function.values.size(), none),
          code_(function.blocks.size()) {}

    void run() {
        ranges_.walk([&](Value value) { visit(value); });
        for (const Value phi : twin_phis_)
            convert_inputs(phi);
        for (auto& [value, instruction] : rewrites_)
            function_[value] = std::move(instruction);
        for (const BlockId block : function_.order) {
            auto& code = function_.blocks[block].code = std::move(code_[block]);
            std::stable_partition(code.begin(), code.end(), [&](Value value) {
                return function_[value].opcode == Opcode::phi;
            });
        }
        sweep(function_);
    }

private:
    Value emit(Instruction instruction) {
        if (const Value known = fold(function_, instruction); known != none)
            return known;
        instruction.block = block_;
        return code_[block_].emplace_back(function_.add(std::move(instruction)));
    }
    Value emit(Opcode opcode, Type type, std::vector<Value> operands) {
        return emit({.opcode = opcode, .type = type, .operands = std::move(operands)});
    }
    Value by_constant(Opcode opcode, Value a, double b) {
        return emit(opcode, Type::integer, {a, function_.integer(static_cast<std::int32_t>(b))});
    }
    void replace(Value value, Value replacement) {
        rewrites_.emplace_back(
            value, Instruction{.opcode = Opcode::copy, .block = block_, .operands = {replacement}});
    }

    bool has_twin(Value value) const {
        return ranges_[value].is_exact() &&
               (twins_[value] != none || function_[value].is_constant());
    }
    /// `value` must be exact here.
    Value twin(Value value) {
        return twins_[value] != none ? twins_[value]
                                     : emit(Opcode::to_integer, Type::integer, {value});
    }

    void visit(Value value) {
        const Instruction original = function_[value];
        block_ = original.block;
        Instruction changed = original;
        for (Value& witness : std::span(changed.operands).last(changed.witnesses))
            witness = twins_[witness] != none ? twins_[witness] : witness;
        switch (original.opcode) {
        case Opcode::to_index:
        case Opcode::to_integer:
            narrow_conversion(value, changed);
            break;
        case Opcode::min_unsigned:
            if (ranges_[original.operands[0]].within(0, ranges_[original.operands[1]].low))
                replace(value, original.operands[0]);
            break;
        case Opcode::check:
        case Opcode::branch:
        case Opcode::select:
            narrow_test(changed);
            break;
        default:
            break;
        }
        if (original.type == Type::number)
            give_twin(value, changed);
        if (changed.operands != original.operands || changed.opcode != original.opcode)
            rewrites_.emplace_back(value, std::move(changed));
        code_[block_].push_back(value);
    }

    void narrow_conversion(Value value, Instruction& conversion) {
        const Value number = conversion.operands[0];
        Value integer = has_twin(number) ? twin(number) : quotient(number);
        if (integer != none)
            replace(value, integer);
        else if (ranges_[number].whole || ranges_[number].low >= 0)
            conversion.opcode = Opcode::to_integer;
    }

    void narrow_test(Instruction& test) {
        const std::array sides = {test.operands[0], test.operands[1]};
        for (const bool outcome : {true, false}) {
            Range a = ranges_[sides[0]];
            Range b = ranges_[sides[1]];
            if (!assume(test.condition, !outcome, a, b)) {
                test.condition = Condition::equal;
                test.operands[0] = function_.integer(outcome ? 1 : 0);
                test.operands[1] = function_.integer(1);
                return;
            }
        }
        if (has_twin(sides[0]) && has_twin(sides[1])) {
            test.operands[0] = twin(sides[0]);
            test.operands[1] = twin(sides[1]);
            return;
        }
        const std::uint32_t loop = flow_.loop_of(block_);
        for (std::size_t side = 0;
             side < 2 && loop != none && test.condition <= Condition::less_equal; ++side) {
            const Value limit = sides[1 - side];
            if (twins_[sides[side]] != none && has_twin(sides[side]) &&
                !flow_.contains(flow_.loops()[loop], function_[limit].block)) {
                test.operands[side] = twins_[sides[side]];
                test.operands[1 - side] =
                    integer_limit(limit, side == 0, test.condition == Condition::less);
                return;
            }
        }
    }

    /// An integer that gives the same answer as the float `limit` when a twin is compared with it.
    /// For `i < 2.5` it is 3.
    Value integer_limit(Value limit, bool is_upper, bool is_strict) {
        const float far = (is_upper ? 2.0F : -2.0F) * max_whole;
        Value bound =
            emit(is_upper == is_strict ? Opcode::ceil : Opcode::floor, Type::number, {limit});
        // In this order a NaN becomes the limit that nothing is within.
        bound = emit(is_upper ? Opcode::max : Opcode::min, Type::number,
                     {bound, function_.number(-far)});
        bound = emit(is_upper ? Opcode::min : Opcode::max, Type::number,
                     {bound, function_.number(far)});
        return emit(Opcode::to_integer, Type::integer, {bound});
    }

    void give_twin(Value value, const Instruction& instruction) {
        const Range range = ranges_[value];
        if (!range.is_exact())
            return;
        if (instruction.opcode == Opcode::to_number) {
            twins_[value] =
                ranges_[instruction.operands[0]].is_exact() ? instruction.operands[0] : none;
            return;
        }
        if (instruction.opcode != Opcode::phi) {
            twins_[value] = arithmetic_twin(value, instruction);
        } else if (wanted_[value]) {
            twins_[value] =
                emit({.opcode = Opcode::phi,
                      .type = Type::integer,
                      .immediate = range.may_be_negative_zero ? none : instruction.immediate,
                      .operands = instruction.operands});
            twin_phis_.push_back(twins_[value]);
        }
        // These are cheaper to convert from their twins than to compute a second time.
        const bool is_costly =
            instruction.opcode == Opcode::phi || instruction.opcode == Opcode::modulo;
        if (twins_[value] != none && is_costly && !range.may_be_negative_zero)
            replace(value, emit(Opcode::to_number, Type::number, {twins_[value]}));
    }

    Value arithmetic_twin(Value value, const Instruction& instruction) {
        const std::vector<Value>& operands = instruction.operands;
        if (instruction.opcode == Opcode::floor)
            return quotient(operands[0]);
        const auto can_convert = [&](Value operand) {
            return has_twin(operand) || (wanted_[value] && ranges_[operand].is_exact());
        };
        const bool is_select = instruction.opcode == Opcode::select;
        if (!std::all_of(operands.begin() + (is_select ? 2 : 0), operands.end(), can_convert))
            return none;
        const auto negative = [&] {
            return emit(Opcode::subtract, Type::integer, {function_.integer(0), twin(operands[0])});
        };
        const auto both = [&] {
            return emit(instruction.opcode, Type::integer, {twin(operands[0]), twin(operands[1])});
        };
        switch (instruction.opcode) {
        case Opcode::add:
        case Opcode::subtract:
            return saturated(both(), instruction);
        case Opcode::multiply:
            return ranges_[value].within(1 - max_whole, max_whole - 1) ? both() : none;
        case Opcode::min:
        case Opcode::max:
            return both();
        case Opcode::negate:
            return negative();
        case Opcode::abs:
            return emit(Opcode::max, Type::integer, {twin(operands[0]), negative()});
        case Opcode::modulo:
            return function_[operands[1]].is_constant()
                       ? remainder(operands[0], ranges_[operands[1]].low)
                       : none;
        case Opcode::select:
            return !wanted_[value] ? none
                                   : emit({.opcode = Opcode::select,
                                           .type = Type::integer,
                                           .condition = instruction.condition,
                                           .operands = {operands[0], operands[1], twin(operands[2]),
                                                        twin(operands[3])}});
        default:
            return none;
        }
    }

    /// As floats, 2^24 + 1 rounds back to 2^24, so a counter sticks there. The twin must do so too.
    Value saturated(Value integer, const Instruction& sum) {
        const Range a = ranges_[sum.operands[0]];
        const Range b = ranges_[sum.operands[1]];
        const bool adds = sum.opcode == Opcode::add;
        if (a.high + (adds ? b.high : -b.low) > max_whole)
            integer = by_constant(Opcode::min, integer, max_whole);
        if (a.low + (adds ? b.low : -b.high) < -max_whole)
            integer = by_constant(Opcode::max, integer, -max_whole);
        return integer;
    }

    Value remainder(Value number, double divisor) {
        const Range a = ranges_[number];
        if (divisor < 1)
            return none;
        if (std::has_single_bit(static_cast<std::uint32_t>(divisor)))
            return by_constant(Opcode::bit_and, twin(number), divisor - 1);
        const double bias = -divisor * std::floor(a.low / divisor);
        if (a.high + bias >= max_whole)
            return none;
        const Value raised = by_constant(Opcode::add, twin(number), bias);
        if (a.high + bias >= 2 * divisor)
            return by_constant(Opcode::modulo, raised, divisor);
        return emit(Opcode::min_unsigned, Type::integer,
                    {raised, by_constant(Opcode::subtract, raised, divisor)});
    }

    /// The floor of `division`, if that divides a whole number by a constant. Below 2^24, a
    /// quotient is never rounded up to the next whole number.
    Value quotient(Value division) {
        const Opcode opcode = function_[division].opcode;
        if (opcode != Opcode::divide && opcode != Opcode::multiply)
            return none;
        const Value dividend = function_[division].operands[0];
        const Range by = ranges_[function_[division].operands[1]];
        const double divisor = opcode == Opcode::divide ? by.low : 1 / by.low;
        if (!by.within(by.low, by.low) || !(divisor >= 1 && divisor <= max_whole) ||
            divisor != std::floor(divisor) || !ranges_[dividend].is_exact() ||
            !ranges_[dividend].within(1 - max_whole, max_whole - 1))
            return none;
        const auto whole = static_cast<std::uint32_t>(divisor);
        if (std::has_single_bit(whole))
            return by_constant(Opcode::shift_right, twin(dividend), std::countr_zero(whole));
        const double least = std::min(0.0, std::floor(ranges_[dividend].low / divisor));
        if (opcode != Opcode::divide || ranges_[dividend].high - least * divisor >= max_whole)
            return none;
        const Value raised = by_constant(Opcode::subtract, twin(dividend), least * divisor);
        return by_constant(Opcode::add, by_constant(Opcode::divide, raised, divisor), least);
    }

    void convert_inputs(Value phi) {
        for (std::size_t index = 0; index < function_[phi].operands.size(); ++index) {
            block_ = function_.blocks[function_[phi].block].predecessors[index];
            const Value jump = code_[block_].back();
            code_[block_].pop_back();
            const Value input = twin(function_[phi].operands[index]);
            function_[phi].operands[index] = input;
            code_[block_].push_back(jump);
        }
    }

    Function& function_;
    const Flow flow_;
    RangeAnalysis ranges_;
    const std::vector<bool> wanted_;
    std::vector<Value> twins_;
    std::vector<std::vector<Value>> code_; ///< The new code of each block.
    std::vector<std::pair<Value, Instruction>> rewrites_;
    std::vector<Value> twin_phis_; ///< Their inputs are still the floats.
    BlockId block_ = none;
};

} // namespace

void narrow_to_integers(const Module& module, Function& function) {
    Narrowing(module, function).run();
}

} // namespace afterglow::vm::optimize
