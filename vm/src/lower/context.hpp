// What is known while a program, and one function of it, is lowered.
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

/// A loop or block that a jump may leave.
struct Target {
    Label out;
    Label next;
    Value first_row = none; ///< For a host loop, whose rows must be dropped on the way out.
};

/// Where a call goes if its result is true, and where if it is false.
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
    std::vector<Value> bound; ///< The value of each local, where that needs no get_local.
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

struct Context {
    /// Whether the code here is likely to run many times in a tick.
    bool is_hot() const { return loop_depth > 0 || program.facts[function.source].repeated; }

    Value local(std::uint32_t index);
    Value load(Cell cell);
    void store(Cell cell, Value value);
    void add_to(std::uint32_t region, std::int32_t amount);

    std::uint32_t add_site(ir::Site site);
    /// Emits `instruction` with its site, and with `witnesses` and those of the call stack.
    Value emit_at(ir::Site site, ir::Instruction instruction, std::vector<Value> witnesses = {});
    Value serve(ir::Request request, Type type, std::vector<Value> arguments, Place place);
    Value ask(ir::Request request, std::vector<Value> arguments, Place place);
    /// Takes from the budget, `rate` times over, the work that has been done since the last time.
    void pay(Place place, std::int32_t rate = 1);

    ProgramLowering& program;
    ir::Function& function;
    ir::Builder builder{function, function.order};
    Activation* active = nullptr;
    std::vector<bool> usable; ///< For each value, whether it is an item whose fields need no check.
    std::uint32_t loop_depth = 0;
    std::int32_t outer_work = 0; ///< Work from before the innermost loop, which is paid after it.
};

} // namespace afterglow::vm::lower
