#include "syntax/limits.hpp"
#include "syntax/parser.hpp"

#include <fmt/core.h>

namespace afterglow::vm::syntax {

const AssetKind* Parser::asset_kind_ahead() const {
    for (const AssetKind& kind : reading_.host.asset_kinds)
        if (!tree_.classic && at(kind.keyword) &&
            (kind.single ? peek(1).is("{") : peek(1).kind == TokenKind::word))
            return &kind;
    return nullptr;
}

bool Parser::at_declaration() const {
    if (tree_.classic || peek().kind != TokenKind::word)
        return false;
    if (peek(1).kind == TokenKind::string)
        return at("import");
    if (peek(1).is("{"))
        return at("game") || at("start") || asset_kind_ahead() != nullptr;
    return at("var") || at("fn") ||
           (peek(1).kind == TokenKind::word &&
            (at("array") || at("pool") || at("keep") || at("save") || at("scene") ||
             asset_kind_ahead() != nullptr));
}

void Parser::declaration() {
    if (at("import"))
        import();
    else if (accept("game"))
        properties(tree_.settings);
    else if (accept("fn"))
        function();
    else if (accept("scene"))
        scene();
    else if (accept("keep"))
        storage(Lifetime::keep);
    else if (accept("save"))
        storage(Lifetime::save);
    else if (const AssetKind* kind = asset_kind_ahead())
        asset(*kind);
    else
        storage(Lifetime::scene);
}

void Parser::section_entry(Section& section) {
    if (!tree_.classic && at("start") && peek(1).is("{")) {
        Statement start{.kind = StatementKind::block, .place = take().place};
        start.blocks.push_back(block());
        end_region(start.place, true);
        section.starts.push_back(std::move(start));
    } else {
        statement(section.tick);
    }
}

void Parser::import() {
    take();
    const Expression file = plain_string(false);
    end_statement();
    if (reading_.import_depth >= max_import_depth)
        reporter_.abandon(file.span, fmt::format("imports may be {} deep", max_import_depth));
    ++reading_.import_depth;
    try {
        read_script(reading_, name_beside(script_, tree_.text_of(file)));
    } catch (const Error& error) {
        // Without the file, every name that it declares would be reported too.
        const Diagnostic& cause = error.diagnostic();
        const std::string& named = cause.location.file;
        reporter_.last_error(
            file.span, named.empty() ? cause.message : named + ": " + cause.message, cause.hint);
    }
    --reading_.import_depth;
}

Storage Parser::variable(std::string_view what) {
    Storage storage{.name = name(what), .mark = optional_mark()};
    if (at("["))
        fail_expecting("`=` or the next name", "an array is declared as `array name[size];`");
    if (accept("="))
        storage.initial = expression();
    return storage;
}

void Parser::storage(Lifetime lifetime) {
    if (accept("pool")) {
        pool(lifetime);
        return;
    }
    const bool is_array = accept("array");
    if (!is_array && !accept("var"))
        fail_expecting("`var`, `array` or `pool`");
    do {
        if (is_array) {
            array(lifetime);
        } else {
            tree_.storage.push_back(variable("a name for the variable"));
            tree_.storage.back().lifetime = lifetime;
        }
    } while (accept(","));
    if (!is_array || !tokens_[next_ - 1].is("}"))
        end_statement();
}

void Parser::array(Lifetime lifetime) {
    Storage array{.name = name("a name for the array"), .lifetime = lifetime, .is_array = true};
    expect("[", "and a size after the array's name");
    separated("]", [&] { array.size.push_back(expression()); });
    if (at("["))
        fail_expecting("`;`", "a grid is declared as `array name[width, height];`");
    array.mark = optional_mark();
    if (accept("=")) {
        if (peek().kind == TokenKind::string) {
            Expression rows{.kind = ExpressionKind::rows};
            const Place first = peek().place;
            while (peek().kind == TokenKind::string)
                rows.operands.push_back(plain_string(false));
            array.initial = finish(std::move(rows), first);
        } else if (at("{")) {
            array.initial = declared_value(false);
        } else {
            fail_expecting("`{ a, b, … }` or rows of characters in quotes");
        }
    }
    tree_.storage.push_back(std::move(array));
}

void Parser::pool(Lifetime lifetime) {
    Pool pool{.name = name("a name for the pool"), .lifetime = lifetime};
    expect("[", "and the most items that the pool may hold");
    pool.capacity = expression();
    expect("]", "after the pool's size");
    expect("{", "and the pool's fields");
    separated("}", [&] { pool.fields.push_back(variable("a name for the field")); });
    tree_.pools.push_back(std::move(pool));
}

void Parser::function() {
    Function function{.name = name("a name for the function")};
    expect("(", "after the function's name");
    separated(")", [&] {
        if (peek(1).kind == TokenKind::word)
            refuse_foreign_statement();
        Storage parameter{.name = name("a name for the parameter")};
        parameter.is_array = accept("[");
        if (parameter.is_array) {
            accept(",");
            expect("]", "after `[`: the array brings its own size");
        }
        parameter.mark = optional_mark();
        if (accept("="))
            parameter.initial = expression();
        else if (!function.parameters.empty() && function.parameters.back().initial)
            reporter_.error(parameter.name.span(), "this parameter needs a default value",
                            "those that have one come last");
        function.parameters.push_back(std::move(parameter));
    });
    function.mark = optional_mark();
    function.body = block();
    end_region(function.name.place, true);
    tree_.functions.push_back(std::move(function));
}

void Parser::scene() {
    Section scene{.name = name("a name for the scene")};
    braced(scene.tick, [&] { section_entry(scene); });
    end_region(scene.name.place, true);
    tree_.scenes.push_back(std::move(scene));
}

void Parser::asset(const AssetKind& kind) {
    Asset asset{.keyword = name("a keyword"), .script = std::string(script_)};
    if (!kind.single) {
        asset.name = name("a name");
        expect("=", fmt::format("after the {}'s name", kind.keyword));
        if (peek().kind == TokenKind::string)
            asset.file = plain_string(true);
        else
            asset.form = name("a file's name in quotes");
    }
    if (at("{"))
        properties(asset.properties);
    else
        end_statement();
    tree_.assets.push_back(std::move(asset));
}

Definition Parser::definition() {
    take();
    Definition definition{name("a name after `inline`")};
    if (at("("))
        fail_expecting("`=`", "an `inline` takes no parameters: write a `fn`");
    expect("=", "after the name");
    definition.value = expression();
    end_statement();
    return definition;
}

void Parser::properties(std::vector<Definition>& into) {
    take();
    separated("}", [&] {
        const Name property = name("the name of a property");
        expect("=", "after the property's name");
        into.push_back({property, declared_value(true)});
    });
}

Expression Parser::declared_value(bool plain_strings) {
    if (plain_strings && peek().kind == TokenKind::string)
        return plain_string(true);
    if (!at("{"))
        return expression();
    const Nested nested(*this);
    const Place first = take().place;
    Expression list{.kind = ExpressionKind::list};
    separated("}", [&] { list.operands.push_back(declared_value(plain_strings)); });
    return finish(std::move(list), first);
}

} // namespace afterglow::vm::syntax
