// Each step ends with its own jump to the next, which a processor predicts far better than the one
// jump of a switch.
#include "afterglow/core/random.hpp"
#include "bytecode/evaluate.hpp"
#include "interpreter/interpreter.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::interpreter {
namespace {

using runtime::Cell;

inline float quick_modulo(float a, float b) {
    return a > 0 && a < b ? a : bytecode::modulo(a, b);
}

/// Pops a call's frame, which is the cells that it saved and then the number of its step.
[[gnu::always_inline]] inline const Step* pop_frame(const Code& code, Cell* cells, Cell*& stack) {
    const Step* call = code.steps.data() + (--stack)->bits;
    stack -= call->c;
    const std::uint32_t* saved = code.lists.data() + call->b;
    for (std::uint32_t index = 0, count = call->c; index < count; ++index) {
        cells[saved[index]] = stack[index];
    }
    return call;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are labels.
bool execute(const Code& code, std::uint32_t first_step, runtime::Runtime& runtime, State& game) {
#define AFTERGLOW_LABEL(name, ...) &&name,
#define AFTERGLOW_TEST_LABELS(name, test) &&select_##name, &&branch_##name, &&check_##name,
    static const void* const labels[] = {
        AFTERGLOW_NUMBER_STEPS(AFTERGLOW_LABEL) AFTERGLOW_INTEGER_STEPS(AFTERGLOW_LABEL)
            AFTERGLOW_TESTS(AFTERGLOW_TEST_LABELS) AFTERGLOW_OTHER_STEPS(AFTERGLOW_LABEL)};

    Cell* const cells = runtime.workspace().cells();
    Cell* const state = reinterpret_cast<Cell*>(game.cells());
    Cell* const stack_base = runtime.workspace().stack();
    Cell* stack = stack_base;
    runtime::Exchange& exchange = runtime.workspace().exchange();
    std::int64_t budget = exchange.budget;
    std::uint64_t& generator = game.header().random;
    const Step* const steps = code.steps.data();
    const Step* step = steps + first_step;

    // clang-format off
#define A cells[step->a]
#define B cells[step->b]
#define C cells[step->c]
#define D cells[step->d]
#define E cells[step->e]
#define GO(next) { step = (next); goto* labels[static_cast<std::uint32_t>(step->action)]; }
#define REQUIRE(test) if (!(test)) [[unlikely]] { goto stop; }
#define AFTERGLOW_NUMBER_STEP(name, value) name: A.number = (value); GO(step + 1)
#define AFTERGLOW_INTEGER_STEP(name, value) name: A.bits = (value); GO(step + 1)
#define AFTERGLOW_TEST_STEPS(name, test) \
    select_##name: A = cells[(test) ? step->d : step->e]; GO(step + 1) \
    branch_##name: if (test) GO(steps + step->d) else GO(steps + step->e) \
    check_##name: REQUIRE(test) GO(step + 1)

    GO(step)
    AFTERGLOW_NUMBER_STEPS(AFTERGLOW_NUMBER_STEP)
    AFTERGLOW_INTEGER_STEPS(AFTERGLOW_INTEGER_STEP)
    AFTERGLOW_TESTS(AFTERGLOW_TEST_STEPS)

store:
    state[step->c + B.bits] = A;
    GO(step + 1)
touch:
    reinterpret_cast<std::uint8_t*>(state + step->c)[B.bits >> touched_shift] = 0xff;
    GO(step + 1)
spend:
    REQUIRE((budget -= step->a) >= 0)
    GO(step + 1)
jump:
    GO(steps + step->d)
serve:
    exchange.budget = budget;
    REQUIRE(runtime.serve(step->b))
    budget = exchange.budget;
    A = cells[runtime::arguments_cell];
    GO(step + 1)
call: {
    const std::uint32_t* list = code.lists.data() + step->b;
    for (const std::uint32_t* end = list + step->c; list != end; ++list) {
        *stack++ = cells[*list];
    }
    (stack++)->bits = static_cast<std::uint32_t>(step - steps);
    for (std::uint32_t left = step->e; left > 0; --left, list += 2) {
        cells[list[1]] = cells[list[0]];
    }
    GO(steps + step->d)
}
leave: {
    if (stack == stack_base) {
        exchange.budget = budget;
        return true;
    }
    const Cell result = A;
    step = pop_frame(code, cells, stack);
    A = result;
    GO(step + 1)
}
load_at:
    A.integer = bytecode::floor_to_integer(B.number);
    ++step;
load_checked: {
    const std::uint32_t index = B.bits;
    REQUIRE(index < C.bits)
    ++step;
    A = state[step->c + index];
    GO(step + 1)
}
store_at:
    A.integer = bytecode::floor_to_integer(B.number);
    ++step;
store_checked: {
    const std::uint32_t index = B.bits;
    REQUIRE(index < C.bits)
    ++step;
    state[step->c + index] = A;
    GO(step + 1)
}
count_on:
    A.bits = B.bits + C.bits;
    ++step;
    REQUIRE((budget -= step->a) >= 0)
    ++step;
    if (B.integer < C.integer) GO(steps + step->d) else GO(steps + step->e)
            // clang-format on

            stop : runtime.unwind(step->f);
    while (stack != stack_base) {
        runtime.unwind(pop_frame(code, cells, stack)->f);
    }
    return false;
}
// NOLINTEND(bugprone-macro-parentheses)

#undef A
#undef B
#undef C
#undef D
#undef E
#undef GO
#undef REQUIRE

} // namespace afterglow::vm::interpreter
