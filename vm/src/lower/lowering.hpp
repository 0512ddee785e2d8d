// Lowers each kind of bytecode, by appending IR to the Context's function.
#pragma once

#include "lower/context.hpp"

namespace afterglow::vm::lower {

void lower_function(Context& context, bool is_entry);
/// Returns `none` if it has gone to the outcomes instead.
Value lower_call(Context& context, const Expression& expression,
                 std::optional<Outcomes> outcomes = {});
Value lower_host_call(Context& context, const Expression& expression);
/// See Call::item_pools.
std::vector<std::uint32_t> item_pools(const std::vector<Expression>& arguments);

void lower_block(Context& context, const bytecode::Block& statements);
/// Returns `result` from the active function, whether or not that is inlined.
void leave(Context& context, Value result);
void lower_while(Context& context, const Statement& statement);
void lower_range_loop(Context& context, const Statement& statement);
void lower_pool_loop(Context& context, const Statement& statement);
void lower_host_loop(Context& context, const Statement& statement);

Value lower_value(Context& context, const Expression& expression);
Value lower_value(Context& context, const Expression& expression, Type type);
Value lower_number(Context& context, const Expression& expression);
std::vector<Value> lower_numbers(Context& context, const std::vector<Expression>& expressions);
void lower_condition(Context& context, const Expression& expression, Label& if_true,
                     Label& if_false);
void branch_on(Context& context, Value result, Label& if_true, Label& if_false);
Value lower_maths(ir::Builder& builder, Op op, Value a, Value b, Value c);

Cell lower_cell(Context& context, const Expression& expression);
/// A number from a cell or from the host, as an item if that is its type.
Value stored_item(Context& context, Value number, bytecode::Type type);

Value lower_spawn(Context& context, const Expression& expression);
void lower_remove(Context& context, const Expression& expression);
void check_item(Context& context, Value item, const Expression& field);
/// Notes that the fields of `item` need no check, and returns it.
Value usable(Context& context, Value item);
void require_alive(Context& context, std::uint32_t pool, Value item, Label& otherwise);
void touch(Context& context, std::uint32_t pool, Value item);

} // namespace afterglow::vm::lower
