// The names that the VM itself gives every script, whatever its host.
#pragma once

#include "bytecode/code.hpp"

#include <span>
#include <string_view>

namespace afterglow::vm::check {

/// How the checker turns a use into code.
enum class Rule : std::uint8_t {
    // Written with no brackets.
    constant,
    dt,
    value,
    // Give a value.
    operation,
    chain,      ///< An operation of two operands, applied along any number.
    line_noise, ///< `noise(x)` is `noise(x, 0)`.
    from_zero,  ///< `random(high)` is `random(0, high)`.
    distance,
    scale, ///< Multiplies by Builtin::value.
    length,
    width,
    height,
    capacity,
    of_pool, ///< An operation whose index is the pool.
    alive,
    slice,
    every,
    done,
    // Statements.
    remove,
    clear,
    print,
    assertion,
    quit,
    fill,
    copy,
    restart,
    teleport,
};

/// A name has one of these for each number of arguments that it takes.
struct Builtin {
    std::string_view name;
    std::string_view parameters; ///< Ends with "…" if it takes any number more.
    Rule rule = Rule::operation;
    bytecode::Op op = bytecode::Op::constant;
    float value = 0;
    std::string_view topic;
    std::string_view help; ///< If empty, it shares that of the one before.
    std::string_view example;

    bool is_value() const { return rule <= Rule::value; }
    bool is_statement() const { return rule >= Rule::remove; }
    bool takes(std::size_t arguments) const;
};

std::span<const Builtin> builtins();
/// Those of one name.
std::span<const Builtin> find_builtins(std::string_view name);

/// The code of a built-in that is a formula of numbers, folded if they are constants.
bytecode::Expression formula(const Builtin& builtin, std::vector<bytecode::Expression> arguments,
                             Place place);

} // namespace afterglow::vm::check
