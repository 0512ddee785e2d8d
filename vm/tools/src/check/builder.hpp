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
    bool used_dt() const { return used_dt_; }

    bytecode::Function section(const syntax::Block& body);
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
        std::uint32_t first_local = 0; ///< Those from here on are its own. Its items come first.
        bool waits = false;            ///< A loop that a `wait` spreads over ticks.
    };

    /// The cells of a sequence are variables, or the fields of `item`.
    struct Sequence {
        std::uint32_t identity = 0;
        std::optional<Value> item;
        std::uint32_t resume = 0; ///< A local: the `wait` being returned to, or 0 once there.
        std::vector<std::string> waits = {""}; ///< The identity of each, by its number from 1.
        std::size_t construct = 0;
        bool stamped = false; ///< It may be reached more than once in a tick.
        bool has_long_waits = false;
    };

    // Names.
    Value named(const syntax::Name& name);
    Value own_name(const syntax::Name& name, const Global& global);
    Value expand(const Source& definition, std::uint32_t visible);
    Value builtin_value(const Builtin& builtin, Place place);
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
    Expression arithmetic_operand(const Source& source);
    void refuse_join(const Source& operand);
    Value comparison(const Source& source);
    Value selection(const Source& source);
    Value subscript(const Source& source);
    Value field(const Source& source);
    Value element(std::uint32_t array, Expression code);
    /// The holder of a local, a parameter or a result.
    Holder own_holder(Place place) const {
        return {place, instance_ != nullptr ? instance_->copy : 0};
    }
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
    bool may_be_string(const Value& value);
    /// For a host's parameter that shows a number too.
    Expression as_text(const Source& source);
    Value string_length(const Source& call, Value string);
    Value character_of(const Source& subscript, Value string);
    Value slice(const Source& call);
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
    Value builtin_maths(const Source& source, const Builtin& builtin);
    Expression item_operation(Op op, const Source& call);
    void builtin_statement(const Source& source, const Builtin& builtin, Block& into);
    void fill(const Source& source, Block& into);
    void copy(const Source& source, Block& into);
    void teleport(const Source& source, Block& into);

    // `every`.
    Value every(const Source& call);
    /// The local with the item that has a timer of its own for this period, if any has.
    std::optional<std::uint32_t> timer_owner(const Expression& period) const;
    void refuse_shared_timer(const Source& call, const Expression& period,
                             std::optional<std::uint32_t> owner);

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
    Expression lasting_local(const syntax::Statement& let, Kind kind);
    /// The statements that count a tick off the sequence's wait, and leave it if there is more.
    Block count_down(const Sequence& sequence, Place place);
    bytecode::Statement count_lap(const Sequence& sequence, Place place);
    /// Moves the whole laps out of `ticks`.
    void set_laps(Sequence& sequence, Expression& ticks, Place place, Block& into);
    std::optional<StateCell> state_cell(const Sequence& sequence, const Expression& cell) const;
    /// So that after a reload the sequence stands at the same wait, whatever its number is then.
    void name_waits(const Sequence& sequence, const Expression& position);
    /// The local of the innermost loop over items of which there may be several.
    std::optional<std::uint32_t> item_of_several() const;
    void refuse_shared_sequence(Place place, std::string_view item, std::string note = {});
    /// For a sequence that has no item.
    void check_shared_sequence(Place place);
    void check_items_given(const Instance& callee, const Expression& call);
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
    Scope scope_;
    std::optional<std::uint32_t> visible_; ///< Within an `inline`: the bindings that it sees.
    std::vector<Construct> constructs_;
    std::vector<Sequence> sequences_;
    std::unordered_set<std::string_view> unknown_names_; ///< Each is reported once.
    bool probing_ = false;
    bool in_step_ = false; ///< The last part of a `for`, which no jump may leave.
    bool used_alias_ = false;
    bool used_dt_ = false; ///< In the expression at hand.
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
