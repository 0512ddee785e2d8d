// A recursive-descent parser, with a function for each rule of the grammar. These are the rules
// that its files share. Each takes its tokens from `in`, or reports a mistake and throws.
#pragma once

#include "syntax/token_reader.hpp"

namespace afterglow::vm::syntax {

/// Adds a file's declarations and statements to the tree, unless they are there already.
void read_script(Reading& reading, const std::string& script);

void parse_file(TokenReader& in);
bool at_declaration(const TokenReader& in);
Storage parse_variable(TokenReader& in, std::string_view what);
Definition parse_definition(TokenReader& in);

void parse_statement(TokenReader& in, Block& into);
Block parse_block(TokenReader& in);
/// Fails if what comes next is a statement of another language, or a declaration out of place.
void refuse_foreign_statement(TokenReader& in);

Expression parse_expression(TokenReader& in);
/// Sets the span and the depth of an expression that began at `first` and has just ended.
Expression finish(TokenReader& in, Expression expression, Place first);

Expression parse_string_literal(TokenReader& in);
/// One string token, or with `joined` all that are adjacent, in which braces are plain text.
Expression parse_plain_string(TokenReader& in, bool joined);

} // namespace afterglow::vm::syntax
