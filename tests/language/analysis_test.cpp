#include "running.hpp"

#include "afterglow/vm/analysis.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"
#include "support/process.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

using Names = std::vector<std::string>;
using vm::SymbolKind;

constexpr std::string_view pools = "pool rocks[4] { x, size } pool shots[4] { target: rocks }\n";

/// A script as an editor holds it, with `^` for the cursor.
class Editor {
public:
    explicit Editor(std::string text, std::map<std::string, std::string> files = {})
        : cursor_(locate("game.glow", text, text.find('^'))),
          analysis_(files_with(text.erase(text.find('^'), 1), std::move(files)), "game.glow",
                    test_host()) {}

    const vm::Analysis& analysis() const { return analysis_; }
    std::string errors() const { return describe(analysis_.diagnostics()); }
    vm::SymbolInfo symbol() const {
        return analysis_.symbol_at(cursor_).value_or(vm::SymbolInfo{});
    }

    Names references() const {
        Names places;
        for (const Location& place : analysis_.references(cursor_))
            places.push_back(fmt::format("{}:{}:{}", place.file, place.line, place.column));
        return places;
    }

    /// Those of the kinds from `first` on.
    Names completions(SymbolKind first = SymbolKind::unknown) const {
        Names names;
        for (const vm::SymbolInfo& symbol : analysis_.completions(cursor_))
            if (symbol.kind >= first)
                names.push_back(symbol.name);
        return names;
    }

private:
    static GameFiles files_with(std::string text, std::map<std::string, std::string> files) {
        files["game.glow"] = std::move(text);
        return GameFiles(std::move(files));
    }

    Location cursor_;
    vm::Analysis analysis_;
};

Editor with_pools(std::string_view text) {
    return Editor(fmt::format("{}{}", pools, text));
}

} // namespace

TEST_CASE("a symbol has its kind, type and definition, whatever is wrong around it") {
    const Editor editor = with_pools(R"(fn largest() {
    let best = 0;
    let broken = 1 +;
    for (rock in rocks) if (rock.size > be^st.size + missing) best = rock;
})");
    CHECK_THAT(editor.errors(), ContainsSubstring("expected a value"));
    CHECK_THAT(editor.errors(), ContainsSubstring("unknown name `missing`"));
    CHECK(editor.analysis().diagnostics().error_count() == 2);
    const vm::SymbolInfo best = editor.symbol();
    CHECK(best.name == "best");
    CHECK(best.kind == SymbolKind::local);
    CHECK(best.type == "an item of `rocks`");
    CHECK(best.definition.line == 3);
    CHECK(best.definition.column == 9);
}

TEST_CASE("each kind of symbol says what it holds or how it is called") {
    const auto [text, kind, type] = GENERATE(table<std::string, SymbolKind, std::string>({
        {"var name; name = \"Ada\"; print(\"é\", name^", SymbolKind::variable, "a string"},
        {"for (s in shots) s.^target.x = ;", SymbolKind::field, "an item of `rocks`"},
        {"fn hit(^a) { } hit(spawn(shots)); )", SymbolKind::parameter, "an item of `shots`"},
        {"fn hit(a, b = 1) { } h^it();", SymbolKind::function, "hit(a, b?)"},
        {"at^an(1, 2, 3);", SymbolKind::built_in, "atan(x) or atan(y, x)"},
        {"sca^led(", SymbolKind::host_function, "scaled(value, factor = 2)"},
        {"sound zap = synth { frq = 1 }; print(^zap);", SymbolKind::asset, "sound"},
        {"inline ^N = 3; /* never closed", SymbolKind::global_inline, "a number"},
        {"print(^missing);", SymbolKind::unknown, ""},
    }));
    INFO(text);
    const Editor editor = with_pools(text);
    CHECK(editor.analysis().diagnostics().has_errors());
    CHECK(editor.symbol().kind == kind);
    CHECK(editor.symbol().type == type);
}

TEST_CASE("a file with more syntax errors than are shown still answers") {
    std::string text;
    for (int line = 0; line < 80; ++line)
        text += "x = @;\n";
    const Editor editor = with_pools(text + "for (r in rocks) r.^");
    CHECK_THAT(editor.errors(), ContainsSubstring("stopped after 50 errors"));
    CHECK(editor.completions() == Names{"x", "size"});
}

TEST_CASE("references cross imports and broken statements, and pass over what hides the name") {
    const Editor editor("import \"hud.glow\";\nvar sc^ore;\nscore += ;\n{ let score; score++; }",
                        {{"hud.glow", "print(\"{score}\", nothing);"}});
    CHECK(editor.references() == Names{"game.glow:2:5", "game.glow:3:1", "hud.glow:1:9"});
}

TEST_CASE("the references of a field are those of its own pool") {
    const Editor editor("pool a[1] { ^x } pool b[1] { x }\n"
                        "fn f(p) { p.x = 1; }\n"
                        "for (p in b) p.x = 1;\n"
                        "f(spawn(a)); ?");
    CHECK(editor.references() == Names{"game.glow:1:13", "game.glow:2:13"});
}

TEST_CASE("an outline lists what one file declares, in order") {
    const Editor editor("^import \"gone.glow\"; import \"other.glow\";\n"
                        "fn f(a) { let b = ; }\nscene play { }\npool p[2] { x } var v;",
                        {{"other.glow", "var elsewhere;"}});
    CHECK(editor.analysis().diagnostics().error_count() == 1);
    Names names;
    for (const vm::SymbolInfo& symbol : editor.analysis().outline("game.glow"))
        names.push_back(symbol.name);
    CHECK(names == Names{"f", "play", "p", "x", "v"});
}

TEST_CASE("after a dot, the completions are the fields") {
    const std::string text = GENERATE(
        "for (r in rocks) r.^", "for (r in rocks) { r.^ }", "for (r in rocks) { r.si^\n}",
        "for (r in rocks) { if (r.^) { } }", "for (r in rocks) print(r.^x);",
        "for (s in shots) { let a = 1 + s.target.^", "array kept[2]: rocks; kept[tick % 2].^",
        "fn unused(r: rocks) { r.^ }", "fn f(r) { return r.^; } f(spawn(rocks));",
        "let best; best.^; for (r in rocks) best = r;", "for (r in rocks) { if (r.^\n r.x = 1; }",
        "fn f( { } var : ; for (r in rocks) sequence (r) { wait r.^");
    INFO(text);
    CHECK(with_pools(text).completions() == Names{"x", "size"});
}

TEST_CASE("a loop's details have fields too, and a number has none") {
    CHECK(with_pools("for (a, b, hit in pairs(rocks, rocks)) hit.^").completions() == Names{"gap"});
    CHECK(with_pools("var n; n.^").completions().empty());
}

TEST_CASE("the completions elsewhere are the names in sight, the nearest first") {
    const auto [text, locals] = GENERATE(table<std::string, Names>({
        {"let a; fn f(b) { let c; { let d; } if (c) { let e; ^ let g; } }", {"e", "c", "b"}},
        {"let a; fn f(b) { } start { let c; } ^", {"a"}},
        {"let a; scene s { let b; start { let c; ^ } }", {"c"}},
        {"let a; for (let a = 0; a < 3; a++) for (r in rocks) r.x = ^", {"r", "a"}},
        {"for (r in rocks) r.x = 1; for (let i; ; ) { } if (tick) let b; ^", {}},
        {"fn f(a) { let b; print(^", {"b", "a"}},
    }));
    INFO(text);
    const Editor editor = with_pools(text);
    CHECK(editor.completions(SymbolKind::parameter) == locals);
    for (const std::string name : {"rocks", "sin", "say", "SAW"})
        CHECK(std::ranges::count(editor.completions(), name) == 1);
}

TEST_CASE("a script that is cut off anywhere has the errors of `compile`, and still answers") {
    for (const std::filesystem::path& script : language_scripts()) {
        const std::string whole = contents_of(script);
        for (const std::size_t length : {whole.size() / 3, whole.size() * 2 / 3}) {
            const std::string text = "var first;" + whole.substr(0, length);
            if (text.find('^') != std::string::npos)
                continue; // That would be taken for the cursor.
            INFO(text);
            const Editor editor("var fi^rst;" + whole.substr(0, length));
            CHECK(editor.errors() == describe(compile_text(text).diagnostics));
            CHECK(editor.symbol().name == "first");
        }
    }
}

} // namespace afterglow::test
