// Checks one function, or one constant, and turns it into bytecode. Its parts are in build_*.cpp.
#pragma once

#include "check/builtins.hpp"
#include "check/bytecode_names.hpp"
#include "check/compilation.hpp"
#include "check/scope.hpp"

namespace afterglow::vm::check {

class Builder {
public:
    explicit Builder(Compilation& compilation);

    /// An expression outside any function. Its code is of use only if it is a constant.
    Value probe(const syntax::Expression& source);
    bool used_alias() const { return used_alias_; }

    /// `label` names its sequences' hidden cells.
    bytecode::Function section(const syntax::Block& body, std::string label);
    bytecode::Function function(Instance& instance);
    /// From its mark, or from an earlier pass.
    Kind declared_result(const Instance& instance);

private:
    using Source = syntax::Expression;

    /// Something that a jump can leave.
    struct Construct {
        enum class What : std::uint8_t { loop, each, sequence };
        What what = What::loop;
        std::optional<std::uint32_t> item; ///< The local of a loop over a pool.
    };

    /// The cells of a sequence are variables, or the fields of `item`.
    struct Sequence {
        std::string label;
        std::optional<Value> item;
        std::uint32_t resume = 0; ///< A local: the `wait` being returned to, or 0 once there.
        std::uint32_t waits = 0;
        std::size_t construct = 0;
        bool stamped = false; ///< It may be reached more than once in a tick.
        std::unordered_map<std::string_view, std::uint32_t> local_names;
    };

    // Names.
    Value named(const syntax::Name& name);
    Value own_name(const syntax::Name& name, const Global& global);
    Value expand(const Source& definition, std::uint32_t visible);
    Value builtin_value(const Builtin& builtin, Place place) const;
    Value unknown_name(const syntax::Name& name, std::string_view what);
    bool is_own(std::string_view name) const;
    Value scene_named(const syntax::Name& name);
    Kind marked_kind(const syntax::Name& mark);
    /// For `a[]`, `a: array` and `p: pool`.
    std::optional<Sort> marked_sort(const syntax::Storage& parameter) const;

    // Expressions.
    Value expression(const Source& source);
    Value by_kind(const Source& source);
    /// As `expression`, but in the classic dialect an array stands for its first cell.
    Value scalar(const Source& source);
    Expression number(const Source& source);
    Expression as_number(Value value, const Source& source);
    Expression condition(const Source& source);
    Value operation(const Source& source);
    Expression sum(const Source& source);
    void refuse_join(const Source& operand);
    Value comparison(const Source& source);
    Value selection(const Source& source);
    Value subscript(const Source& source);
    Value field(const Source& source);
    Value element(std::uint32_t array, Expression code);
    /// An expression that must be of that sort. Unknown if it is not.
    Value of_sort(const Source& source, Sort sort);
    Expression convert(Value value, Kind wanted, const Source& source, std::string hint = {});
    Value mismatch(const Source& source, std::string_view wanted, Kind found,
                   std::string hint = {});

    // Strings.
    Value string(const Source& source);
    void append_text(const Source& source, std::vector<bytecode::Piece>& pieces,
                     std::vector<Expression>& values);
    void insert(bytecode::Piece piece, const Source& source, std::vector<bytecode::Piece>& pieces,
                std::vector<Expression>& values);
    Expression message(Op op, std::string opening, std::span<const Source> parts, Place place);

    // Calls. With `into`, the call is a statement, and one that gives no value is added there.
    Value call(const Source& source, Block* into);
    Value call_function(const Source& source, const syntax::Function& function);
    Value default_value(const syntax::Storage& parameter);
    Value call_host(const syntax::Name& name, std::span<const Source> given, std::uint32_t index);
    /// With the defaults filled in. Nothing, and no report, if their number is wrong.
    std::optional<std::vector<Value>> host_arguments(std::string_view name,
                                                     std::span<const Source> given,
                                                     const std::vector<Parameter>& parameters);
    /// Reports what is a number by its kind, but cannot have been meant for `parameters[index]`.
    void check_plain_argument(std::string_view name, const Source& given,
                              const std::vector<Parameter>& parameters, std::size_t index);
    static Kind item_of(const Value& argument);
    Value wrong_count(const syntax::Name& name, std::span<const Source> given,
                      const std::string& forms);
    Value call_builtin(const Source& source, const Builtin& builtin);
    Expression builtin_maths(const Source& source, const Builtin& builtin);
    Expression item_operation(Op op, const Source& call);
    void builtin_statement(const Source& source, const Builtin& builtin, Block& into);
    void fill(const Source& source, Block& into);
    void copy(const Source& source, Block& into);

    // Statements.
    std::uint32_t add_local(std::string_view name, Kind kind);
    Block block(const syntax::Block& source);
    void statements(const syntax::Block& source, Block& into);
    /// A `let` is `lasting` if it must outlive a `wait`.
    void statement(const syntax::Statement& source, Block& into, bool lasting);
    void let(const syntax::Statement& source, Block& into, bool lasting);
    void alias(const syntax::Statement& source);
    void call_statement(const Source& source, Block& into);
    void assign(const syntax::Statement& source, Block& into);
    bool check_target(const Value& target, const Source& source);
    Expression stored_value(const Value& target, Value value, const Source& source);
    void learn(Place name, Kind kind, bool late);
    void branch(const syntax::Statement& source, Block& into);
    void leave(const syntax::Statement& source, Block& into);

    // Loops.
    void loop(const syntax::Statement& source, Block& into);
    void each(const syntax::Statement& source, Block& into);
    std::optional<std::vector<Kind>> begin_each(const syntax::Statement& source,
                                                bytecode::Statement& loop);
    void jump(const syntax::Statement& source, Block& into);

    // Sequences.
    bool resumes(const syntax::Statement& source) const {
        return source.waits && !sequences_.empty();
    }
    void sequence(const syntax::Statement& source, Block& into);
    /// Adds the statements up to the last that waits, and returns their number.
    std::size_t resumable(const syntax::Block& source, Block& into);
    void wait(const syntax::Statement& source, Block& into);
    /// On the way back to a `wait`, the test gives whether that is among those built so far.
    Expression unless_resuming(Expression test) const;
    bytecode::Statement when_not_resuming(Block block) const;
    Expression sequence_cell(const Sequence& sequence, std::string_view name, Place place,
                             Kind kind = {});
    Expression lasting_local(const syntax::Name& name, Kind kind);
    std::optional<Sequence> named_sequence(const Source& call);
    Value sequence_done(const Source& call);
    void restart(const Source& call, Block& into);
    bytecode::Statement leave_sequence(const Sequence& sequence) const;

    Compilation& compilation_;
    syntax::Reporter& reporter_;
    const syntax::Tree& tree_;
    bytecode::Function function_;
    Instance* instance_ = nullptr;
    LearnedKinds* learned_ = nullptr;
    std::string label_;
    Scope scope_;
    std::optional<std::uint32_t> visible_; ///< Within an `inline`: the bindings that it sees.
    std::vector<Construct> constructs_;
    std::vector<Sequence> sequences_;
    std::uint32_t sequence_count_ = 0;
    std::unordered_set<std::string_view> unknown_names_; ///< Each is reported once.
    bool probing_ = false;
    bool in_step_ = false; ///< The last part of a `for`, which no jump may leave.
    bool used_alias_ = false;
    bool saw_unknown_ = false;
    bool returned_number_ = false;
};

inline Value number_value(Expression code) {
    return {{Sort::number}, std::move(code)};
}

inline Value static_value(Kind kind) {
    return {kind, emit::constant(static_cast<float>(kind.index))};
}

} // namespace afterglow::vm::check
