#include "check/builder.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {

Builder::Builder(Compilation& compilation)
    : compilation_(compilation), reporter_(compilation.reporter), tree_(compilation.tree) {}

Value Builder::probe(const Source& source) {
    probing_ = true;
    Value value = expression(source);
    return saw_unknown_ && !value.code.is_constant() ? Value{} : std::move(value);
}

bytecode::Function Builder::section(const syntax::Block& body) {
    learned_ = &compilation_.inference.kinds_in({});
    statements(body, function_.body);
    return std::move(function_);
}

Kind Builder::declared_result(const Instance& instance) {
    const syntax::Function& source = *instance.source;
    for (std::size_t index = 0; index < source.parameters.size(); ++index)
        if (!source.mark.text.empty() && source.parameters[index].name.text == source.mark.text)
            scope_.add({source.parameters[index].name, {instance.signature->arguments[index]}});
    if (!source.mark.text.empty())
        return marked_kind(source.mark);
    const LearnedKinds& learned = compilation_.inference.kinds_in(*instance.signature);
    const auto found = learned.find(source.name.place);
    return found != learned.end()
               ? found->second
               : compilation_.inference.plain_kind({source.name.place, instance.copy});
}

bytecode::Function Builder::function(Instance& instance) {
    const syntax::Function& source = *instance.source;
    instance_ = &instance;
    learned_ = &compilation_.inference.kinds_in(*instance.signature);
    function_.name = source.name.text;
    function_.place = source.name.place;
    if (source.parameters.size() > bytecode::max_operands) {
        reporter_.abandon(source.parameters[bytecode::max_operands].name.span(),
                          fmt::format("a function may have {} parameters", bytecode::max_operands));
    }
    for (std::size_t index = 0; index < source.parameters.size(); ++index) {
        const syntax::Storage& parameter = source.parameters[index];
        const auto descent = compilation_.enter_statement(parameter.name.place);
        Kind kind = instance.signature->arguments[index];
        if (kind.is(Sort::unknown) && !parameter.mark.text.empty() && !marked_sort(parameter))
            kind = marked_kind(parameter.mark);
        default_value(parameter); // Checked here in case no call leaves it out.
        if (scope_.find(parameter.name.text, scope_.size())) {
            reporter_.error(parameter.name.span(),
                            fmt::format("parameter `{}` is declared twice", parameter.name.text));
        }
        if (kind.is(Sort::string))
            compilation_.inference.contents().add(own_holder(parameter.name.place), holds::string);
        scope_.add(
            {parameter.name, kind.is_static()
                                 ? static_value(kind)
                                 : Value{kind, emit::local(add_local(parameter.name.text, kind)),
                                         own_holder(parameter.name.place)}});
    }
    function_.parameters = static_cast<std::uint32_t>(function_.locals.size());
    statements(source.body, function_.body);
    function_.result = instance.result.type();
    return std::move(function_);
}

std::optional<Sort> Builder::marked_sort(const syntax::Storage& parameter) const {
    if (parameter.is_array)
        return Sort::array;
    const std::string_view mark = parameter.mark.text;
    if ((mark != "array" && mark != "pool") || compilation_.find_own(mark) != nullptr)
        return std::nullopt;
    return mark == "array" ? Sort::array : Sort::pool;
}

std::uint32_t Builder::add_local(std::string_view name, Kind kind) {
    function_.locals.push_back({std::string(name), kind.type()});
    return static_cast<std::uint32_t>(function_.locals.size() - 1);
}

} // namespace afterglow::vm::check
