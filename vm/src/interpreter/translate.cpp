#include "allocate/moves.hpp"
#include "bytecode/evaluate.hpp"
#include "interpreter/interpreter.hpp"

#include <stdexcept>

namespace afterglow::vm::interpreter {
namespace {

using ir::BlockId;
using ir::Opcode;
using ir::Value;

/// For the instructions whose operands are simply the cells from b on.
Action plain_action(Opcode opcode, bool gives_integer) {
    // clang-format off
#define AFTERGLOW_MATCH(name, ...) if (opcode == Opcode::name) return Action::name;
#define AFTERGLOW_MATCH_INTEGERS(name) \
    if (opcode == Opcode::name && gives_integer) return Action::name##_integers;
    AFTERGLOW_MATCH_INTEGERS(add)
    AFTERGLOW_MATCH_INTEGERS(subtract)
    AFTERGLOW_MATCH_INTEGERS(multiply)
    AFTERGLOW_MATCH_INTEGERS(divide)
    AFTERGLOW_MATCH_INTEGERS(modulo)
    AFTERGLOW_MATCH_INTEGERS(min)
    AFTERGLOW_MATCH_INTEGERS(max)
    AFTERGLOW_NUMBER_STEPS(AFTERGLOW_MATCH)
    AFTERGLOW_RARER_NUMBER_STEPS(AFTERGLOW_MATCH)
    AFTERGLOW_BIT_STEPS(AFTERGLOW_MATCH)
    AFTERGLOW_CONVERSION_STEPS(AFTERGLOW_MATCH)
#undef AFTERGLOW_MATCH
#undef AFTERGLOW_MATCH_INTEGERS
    // clang-format on
    throw std::logic_error("the interpreter has no step for this instruction");
}

class FunctionTranslation {
public:
    FunctionTranslation(const ir::Module& module, const ir::Function& function, Code& code,
                        runtime::Runtime& runtime)
        : module_(module), function_(function), code_(code), runtime_(runtime),
          placement_(module, function, {}, runtime.workspace()),
          parameters_(function.parameters.size(), ir::none) {
        for (const Value value : function.blocks[function.order.front()].code)
            if (function[value].opcode == Opcode::parameter)
                parameters_[function[value].immediate] = cell(value);
    }

    /// A call's step is left with the number of its function in place of a step.
    void run(const std::vector<FunctionTranslation>& all) {
        const std::vector<BlockId>& order = placement_.order();
        std::vector<std::uint32_t> starts(function_.blocks.size());
        for (std::size_t index = 0; index < order.size(); ++index) {
            latest_ = ir::none;
            starts[order[index]] = static_cast<std::uint32_t>(code_.steps.size());
            for (const Value value : function_.blocks[order[index]].code)
                if (function_[value].opcode == Opcode::jump)
                    jump(order[index], index + 1 < order.size() ? order[index + 1] : ir::none);
                else if (function_[value].opcode == Opcode::call)
                    call(value, all[function_[value].immediate].parameters_);
                else
                    translate(value);
        }
        for (const std::size_t index : jumps_) {
            Step& step = code_.steps[index];
            step.d = starts[placement_.destination(step.d)];
            step.e = starts[placement_.destination(step.e)];
        }
    }

private:
    std::uint32_t cell(Value value) const { return placement_.home(value).index; }

    std::uint32_t result_cell(Value value) const {
        return function_[value].type == ir::Type::nothing ? runtime::spare_cell : cell(value);
    }

    std::uint32_t exit_of(const ir::Instruction& instruction) {
        return runtime_.add_exit(instruction.site, placement_.witnesses_of(instruction));
    }

    /// `first` is the action for Condition::less on numbers.
    Action test_action(Action first, const ir::Instruction& instruction) const {
        constexpr std::uint32_t number_conditions = 4;
        constexpr std::uint32_t actions_of_a_test = 3;
        const bool integers = ir::is_integer(function_[instruction.operands[0]].type);
        const std::uint32_t test =
            static_cast<std::uint32_t>(instruction.condition) + (integers ? number_conditions : 0);
        return static_cast<Action>(static_cast<std::uint32_t>(first) + test * actions_of_a_test);
    }

    void translate(Value value) {
        const ir::Instruction& instruction = function_[value];
        if (instruction.opcode == Opcode::phi || instruction.opcode == Opcode::parameter)
            return;
        const std::span<const Value> inputs = instruction.inputs();
        const auto input = [&](std::size_t index) {
            return index < inputs.size() ? cell(inputs[index]) : 0;
        };
        Step step{Action::move, result_cell(value), input(0), input(1), input(2), input(3)};
        switch (instruction.opcode) {
        case Opcode::maths:
            step.action = Action::maths;
            step.e = static_cast<std::uint32_t>(code_.maths.size());
            code_.maths.push_back(
                bytecode::maths_function(static_cast<bytecode::Op>(instruction.immediate)));
            break;
        case Opcode::select:
            step.action = test_action(Action::select_less, instruction);
            break;
        case Opcode::check:
            step.action = test_action(Action::check_less, instruction);
            break;
        case Opcode::branch:
            step.action = test_action(Action::branch_less, instruction);
            step.d = function_.blocks[instruction.block].successors[0];
            step.e = function_.blocks[instruction.block].successors[1];
            jumps_.push_back(code_.steps.size());
            break;
        case Opcode::load:
            step = {ir::is_integer(instruction.type) ? Action::load_integer : Action::load, step.a,
                    step.b, module_.regions[instruction.immediate].cell};
            break;
        case Opcode::store:
            step.action =
                ir::is_integer(function_[inputs[1]].type) ? Action::store_integer : Action::store;
            step.d = module_.regions[instruction.immediate].cell;
            break;
        case Opcode::touch:
            step = {Action::touch, 0, step.b, module_.regions[instruction.immediate].cell};
            break;
        case Opcode::spend:
            step = {Action::spend, instruction.immediate};
            break;
        case Opcode::ask:
        case Opcode::serve:
            for (std::uint32_t index = 0; index < inputs.size(); ++index) {
                code_.steps.push_back(
                    {Action::move, runtime::arguments_cell + index, input(index)});
            }
            step = {Action::serve, step.a, instruction.immediate};
            break;
        case Opcode::leave:
            step = {Action::leave, step.b};
            break;
        default:
            step.action = plain_action(instruction.opcode, ir::is_integer(instruction.type));
        }
        step.f = ir::may_fault(instruction.opcode) ? exit_of(instruction) : 0;
        step.handler = (!inputs.empty() && inputs[0] == latest_ ? latest_b : 0) |
                       (inputs.size() > 1 && inputs[1] == latest_ ? latest_c : 0);
        if (step.handler == latest_c && ir::commutes(instruction.opcode)) {
            std::swap(step.b, step.c);
            step.handler = latest_b;
        }
        code_.steps.push_back(step);
        if (instruction.type == ir::Type::number && instruction.opcode != Opcode::select)
            latest_ = step.action == Action::serve ? ir::none : value;
    }

    void jump(BlockId from, BlockId next) {
        for (const allocate::Move& move : placement_.moves_after(from))
            code_.steps.push_back({Action::move, move.to.index, move.from.index});
        const BlockId to = placement_.destination(function_.blocks[from].successors[0]);
        if (to == next)
            return;
        if (placement_.only_branches(to)) {
            latest_ = ir::none;
            return translate(function_.blocks[to].code.back());
        }
        jumps_.push_back(code_.steps.size());
        code_.steps.push_back({.action = Action::jump, .d = to, .e = to});
    }

    void call(Value value, const std::vector<std::uint32_t>& parameters) {
        const ir::Instruction& instruction = function_[value];
        const std::span<const Value> saved = placement_.endangered_by(value);
        std::vector<allocate::Move> moves;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            if (parameters[index] != ir::none) {
                moves.push_back(
                    {{.index = parameters[index]}, placement_.home(instruction.operands[index])});
            }
        }
        moves = allocate::in_sequence(std::move(moves), {.index = runtime::spare_cell});
        code_.steps.push_back({Action::call, cell(value),
                               static_cast<std::uint32_t>(code_.lists.size()),
                               static_cast<std::uint32_t>(saved.size()), instruction.immediate,
                               static_cast<std::uint32_t>(moves.size()), exit_of(instruction)});
        for (const Value live : saved)
            code_.lists.push_back(cell(live));
        for (const allocate::Move& move : moves)
            code_.lists.insert(code_.lists.end(), {move.from.index, move.to.index});
        latest_ = ir::none;
        runtime_.workspace().need_stack(saved.size() + 1);
    }

    const ir::Module& module_;
    const ir::Function& function_;
    Code& code_;
    runtime::Runtime& runtime_;
    allocate::Placement placement_;
    std::vector<std::uint32_t> parameters_; ///< The cell of each one that is used.
    Value latest_ = ir::none;               ///< The number that is in the interpreter's register.
    std::vector<std::size_t> jumps_;        ///< Steps that still name blocks.
};

class Interpreter final : public runtime::Executable {
public:
    Interpreter(const ir::Module& module, runtime::Runtime& runtime) : runtime_(runtime) {
        std::vector<FunctionTranslation> translations;
        translations.reserve(module.functions.size());
        for (const ir::Function& function : module.functions)
            translations.emplace_back(module, function, code_, runtime);
        for (FunctionTranslation& translation : translations) {
            code_.entries.push_back(static_cast<std::uint32_t>(code_.steps.size()));
            translation.run(translations);
        }
        for (Step& step : code_.steps)
            step.d = step.action == Action::call ? code_.entries[step.d] : step.d;
        choose_handlers(code_.steps);
    }

    bool run(std::uint32_t function, State& state) override {
        return execute(code_, code_.entries[function], runtime_, state);
    }

private:
    runtime::Runtime& runtime_;
    Code code_;
};

} // namespace

std::unique_ptr<runtime::Executable> translate(const ir::Module& module,
                                               runtime::Runtime& runtime) {
    return std::make_unique<Interpreter>(module, runtime);
}

} // namespace afterglow::vm::interpreter
