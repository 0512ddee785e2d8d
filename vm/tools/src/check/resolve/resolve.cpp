#include "check/resolve/resolve.hpp"

#include "check/resolve/scopes.hpp"
#include "check/usage.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

using syntax::ExpressionKind;
using syntax::StatementKind;

bool is_ordering(const Source& source) {
    return source.kind == ExpressionKind::operation && bytecode::is_ordering(source.op);
}

class Resolver {
public:
    Resolver(syntax::Tree& tree, Resolved& resolved, syntax::Reporter& reporter)
        : tree_(tree), resolved_(resolved), reporter_(reporter), scopes_(tree, resolved, reporter) {
    }

    void run() {
        declarations();
        section(tree_.top);
        for (syntax::Section& scene : tree_.scenes)
            section(scene);
        for (syntax::Function& each : tree_.functions)
            function(each);
    }

private:
    void declarations() {
        const auto storage = [&](syntax::Storage& declared) {
            scopes_.bind_mark(declared.mark);
            for (Source& size : declared.size)
                declared_value(size);
            if (declared.initial)
                declared_value(*declared.initial);
        };
        for (syntax::Definition& setting : tree_.settings)
            declared_value(setting.value);
        for (syntax::Definition& definition : tree_.inlines) {
            declared_value(definition.value);
            resolved_.symbols[definition.name.symbol].definition = &definition.value;
        }
        std::ranges::for_each(tree_.storage, storage);
        for (syntax::Pool& pool : tree_.pools) {
            declared_value(pool.capacity);
            std::ranges::for_each(pool.fields, storage);
        }
        for (syntax::Asset& asset : tree_.assets)
            for (syntax::Definition& property : asset.properties)
                declared_value(property.value);
        for (syntax::Function& function : tree_.functions)
            for (syntax::Storage& parameter : function.parameters)
                if (parameter.initial)
                    declared_value(*parameter.initial);
    }

    void declared_value(Source& value) {
        const std::uint32_t outer = std::exchange(routine_, 0);
        scopes_.begin_routine();
        expression(value);
        routine_ = outer;
    }

    void begin_routine(const Routine& routine) {
        routine_ = static_cast<std::uint32_t>(resolved_.routines.size());
        resolved_.routines.push_back(routine);
        scopes_.begin_routine();
    }

    void section(syntax::Section& section) {
        for (syntax::Statement& start : section.starts) {
            begin_routine({start.blocks.data()});
            block(start.blocks[0]);
        }
        begin_routine({&section.tick});
        block(section.tick);
    }

    void function(syntax::Function& function) {
        if (function.parameters.size() > bytecode::max_operands) {
            reporter_.abandon(
                function.parameters[bytecode::max_operands].name.span(),
                fmt::format("a function may have {} parameters", bytecode::max_operands));
        }
        begin_routine({&function.body, &function});
        resolved_.symbols[function.name.symbol].routine = routine_;
        for (syntax::Storage& parameter : function.parameters) {
            if (!resolved_.demanded_by(parameter))
                scopes_.bind_mark(parameter.mark);
            declare_once(parameter.name, SymbolKind::parameter, 0);
        }
        scopes_.bind_mark(function.mark);
        block(function.body);
        scopes_.keep_locals(0);
    }

    void declare_once(syntax::Name& name, SymbolKind kind, std::size_t first_local) {
        if (scopes_.has_local(name.text, first_local)) {
            reporter_.error(name.span(),
                            fmt::format("{}`{}` is declared twice",
                                        kind == SymbolKind::parameter ? "parameter " : "",
                                        name.text));
        }
        scopes_.declare_local(name, kind, routine_);
    }

    void block(syntax::Block& block) {
        const std::size_t outer = scopes_.local_count();
        auto waits_ahead = std::ranges::count(block, true, &syntax::Statement::waits);
        for (syntax::Statement& each : block) {
            statement(each, waits_ahead > 0);
            waits_ahead -= each.waits ? 1 : 0;
        }
        scopes_.keep_locals(outer);
    }

    void statement(syntax::Statement& source, bool wait_follows) {
        const std::size_t outer = scopes_.local_count();
        switch (source.kind) {
        case StatementKind::let:
            expression(source.expressions[0]);
            scopes_.bind_mark(source.mark);
            scopes_.declare_local(source.name, SymbolKind::local, routine_).outlasts_wait =
                wait_follows;
            return;
        case StatementKind::alias:
            return alias(source);
        case StatementKind::call:
            return expression(source.expressions[0], CallPosition::statement);
        case StatementKind::enter:
            return scopes_.bind_scene(source.name);
        case StatementKind::broken:
            for (Source& each : source.expressions)
                fragment(each);
            return;
        case StatementKind::each:
            each_head(source);
            break;
        case StatementKind::loop:
            for (syntax::Statement& first : source.blocks[0])
                statement(first, source.waits);
            [[fallthrough]];
        default:
            for (Source& each : source.expressions)
                expression(each);
        }
        check_position(source);
        if (source.blocks.empty())
            return;
        enclosing_.push_back(&source);
        const bool is_loop = source.kind == StatementKind::loop;
        for (syntax::Block& inner : std::span(source.blocks).subspan(is_loop ? 1 : 0)) {
            in_step_ = is_loop && &inner == &source.blocks[2];
            block(inner);
        }
        in_step_ = false;
        enclosing_.pop_back();
        scopes_.keep_locals(outer);
    }

    void alias(syntax::Statement& source) {
        if (!tree_.classic) {
            expression(source.expressions[0]);
            scopes_.declare_local(source.name, SymbolKind::local_inline, routine_).definition =
                source.expressions.data();
            return;
        }
        // A classic `inline` is global, and takes over its name from here on.
        const syntax::Name& name = tree_.inlines[classic_inlines_++].name;
        if (resolved_[name].is_repeat) {
            resolved_.globals[name.text] = name.symbol;
            copies_.emplace();
        }
    }

    /// Makes `name`, which is a classic `inline`, mean a copy that goes by the present definitions.
    void bind_to_copy(syntax::Name& name) {
        const auto [entry, added] = copies_->try_emplace(name.symbol, resolved_.symbols.size());
        if (added) {
            Symbol copy = resolved_[name];
            copy.original = std::exchange(copy.name.symbol, entry->second);
            copy.definition = &resolved_.inline_copies.emplace_back(*copy.definition);
            resolved_.symbols.push_back(copy);
        }
        name.symbol = entry->second;
        // The outermost use binds all the copies, since recursion could go too deep.
        while (routine_ != 0 && bound_copies_ < resolved_.inline_copies.size()) {
            declared_value(resolved_.inline_copies[bound_copies_++]);
            check_size(reporter_, name.place, resolved_.routines[0].expressions);
        }
    }

    void each_head(syntax::Statement& loop) {
        Source& over = loop.expressions[0];
        const std::size_t variables = loop.expressions.size() - 1;
        expression(over, CallPosition::loop);
        if (const Symbol& symbol = resolved_[over.name]; symbol.is(SymbolKind::host_iterator)) {
            const Iterator& iterator = resolved_.host.iterators[symbol.index];
            const std::size_t items = iterator.items.size();
            if (variables < items || variables > items + (iterator.details.empty() ? 0 : 1)) {
                reporter_.error(loop.expressions[1].span,
                                fmt::format("`{}` does not give {} variable{}", iterator.name,
                                            variables, variables == 1 ? "" : "s"),
                                fmt::format("it is `{}`", usage(iterator)));
                over.name.symbol = 0;
            }
        }
        const std::size_t outer = scopes_.local_count();
        for (Source& variable : std::span(loop.expressions).subspan(1))
            declare_once(variable.name, SymbolKind::loop_variable, outer);
    }

    /// The innermost statement around this point that is of one of two kinds.
    const syntax::Statement* innermost(StatementKind first, StatementKind second) const {
        const auto found = std::find_if(enclosing_.rbegin(), enclosing_.rend(), [&](auto* each) {
            return each->kind == first || each->kind == second;
        });
        return found == enclosing_.rend() ? nullptr : *found;
    }

    /// Reports a jump, a `return` or a `wait` that has nothing to leave.
    void check_position(const syntax::Statement& source) {
        using enum StatementKind;
        const bool in_function = resolved_.routines[routine_].function != nullptr;
        if ((source.kind == break_loop || source.kind == continue_loop) &&
            innermost(loop, each) == nullptr) {
            reporter_.error({source.place},
                            fmt::format("`{}` stands only inside a loop",
                                        source.kind == break_loop ? "break" : "continue"));
        } else if (source.kind == leave && !in_function && !source.expressions.empty()) {
            reporter_.error(source.expressions[0].span, "only a function returns a value",
                            "write `return;`");
        } else if (source.kind == wait && innermost(sequence, sequence) == nullptr) {
            reporter_.error({source.place}, "`wait` stands only inside a `sequence`",
                            in_function ? "a function cannot wait for its caller, but may have a "
                                          "`sequence { … }` of its own"
                                        : "write `sequence { … wait 1; … }`");
        } else if (source.kind == wait && innermost(sequence, each)->kind == each) {
            reporter_.error(
                {source.place}, "a `wait` cannot stand inside a loop over items",
                "to give each item its own steps, write `for (a in pool) sequence (a) { … }`");
        }
    }

    void give_id(Source& source) {
        source.id = resolved_.routines[routine_].expressions++;
        if (source.kind == ExpressionKind::field)
            resolved_.mentions.push_back({source.name, &source, routine_});
    }

    /// What is left of a statement that could not be parsed is bound as far as it goes.
    void fragment(Source& source) {
        give_id(source);
        if (is_name(source))
            scopes_.bind(source.name, scopes_.find_any(source.name.text));
        for (Source& operand : source.operands)
            fragment(operand);
    }

    void expression(Source& source, CallPosition position = CallPosition::value) {
        give_id(source);
        std::span<Source> operands = source.operands;
        if (is_name(source)) {
            scopes_.bind_value(source.name);
            if (copies_ && resolved_[source.name].is(SymbolKind::global_inline))
                bind_to_copy(source.name);
        } else if (source.kind == ExpressionKind::call) {
            scopes_.bind_call(source, position);
            operands = operands.subspan(bind_sequence(source) ? 1 : 0);
        } else if (source.kind == ExpressionKind::operation && bytecode::is_comparison(source.op)) {
            if (is_ordering(source) && is_ordering(operands[0])) {
                reporter_.warn(source.span,
                               "this compares the 1 or 0 that the first comparison gives",
                               "write `low < x && x < high`");
            }
            compared(operands[0], operands[1]);
            return compared(operands[1], operands[0]);
        }
        for (Source& operand : operands)
            expression(operand);
    }

    /// Beside the built-in `scene`, a name is first of all a scene's.
    void compared(Source& side, const Source& other) {
        if (!is_name(side) || !is_name(other) || other.name.text != "scene" ||
            !scopes_.is_scene(side.name.text) ||
            resolved_.symbols[scopes_.find_value("scene")].is_own())
            return expression(side);
        give_id(side);
        scopes_.bind_scene(side.name);
    }

    /// Binds the first argument of `done` or `restart`, and returns whether `call` is one of them.
    bool bind_sequence(Source& call) {
        const Symbol& callee = resolved_[call.name];
        const Rule rule = callee.is(SymbolKind::built_in) ? builtins()[callee.index].rule : Rule{};
        if (rule != Rule::done && rule != Rule::restart)
            return false;
        Source& given = call.operands[0];
        const std::string_view name = is_name(given) ? given.name.text : "";
        give_id(given);
        scopes_.bind(given.name, resolved_.find_global(name));
        if (!resolved_[given.name].is(SymbolKind::sequence)) {
            if (!tree_.doubtful.contains(name)) {
                reporter_.error(given.span, "expected the name of a sequence",
                                "one is named as in `sequence intro { … }`");
            }
        } else if (const bool per_item = tree_.sequences[resolved_[given.name].index].per_item;
                   per_item != (call.operands.size() == 2)) {
            reporter_.error(
                call.span,
                fmt::format("`{}` {} for each item", name, per_item ? "runs" : "does not run"),
                fmt::format("write `{}({}{})`", call.name.text, name, per_item ? ", item" : ""));
        } else if (rule == Rule::restart && in_step_ &&
                   std::ranges::count(enclosing_, name,
                                      [](auto* each) { return each->name.text; }) > 0) {
            reporter_.error(call.span, "a sequence cannot restart itself in the step of a `for`");
        }
        return true;
    }

    syntax::Tree& tree_;
    Resolved& resolved_;
    syntax::Reporter& reporter_;
    Scopes scopes_;
    std::uint32_t routine_ = 0;
    std::vector<const syntax::Statement*> enclosing_;
    bool in_step_ = false;            ///< In the last part of a `for`, which no jump may leave.
    std::size_t classic_inlines_ = 0; ///< How many have been passed.
    /// Of each classic `inline`, since one was last defined anew. Nothing until one is.
    std::optional<std::unordered_map<SymbolId, SymbolId>> copies_;
    std::size_t bound_copies_ = 0;
};

} // namespace

void check_size(syntax::Reporter& reporter, Place place, std::size_t nodes) {
    if (nodes > bytecode::max_nodes) {
        reporter.abandon(
            {place}, fmt::format("the script grows past {} operations here", bytecode::max_nodes),
            "an `inline` counts at each use, and a function for each array or pool that it is "
            "given");
    }
}

void resolve(syntax::Tree& tree, Resolved& resolved, syntax::Reporter& reporter) {
    Resolver(tree, resolved, reporter).run();
}

} // namespace afterglow::vm::check
