// The one table of operations. An operation's number is its code in the stored form, so new ones
// go at the end. Operands are evaluated first to last, and are called a, b and c here. Every `+`,
// `-`, `*`, `/` and `sqrt` in a formula rounds once. A value is true if `!= 0`, so NaN is true.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace afterglow::vm::bytecode {

/// In place of a count of operands: the count follows from what `Expression::index` names.
inline constexpr std::uint8_t varies = 255;

enum class OpKind : std::uint8_t {
    maths, ///< A function of its operands alone, which `evaluate` computes.
    value, ///< Changes nothing and cannot fault.
    cell,  ///< Reads, or as the target of a store writes. May fault.
    effect,
};

// X(name, operands, kind)
#define AFTERGLOW_OPERATIONS(X)                                                                    \
    X(constant, 0, value)        /* `value`. With an item's type: no_item or stale_item */         \
    X(local, 0, cell)            /* Local `index` */                                               \
    X(variable, 0, cell)         /* Array `index`, of rank 0 */                                    \
    X(element, 1, cell)          /* Cell floor(a) of array `index`, of rank 1 or 2, or a fault */  \
    X(grid_element, 2, cell)     /* Cell (floor(a), floor(b)), checked per axis */                 \
    X(field, 1, cell)            /* Field `index` of item a; a fault unless status >= epoch */     \
    X(call, varies, effect)      /* Function `index` of the code */                                \
    X(host_call, varies, effect) /* Host::functions[index], with an operand for each parameter */  \
    X(string, varies, effect)    /* The string that Code::strings[index] makes of the operands */  \
    X(add, 2, maths)                                                                               \
    X(subtract, 2, maths)                                                                          \
    X(multiply, 2, maths)                                                                          \
    X(divide, 2, maths)                                                                            \
    X(modulo, 2, maths) /* r = fmod(a, b), plus b if r != 0 and their signs differ; if that sum */ \
    /* is b, the next float towards 0 (b itself if infinite). 0 has b's sign */                    \
    X(negate, 1, maths)                                                                            \
    X(less, 2, maths)                                                                              \
    X(less_equal, 2, maths)                                                                        \
    X(greater, 2, maths)                                                                           \
    X(greater_equal, 2, maths)                                                                     \
    X(equal, 2, maths)                                                                             \
    X(not_equal, 2, maths)                                                                         \
    X(logical_not, 1, maths)                                                                       \
    X(logical_and, 2, maths) /* 1 or 0; b is evaluated only if a is true */                        \
    X(logical_or, 2, maths)  /* 1 or 0; b is evaluated only if a is false */                       \
    X(select, 3, maths)      /* a ? b : c, and only that one is evaluated */                       \
    X(abs, 1, maths)                                                                               \
    X(sign, 1, maths) /* (a > 0) - (a < 0) */                                                      \
    X(floor, 1, maths)                                                                             \
    X(ceil, 1, maths)                                                                              \
    X(round, 1, maths) /* Halves go away from 0 */                                                 \
    X(trunc, 1, maths)                                                                             \
    X(fract, 1, maths) /* a - floor(a) */                                                          \
    X(sqrt, 1, maths)                                                                              \
    X(min, 2, maths)        /* b < a ? b : a */                                                    \
    X(max, 2, maths)        /* a < b ? b : a */                                                    \
    X(clamp, 3, maths)      /* min(max(a, b), c) */                                                \
    X(mix, 3, maths)        /* a * (1 - c) + b * c */                                              \
    X(step, 2, maths)       /* b < a ? 0 : 1 */                                                    \
    X(smoothstep, 3, maths) /* t = clamp((c - a) / (b - a), 0, 1); t * t * (3 - 2 * t) */          \
    X(length2, 2, maths)    /* sqrt(a * a + b * b) */                                              \
    X(length3, 3, maths)    /* sqrt(a * a + b * b + c * c) */                                      \
    X(sin, 1, maths)                                                                               \
    X(cos, 1, maths)                                                                               \
    X(tan, 1, maths)                                                                               \
    X(asin, 1, maths)                                                                              \
    X(acos, 1, maths)                                                                              \
    X(atan, 1, maths)                                                                              \
    X(atan2, 2, maths) /* The angle of the point (b, a) */                                         \
    X(pow, 2, maths)                                                                               \
    X(exp, 1, maths)                                                                               \
    X(exp2, 1, maths) /* Exact for whole numbers */                                                \
    X(log, 1, maths)                                                                               \
    X(log2, 1, maths)                                                                              \
    X(noise2, 2, maths) /* Smooth value noise from 0 to 1, on a lattice of whole numbers */        \
    X(noise3, 3, maths)                                                                            \
    X(bit_and, 2, maths) /* On int32s, truncated; NaN and what does not fit are -2^31 */           \
    X(bit_or, 2, maths)                                                                            \
    X(bit_xor, 2, maths)                                                                           \
    X(random, 0, effect)       /* next_random */                                                   \
    X(random_range, 2, effect) /* r = a + (b - a) * next_random; r == b ? a : r */                 \
    X(tick, 0, value)          /* StateHeader::tick_value */                                       \
    X(tick_stamp, 0, value)    /* StateHeader::tick % 2^24 */                                      \
    X(time, 0, value)                                                                              \
    X(scene_time, 0, value)                                                                        \
    X(scene, 0, value)       /* StateHeader::scene_value */                                        \
    X(every, 1, value)       /* is_due(tick, a, rate), of timing.hpp */                            \
    X(spawn, 0, effect)      /* In pool `index`. Warns once for each pool that is full */          \
    X(count, 0, value)       /* Of pool `index` */                                                 \
    X(alive, 1, value)       /* Item a */                                                          \
    X(remove, 1, effect)     /* Item a; nothing if it is not alive. This and those below give 0 */ \
    X(clear, 0, effect)      /* Pool `index` */                                                    \
    X(print, varies, effect) /* A line: write_text of message `index` and the operands */          \
    X(fail, varies, effect)  /* A fault that says the same; message 0 is "assertion failed" */     \
    X(enter, 0, effect)      /* Requests scene `index`, and ends the tick */                       \
    X(quit, 0, effect)       /* Ends the tick and the game */                                      \
    X(room, 0, value)        /* PoolHeader::room of pool `index` */                                \
    X(wrap, 3, maths)        /* a if it is in [b, c), and else brought there by whole turns */     \
    X(trace, 1, effect)      /* As `field`, but where that field's travel began: Field::trace */   \
    X(shown, 1, effect)      /* The string "{a}" */                                                \
    X(characters, 1, effect) /* How many string a has. This and the next two fault on a number */  \
    X(character, 2, effect)  /* The code of character floor(b) of string a, or a fault */          \
    X(slice, 3, effect)      /* Characters floor(b) up to floor(c) of string a, as far as it goes */

enum class Op : std::uint8_t {
#define AFTERGLOW_OPERATION(name, operands, kind) name,
    AFTERGLOW_OPERATIONS(AFTERGLOW_OPERATION)
#undef AFTERGLOW_OPERATION
};

struct Operation {
    std::string_view name;
    std::uint8_t operands;
    OpKind kind;
};

inline constexpr std::array operations = {
#define AFTERGLOW_OPERATION(name, operands, kind) Operation{#name, operands, OpKind::kind},
    AFTERGLOW_OPERATIONS(AFTERGLOW_OPERATION)
#undef AFTERGLOW_OPERATION
};

constexpr const Operation& operation(Op op) {
    return operations[static_cast<std::size_t>(op)];
}

constexpr bool is_ordering(Op op) {
    return op >= Op::less && op <= Op::greater_equal;
}

constexpr bool is_comparison(Op op) {
    return op >= Op::less && op <= Op::not_equal;
}

constexpr bool is_logical(Op op) {
    return op >= Op::logical_not && op <= Op::logical_or;
}

} // namespace afterglow::vm::bytecode
