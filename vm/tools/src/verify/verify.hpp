// The verifier: code that it accepts is safe to lower and to run, wherever it came from.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::bytecode {

/// Checks all that code.hpp promises, and sets the type of each expression but the constants.
/// Throws an Error if something does not hold. `layout` need not have been placed.
void verify(Code& code, const Layout& layout, const Host& host);

/// What an expression's type may depend on.
struct Surroundings {
    const Code& code;
    const Layout& layout;
    const Host& host;
    const Function& function;
};

/// Checks one node, whose operands have their types, and returns its own.
Type check_node(const Expression& node, const Surroundings& around);

/// The types of the locals that a loop sets. Checks what it goes over, but not its body.
std::vector<Type> check_loop_head(const Statement& loop, const Surroundings& around);

} // namespace afterglow::vm::bytecode
