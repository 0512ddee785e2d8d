#include "check/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

// A function is built at its first call, so that its result is known there, unless the calls that
// led to it are already this deep on the C++ stack. Then it waits its turn.
constexpr std::uint32_t eager_depth = 120;

/// Other engines call functions of these names by themselves.
bool is_callback_elsewhere(std::string_view name) {
    constexpr std::array<std::string_view, 8> names = {"main", "init",  "setup",   "update",
                                                       "draw", "_init", "_update", "_draw"};
    return std::ranges::find(names, name) != names.end();
}

bool may_leave(const Block& block) {
    return std::ranges::any_of(
        block,
        [](const bytecode::Statement& statement) {
            return statement.kind == bytecode::StatementKind::leave ||
                   std::ranges::any_of(statement.blocks, may_leave);
        });
}

/// The `goto` that each run of `block` comes to, if that is plain to see.
const Expression* certain_goto(const Block& block) {
    for (const bytecode::Statement& statement : block) {
        const std::vector<Expression>& operands = statement.operands;
        if (statement.kind == bytecode::StatementKind::call && operands[0].op == Op::enter)
            return operands.data();
        if (statement.kind == bytecode::StatementKind::leave ||
            std::ranges::any_of(statement.blocks, may_leave))
            break;
        if (statement.kind == bytecode::StatementKind::branch && operands[0].is_constant() &&
            operands[0].value != 0) {
            if (const Expression* inner = certain_goto(statement.blocks[0]))
                return inner;
        }
    }
    return nullptr;
}

} // namespace

std::uint32_t Compilation::reserve_function() {
    code.functions.emplace_back();
    return static_cast<std::uint32_t>(code.functions.size() - 1);
}

std::uint32_t Compilation::add_function(bytecode::Function function) {
    const std::uint32_t index = reserve_function();
    code.functions[index] = std::move(function);
    return index;
}

bytecode::Entry Compilation::build_section(const syntax::Section& section) {
    const bool top = section.name.text.empty();
    const std::string name = top ? "the top level" : fmt::format("scene {}", section.name.text);
    const auto add = [&](const syntax::Block& body, std::string title, Place place) {
        const std::uint32_t index = reserve_function();
        bytecode::Function function = Builder(*this).section(body);
        function.name = std::move(title);
        function.place = place;
        code.functions[index] = std::move(function);
        return index;
    };

    bytecode::Entry entry;
    bytecode::Function all_starts;
    for (const syntax::Statement& start : section.starts) {
        entry.start = add(start.blocks[0], top ? "start" : "start of " + name, start.place);
        const Expression* jump = certain_goto(code.functions[*entry.start].body);
        if (jump != nullptr && top) {
            reporter.error(
                {jump->place},
                "this `goto` would never end: the top-level `start` runs again for each scene",
                "declare that scene first to begin with it, or write `if (tick == 0) goto …;`");
        }
        all_starts.body.push_back(emit::call(emit::node(Op::call, *entry.start, start.place)));
    }
    if (section.starts.size() > 1) {
        all_starts.name = name;
        entry.start = add_function(std::move(all_starts));
    }
    if (!section.tick.empty())
        entry.tick = add(section.tick, name, top ? section.tick[0].place : section.name.place);
    return entry;
}

Instance& Compilation::instance(const syntax::Function& function, std::vector<Kind> arguments,
                                Place call) {
    Signature signature{function.name.place, false, std::move(arguments)};
    auto entry = instances_.find(signature);
    if (entry == instances_.end()) {
        signature.discarded = discarding_;
        entry = instances_.try_emplace(std::move(signature)).first;
    }
    Instance& instance = entry->second;
    if (instance.source == nullptr) {
        used_functions_.insert(function.name.place);
        instance = {&function, &entry->first, reserve_function(), call};
        instance.copy = inference.copy_of(entry->first);
        instance.result = Builder(*this).declared_result(instance);
        if (outer_depth_ + statement_depth_ + expression_depth_ < eager_depth)
            build(instance);
        else
            waiting_.push_back(&instance);
    }
    instance.result_assumed = instance.result_assumed || !instance.built;
    return instance;
}

void Compilation::build(Instance& instance) {
    const std::uint32_t expressions = std::exchange(expression_depth_, 0);
    const std::uint32_t statements = std::exchange(statement_depth_, 0);
    outer_depth_ += expressions + statements;
    bytecode::Function function = Builder(*this).function(instance);
    code.functions[instance.index] = std::move(function);
    instance.built = true;
    outer_depth_ -= expressions + statements;
    expression_depth_ = expressions;
    statement_depth_ = statements;
}

void Compilation::build_waiting() {
    for (; !waiting_.empty(); waiting_.pop_front())
        build(*waiting_.front());
}

void Compilation::check_unused() {
    const std::size_t functions = code.functions.size();
    const std::size_t messages = code.messages.size();
    discarding_ = true;
    for (const syntax::Function& function : tree.functions) {
        if (!used_functions_.contains(function.name.place)) {
            if (is_callback_elsewhere(function.name.text)) {
                warn(function.name.span(), fmt::format("nothing calls `{}`", function.name.text),
                     "the statements at the top level run every tick, and `start { … }` once");
            }
            instance(function, std::vector(function.parameters.size(), unknown_kind), 0);
            build_waiting();
        }
    }
    code.functions.resize(functions);
    code.messages.resize(messages);
}

} // namespace afterglow::vm::check
