// Each action ends with its own jump to the next, which a processor predicts far better than the
// one jump of a switch.
#include "afterglow/core/random.hpp"
#include "afterglow/core/tiny_numbers.hpp"
#include "bytecode/evaluate.hpp"
#include "interpreter/interpreter.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::interpreter {
namespace {

using runtime::Cell;

[[gnu::always_inline]] inline float quick_modulo(float a, float b) {
    const std::int32_t dividend = bytecode::truncate_to_integer(a);
    const std::int32_t divisor = bytecode::truncate_to_integer(b);
    if (dividend >= 0 && divisor > 0 && static_cast<float>(dividend) == a &&
        static_cast<float>(divisor) == b)
        return static_cast<float>(dividend % divisor);
    return a > 0 && a < b ? a : bytecode::modulo(a, b);
}

[[gnu::always_inline]] inline float quick_floor(float a) {
    return a > 0 && a < 0x1p23F ? static_cast<float>(static_cast<std::int32_t>(a)) : std::floor(a);
}

template <Action>
struct Tag {};

/// What the interpreter keeps in registers.
struct Processor {
    const Step* step;
    float latest; ///< See Form.
    Cell* const cells;
    Cell* const state;
    std::int64_t budget;
    const Step* const steps;
    Cell* stack;
    Cell* const stack_base;
    const Code& code;
    runtime::Runtime& runtime;
    runtime::Exchange& exchange;
    std::uint64_t& generator;

    [[gnu::always_inline]] bool give(float number) {
        cells[step->a].number = latest = number;
        return go(step + 1);
    }

    [[gnu::always_inline]] bool go(const Step* next) {
        step = next;
        return true;
    }

    /// Returns to the step of the last call, whose frame is the cells that it saved and its number.
    [[gnu::always_inline]] void pop_frame() {
        step = steps + (--stack)->bits;
        const std::uint32_t* saved = code.lists.data() + step->b;
        for (std::uint32_t left = step->c; left > 0;)
            cells[saved[--left]] = *--stack;
    }

    // Each `perform` does the current step and moves on, or returns false and stays.
    // clang-format off
#define A cells[step->a]
#define B ((Operands & latest_b) != 0 ? latest : cells[step->b].number)
#define C ((Operands & latest_c) != 0 ? latest : cells[step->c].number)
#define I cells[step->b].integer
#define J cells[step->c].integer
#define U cells[step->b].bits
#define V cells[step->c].bits
#define AFTERGLOW_PERFORM(name) \
    template <Form Operands> [[gnu::always_inline]] bool perform(Tag<Action::name>)
#define AFTERGLOW_NUMBER_STEP(name, value) AFTERGLOW_PERFORM(name) { return give(value); }
#define AFTERGLOW_INTEGER_STEP(name, value) \
    AFTERGLOW_PERFORM(name) { A.bits = (value); return go(step + 1); }
// The empty assembly keeps a branch a branch, so that the next step need not wait for the test.
#define AFTERGLOW_TEST_STEPS(name, test) \
    AFTERGLOW_PERFORM(select_##name) { A = cells[(test) ? step->d : step->e]; return go(step + 1); } \
    AFTERGLOW_PERFORM(check_##name) { return __builtin_expect(test, 1) && go(step + 1); } \
    AFTERGLOW_PERFORM(branch_##name) { \
        if (test) { asm(""); return go(steps + step->d); } \
        return go(steps + step->e); \
    }
#define AFTERGLOW_RUN_STEP(name, ...) \
    AFTERGLOW_PERFORM(name) { return perform_all<Operands, __VA_ARGS__>(); }

    AFTERGLOW_NUMBER_STEPS(AFTERGLOW_NUMBER_STEP)
    AFTERGLOW_RARER_NUMBER_STEPS(AFTERGLOW_NUMBER_STEP)
    AFTERGLOW_NUMBER_STEP(load, state[step->c + U].number)
    AFTERGLOW_INTEGER_STEPS(AFTERGLOW_INTEGER_STEP)
    AFTERGLOW_CONVERSION_STEPS(AFTERGLOW_INTEGER_STEP)
    AFTERGLOW_NUMBER_TESTS(AFTERGLOW_TEST_STEPS)
    AFTERGLOW_INTEGER_TESTS(AFTERGLOW_TEST_STEPS)
    AFTERGLOW_CONVERTING_RUNS(AFTERGLOW_RUN_STEP)
    AFTERGLOW_RUNS(AFTERGLOW_RUN_STEP)

    template <Form Operands, Action First, Action... Rest>
    [[gnu::always_inline]] bool perform_all() {
        return perform<Operands>(Tag<First>()) && (perform<0>(Tag<Rest>()) && ...);
    }
    // clang-format on

    AFTERGLOW_PERFORM(store) {
        state[step->d + U].number = C;
        return go(step + 1);
    }

    AFTERGLOW_PERFORM(store_integer) {
        state[step->d + U].bits = V;
        return go(step + 1);
    }

    AFTERGLOW_PERFORM(touch) {
        reinterpret_cast<std::uint8_t*>(state + step->c)[U >> touched_shift] = 0xff;
        return go(step + 1);
    }

    AFTERGLOW_PERFORM(spend) {
        budget -= step->a;
        return __builtin_expect(budget >= 0, 1) && go(step + 1);
    }

    AFTERGLOW_PERFORM(jump) {
        return go(steps + step->d);
    }

    AFTERGLOW_PERFORM(serve) {
        exchange.budget = budget;
        if (!runtime.serve(step->b))
            return false;
        budget = exchange.budget;
        A = cells[runtime::arguments_cell];
        return go(step + 1);
    }

    AFTERGLOW_PERFORM(call) {
        const std::uint32_t* list = code.lists.data() + step->b;
        for (const std::uint32_t* end = list + step->c; list != end; ++list)
            *stack++ = cells[*list];
        (stack++)->bits = static_cast<std::uint32_t>(step - steps);
        for (std::uint32_t left = step->e; left > 0; --left, list += 2)
            cells[list[1]] = cells[list[0]];
        return go(steps + step->d);
    }

    AFTERGLOW_PERFORM(leave) {
        if (stack == stack_base)
            return false;
        const Cell result = A;
        pop_frame();
        A = result;
        return go(step + 1);
    }
};

#undef A
#undef B
#undef C
#undef I
#undef J
#undef U
#undef V

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are labels.
bool execute(const Code& code, std::uint32_t first_step, runtime::Runtime& runtime, State& game) {
    // clang-format off
#define AFTERGLOW_NEXT goto* labels[processor.step->handler];
#define AFTERGLOW_HANDLER(name, form) \
    name##_##form: if (!processor.perform<form>(Tag<Action::name>())) { goto stop; } AFTERGLOW_NEXT
#define AFTERGLOW_ONE(name, ...) AFTERGLOW_HANDLER(name, 0)
#define AFTERGLOW_ALL(name, ...) AFTERGLOW_HANDLER(name, 0) AFTERGLOW_HANDLER(name, 1) \
    AFTERGLOW_HANDLER(name, 2) AFTERGLOW_HANDLER(name, 3)
#define AFTERGLOW_ONE_LABEL(name, ...) &&name##_0, &&name##_0, &&name##_0, &&name##_0,
#define AFTERGLOW_ALL_LABELS(name, ...) &&name##_0, &&name##_1, &&name##_2, &&name##_3,
#define AFTERGLOW_THREE(X, name) X(select_##name, 0) X(branch_##name, 0) X(check_##name, 0)
#define AFTERGLOW_ONE_TEST(name, test) AFTERGLOW_THREE(AFTERGLOW_ONE, name)
#define AFTERGLOW_ALL_TESTS(name, test) AFTERGLOW_THREE(AFTERGLOW_ALL, name)
#define AFTERGLOW_ONE_TEST_LABEL(name, test) AFTERGLOW_THREE(AFTERGLOW_ONE_LABEL, name)
#define AFTERGLOW_ALL_TEST_LABELS(name, test) AFTERGLOW_THREE(AFTERGLOW_ALL_LABELS, name)
#define AFTERGLOW_PAIR_LABEL(first, m, second, n) &&first##m##_##second##n,
#define AFTERGLOW_PAIR(first, m, second, n) first##m##_##second##n: \
    if (!processor.perform<m>(Tag<Action::first>()) || !processor.perform<n>(Tag<Action::second>())) \
        { goto stop; } \
    AFTERGLOW_NEXT

    static const void* const labels[] = {
        AFTERGLOW_FORWARDING_ACTIONS(AFTERGLOW_ALL_LABELS, AFTERGLOW_ALL_TEST_LABELS)
        AFTERGLOW_PLAIN_ACTIONS(AFTERGLOW_ONE_LABEL, AFTERGLOW_ONE_TEST_LABEL)
        AFTERGLOW_PAIRS(AFTERGLOW_PAIR_LABEL)};
    // clang-format on
    runtime::Workspace& workspace = runtime.workspace();
    Processor processor{.step = code.steps.data() + first_step,
                        .latest = 0,
                        .cells = workspace.cells(),
                        .state = reinterpret_cast<Cell*>(game.cells()),
                        .budget = workspace.exchange().budget,
                        .steps = code.steps.data(),
                        .stack = workspace.stack(),
                        .stack_base = workspace.stack(),
                        .code = code,
                        .runtime = runtime,
                        .exchange = workspace.exchange(),
                        .generator = game.header().random};
    AFTERGLOW_NEXT
    AFTERGLOW_FORWARDING_ACTIONS(AFTERGLOW_ALL, AFTERGLOW_ALL_TESTS)
    AFTERGLOW_PLAIN_ACTIONS(AFTERGLOW_ONE, AFTERGLOW_ONE_TEST)
    AFTERGLOW_PAIRS(AFTERGLOW_PAIR)

stop:
    if (processor.step->action == Action::leave) {
        workspace.exchange().budget = processor.budget;
        return true;
    }
    runtime.unwind(processor.step->f);
    while (processor.stack != processor.stack_base) {
        processor.pop_frame();
        runtime.unwind(processor.step->f);
    }
    return false;
}
// NOLINTEND(bugprone-macro-parentheses)

} // namespace afterglow::vm::interpreter
