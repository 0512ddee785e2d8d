// The instructions of the IR. Operands are called a, b, c and d here. Most apply to whichever Type
// they have: floats or 32-bit integers that wrap, alone or eight wide.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace afterglow::vm::ir {

enum class Behaviour : std::uint8_t {
    leaf,   ///< Stays where it is, and goes if it is unused.
    pure,   ///< A function of its operands within one tick, which is safe to compute anywhere.
    reads,  ///< Reads memory.
    effect, ///< Writes, may fault, or ends a block.
};

// X(name, behaviour)
#define AFTERGLOW_OPCODES(X)                                                                       \
    X(constant, leaf)  /* The bits of `immediate`, in every lane. It is in no block */             \
    X(parameter, leaf) /* Number `immediate` */                                                    \
    X(phi, leaf)       /* An operand for each predecessor, of what was local `immediate` */        \
    X(copy, leaf)      /* Was replaced by a. `sweep` removes it */                                 \
    X(hold, leaf)      /* The constant a, which may thus be given a register */                    \
    X(get_local, leaf) /* Local `immediate`. `build_ssa` removes it, and the next */               \
    X(set_local, effect)                                                                           \
    X(add, pure)                                                                                   \
    X(subtract, pure)                                                                              \
    X(multiply, pure)                                                                              \
    X(divide, pure)  /* Of integers: a >= 0 by a constant b > 0, rounded down */                   \
    X(modulo, pure)  /* Of integers: likewise. Of wide numbers: in the lanes of mask c */          \
    X(min, pure)     /* a < b ? a : b */                                                           \
    X(max, pure)     /* a > b ? a : b */                                                           \
    X(confine, pure) /* min, unsigned */                                                           \
    X(negate, pure)                                                                                \
    X(abs, pure)                                                                                   \
    X(sqrt, pure)                                                                                  \
    X(floor, pure)                                                                                 \
    X(ceil, pure)                                                                                  \
    X(trunc, pure)                                                                                 \
    X(maths, pure) /* bytecode::Op `immediate`. If wide, lane_bits of its mask come last */        \
    X(bit_and, pure)                                                                               \
    X(bit_or, pure)                                                                                \
    X(bit_xor, pure)                                                                               \
    X(shift_right, pure) /* By the constant b, keeping the sign */                                 \
    X(to_number, pure)                                                                             \
    X(to_integer, pure)   /* bytecode::truncate_to_integer */                                      \
    X(to_index, pure)     /* bytecode::floor_to_integer */                                         \
    X(convert_bits, pure) /* The conversion `immediate`, of the float with the bits a */           \
    X(select, pure)       /* a CONDITION b ? c : d */                                              \
    X(ask, pure)          /* Request `immediate`, which has no effect */                           \
    X(load, reads)        /* Cell a of region `immediate` */                                       \
    X(load_row, reads)    /* Cell a of the rows of host iterators */                               \
    X(store, effect)      /* b, to cell a of region `immediate` */                                 \
    X(touch, effect)      /* Marks slot a in the touched bytes of the region, unless b is 0 */     \
    X(random, effect)                                                                              \
    X(check, effect) /* Faults unless a CONDITION b */                                             \
    X(spend, effect) /* Takes `immediate` from the budget, and faults below 0 */                   \
    X(call, effect)  /* Function `immediate` of the module */                                      \
    X(serve, effect) /* Request `immediate` */                                                     \
    X(jump, effect)                                                                                \
    X(branch, effect) /* To the first successor if a CONDITION b, else to the second */            \
    X(leave, effect)  /* Returns a */                                                              \
    /* The rest are only in wide loops. A mask has all bits or none set in each lane. */           \
    X(lane_numbers, leaf) /* 0 to 7. Like a constant, it is in no block */                         \
    X(broadcast, pure)                                                                             \
    X(lane, pure)        /* Number `immediate` of a */                                             \
    X(spread_lane, pure) /* The lanes b of a */                                                    \
    X(pack, pure)        /* An operand for each lane */                                            \
    X(last_active, pure) /* Of b, in the last lane of mask a; c if there is none */                \
    X(compare, pure)     /* The mask of a CONDITION b */                                           \
    X(blend, pure)       /* Mask a ? b : c */                                                      \
    X(and_not, pure)     /* ~a & b */                                                              \
    X(lane_bits, pure)   /* A bit for each lane of mask a */                                       \
    X(count_bits, pure)                                                                            \
    X(gather, reads)       /* Cells a of the region in mask b. If c and d are cells, they */       \
                           /* are the row from c in mask e, and else the row up to d */            \
    X(load_spread, reads)  /* Cell a of the region, in every lane */                               \
    X(scatter, effect)     /* b, to cells a of the region, for each lane in turn of the bits c */  \
    X(remember, effect)    /* As row c, that the cells from a of the region held b */              \
    X(undo, effect)        /* Puts back the first a rows remembered, the last of them first */     \
    X(multiply_high, pure) /* The upper half of the unsigned product with the constant b */        \
    X(shift_up, pure)                                                                              \
    X(shift_down, pure)   /* Unsigned */                                                           \
    X(lanes_before, pure) /* For each lane, how many before it are in mask a */                    \
    X(generator, reads)   /* Half `immediate` of the random generator, in every lane */            \
    X(skip_draws, effect) /* Moves that on by a numbers */                                         \
    X(patience, effect)   /* The work that may yet be done in this tick and then abandoned */      \
    X(waste, effect)      /* Takes a from that */                                                  \
    X(ordered_sum, pure)  /* a, plus for each lane in turn each operand after b; a if b is 0 */    \
    X(budget, effect)     /* What is left of it, up to 2^30 */                                     \
    X(charge, effect)     /* Takes a from the budget, which has that much */

enum class Opcode : std::uint8_t {
#define AFTERGLOW_OPCODE(name, behaviour) name,
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

struct OpcodeFacts {
    std::string_view name;
    Behaviour behaviour;
};

inline constexpr std::array opcode_facts = {
#define AFTERGLOW_OPCODE(name, behaviour) OpcodeFacts{#name, Behaviour::behaviour},
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

constexpr Behaviour behaviour(Opcode opcode) {
    return opcode_facts[static_cast<std::size_t>(opcode)].behaviour;
}

constexpr bool commutes(Opcode opcode) {
    return opcode == Opcode::add || opcode == Opcode::multiply || opcode == Opcode::bit_and ||
           opcode == Opcode::bit_or || opcode == Opcode::bit_xor;
}

/// With a NaN, only not_equal holds. The last two compare integers as unsigned.
enum class Condition : std::uint8_t { less, less_equal, equal, not_equal, below, below_equal };

} // namespace afterglow::vm::ir
