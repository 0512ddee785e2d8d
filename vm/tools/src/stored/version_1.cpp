#include "stored/version_1.hpp"

#include "code_builder.hpp"
#include "verify/verify.hpp"

#include <map>
#include <utility>

namespace afterglow::vm::stored {
namespace {

class StringUpgrade {
public:
    StringUpgrade(bytecode::Code& code, Layout& layout, const Host& host)
        : code_(code), layout_(layout), host_(host),
          values_(static_cast<std::uint32_t>(layout.arrays.size())),
          spell_(static_cast<std::uint32_t>(code.functions.size())) {}

    void run() {
        code_.functions.push_back({.parameters = 2, .locals = {{}, {}}});
        Statement with_values{.kind = StatementKind::branch};
        for (std::uint32_t number = 0; number < code_.strings.size(); ++number)
            if (code_.strings[number].values > 0)
                add_literal_with_values(number, with_values);
        if (cells_ > 0) {
            layout_.arrays.push_back({.name = "string.values",
                                      .rank = 1,
                                      .width = cells_,
                                      .lifetime = Lifetime::keep,
                                      .hidden = true});
        }
        code_.functions[spell_].body = spelling(std::move(with_values));
        for (bytecode::Function& function : std::span(code_.functions).first(spell_))
            for_each_statement(function.body, [&](Statement& each) { rewrite(each); });
    }

private:
    // The function `spell(number, depth)` gives the string that a number stood for.
    static Expression number() { return emit::local(0); }
    static Expression depth() { return emit::local(1); }

    Expression spelled(Expression value, Expression nesting = emit::constant(0)) const {
        return emit::node(Op::call, spell_, 0, std::move(value), std::move(nesting));
    }

    Block spelling(Statement with_values) const {
        constexpr float deepest = 8;
        Block body = {emit::when(maths(Op::greater, depth(), deepest), emit::leave(0))};
        if (!with_values.operands.empty())
            body.push_back(std::move(with_values));
        const auto last = static_cast<float>(code_.strings.size() - 1);
        const Expression nearest =
            maths(Op::min, last, maths(Op::max, 1, maths(Op::floor, number())));
        const Expression is_literal =
            maths(Op::logical_and, number(), maths(Op::equal, number(), nearest));
        // The values of literals are evenly spaced.
        const float spacing = string_value(2) - string_value(1);
        const Expression literal = (string_value(1) - spacing) + number() * spacing;
        body.push_back(emit::leave(maths(Op::select, is_literal, literal, number())));
        return body;
    }

    /// Adds a function that stores the literal's values and returns its number, and the arm of
    /// `spell` that makes a string of those values.
    void add_literal_with_values(std::uint32_t literal, Statement& with_values) {
        const std::uint32_t count = code_.strings[literal].values;
        const auto own_number = static_cast<float>(literal);
        bytecode::Function keep{.parameters = count, .locals = std::vector<bytecode::Local>(count)};
        Expression string{.op = Op::string, .index = literal};
        for (std::uint32_t value = 0; value < count; ++value) {
            string.operands.push_back(
                emit::node(Op::element, values_, 0, static_cast<float>(cells_++)));
            keep.body.push_back(emit::store(string.operands.back(), emit::local(value)));
        }
        keep.body.push_back(emit::leave(own_number));
        keepers_[literal] = static_cast<std::uint32_t>(code_.functions.size());
        code_.functions.push_back(std::move(keep));

        spell_insertions(code_.strings[literal], string.operands, depth() + 1);
        with_values.operands.push_back(maths(Op::equal, number(), own_number));
        with_values.blocks.push_back({emit::leave(std::move(string))});
    }

    void spell_insertions(const bytecode::Text& text, std::vector<Expression>& values,
                          const Expression& nesting) const {
        for (std::size_t index = 0; index < values.size(); ++index)
            if (text.pieces[index].insertion == bytecode::Insertion::string)
                values[index] = spelled(std::move(values[index]), nesting);
    }

    void spell_arguments(const std::vector<Parameter>& parameters,
                         std::vector<Expression>& arguments) const {
        for (std::size_t index = 0; index < arguments.size(); ++index)
            if (parameters[index].kind == ParameterKind::string)
                arguments[index] = spelled(std::move(arguments[index]));
    }

    void rewrite(Expression& node) const {

        if (node.op == Op::string) {
            const auto keeper = keepers_.find(node.index);
            node = keeper == keepers_.end() ? emit::constant(static_cast<float>(node.index))
                                            : Expression{.op = Op::call,
                                                         .index = keeper->second,
                                                         .operands = std::move(node.operands)};
        } else if (node.op == Op::print || node.op == Op::fail) {
            spell_insertions(code_.messages[node.index], node.operands, emit::constant(1));
        } else if (node.op == Op::host_call) {
            spell_arguments(host_.functions[node.index].parameters, node.operands);
        }
    }

    void rewrite(Statement& statement) const {
        for (Expression& operand : statement.operands)
            for_each_node(operand, [&](Expression& node) { rewrite(node); });
        if (statement.kind == StatementKind::host_loop)
            spell_arguments(host_.iterators[statement.index].parameters, statement.operands);
    }

    bytecode::Code& code_;
    Layout& layout_;
    const Host& host_;
    std::uint32_t values_; ///< The array.
    std::uint32_t spell_;  ///< The function.
    std::uint32_t cells_ = 0;
    std::map<std::uint32_t, std::uint32_t> keepers_; ///< By literal.
};

/// Before each loop that sweeps items, places those whose move their velocity does not explain.
class VelocityUpgrade {
public:
    VelocityUpgrade(bytecode::Code& code, const Layout& layout, const Host& host)
        : code_(code), layout_(layout), host_(host) {}

    void run() {
        for (bytecode::Function& function : code_.functions)
            emit::insert_before_each(
                function.body, [&](const Statement& each, Block& into) { precede(each, into); });
        std::ranges::move(added_, std::back_inserter(code_.functions));
    }

private:
    static Expression item() { return emit::local(0); }

    static std::optional<Expression> field(const Pool& pool, const std::string& name) {
        const Field* found = pool.find_field(name);
        if (found == nullptr || found->refers_to)
            return std::nullopt;
        return emit::node(Op::field, static_cast<std::uint32_t>(found - pool.fields.data()), 0,
                          item());
    }

    /// A move was a wrap if it was over four times as long as the velocity gave in a tick, and more
    /// than 60 degrees off its direction. A circle also had to move farther than its radius.
    Block place_if_wrapped(const Pool& pool, bool is_solid) const {

        Expression whole = emit::constant(0); // These are squares, but for `along`.
        Expression moved = whole;
        Expression speed = whole;
        Expression along = whole;
        Block placements;
        for (const std::string& axis : host_.traced_fields) {
            const std::optional<Expression> position = field(pool, axis);
            if (!position || (axis == "z" && !is_solid))
                continue;
            Expression trace = *position;
            trace.op = Op::trace;
            const Expression step = *position - std::move(trace);
            placements.push_back(emit::store(*position, *position));
            whole = whole + step * step;
            if (const std::optional<Expression> velocity = field(pool, "v" + axis)) {
                moved = moved + step * step;
                speed = speed + *velocity * *velocity;
                along = along + step * *velocity;
            }
        }
        if (moved.is_constant())
            return {};
        const float dt = 1 / layout_.rate;
        const std::optional<Expression> radius = is_solid ? std::nullopt : field(pool, "radius");
        const Expression least = radius ? *radius * *radius : emit::constant(0);
        const Expression is_long = maths(Op::logical_and, maths(Op::greater, whole, least),
                                         maths(Op::greater, moved, speed * (16 * dt * dt)));
        const Expression is_astray = maths(Op::logical_or, maths(Op::less_equal, along, 0),
                                           maths(Op::less, along * along * 4, moved * speed));
        return {emit::when(maths(Op::logical_and, is_long, is_astray), std::move(placements))};
    }

    void add_call(std::uint32_t pool, bool is_solid, Block& into) {
        const auto [entry, is_new] = functions_.try_emplace({pool, is_solid});
        if (Block body = is_new ? place_if_wrapped(layout_.pools[pool], is_solid) : Block{};
            !body.empty()) {
            entry->second = code_.functions.size() + added_.size();
            added_.push_back({.locals = {{"", bytecode::Type::item_of(pool)}},
                              .body = {{.kind = StatementKind::pool_loop,
                                        .index = pool,
                                        .blocks = {std::move(body)}}}});
        }
        if (const std::optional<std::uint32_t> function = entry->second)
            into.push_back(emit::call(emit::node(Op::call, *function, 0)));
    }

    void precede(const Statement& loop, Block& into) {
        if (loop.kind != StatementKind::host_loop || !host_.iterators[loop.index].traces)
            return;
        const std::vector<Parameter>& parameters = host_.iterators[loop.index].parameters;
        std::vector<std::uint32_t> pools;
        for (std::size_t index = 0; index < parameters.size(); ++index)
            if (parameters[index].kind == ParameterKind::pool)
                pools.push_back(static_cast<std::uint32_t>(loop.operands[index].value));
        // One pool alone is tested against the ground.
        const bool is_solid = pools.size() == 1 || std::ranges::any_of(pools, [&](auto pool) {
                                  return layout_.pools[pool].find_field("mesh") != nullptr;
                              });
        for (const std::uint32_t pool : pools)
            add_call(pool, is_solid, into);
    }

    bytecode::Code& code_;
    const Layout& layout_;
    const Host& host_;
    std::vector<bytecode::Function> added_;
    std::map<std::pair<std::uint32_t, bool>, std::optional<std::uint32_t>> functions_;
};

} // namespace

void upgrade_from_version_1(bytecode::Code& code, Layout& layout, const Host& host) {
    VelocityUpgrade(code, layout, host).run();
    StringUpgrade(code, layout, host).run();
    bytecode::verify(code, layout, host);
}

} // namespace afterglow::vm::stored
