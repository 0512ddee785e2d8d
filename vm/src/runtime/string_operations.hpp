// The operations on strings, as running code asks for them. Each takes its operands from the call,
// counts its work, and throws an Error to fault.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::runtime {

/// `buffer` is scratch, which need not grow again once it has been long enough.
float make_string(const Call& call, const bytecode::Text& text, std::vector<char>& buffer);
float count_characters(const Call& call);
float character_at(const Call& call);
float slice_string(const Call& call, std::vector<char>& buffer);

} // namespace afterglow::vm::runtime
