// The wording of the notes on loops.
#include "afterglow/vm/inspect.hpp"
#include "bytecode/code.hpp"
#include "pipeline/pipeline.hpp"
#include "widen/plan.hpp"

#include <fmt/core.h>

#include <map>

namespace afterglow::vm {
namespace {

using ir::Opcode;
using widen::Obstacle;

std::string effect_text(const ir::Module& module, const ir::Function& function,
                        const ir::Instruction& effect, const Program& program, const Host& host) {
    if (effect.opcode == Opcode::call) {
        return fmt::format("calls `{}`, which is recursive or too long to inline",
                           program.code->functions[module.functions[effect.immediate].source].name);
    }
    if (effect.opcode == Opcode::store)
        return "spawns an item";
    if (effect.opcode == Opcode::random)
        return "draws a random number";
    if (effect.opcode == Opcode::load_row)
        return "holds another loop";
    const ir::Request& request = module.requests[effect.immediate];
    switch (request.op) {
    case bytecode::Op::host_call:
        return fmt::format("calls `{}`", host.functions[request.index].name);
    case bytecode::Op::every:
        return "calls `every`";
    case bytecode::Op::string:
    case bytecode::Op::shown:
    case bytecode::Op::slice:
        return "makes a string";
    case bytecode::Op::characters:
    case bytecode::Op::character:
        return "reads a string";
    case bytecode::Op::spawn:
        return function.blocks[effect.block].rare ? "spawns into a full pool" : "spawns an item";
    case bytecode::Op::clear:
        return "clears a pool";
    case bytecode::Op::print:
        return "prints";
    case bytecode::Op::fail:
        return "faults";
    case bytecode::Op::enter:
    case bytecode::Op::quit:
        return "ends the tick";
    default:
        return "holds another loop";
    }
}

/// What a turn does, in the third person.
std::string obstacle_text(const ir::Module& module, const ir::Function& function, Obstacle obstacle,
                          const Program& program, const Host& host) {
    using Kind = Obstacle::Kind;
    const auto region = [&] { return module.regions[function[obstacle.culprit].immediate].name; };
    switch (obstacle.kind) {
    case Kind::uncounted:
        return "does not count by a whole constant to a limit that stays the same";
    case Kind::too_short:
        return "has fewer than eight turns";
    case Kind::too_large:
        return "is too long";
    case Kind::inner_loop:
        return "holds another loop";
    case Kind::leaves:
        return "leaves the loop";
    case Kind::effect:
        return effect_text(module, function, function[obstacle.culprit], program, host);
    case Kind::scatter:
        return fmt::format("writes cells of `{}` that are not in a row", region());
    case Kind::dependent:
        return fmt::format("writes cells of `{}` that other turns use", region());
    case Kind::carried:
        break;
    }
    const std::uint32_t local = function[obstacle.culprit].immediate;
    const std::string_view name = local == ir::none ? "" : function.locals[local].name;
    return fmt::format("needs {} from the turn before",
                       name.empty() ? "a value" : fmt::format("`{}`", name));
}

bool is_about_cells(const Obstacle& obstacle) {
    return obstacle.kind == Obstacle::Kind::scatter || obstacle.kind == Obstacle::Kind::dependent;
}

void list_loops(const bytecode::Block& block, std::map<Place, std::string>& notes) {
    for (const bytecode::Statement& statement : block) {
        if (statement.kind == bytecode::StatementKind::range_loop ||
            statement.kind == bytecode::StatementKind::pool_loop)
            notes[statement.place] = "this loop is not wide: it never runs twice";
        for (const bytecode::Block& inner : statement.blocks)
            list_loops(inner, notes);
    }
}

} // namespace

std::vector<Diagnostic> explain_loops(const Program& program, const Host& host) {
    const ir::Module module = pipeline::build_module(program, host, {});
    // A loop may have been compiled several times. If any copy is scalar, its note says so.
    std::map<Place, std::string> notes;
    std::map<Place, std::string> scalar_notes;
    for (const bytecode::Function& function : program.code->functions)
        list_loops(function.body, notes);
    for (const ir::Function& function : module.functions) {
        const ir::Flow flow(function);
        std::set<ir::BlockId> inside_wide_loops;
        for (const widen::Plan& plan : widen::plan_loops(module, function, flow)) {
            const Place place = function.blocks[plan.loop.header].loop_place;
            const auto text = [&](Obstacle obstacle) {
                return obstacle_text(module, function, obstacle, program, host);
            };
            if (inside_wide_loops.contains(plan.loop.header)) {
                notes[place] = "this loop runs for eight turns of the one around it at once";
            } else if (plan.obstacle && !flow.is_innermost(flow.loop_of(plan.loop.header)) &&
                       is_about_cells(*plan.obstacle)) {
                scalar_notes[place] =
                    "this loop is not wide: it " + text({Obstacle::Kind::inner_loop});
            } else if (plan.obstacle) {
                scalar_notes[place] = "this loop is not wide: it " + text(*plan.obstacle);
            } else {
                notes[place] =
                    "this loop runs eight wide" +
                    (plan.side_exit ? ", except around a turn that " + text(*plan.side_exit) : "");
                for (const auto& [header, inner] : plan.inner_loops)
                    inside_wide_loops.insert(header);
            }
        }
    }
    for (const Place place : module.unrolled_loops)
        scalar_notes[place] = "this loop is not wide: it is short enough to unroll";

    scalar_notes.merge(notes);
    scalar_notes.erase(0);
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(scalar_notes.size());
    for (auto& [place, note] : scalar_notes) {
        diagnostics.push_back({.location = program.code->sources.locate(place),
                               .message = std::move(note),
                               .severity = Severity::note});
    }
    return diagnostics;
}

} // namespace afterglow::vm
