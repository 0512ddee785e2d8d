// The classes that lower a program, shared by the files that each lower one kind of thing.
#pragma once

#include "afterglow/vm/program.hpp"
#include "bytecode/code.hpp"
#include "ir/builder.hpp"
#include "ir/module.hpp"
#include "lower/call_graph.hpp"
#include "lower/regions.hpp"

#include <map>

namespace afterglow::vm::lower {

using bytecode::Expression;
using bytecode::Op;
using bytecode::Statement;
using bytecode::StatementKind;
using ir::Condition;
using ir::Label;
using ir::none;
using ir::Opcode;
using ir::Type;
using ir::Value;

/// In the IR an item is an integer, always less than its pool's `slots`.
constexpr Type type_of(bytecode::Type type) {
    return type.is_item() ? Type::integer : Type::number;
}

class ProgramLowering {
public:
    ProgramLowering(const Program& program, const Host& host_table);
    ir::Module run();

    /// The module's function for a function of the code, which is lowered in due course.
    std::uint32_t function_for(std::uint32_t source, bool is_entry);
    std::uint32_t request_for(const ir::Request& request);
    /// Whether code may still grow by `size`, which keeps the module in proportion to the program.
    bool may_grow(std::uint32_t size);

    const bytecode::Code& code;
    const Layout& layout;
    const Host& host;
    const std::vector<FunctionFacts> facts;
    ir::Module module;
    const Regions regions;

private:
    ir::RegionSet writes_of(const ir::Request& request) const;
    void gather_writes();

    std::map<std::pair<std::uint32_t, bool>, std::uint32_t> functions_;
    std::vector<std::pair<std::uint32_t, bool>> queue_;
    std::map<ir::Request, std::uint32_t> requests_;
    std::int64_t growth_left_ = 0;
};

class FunctionLowering {
public:
    FunctionLowering(ProgramLowering& program, ir::Function& function);
    void run(bool is_entry);

private:
    /// A loop or block that a jump may leave.
    struct Target {
        Label out;
        Label next;
        Value first_row = none; ///< For a host loop, whose rows must be dropped on the way out.
    };

    struct Outcomes {
        Label* if_true = nullptr;
        Label* if_false = nullptr;
    };

    /// The function being lowered, or one inlined into it.
    struct Activation {
        std::uint32_t source = 0;
        std::uint32_t caller = none; ///< The site of the call, if it is inlined.
        std::uint32_t nesting = 0;
        Value depth = none;
        std::uint32_t first_local = 0;
        std::vector<Value> bound; ///< The value of each local that is known without asking.
        std::vector<Value> witnesses;
        std::vector<Target> targets;
        Label exit;
        std::uint32_t result = none; ///< The local that an inlined function returns in.
        Value returned = none;
        std::optional<Outcomes> outcomes; ///< If its result is only tested, where it returns to.
    };

    struct Cell {
        std::uint32_t region = 0;
        Value index = none;
    };

    // statements.cpp
    void block(const bytecode::Block& statements);
    void statement(const Statement& statement);
    void store(const Statement& statement);
    void branch(const Statement& statement);
    void jump(const Statement& statement);
    void leave(const Statement& statement);
    void leave(Value result);
    void drop_rows(std::size_t from_target);
    void pay(Place place, std::int32_t rate = 1);

    // loops.cpp
    template <typename Test, typename Advance>
    void loop(const Statement& statement, std::int32_t rate, Test test, Advance advance);
    void plain_loop(const Statement& statement);
    void range_loop(const Statement& statement);
    std::uint32_t turns_to_unroll(const Statement& range);
    void pool_loop(const Statement& statement);
    void host_loop(const Statement& statement);

    // expressions.cpp
    Value value(const Expression& expression);
    Value value(const Expression& expression, Type type);
    Value number(const Expression& expression) { return value(expression, Type::number); }
    std::vector<Value> numbers(const std::vector<Expression>& expressions);
    void condition(const Expression& expression, Label& if_true, Label& if_false);
    void test(Value result, Label& if_true, Label& if_false);
    Value choice(const Expression& expression);
    Value maths(Op op, Value a, Value b, Value c);
    Value random_between(const Expression& expression);

    // cells.cpp
    Cell cell(const Expression& expression);
    Value load(Cell cell);
    void store(Cell cell, Value value);
    void add_to(std::uint32_t region, std::int32_t amount);
    Value stored_item(Value number, bytecode::Type type);
    Value local(std::uint32_t index);
    Value trace(const Expression& expression);

    // items.cpp
    void check_item(Value item, const Expression& field);
    Value usable(Value item);
    void require_alive(std::uint32_t pool, Value item, Label& otherwise);
    void touch(std::uint32_t pool, Value item);
    Value spawn(const Expression& expression);
    void remove(const Expression& expression);

    // calls.cpp
    /// Returns `none` if it has gone to the outcomes instead.
    Value call(const Expression& expression, std::optional<Outcomes> outcomes = {});
    /// Whether the code here is likely to run many times in a tick.
    bool is_hot() const { return loop_depth_ > 0 || program_.facts[function_.source].repeated; }
    bool inlines(std::uint32_t callee);
    void activate(Activation& activation, const std::vector<Value>& arguments);
    Value host_call(const Expression& expression);
    Value serve(ir::Request request, Type type, std::vector<Value> arguments, Place place);
    std::uint32_t add_site(ir::Site site);
    /// Emits `instruction` with its site, and with `witnesses` and those of the call stack.
    Value emit_at(ir::Site site, ir::Instruction instruction, std::vector<Value> witnesses = {});
    static std::vector<std::uint32_t> item_pools(const std::vector<Expression>& arguments);

    ProgramLowering& program_;
    ir::Function& function_;
    ir::Builder builder_;
    Activation* active_ = nullptr;
    std::vector<bool> usable_; ///< Items whose fields need no check.
    std::uint32_t loop_depth_ = 0;
    std::int32_t outer_work_ = 0; ///< Done before the innermost loop, and paid for after it.
};

} // namespace afterglow::vm::lower
