#include "check/resolve/classic.hpp"

#include "check/builtins.hpp"

#include <algorithm>
#include <unordered_map>

namespace afterglow::vm::check {
namespace {

constexpr float classic_array_cells = 256;

class ClassicNames {
public:
    ClassicNames(syntax::Tree& tree, const Host& host) : tree_(tree), host_(host) {
        use({"state", 0}).subscripted = true;
        visit(tree.top.tick);
    }

    void declare() {
        // What is done to an `inline` that is just another name is done to that name.
        for (std::size_t index = 0; index < uses_.size(); ++index) {
            for (const Use* from = &uses_[index]; from->stands_for;) {
                Use& to = uses_[*from->stands_for];
                if ((to.subscripted || !from->subscripted) && (to.assigned || !from->assigned))
                    break; // Nothing is new, which also ends a cycle.
                to.subscripted = to.subscripted || from->subscripted;
                to.assigned = to.assigned || from->assigned;
                from = &to;
            }
        }
        for (const Use& use : uses_) {
            if (!use.is_alias && (use.subscripted || use.assigned || !is_built_in(use.name.text))) {
                tree_.storage.push_back({.name = use.name, .is_array = use.subscripted});
                tree_.storage.back().size = {{.number = classic_array_cells}};
            }
        }
    }

private:
    struct Use {
        syntax::Name name;
        bool subscripted = false;
        bool assigned = false;
        bool is_alias = false;
        std::optional<std::size_t> stands_for;
    };

    Use& use(const syntax::Name& name) {
        const auto [entry, added] = indexes_.try_emplace(name.text, uses_.size());
        return added ? uses_.emplace_back(Use{name}) : uses_[entry->second];
    }

    bool is_built_in(std::string_view name) const {
        const std::span<const Builtin> builtin = find_builtins(name);
        const auto function = std::ranges::find(host_.functions, name, &Function::name);
        return (!builtin.empty() && builtin[0].is_value()) ||
               (function != host_.functions.end() && function->is_value) ||
               std::ranges::find(host_.constants, name, &Constant::name) != host_.constants.end();
    }

    void visit(const syntax::Expression& expression) {
        if (is_name(expression))
            use(expression.name);
        else if (expression.kind == syntax::ExpressionKind::subscript &&
                 is_name(expression.operands[0]))
            use(expression.operands[0].name).subscripted = true;
        for (const syntax::Expression& operand : expression.operands)
            visit(operand);
    }

    void visit(const syntax::Block& block) {
        for (const syntax::Statement& statement : block) {
            for (const syntax::Expression& expression : statement.expressions)
                visit(expression);
            if (statement.kind == syntax::StatementKind::assign &&
                is_name(statement.expressions[0])) {
                use(statement.expressions[0].name).assigned = true;
            } else if (statement.kind == syntax::StatementKind::alias) {
                const syntax::Expression& value = statement.expressions[0];
                tree_.inlines.push_back({statement.name, value});
                use(statement.name).is_alias = true;
                if (is_name(value))
                    use(statement.name).stands_for = indexes_[value.name.text];
            }
            for (const syntax::Block& inner : statement.blocks)
                visit(inner);
        }
    }

    syntax::Tree& tree_;
    const Host& host_;
    std::vector<Use> uses_;
    std::unordered_map<std::string_view, std::size_t> indexes_;
};

} // namespace

void declare_classic_names(syntax::Tree& tree, const Host& host) {
    ClassicNames(tree, host).declare();
    const syntax::Expression state{.kind = syntax::ExpressionKind::name, .name = {"state"}};
    // A classic script has no `game { … }`, and may have a `dt` of its own.
    const syntax::Statement set_time_step{
        .kind = syntax::StatementKind::assign,
        .expressions = {{.kind = syntax::ExpressionKind::subscript, .operands = {state, {}}},
                        {.number = 1 / Layout().rate}}};
    tree.top.tick.insert(tree.top.tick.begin(), set_time_step);
}

} // namespace afterglow::vm::check
