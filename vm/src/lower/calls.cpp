#include "afterglow/vm/machine.hpp"
#include "lower/lowering.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::lower {

Value FunctionLowering::call(const Expression& expression, std::optional<Outcomes> outcomes) {
    const bytecode::Function& callee = program_.code.functions[expression.index];
    const FunctionFacts& facts = program_.facts[expression.index];
    std::vector<Value> arguments;
    arguments.reserve(callee.parameters + 1);
    for (std::uint32_t index = 0; index < callee.parameters; ++index)
        arguments.push_back(value(expression.operands[index], type_of(callee.locals[index].type)));

    Value depth = active_->depth;
    if (facts.counts_depth) {
        // A function with many locals counts for several, which bounds the stack's size.
        constexpr std::size_t locals_in_a_level = 256;
        const auto levels = static_cast<std::int32_t>(1 + callee.locals.size() / locals_in_a_level);
        depth = builder_.emit(Opcode::add, depth, function_.integer(levels));
        emit_at({.fault = ir::Fault::depth, .place = expression.place},
                {.opcode = Opcode::check,
                 .condition = Condition::less_equal,
                 .operands = {depth, function_.integer(max_call_depth)}});
    }

    if (!inlines(expression.index)) {
        if (facts.needs_depth)
            arguments.push_back(depth);
        return emit_at({.place = expression.place},
                       {.opcode = Opcode::call,
                        .type = type_of(callee.result),
                        .immediate = program_.function_for(expression.index, false),
                        .operands = std::move(arguments)});
    }

    Activation activation{.source = expression.index,
                          .caller =
                              add_site({.place = expression.place, .caller = active_->caller}),
                          .nesting = active_->nesting + 1,
                          .depth = depth,
                          .witnesses = active_->witnesses,
                          .result = function_.add_local(type_of(callee.result)),
                          .outcomes = outcomes};
    activate(activation, arguments);
    if (outcomes ? outcomes->if_true->empty() && outcomes->if_false->empty()
                 : activation.exit.empty()) {
        // It never returns, but the expression around the call still needs somewhere to be.
        builder_.begin(function_.add_block());
        return function_.constant(type_of(callee.result), 0);
    }
    if (outcomes)
        return none;
    const bool has_one_exit = activation.exit.size() == 1;
    builder_.place(activation.exit);
    return has_one_exit ? activation.returned : builder_.get(activation.result);
}

bool FunctionLowering::inlines(std::uint32_t callee) {
    constexpr std::uint32_t max_nesting = 8;
    constexpr std::uint32_t tiny = 12;
    constexpr std::uint32_t max_recursive_size = 100;
    const FunctionFacts& facts = program_.facts[callee];
    if (active_->nesting >= max_nesting)
        return false;
    if (facts.recursive) {
        // Each level of recursion in line halves the calls.
        return active_->nesting < (facts.inlined_size <= max_recursive_size / 3 ? 2U : 1U) &&
               facts.component == function_.component && facts.inlined_size <= max_recursive_size &&
               program_.may_grow(facts.size);
    }
    return facts.inlined_size <= tiny ||
           (is_hot() && facts.inlined_size <= max_inlined_size && program_.may_grow(facts.size));
}

void FunctionLowering::activate(Activation& activation, const std::vector<Value>& arguments) {
    const bytecode::Function& source = program_.code.functions[activation.source];
    activation.first_local = static_cast<std::uint32_t>(function_.locals.size());
    activation.bound.assign(source.locals.size(), none);
    for (std::uint32_t index = 0; index < source.locals.size(); ++index) {
        const Type type = type_of(source.locals[index].type);
        const std::uint32_t variable = function_.add_local(type, source.locals[index].name);
        if (index >= arguments.size()) {
            if (loop_depth_ > 0)
                builder_.set(variable, function_.constant(type, 0));
        } else if (program_.facts[activation.source].stores[index] == 0) {
            activation.bound[index] = arguments[index];
        } else {
            builder_.set(variable, arguments[index]);
        }
    }
    activation.witnesses.insert(activation.witnesses.begin(), arguments.begin(),
                                arguments.begin() +
                                    std::min(source.parameters, ir::max_shown_arguments));

    Activation* const outer = std::exchange(active_, &activation);
    block(source.body);
    if (builder_.reachable())
        leave(function_.constant(type_of(source.result), 0));
    active_ = outer;
}

Value FunctionLowering::host_call(const Expression& expression) {
    const Effect effect = program_.host.functions[expression.index].effect;
    std::vector<Value> arguments = numbers(expression.operands);
    ir::Request request{ir::Service::host_call, expression.index,
                        static_cast<std::uint32_t>(arguments.size()),
                        item_pools(expression.operands)};
    // With constant arguments, as in `down(FIRE)`, it can be asked once and ahead of a loop.
    const bool is_steady =
        (effect == Effect::pure || effect == Effect::steady) &&
        std::ranges::all_of(arguments, [&](Value value) { return function_[value].is_constant(); });
    if (is_steady) {
        return stored_item(builder_.emit({.opcode = Opcode::ask,
                                          .type = Type::number,
                                          .immediate = program_.request_for(request),
                                          .site = add_site({.place = expression.place}),
                                          .operands = std::move(arguments)}),
                           expression.type);
    }
    return stored_item(
        serve(std::move(request), Type::number, std::move(arguments), expression.place),
        expression.type);
}

Value FunctionLowering::serve(ir::Request request, Type type, std::vector<Value> arguments,
                              Place place) {
    request.arguments = static_cast<std::uint32_t>(arguments.size());
    return emit_at({.place = place}, {.opcode = Opcode::serve,
                                      .type = type,
                                      .immediate = program_.request_for(request),
                                      .operands = std::move(arguments)});
}

std::uint32_t FunctionLowering::add_site(ir::Site site) {
    site.function = active_->source;
    program_.module.sites.push_back(site);
    return static_cast<std::uint32_t>(program_.module.sites.size() - 1);
}

Value FunctionLowering::emit_at(ir::Site site, ir::Instruction instruction,
                                std::vector<Value> witnesses) {
    site.caller = active_->caller;
    instruction.site = add_site(site);
    instruction.witnesses = static_cast<std::uint8_t>(witnesses.size() + active_->witnesses.size());
    std::vector<Value>& operands = instruction.operands;
    operands.reserve(operands.size() + instruction.witnesses);
    operands.insert(operands.end(), witnesses.begin(), witnesses.end());
    operands.insert(operands.end(), active_->witnesses.begin(), active_->witnesses.end());
    return builder_.emit(std::move(instruction));
}

std::vector<std::uint32_t> FunctionLowering::item_pools(const std::vector<Expression>& arguments) {
    std::vector<std::uint32_t> pools;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].type.is_item()) {
            pools.resize(index, none);
            pools.push_back(arguments[index].type.pool());
        }
    }
    return pools;
}

} // namespace afterglow::vm::lower
