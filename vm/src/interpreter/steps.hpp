// What the interpreter runs: steps whose operands are cells of the workspace.
#pragma once

#include <cstdint>
#include <vector>

namespace afterglow::vm::interpreter {

// X(name, value): cell a becomes the number, where B and C are the numbers in cells b and c.
#define AFTERGLOW_NUMBER_STEPS(X)                                                                  \
    X(add, ruled_sum(B, C))                                                                        \
    X(subtract, ruled_difference(B, C))                                                            \
    X(multiply, ruled_product(B, C))                                                               \
    X(divide, ruled_quotient(B, C))                                                                \
    X(modulo, quick_modulo(B, C))                                                                  \
    X(min, B < C ? B : C)                                                                          \
    X(max, B > C ? B : C)                                                                          \
    X(negate, -B)                                                                                  \
    X(abs, std::abs(B))                                                                            \
    X(sqrt, std::sqrt(B))                                                                          \
    X(floor, quick_floor(B))

#define AFTERGLOW_RARER_NUMBER_STEPS(X)                                                            \
    X(ceil, std::ceil(B))                                                                          \
    X(trunc, std::trunc(B))                                                                        \
    X(maths, code.maths[step->e](B, C, cells[step->d].number))                                     \
    X(to_number, static_cast<float>(I))                                                            \
    X(random, next_random(generator))                                                              \
    X(load_row, exchange.rows[I])

// Likewise for integers, where I and J are those in cells b and c, and U and V the same unsigned.
#define AFTERGLOW_INTEGER_STEPS(X)                                                                 \
    X(move, U)                                                                                     \
    X(add_integers, U + V)                                                                         \
    X(subtract_integers, U - V)                                                                    \
    X(multiply_integers, (U) * (V))                                                                \
    X(divide_integers, U / V)                                                                      \
    X(modulo_integers, U % V)                                                                      \
    X(min_integers, std::min(I, J))                                                                \
    X(max_integers, std::max(I, J))                                                                \
    X(load_integer, state[step->c + U].bits)                                                       \
    AFTERGLOW_BIT_STEPS(X)

#define AFTERGLOW_BIT_STEPS(X)                                                                     \
    X(min_unsigned, std::min(U, V))                                                                \
    X(bit_and, (U) & (V))                                                                          \
    X(bit_or, U | V)                                                                               \
    X(bit_xor, U ^ V)                                                                              \
    X(shift_right, I >> V)

#define AFTERGLOW_CONVERSION_STEPS(X)                                                              \
    X(to_integer, bytecode::truncate_to_integer(B))                                                \
    X(to_index, bytecode::floor_to_integer(B))

// X(name, test), in the order of ir::Condition. Each makes three actions: select_NAME sets a to
// cell d or e, branch_NAME goes to step d or e, and check_NAME may fail.
#define AFTERGLOW_NUMBER_TESTS(X)                                                                  \
    X(less, B < C)                                                                                 \
    X(less_equal, B <= C)                                                                          \
    X(equal, B == C)                                                                               \
    X(not_equal, B != C)

#define AFTERGLOW_INTEGER_TESTS(X)                                                                 \
    X(less_integers, I < J)                                                                        \
    X(less_equal_integers, I <= J)                                                                 \
    X(equal_integers, I == J)                                                                      \
    X(not_equal_integers, I != J)                                                                  \
    X(below, U < V)                                                                                \
    X(below_equal, U <= V)

#define AFTERGLOW_OTHER_STEPS(X)                                                                   \
    X(load)  /* Cell a becomes the number in the state's cell c + U */                             \
    X(touch) /* Marks slot U in the bytes at the state's cell c */                                 \
    X(spend) /* Takes a from the budget */                                                         \
    X(jump)  /* Goes to step d */                                                                  \
    X(serve) /* Makes request b, and puts its result in a */                                       \
    X(call)  /* Calls step d, and puts its result in a. Starting at b, Code::lists names c */      \
             /* cells to save, and then e pairs of an argument's cell and its parameter's */       \
    X(leave) /* Returns cell a */                                                                  \
    X(store_integer) /* The state's cell d + U becomes cell c */

// X(name, steps) makes a superinstruction. Where these steps follow one another, the first does the
// work of them all, with no dispatch between. The others stay, for jumps that land on them.
#define AFTERGLOW_CONVERTING_RUNS(X)                                                               \
    X(load_at, Action::to_index, Action::check_below, Action::load)                                \
    X(load_at_whole, Action::to_integer, Action::check_below, Action::load)                        \
    X(store_at, Action::to_index, Action::check_below, Action::store)

#define AFTERGLOW_RUNS(X)                                                                          \
    X(load_checked, Action::check_below, Action::load)                                             \
    X(store_checked, Action::check_below, Action::store)                                           \
    X(load_offset, Action::add_integers, Action::load)                                             \
    X(add_spend_branch, Action::add_integers, Action::spend, Action::branch_less_integers)         \
    X(load_branch, Action::load_integer, Action::branch_less_integers)                             \
    X(add_check, Action::add_integers, Action::check_less_equal_integers)                          \
    X(spend_jump, Action::spend, Action::jump)                                                     \
    X(spend_leave, Action::spend, Action::leave)

/// The actions that come in every Form, and then those that come only in the plain one.
#define AFTERGLOW_FORWARDING_ACTIONS(X, TEST)                                                      \
    AFTERGLOW_NUMBER_STEPS(X)                                                                      \
    AFTERGLOW_CONVERSION_STEPS(X)                                                                  \
    AFTERGLOW_CONVERTING_RUNS(X)                                                                   \
    X(store) /* The state's cell d + U becomes C */                                                \
    AFTERGLOW_NUMBER_TESTS(TEST)

#define AFTERGLOW_PLAIN_ACTIONS(X, TEST)                                                           \
    AFTERGLOW_INTEGER_TESTS(TEST)                                                                  \
    AFTERGLOW_RARER_NUMBER_STEPS(X)                                                                \
    AFTERGLOW_INTEGER_STEPS(X)                                                                     \
    AFTERGLOW_OTHER_STEPS(X)                                                                       \
    AFTERGLOW_RUNS(X)

enum class Action : std::uint16_t {
#define AFTERGLOW_NAME(name, ...) name,
#define AFTERGLOW_TEST_NAMES(name, test) select_##name, branch_##name, check_##name,
    // clang-format off
    AFTERGLOW_FORWARDING_ACTIONS(AFTERGLOW_NAME, AFTERGLOW_TEST_NAMES)
    AFTERGLOW_PLAIN_ACTIONS(AFTERGLOW_NAME, AFTERGLOW_TEST_NAMES)
    first_pair
// clang-format on
#undef AFTERGLOW_NAME
#undef AFTERGLOW_TEST_NAMES
};

/// A number takes about as long to pass through a cell as a whole step does, so the latest one
/// computed is also kept in a register. These bits say which operands of a step to take from there.
using Form = std::uint16_t;
inline constexpr Form latest_b = 1;
inline constexpr Form latest_c = 2;
inline constexpr Form forms = 4;

// The jump from one step to the next is most of what is left. So each of the commonest steps is
// also paired with each that commonly follows it. X(first, its form, second, its form)
#define AFTERGLOW_PAIRS_WITH(X, first, form)                                                       \
    X(first, form, add, 0)                                                                         \
    X(first, form, add, 1)                                                                         \
    X(first, form, subtract, 0)                                                                    \
    X(first, form, subtract, 1)                                                                    \
    X(first, form, multiply, 0)                                                                    \
    X(first, form, multiply, 1)                                                                    \
    X(first, form, store, 2)                                                                       \
    X(first, form, load, 0)                                                                        \
    X(first, form, load_offset, 0)                                                                 \
    X(first, form, load_checked, 0)                                                                \
    X(first, form, add_integers, 0)                                                                \
    X(first, form, branch_less, 1)                                                                 \
    X(first, form, branch_less, 2)                                                                 \
    X(first, form, branch_equal, 1)                                                                \
    X(first, form, branch_less_equal, 1)                                                           \
    X(first, form, branch_less_integers, 0) X(first, form, add_spend_branch, 0)
#define AFTERGLOW_PAIRS(X)                                                                         \
    AFTERGLOW_PAIRS_WITH(X, add, 0)                                                                \
    AFTERGLOW_PAIRS_WITH(X, add, 1)                                                                \
    AFTERGLOW_PAIRS_WITH(X, subtract, 0)                                                           \
    AFTERGLOW_PAIRS_WITH(X, subtract, 1)                                                           \
    AFTERGLOW_PAIRS_WITH(X, multiply, 0)                                                           \
    AFTERGLOW_PAIRS_WITH(X, multiply, 1)                                                           \
    AFTERGLOW_PAIRS_WITH(X, store, 0)                                                              \
    AFTERGLOW_PAIRS_WITH(X, store, 2)                                                              \
    AFTERGLOW_PAIRS_WITH(X, load, 0)                                                               \
    AFTERGLOW_PAIRS_WITH(X, load_offset, 0)                                                        \
    AFTERGLOW_PAIRS_WITH(X, load_checked, 0)                                                       \
    AFTERGLOW_PAIRS_WITH(X, add_integers, 0)                                                       \
    AFTERGLOW_PAIRS_WITH(X, touch, 0) AFTERGLOW_PAIRS_WITH(X, move, 0)

struct alignas(32) Step {
    Action action = Action::move;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;
    std::uint32_t d = 0;
    std::uint32_t e = 0;
    std::uint32_t f = 0;       ///< If it may fail, its exit in the Runtime.
    std::uint32_t handler = 0; ///< Its action times `forms`, plus its Form; or past those, a pair.
};

struct Code {
    std::vector<Step> steps;
    std::vector<std::uint32_t> entries; ///< The first step of each function.
    std::vector<std::uint32_t> lists;
    std::vector<float (*)(float, float, float)> maths;
};

/// Completes each step's `handler`, which so far holds only its Form, and fuses runs and pairs.
void choose_handlers(std::vector<Step>& steps);

} // namespace afterglow::vm::interpreter
