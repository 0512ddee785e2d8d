#include "widen/masks.hpp"

#include "ir/fold.hpp"

namespace afterglow::vm::widen {

using ir::Condition;
using ir::Opcode;
using ir::Type;
using ir::Value;

Masks::Masks(ir::Function& function, ir::Builder& builder)
    : function_(function), builder_(builder), all_(function.constant(Type::wide_integer, ir::none)),
      nothing_(function.constant(Type::wide_integer, 0)) {}

LaneTest Masks::compare(Condition condition, Value a, Value b) {
    if (function_[a].is_constant() && function_[b].is_constant()) {
        ir::Instruction test{.opcode = Opcode::check, .condition = condition, .operands = {a, b}};
        return {ir::fold_condition(function_, test).known == true ? all_ : nothing_};
    }
    if (function_[a].type == Type::wide_integer) {
        switch (condition) {
        case Condition::less_equal:
            return !compare(Condition::less, b, a);
        case Condition::not_equal:
            return !compare(Condition::equal, a, b);
        case Condition::below:
            return !compare(Condition::below_equal, b, a);
        case Condition::below_equal:
            return compare(Condition::equal, builder_.emit(Opcode::min_unsigned, a, b), a);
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
    if (test.mask == all_ || test.mask == nothing_)
        return (test.mask == all_) != test.inverted ? mask : nothing_;
    if (mask == nothing_)
        return nothing_;
    if (!test.inverted && is_within(test.mask, mask)) {
        origins_.try_emplace(test.mask, Origin{all_, test});
        return test.mask;
    }
    const Value result =
        builder_.emit(test.inverted ? Opcode::and_not : Opcode::bit_and, test.mask, mask);
    if (result != mask && !function_[result].is_constant())
        origins_.try_emplace(result, Origin{mask, test});
    return result;
}

bool Masks::is_within(Value inner, Value outer) const {
    for (auto origin = origins_.find(inner); inner != outer && origin != origins_.end();
         origin = origins_.find(inner))
        inner = origin->second.parent;
    return inner == outer || outer == all_ || inner == nothing_;
}

LaneTest Masks::either(LaneTest a, LaneTest b) {
    if (a.inverted == b.inverted) {
        return {builder_.emit(a.inverted ? Opcode::bit_and : Opcode::bit_or, a.mask, b.mask),
                a.inverted};
    }
    return {
        builder_.emit(Opcode::and_not, a.inverted ? b.mask : a.mask, a.inverted ? a.mask : b.mask),
        true};
}

Value Masks::unite(Value a, Value b) {
    if (a == ir::none || is_within(a, b))
        return b;
    if (is_within(b, a))
        return a;
    for (const auto& [near, far] : {std::pair{a, b}, std::pair{b, a}}) {
        if (!origins_.contains(near) || !origins_.contains(far))
            break;
        const Origin first = origins_[near];
        const Origin second = origins_[far];
        if (second.parent == first.parent && second.test == !first.test)
            return first.parent;
        // After `if (x) … else if (y)` the two masks are x and (!x & y), and their union is x | y.
        const auto above = origins_.find(second.parent);
        if (second.parent == first.parent ||
            (above != origins_.end() && above->second.parent == first.parent &&
             above->second.test == !first.test))
            return narrow(first.parent, either(first.test, second.test));
    }
    Value common = a;
    while (!is_within(b, common))
        common = origins_.contains(common) ? origins_[common].parent : all_;
    const Value united = builder_.emit(Opcode::bit_or, a, b);
    if (!function_[united].is_constant() && united != a && united != b)
        origins_.try_emplace(united, Origin{common, {united}});
    return united;
}

Value Masks::blend(LaneTest test, Value if_true, Value if_false) {
    if (test.inverted)
        std::swap(if_true, if_false);
    if (test.mask == all_ || if_true == if_false)
        return if_true;
    if (test.mask == nothing_)
        return if_false;
    return builder_.emit(Opcode::blend, function_[if_true].type, {test.mask, if_true, if_false});
}

Value Masks::bits(Value mask) {
    return mask == all_ || mask == nothing_
               ? function_.integer(mask == all_ ? (1 << ir::lanes) - 1 : 0)
               : builder_.emit(Opcode::lane_bits, Type::integer, {mask});
}

Value Masks::count(Value mask) {
    return builder_.emit(Opcode::count_bits, Type::integer, {bits(mask)});
}

} // namespace afterglow::vm::widen
