#include "widen/masks.hpp"

namespace afterglow::vm::widen {

using ir::Condition;
using ir::Opcode;
using ir::Type;
using ir::Value;

Masks::Masks(ir::Function& function, ir::Builder& builder)
    : function_(function), builder_(builder),
      all_(function.constant(Type::wide_integer, ir::none)) {}

LaneTest Masks::compare(Condition condition, Value a, Value b) {
    if (function_[a].type == Type::wide_integer) {
        switch (condition) {
        case Condition::less_equal:
            return !compare(Condition::less, b, a);
        case Condition::not_equal:
            return !compare(Condition::equal, a, b);
        case Condition::below:
            return !compare(Condition::below_equal, b, a);
        case Condition::below_equal:
            return compare(Condition::equal, builder_.emit(Opcode::confine, a, b), a);
        default:
            break;
        }
    }
    return {builder_.emit({.opcode = Opcode::compare,
                           .type = Type::wide_integer,
                           .condition = condition,
                           .operands = {a, b}})};
}

Value Masks::narrow(Value mask, LaneTest test) {
    if (!test.inverted && is_within(test.mask, mask)) {
        return test.mask;
    }
    const Value result =
        builder_.emit(test.inverted ? Opcode::and_not : Opcode::bit_and, test.mask, mask);
    if (result != mask && mask != all_ && !function_[result].is_constant() && result != test.mask) {
        parents_[result] = mask;
    }
    return result;
}

bool Masks::is_within(Value inner, Value outer) const {
    for (auto parent = parents_.find(inner); inner != outer && parent != parents_.end();
         parent = parents_.find(inner)) {
        inner = parent->second;
    }
    return inner == outer || outer == all_;
}

Value Masks::unite(Value a, Value b) {
    if (a == ir::none || is_within(a, b)) {
        return b;
    }
    return is_within(b, a) ? a : builder_.emit(Opcode::bit_or, a, b);
}

Value Masks::blend(LaneTest test, Value if_true, Value if_false) {
    if (test.inverted) {
        std::swap(if_true, if_false);
    }
    if (test.mask == all_ || if_true == if_false) {
        return if_true;
    }
    const Type type = function_[if_true].type;
    const Value zero = function_.constant(type, 0);
    if (if_false == zero) {
        return builder_.emit(Opcode::bit_and, type, {test.mask, if_true});
    }
    return if_true == zero ? builder_.emit(Opcode::and_not, type, {test.mask, if_false})
                           : builder_.emit(Opcode::blend, type, {test.mask, if_true, if_false});
}

Value Masks::bits(Value mask) {
    return mask == all_ ? function_.integer((1 << ir::lanes) - 1)
                        : builder_.emit(Opcode::lane_bits, Type::integer, {mask});
}

void Masks::leave_if_any(Value mask, ir::Label& label) {
    builder_.require_at_run_time(Condition::equal, bits(mask), function_.integer(0), label);
}

} // namespace afterglow::vm::widen
