// What the interpreter runs: steps whose operands are cells of the workspace.
#pragma once

#include <cstdint>
#include <vector>

namespace afterglow::vm::interpreter {

// X(name, value): cell a becomes the value, in which A to E stand for the cells that a to e name.
#define AFTERGLOW_NUMBER_STEPS(X)                                                                  \
    X(add, B.number + C.number)                                                                    \
    X(subtract, B.number - C.number)                                                               \
    X(multiply, B.number* C.number)                                                                \
    X(divide, B.number / C.number)                                                                 \
    X(modulo, quick_modulo(B.number, C.number))                                                    \
    X(min, B.number < C.number ? B.number : C.number)                                              \
    X(max, B.number > C.number ? B.number : C.number)                                              \
    X(negate, -B.number)                                                                           \
    X(abs, std::abs(B.number))                                                                     \
    X(sqrt, std::sqrt(B.number))                                                                   \
    X(floor, std::floor(B.number))                                                                 \
    X(ceil, std::ceil(B.number))                                                                   \
    X(trunc, std::trunc(B.number))                                                                 \
    X(to_number, static_cast<float>(B.integer))                                                    \
    X(maths, code.maths[step->e](B.number, C.number, D.number))                                    \
    X(random, next_random(generator))                                                              \
    X(load_row, exchange.rows[B.bits])

#define AFTERGLOW_INTEGER_STEPS(X)                                                                 \
    X(move, B.bits)                                                                                \
    X(add_integers, B.bits + C.bits)                                                               \
    X(subtract_integers, B.bits - C.bits)                                                          \
    X(multiply_integers, B.bits* C.bits)                                                           \
    X(divide_integers, B.bits / C.bits)                                                            \
    X(modulo_integers, B.bits % C.bits)                                                            \
    X(min_integers, std::min(B.integer, C.integer))                                                \
    X(max_integers, std::max(B.integer, C.integer))                                                \
    X(confine, std::min(B.bits, C.bits))                                                           \
    X(bit_and, B.bits& C.bits)                                                                     \
    X(bit_or, B.bits | C.bits)                                                                     \
    X(bit_xor, B.bits ^ C.bits)                                                                    \
    X(shift_right, B.integer >> C.bits)                                                            \
    X(to_integer, bytecode::truncate_to_integer(B.number))                                         \
    X(to_index, bytecode::floor_to_integer(B.number))                                              \
    X(load, state[step->c + B.bits].bits)

// X(name, test): of cells b and c, in the order of ir::Condition, for numbers and then integers.
// select_NAME sets a to d or e. branch_NAME goes to step d or e. check_NAME may leave by exit f.
#define AFTERGLOW_TESTS(X)                                                                         \
    X(less, B.number < C.number)                                                                   \
    X(less_equal, B.number <= C.number)                                                            \
    X(equal, B.number == C.number)                                                                 \
    X(not_equal, B.number != C.number)                                                             \
    X(less_integers, B.integer < C.integer)                                                        \
    X(less_equal_integers, B.integer <= C.integer)                                                 \
    X(equal_integers, B.bits == C.bits)                                                            \
    X(not_equal_integers, B.bits != C.bits)                                                        \
    X(below, B.bits < C.bits)                                                                      \
    X(below_equal, B.bits <= C.bits)

#define AFTERGLOW_OTHER_STEPS(X)                                                                   \
    X(store) /* Cell b of the state's from c on becomes a */                                       \
    X(touch) /* Slot b, in the bytes at the state's cell c */                                      \
    X(spend) /* The amount a */                                                                    \
    X(jump)  /* To step d */                                                                       \
    X(serve) /* Request b, with its result to a */                                                 \
    X(call)  /* Step d, with its result to a. Code::lists has from b the c cells to save, */       \
             /* then e pairs of an argument's cell and its parameter's */                          \
    X(leave) /* Returns a */                                                                       \
    /* These do the work of the steps after them too, and skip them. */                            \
    X(load_checked)  /* check_below, load */                                                       \
    X(store_checked) /* check_below, store */                                                      \
    X(load_at)       /* to_index, check_below, load */                                             \
    X(store_at)      /* to_index, check_below, store */                                            \
    X(count_on)      /* add_integers, spend, branch_less_integers */

enum class Action : std::uint32_t {
#define AFTERGLOW_NAME(name, ...) name,
#define AFTERGLOW_TEST_NAMES(name, test) select_##name, branch_##name, check_##name,
    AFTERGLOW_NUMBER_STEPS(AFTERGLOW_NAME) AFTERGLOW_INTEGER_STEPS(AFTERGLOW_NAME)
        AFTERGLOW_TESTS(AFTERGLOW_TEST_NAMES) AFTERGLOW_OTHER_STEPS(AFTERGLOW_NAME)
#undef AFTERGLOW_NAME
#undef AFTERGLOW_TEST_NAMES
};

struct alignas(32) Step {
    Action action = Action::move;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    std::uint32_t d = 0;
    std::uint32_t e = 0;
    std::uint32_t f = 0; ///< If it may fail, its exit in the Runtime.
};

struct Code {
    std::vector<Step> steps;
    std::vector<std::uint32_t> entries; ///< The first step of each function.
    std::vector<std::uint32_t> lists;
    std::vector<float (*)(float, float, float)> maths;
};

} // namespace afterglow::vm::interpreter
