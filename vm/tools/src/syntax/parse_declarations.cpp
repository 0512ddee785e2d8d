#include "syntax/grammar.hpp"

#include <fmt/core.h>

namespace afterglow::vm::syntax {
namespace {

const AssetKind* asset_kind_ahead(const TokenReader& in) {
    for (const AssetKind& kind : in.reading.host.asset_kinds)
        if (!in.tree.classic && in.at(kind.keyword) &&
            (kind.single ? in.peek(1).is("{") : in.peek(1).kind == TokenKind::word))
            return &kind;
    return nullptr;
}

/// An expression, or a list of these in braces.
Expression parse_declared_value(TokenReader& in, bool plain_strings) {
    if (plain_strings && in.peek().kind == TokenKind::string)
        return parse_plain_string(in, true);
    if (!in.at("{"))
        return parse_expression(in);
    const Nested nested(in);
    const Place first = in.take().place;
    Expression list{.kind = ExpressionKind::list};
    in.separated("}", [&] { list.operands.push_back(parse_declared_value(in, plain_strings)); });
    return finish(in, std::move(list), first);
}

void parse_properties(TokenReader& in, std::vector<Definition>& into) {
    in.take();
    in.separated("}", [&] {
        const Name property = in.name("the name of a property");
        in.expect("=", "after the property's name");
        into.push_back({property, parse_declared_value(in, true)});
    });
}

void parse_section_entry(TokenReader& in, Section& section) {
    if (!in.tree.classic && in.at("start") && in.peek(1).is("{")) {
        Statement start{.kind = StatementKind::block, .place = in.take().place};
        start.blocks.push_back(parse_block(in));
        in.end_region(start.place, true);
        section.starts.push_back(std::move(start));
    } else {
        parse_statement(in, section.tick);
    }
}

void parse_import(TokenReader& in) {
    in.take();
    const Expression file = parse_plain_string(in, false);
    in.end_statement();
    if (in.reading.import_depth >= max_import_depth)
        in.reporter.abandon(file.span, fmt::format("imports may be {} deep", max_import_depth));
    ++in.reading.import_depth;
    try {
        read_script(in.reading, name_beside(in.script, in.tree.text_of(file)));
    } catch (const Error& error) {
        // Without the file, every name that it declares would be reported too.
        const Diagnostic& cause = error.diagnostic();
        const std::string& named = cause.location.file;
        in.reporter.last_error(
            file.span, named.empty() ? cause.message : named + ": " + cause.message, cause.hint);
    }
    --in.reading.import_depth;
}

void parse_array(TokenReader& in, Lifetime lifetime) {
    Storage array{.name = in.name("a name for the array"), .lifetime = lifetime, .is_array = true};
    in.expect("[", "and a size after the array's name");
    in.separated("]", [&] { array.size.push_back(parse_expression(in)); });
    if (in.at("["))
        in.fail_expecting("`;`", "a grid is declared as `array name[width, height];`");
    array.mark = in.optional_mark();
    if (in.accept("=")) {
        if (in.peek().kind == TokenKind::string) {
            Expression rows{.kind = ExpressionKind::rows};
            const Place first = in.peek().place;
            while (in.peek().kind == TokenKind::string)
                rows.operands.push_back(parse_plain_string(in, false));
            array.initial = finish(in, std::move(rows), first);
        } else if (in.at("{")) {
            array.initial = parse_declared_value(in, false);
        } else {
            in.fail_expecting("`{ a, b, … }` or rows of characters in quotes");
        }
    }
    in.tree.storage.push_back(std::move(array));
}

void parse_pool(TokenReader& in, Lifetime lifetime) {
    Pool pool{.name = in.name("a name for the pool"), .lifetime = lifetime};
    in.expect("[", "and the most items that the pool may hold");
    pool.capacity = parse_expression(in);
    in.expect("]", "after the pool's size");
    in.expect("{", "and the pool's fields");
    in.separated("}", [&] { pool.fields.push_back(parse_variable(in, "a name for the field")); });
    in.tree.pools.push_back(std::move(pool));
}

void parse_storage(TokenReader& in, Lifetime lifetime) {
    if (in.accept("pool")) {
        parse_pool(in, lifetime);
        return;
    }
    const bool is_array = in.accept("array");
    if (!is_array && !in.accept("var"))
        in.fail_expecting("`var`, `array` or `pool`");
    do {
        if (is_array) {
            parse_array(in, lifetime);
        } else {
            in.tree.storage.push_back(parse_variable(in, "a name for the variable"));
            in.tree.storage.back().lifetime = lifetime;
        }
    } while (in.accept(","));
    if (!is_array || !in.previous().is("}"))
        in.end_statement();
}

void parse_function(TokenReader& in) {
    Function function{.name = in.name("a name for the function")};
    in.expect("(", "after the function's name");
    in.separated(")", [&] {
        if (in.peek(1).kind == TokenKind::word)
            refuse_foreign_statement(in);
        Storage parameter{.name = in.name("a name for the parameter")};
        parameter.is_array = in.accept("[");
        if (parameter.is_array) {
            in.accept(",");
            in.expect("]", "after `[`: the array brings its own size");
        }
        parameter.mark = in.optional_mark();
        if (in.accept("="))
            parameter.initial = parse_expression(in);
        else if (!function.parameters.empty() && function.parameters.back().initial)
            in.reporter.error(parameter.name.span(), "this parameter needs a default value",
                              "those that have one come last");
        function.parameters.push_back(std::move(parameter));
    });
    function.mark = in.optional_mark();
    function.body = parse_block(in);
    in.end_region(function.name.place, true);
    in.tree.functions.push_back(std::move(function));
}

void parse_scene(TokenReader& in) {
    Section scene{.name = in.name("a name for the scene")};
    in.braced(scene.tick, [&] { parse_section_entry(in, scene); });
    in.end_region(scene.name.place, true);
    in.tree.scenes.push_back(std::move(scene));
}

void parse_asset(TokenReader& in, const AssetKind& kind) {
    Asset asset{.keyword = in.name("a keyword"), .script = std::string(in.script)};
    if (!kind.single) {
        asset.name = in.name("a name");
        in.expect("=", fmt::format("after the {}'s name", kind.keyword));
        if (in.peek().kind == TokenKind::string)
            asset.file = parse_plain_string(in, true);
        else
            asset.form = in.name("a file's name in quotes");
    }
    if (in.at("{"))
        parse_properties(in, asset.properties);
    else
        in.end_statement();
    in.tree.assets.push_back(std::move(asset));
}

void parse_declaration(TokenReader& in) {
    if (in.at("import"))
        parse_import(in);
    else if (in.accept("game"))
        parse_properties(in, in.tree.settings);
    else if (in.accept("fn"))
        parse_function(in);
    else if (in.accept("scene"))
        parse_scene(in);
    else if (in.accept("keep"))
        parse_storage(in, Lifetime::keep);
    else if (in.accept("save"))
        parse_storage(in, Lifetime::save);
    else if (const AssetKind* kind = asset_kind_ahead(in))
        parse_asset(in, *kind);
    else
        parse_storage(in, Lifetime::scene);
}

void parse_top_level_entry(TokenReader& in) {
    if (in.at("}"))
        in.fail(in.peek().span(), "this `}` closes nothing");
    if (in.at("inline") && !in.tree.classic)
        in.tree.inlines.push_back(parse_definition(in));
    else if (in.at("start") || !at_declaration(in))
        parse_section_entry(in, in.tree.top);
    else
        parse_declaration(in);
}

} // namespace

bool at_declaration(const TokenReader& in) {
    if (in.tree.classic || in.peek().kind != TokenKind::word)
        return false;
    if (in.peek(1).kind == TokenKind::string)
        return in.at("import");
    if (in.peek(1).is("{"))
        return in.at("game") || in.at("start") || asset_kind_ahead(in) != nullptr;
    return in.at("var") || in.at("fn") ||
           (in.peek(1).kind == TokenKind::word &&
            (in.at("array") || in.at("pool") || in.at("keep") || in.at("save") || in.at("scene") ||
             asset_kind_ahead(in) != nullptr));
}

Storage parse_variable(TokenReader& in, std::string_view what) {
    Storage storage{.name = in.name(what), .mark = in.optional_mark()};
    if (in.at("["))
        in.fail_expecting("`=` or the next name", "an array is declared as `array name[size];`");
    if (in.accept("="))
        storage.initial = parse_expression(in);
    return storage;
}

Definition parse_definition(TokenReader& in) {
    in.take();
    Definition definition{in.name("a name after `inline`")};
    if (in.at("("))
        in.fail_expecting("`=`", "an `inline` takes no parameters: write a `fn`");
    in.expect("=", "after the name");
    definition.value = parse_expression(in);
    in.end_statement();
    return definition;
}

void parse_file(TokenReader& in) {
    while (!in.at_end())
        in.recovering(
            in.tree.top.tick, [&] { parse_top_level_entry(in); });
}

} // namespace afterglow::vm::syntax
