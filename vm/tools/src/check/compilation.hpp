// One pass of the checker over a whole script: its declarations, and each function that is used.
// Its parts are in compilation.cpp (names), functions.cpp, storage.cpp and assets.cpp.
#pragma once

#include "afterglow/vm/compiler.hpp"
#include "check/inference.hpp"
#include "check/lineage.hpp"
#include "check/string_table.hpp"
#include "syntax/tree.hpp"

#include <deque>

namespace afterglow::vm::check {

/// What a name means outside all functions.
struct Global {
    enum class What : std::uint8_t {
        storage, ///< Layout::arrays[index].
        pool,
        function,
        alias,
        asset,
        sequence,
        host_function,
        host_iterator,
        host_constant,
    };
    What what = What::storage;
    std::uint32_t index = 0;
    Place place = 0;
};

/// A top-level `inline`.
struct Alias {
    const syntax::Definition* definition = nullptr;
    std::optional<Value> probed; ///< What it gave with no function to run in.
    bool probing = false;
    bool circular = false;
    bool derived = false;
    bool uses_dt = false;
};

/// A copy of a function.
struct Instance {
    const syntax::Function* source = nullptr;
    const Signature* signature = nullptr;
    std::uint32_t index = 0;
    Place first_call = 0;
    Kind result;
    bool built = false;
    bool result_assumed = false; ///< A call was checked before its body was.
    std::uint32_t copy = 0;      ///< See Holder::copy.
    Place shared_sequence = 0; ///< One that it runs, with one place for all the items it is given.
    std::string shared_item;   ///< The parameter that this could have been given.
};

/// What a pass starts from.
struct Job {
    const syntax::Tree& tree;
    const Host& host;
    const CompileOptions& options;
    const SourceMap& sources;
    Inference& inference;
    syntax::Reporter& reporter;
    const Lineage& previous_lineage;
    Lineage& lineage;
};

/// Layout::name_lists begins with the scenes. A list for each of Host::asset_kinds follows.
inline constexpr std::uint32_t scene_list = 0;

/// An array or a variable, or a field of a pool.
struct StateCell {
    std::optional<std::uint32_t> pool;
    std::uint32_t index = 0;
};

class Compilation : public Job {
public:
    explicit Compilation(const Job& job);

    /// Fills in `program`, `layout` and `code`, which are sound only if no error was reported.
    void run();

    /// Counts a level of recursion while it lives, and one node against the program's size.
    class Descent {
    public:
        Descent(Compilation& compilation, Place place, std::uint32_t& depth, std::uint32_t limit);
        ~Descent() { --depth_; }
        Descent(const Descent&) = delete;
        Descent& operator=(const Descent&) = delete;

    private:
        std::uint32_t& depth_;
    };
    void count_nodes(Place place, std::size_t nodes);
    Descent enter_expression(Place place);
    Descent enter_statement(Place place);

    /// At most one for each place, and `max_errors` in all.
    void warn(syntax::Span span, std::string message, std::string hint);

    const Global* find_own(std::string_view name) const;
    const Global* find_in_host(std::string_view name) const;
    std::optional<std::uint32_t> find_scene(std::string_view name) const;
    std::optional<Place> find_top_level_let(std::string_view name) const;
    std::vector<std::string> global_names() const;
    /// For the classic dialect: the name now means this later `inline` of it.
    void rebind_alias(const syntax::Name& name);
    std::string describe(Kind kind) const;

    /// Works out an expression that must be a constant, or reports it. Never an item.
    Value constant(const syntax::Expression& expression, std::string_view what);
    const Value& probe(std::uint32_t alias);
    /// With its size worked out, in whatever order the declarations come.
    const Array& array(std::uint32_t index);
    std::uint32_t capacity(std::uint32_t pool);
    const syntax::Storage& storage_of(std::uint32_t array) const;
    Kind cell_kind(std::optional<std::uint32_t> refers_to, const syntax::Storage& storage,
                   Holder holder) const;
    /// The pool that a `: mark` names, or nothing after an error.
    std::optional<std::uint32_t> pool_named(const syntax::Name& mark);
    /// The array, or the field of `pool`, that has this name. It is made on first use.
    std::uint32_t hidden_cell(const std::string& name, std::optional<std::uint32_t> pool, Kind kind,
                              Place place);

    /// The hidden array of the strings that a host function answers with.
    std::uint32_t answers_of(const Function& function);
    /// The text of a constant string.
    std::string text_of(const bytecode::Expression& constant) const;
    Value asset_value(std::uint32_t asset) const;
    /// Names the timer of one call of `every` by how it is written, which outlasts most edits.
    const std::string& timer_label(const syntax::Expression& call);
    std::uint32_t add_function(bytecode::Function function);

    Instance& instance(const syntax::Function& function, std::vector<Kind> arguments, Place call);
    /// True while functions that nothing calls are checked, whose code is not kept.
    bool discarding() const { return discarding_; }

    Program program;
    Layout layout;
    bytecode::Code code;
    StringTable strings;
    std::vector<Alias> aliases;
    std::vector<std::pair<StateCell, Holder>> holders; ///< Of the state that a script stores to.
    std::map<Place, Diagnostic> warnings;

private:
    enum class Progress : std::uint8_t { waiting, working, done };

    void declare(const syntax::Name& name, Global::What what, std::size_t index);
    void declare_all();
    void list_constants();
    bytecode::Entry build_section(const syntax::Section& section);
    std::uint32_t reserve_function();
    void build(Instance& instance);
    void build_waiting();
    void check_unused();

    void declare_storage();
    std::optional<std::uint32_t> marked_pool(const syntax::Storage& storage);
    std::optional<float> constant_number(const syntax::Expression& expression,
                                         std::string_view what);
    bool begin_sizing(Progress& progress, const syntax::Name& name);
    std::uint32_t whole_size(const syntax::Expression& size, std::uint32_t most);
    void size_array(const syntax::Storage& source, Array& array);
    float initial_value(const syntax::Expression& value, const syntax::Storage& storage,
                        Holder holder);
    std::vector<float> initial_row(const syntax::Expression& row, const syntax::Storage& storage,
                                   const Array& array);
    void refuse_file_name(const syntax::Expression& rows);
    void fill_array(const syntax::Storage& source, const syntax::Expression& initial, Array& array);
    void fill_storage();

    void apply_settings();
    void number_scenes();
    void number_assets();
    void fill_asset(const syntax::Asset& source, Asset& asset);
    std::vector<Property> properties(const std::vector<syntax::Definition>& given,
                                     const std::vector<PropertyRule>& rules,
                                     std::string_view owner);
    std::optional<PropertyValue> property_value(const syntax::Expression& value);

    std::unordered_map<std::string_view, Global> own_;
    std::unordered_map<std::string_view, Global> hosts_;
    std::unordered_map<std::string_view, std::uint32_t> scenes_;
    std::vector<Progress> array_progress_;
    std::vector<Progress> pool_progress_;
    std::map<std::pair<std::optional<std::uint32_t>, std::string>, std::uint32_t> hidden_;
    std::map<Signature, Instance> instances_;
    std::deque<Instance*> waiting_;
    std::unordered_map<Place, std::string> timer_labels_;
    std::unordered_map<std::uint64_t, std::uint32_t> timer_counts_; ///< By fingerprint.
    std::unordered_set<Place> used_functions_;
    std::uint32_t expression_depth_ = 0;
    std::uint32_t statement_depth_ = 0;
    std::uint32_t outer_depth_ = 0; ///< Of the functions that wait for this one's result.
    std::size_t nodes_ = 0;
    std::size_t property_line_bytes_ = 0; ///< Of the source lines that properties have copied.
    std::size_t property_text_bytes_ = 0;
    bool discarding_ = false;
};

} // namespace afterglow::vm::check
