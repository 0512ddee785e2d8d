#include "check/usage.hpp"

#include "bytecode/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace afterglow::vm::check {
namespace {

std::string parameter_list(const std::vector<Parameter>& parameters) {
    std::string list;
    for (const Parameter& parameter : parameters) {
        list += (list.empty() ? "" : ", ") + parameter.name;
        if (parameter.fallback && !parameter.choices.empty()) {
            list += " = " + parameter.choices[0];
        } else if (parameter.fallback && std::isnan(*parameter.fallback)) {
            list += "?";
        } else if (parameter.fallback) {
            const bool color = parameter.name.ends_with("color") && *parameter.fallback >= 0;
            list += " = " + (color ? fmt::format("0x{:06x}", static_cast<int>(*parameter.fallback))
                                   : bytecode::number_text(*parameter.fallback));
        }
    }
    return list;
}

} // namespace

std::string usage(std::string_view name, const std::vector<Parameter>& parameters) {
    return fmt::format("{}({})", name, parameter_list(parameters));
}

std::string usage(const Builtin& builtin) {
    return builtin.is_value() ? std::string(builtin.name)
                              : fmt::format("{}({})", builtin.name, builtin.parameters);
}

std::string usage(const Function& function) {
    return function.is_value ? function.name : usage(function.name, function.parameters);
}

std::string usage(const Iterator& iterator) {
    std::string variables;
    for (std::size_t index = 0; index < iterator.items.size(); ++index) {
        variables += index == 0   ? "item"
                     : index == 1 ? ", other"
                                  : fmt::format(", item{}", index + 1);
    }
    if (!iterator.details.empty())
        variables += variables.empty() ? "details" : ", details";
    return fmt::format("for ({} in {})", variables, usage(iterator.name, iterator.parameters));
}

std::string usage(const Resolved& script, const Symbol& symbol, std::string_view between_forms) {
    std::string parts;
    switch (symbol.kind) {
    case SymbolKind::host_function:
        return usage(script.host.functions[symbol.index]);
    case SymbolKind::host_iterator:
        return usage(script.host.iterators[symbol.index]);
    case SymbolKind::function:
        for (const syntax::Storage& parameter : script.tree.functions[symbol.index].parameters) {
            parts += fmt::format("{}{}{}", parts.empty() ? "" : ", ", parameter.name.text,
                                 parameter.initial ? "?" : "");
        }
        return fmt::format("{}({})", symbol.name.text, parts);
    case SymbolKind::built_in:
        for (const Builtin& form : find_builtins(symbol.name.text))
            parts += (parts.empty() ? "" : std::string(between_forms)) + usage(form);
        return parts;
    default:
        return {};
    }
}

} // namespace afterglow::vm::check
