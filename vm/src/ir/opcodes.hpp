// The instructions of the IR, in the one table that the passes, the verifier and the dump read.
//
// An instruction's operands are called a, b, c and d here, and the number that it carries besides
// them is its `immediate`. Its signatures say which types it may have. Each gives a letter for each
// operand, then `>`, then a letter for the result if there is one:
//
//     n  a float                        N  eight floats
//     i  a 32-bit integer, which wraps  I  eight integers
//     l  a 64-bit integer
//
// So `add` may be "ii>i", and a `store` of a float at an integer index is "in>". A signature of "*"
// means that the types are those of something else, such as the function that is called.
//
// The eight parts of a wide value are its lanes. A mask is an `I` in which each lane has either
// all of its bits set, and is then active, or none.
#pragma once

#include <array>
#include <cstdint>

namespace afterglow::vm::ir {

enum class Behaviour : std::uint8_t {
    leaf,   ///< It stays where it is, and is removed if it is unused.
    pure,   ///< Within a tick it depends on its operands alone, and is safe to compute anywhere.
    reads,  ///< It reads memory.
    effect, ///< It writes memory, may fault, or ends a block.
};

// clang-format off
#define AFTERGLOW_ON_ANY ">n >i >N >I"
#define AFTERGLOW_ON_TWO "nn>n ii>i NN>N II>I"
#define AFTERGLOW_ON_FLOAT "n>n N>N"
#define AFTERGLOW_ON_INTEGERS "ii>i II>I"

// X(name, behaviour, signatures)
#define AFTERGLOW_OPCODES(X) \
    /* The bits of the immediate, in every lane. Constants are in no block. */ \
    X(constant, leaf, AFTERGLOW_ON_ANY) \
    /* The function's parameter whose number is the immediate. */ \
    X(parameter, leaf, ">n >i") \
    /* It has an operand for each predecessor. The immediate is the local that it was made for. */ \
    X(phi, leaf, "*") \
    /* The constant a as a value in a block, so that it may be given a register. */ \
    X(hold, leaf, "n>n N>N I>I") \
    \
    /* These three exist only while a pass runs, and have no signature that the verifier takes. */ \
    /* A copy has been replaced by a, and `sweep` removes it. `build_ssa` turns reads and writes */ \
    /* of the local that the immediate names into phis. */ \
    X(copy, leaf, "") \
    X(get_local, leaf, "") \
    X(set_local, effect, "") \
    \
    X(add, pure, AFTERGLOW_ON_TWO " ll>l") \
    X(subtract, pure, AFTERGLOW_ON_TWO) \
    X(multiply, pure, AFTERGLOW_ON_TWO " ll>l") \
    /* For integers, a is from 0 up to 2^26, b is a positive constant, and the result is rounded */ \
    /* down. `expand` replaces the integer forms. */ \
    X(divide, pure, AFTERGLOW_ON_TWO) \
    /* The same holds for integers. For floats it is bytecode::modulo, and only the lanes of the */ \
    /* mask c need be right. `expand` replaces every form. */ \
    X(modulo, pure, "nn>n ii>i NNI>N II>I") \
    /* a < b ? a : b, and a > b ? a : b. So the result is b if either is NaN. */ \
    X(min, pure, AFTERGLOW_ON_TWO) \
    X(max, pure, AFTERGLOW_ON_TWO) \
    X(min_unsigned, pure, AFTERGLOW_ON_INTEGERS) \
    X(negate, pure, AFTERGLOW_ON_FLOAT) \
    X(abs, pure, AFTERGLOW_ON_FLOAT) \
    X(sqrt, pure, AFTERGLOW_ON_FLOAT) \
    X(floor, pure, AFTERGLOW_ON_FLOAT) \
    X(ceil, pure, AFTERGLOW_ON_FLOAT) \
    X(trunc, pure, AFTERGLOW_ON_FLOAT) \
    /* Calls the function behind the bytecode::Op that is the immediate. A wide call ends with */ \
    /* the lane_bits of its mask, and may be left out if those are 0. */ \
    X(maths, pure, "n>n nn>n nnn>n Ni>N NNi>N NNNi>N") \
    X(bit_and, pure, AFTERGLOW_ON_INTEGERS) \
    X(bit_or, pure, AFTERGLOW_ON_INTEGERS) \
    X(bit_xor, pure, AFTERGLOW_ON_INTEGERS " ll>l") \
    /* Shifts by the constant b, and keeps the sign. */ \
    X(shift_right, pure, AFTERGLOW_ON_INTEGERS) \
    X(to_number, pure, "i>n I>N") \
    /* bytecode::truncate_to_integer and bytecode::floor_to_integer. */ \
    X(to_integer, pure, "n>i N>I") \
    X(to_index, pure, "n>i N>I") \
    /* c if the instruction's Condition holds of a and b, and otherwise d. */ \
    X(select, pure, "nnnn>n nnii>i iinn>n iiii>i") \
    \
    /* These access cell a of the region that is the immediate. A wide access is to the eight */ \
    /* cells that begin there. They check nothing: a `check` comes first wherever one is needed. */ \
    X(load, reads, "i>n i>i i>l i>N i>I") \
    X(store, effect, "in> ii> il> iN> iI>") \
    /* Tells geometry that the item in slot a has changed, by setting its byte in the region. */ \
    /* It does nothing if it has an operand b that is 0. */ \
    X(touch, effect, "i> ii>") \
    /* Reads cell a of the rows that the host's iterators have listed. */ \
    X(load_row, reads, "i>n") \
    /* next_random of the state's generator. `expand` replaces it. */ \
    X(random, effect, ">n") \
    \
    /* Faults unless the instruction's Condition holds of a and b. */ \
    X(check, effect, "nn> ii>") \
    /* Takes the immediate from the budget, and faults if that leaves less than 0. */ \
    X(spend, effect, ">") \
    /* Calls the module's function whose number is the immediate. */ \
    X(call, effect, "*") \
    /* Both make the module's Request whose number is the immediate. That of an `ask` changes */ \
    /* nothing and has one answer throughout a tick, as `down(FIRE)` does. */ \
    X(ask, pure, "*") \
    X(serve, effect, "*") \
    \
    /* Each block ends with one of these. A branch goes to the first successor if its Condition */ \
    /* holds of a and b, and otherwise to the second. `leave` returns a. */ \
    X(jump, effect, ">") \
    X(branch, effect, "nn> ii>") \
    X(leave, effect, "n> i>") \
    \
    /* The interpreter never meets the rest. The next seven come from expansions. */ \
    /* The upper 32 bits of the unsigned product of a and the constant b. */ \
    X(multiply_high, pure, AFTERGLOW_ON_INTEGERS) \
    /* Both shift by the constant b, and fill with zeros. */ \
    X(shift_left, pure, "II>I") \
    X(shift_right_unsigned, pure, AFTERGLOW_ON_INTEGERS " li>l") \
    /* The long integer whose upper half is a, and whose lower half is b. */ \
    X(join_halves, leaf, "ii>l") \
    X(upper_half, pure, "l>i") \
    /* The bits of a float, unchanged. */ \
    X(to_bits, pure, "n>i N>I") \
    /* a - b * c, in which the product is not rounded. It may be fused, or computed in doubles. */ \
    X(subtract_product, pure, "nnn>n NNN>N") \
    \
    /* The rest come from wide loops. */ \
    /* The integers 0 to 7. Like a constant, it is in no block. */ \
    X(lane_numbers, leaf, ">I") \
    /* Copies a to every lane. */ \
    X(broadcast, pure, "n>N i>I") \
    /* Takes from a the lane whose number is the immediate. */ \
    X(extract, pure, "I>i") \
    /* Puts one operand in each lane. */ \
    X(pack, pure, "nnnnnnnn>N") \
    /* The mask of the lanes in which the Condition holds. Integers have only `<` and `==`. */ \
    X(compare, pure, "NN>I II>I") \
    /* b in the lanes of the mask a, and c in the others. */ \
    X(blend, pure, "INN>N III>I") \
    /* ~a & b */ \
    X(and_not, pure, "II>I") \
    /* An integer whose bit n is set if lane n of the mask a is active. */ \
    X(lane_bits, pure, "I>i") \
    X(count_bits, pure, "i>i") \
    /* For each lane, how many of the lanes before it are active in the mask a. */ \
    X(lanes_before, pure, "I>I") \
    /* Copies cell a of the region to every lane. */ \
    X(load_broadcast, reads, "i>N i>I") \
    /* Each active lane of the mask b loads the region's cell that a names. The others are 0. */ \
    X(gather, reads, "II>N II>I") \
    /* Each lane whose bit is set in c stores its b to the region's cell that a names. Lane 0 */ \
    /* goes first, so the last lane wins where two name the same cell. */ \
    X(scatter, effect, "INi> IIi>") \
    /* What is left of the budget, or 2^30 if that is less. */ \
    X(budget, effect, ">i") \
    /* Takes a from the budget, which is known to hold that much. */ \
    X(charge, effect, "i>")
// clang-format on

enum class Opcode : std::uint8_t {
#define AFTERGLOW_OPCODE(name, behaviour, signatures) name,
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

inline constexpr std::array opcode_behaviours = {
#define AFTERGLOW_OPCODE(name, behaviour, signatures) Behaviour::behaviour,
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

constexpr Behaviour behaviour(Opcode opcode) {
    return opcode_behaviours[static_cast<std::size_t>(opcode)];
}

constexpr bool commutes(Opcode opcode) {
    return opcode == Opcode::add || opcode == Opcode::multiply || opcode == Opcode::bit_and ||
           opcode == Opcode::bit_or || opcode == Opcode::bit_xor;
}

constexpr bool is_shift(Opcode opcode) {
    return opcode == Opcode::shift_left || opcode == Opcode::shift_right ||
           opcode == Opcode::shift_right_unsigned;
}

/// Whether the immediate is a region of the module.
constexpr bool names_region(Opcode opcode) {
    return opcode == Opcode::load || opcode == Opcode::store || opcode == Opcode::touch ||
           opcode == Opcode::load_broadcast || opcode == Opcode::gather ||
           opcode == Opcode::scatter;
}

/// Whether the immediate is a function or a request of the module.
constexpr bool calls_out(Opcode opcode) {
    return opcode == Opcode::call || opcode == Opcode::ask || opcode == Opcode::serve;
}

/// These instructions, and no others, have a Site.
constexpr bool may_fault(Opcode opcode) {
    return opcode == Opcode::check || opcode == Opcode::spend || calls_out(opcode);
}

/// With a NaN, only not_equal holds. The last two compare integers as unsigned.
enum class Condition : std::uint8_t { less, less_equal, equal, not_equal, below, below_equal };

} // namespace afterglow::vm::ir
