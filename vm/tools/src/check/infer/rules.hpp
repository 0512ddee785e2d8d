// The typing rules. Each checks a piece of the tree against what is known so far, records a Fact
// for each expression in it, and adds what it stores to the holders.
#pragma once

#include "check/infer/context.hpp"

namespace afterglow::vm::check {

// expressions.cpp

Value check_expression(Context& context, const Source& source);
/// One that has a value when running. In the classic dialect an array stands for its first cell.
Value check_scalar(Context& context, const Source& source);
/// A number or a string.
Value check_number(Context& context, const Source& source);
Value as_number(Context& context, const Value& value, const Source& source);
/// An item, an array or a pool. The result is unknown if it is not of that sort.
Value check_sort(Context& context, const Source& source, Sort sort);
void require_kind(Context& context, const Value& value, Kind wanted, const Source& source);
/// The values that a part of a string or a printed line inserts, after `count` others.
void check_insertions(Context& context, const Source& part, std::size_t& count);
/// The cell of an array at a first index, which is empty if it is not constant.
Value read_cell(Context& context, Kind array, std::optional<float> index = {});
void refuse_join(Context& context, const Source& string);

// calls.cpp

/// `callee` is set to the body that it runs, if it calls a function of the script.
Value check_call(Context& context, const Source& call, std::uint32_t& callee);
/// Returns the kinds of all parameters.
std::vector<Kind> check_host_arguments(Context& context, const Source& call,
                                       const std::vector<Parameter>& parameters);
/// An item of a pool, or of the pool of another item.
Kind item_of(Kind owner);
/// The kind of what is marked `: mark`. If the mark names a local, that is of the kind `local`.
Kind marked_kind(Context& context, const syntax::Name& mark, Kind local);
/// The body that checks a function which nothing calls. Only its marked parameters are known.
std::uint32_t body_of_unused(Context& context, const syntax::Function& function);

// statements.cpp

/// But for the blocks that it holds.
void check_statement(Context& context, const syntax::Statement& statement);
void check_store(Context& context, const Value& target, const Value& value, const Source& source);

} // namespace afterglow::vm::check
