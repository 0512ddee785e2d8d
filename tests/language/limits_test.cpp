#include "running.hpp"

#include "support/catch.hpp"

#include <fmt/core.h>

#include <functional>

namespace afterglow::test {
namespace {

/// `pattern` for each number from 0, where `{0}` is that number and `{1}` the next.
std::string repeated(std::string_view pattern, int count) {
    std::string text;
    for (int index = 0; index < count; ++index)
        text += fmt::format(fmt::runtime(pattern), index, index + 1);
    return text;
}

std::string errors_of(std::string script) {
    return describe(compile_text(std::move(script)).diagnostics);
}

struct Limit {
    std::string_view refusal;
    int most;
    std::function<std::string(int)> script;
};

} // namespace

TEST_CASE("a script at a limit compiles and is stored, and one over it is refused") {
    const std::vector<Limit> limits = {
        {"nested too deeply", 200, [](int n) { return repeated("{{", n) + repeated("}}", n); }},
        {"nested too deeply", 199,
         [](int n) { return "var x; x = " + repeated("(", n) + "x" + repeated(")", n) + ";"; }},
        {"nested too deeply", 198,
         [](int n) { return "var x; sequence {" + repeated("if (x)", n) + "wait 1; wait 1; }"; }},
        {"too long", 479, [](int n) { return "var x; x = 1" + repeated("*x", n) + ";"; }},
        {"nested too deeply", 239,
         [](int n) {
             return "var a0;" + repeated("inline a{1} = -a{0};", n) + fmt::format("a0 = a{};", n);
         }},
        {"255 characters", 255, [](int n) { return "var " + repeated("a", n) + ";"; }},
        {"64 parameters", 64, [](int n) { return "fn f(" + repeated("a{0},", n) + ") {}"; }},
        {"64 values", 64, [](int n) { return "print(" + repeated("{0},", n) + ");"; }},
        {"1024 pools", 1024, [](int n) { return repeated("pool p{0}[1] {{ x }}", n); }},
        {"1024 fields", 1024, [](int n) { return "pool p[1] {" + repeated("f{0},", n) + "}"; }},
        {"limit of 4000000", 4'000'000, [](int n) { return fmt::format("pool p[{}] {{ x }}", n); }},
        {"60000000 cells", 59, [](int n) { return repeated("array a{0}[1000, 1000];", n); }},
        {"from 1 to 1000", 1000, [](int n) { return fmt::format("game {{ rate = {} }}", n); }},
    };
    for (const Limit& limit : limits) {
        INFO(limit.script(2));
        const auto program = program_of(limit.script(limit.most));
        CHECK_NOTHROW(vm::decode(vm::encode(*program, test_host()), test_host()));
        CHECK_THAT(errors_of(limit.script(limit.most + 1)),
                   ContainsSubstring(std::string(limit.refusal)));
    }
}

TEST_CASE("imports may be 64 deep") {
    const int depth = GENERATE(64, 65);
    std::map<std::string, std::string> scripts = {{fmt::format("{}.glow", depth), ""}};
    for (int index = 0; index < depth; ++index)
        scripts[fmt::format("{}.glow", index)] = fmt::format("import \"{}.glow\";", index + 1);
    Diagnostics diagnostics;
    CHECK((vm::compile(GameFiles(scripts), "0.glow", {}, diagnostics) != nullptr) == (depth == 64));
}

TEST_CASE("a source may have 16 MB") {
    const std::string comment = "//" + std::string((16 << 20) - 2, 'x');
    CHECK(errors_of(comment).empty());
    CHECK(!errors_of(comment + 'x').empty());
}

TEST_CASE("what is far too deep is refused, and does not overflow the stack") {
    for (const std::string_view opening :
         {"(", "{{", "-", "f(", "a[", "if (1) ", "1 ? 1 : ", "a."}) {
        INFO(opening);
        CHECK(!errors_of(repeated(opening, 20'000)).empty());
    }
    CHECK_THAT(errors_of(repeated("inline a{0} = a{1};", 5'000) + "inline a5000 = 1;"),
               ContainsSubstring("nested too deeply"));
    CHECK_THAT(errors_of(repeated("x{0};", 1'000)), ContainsSubstring("stopped after 50 errors"));
}

TEST_CASE("inlines that double at each step are refused") {
    CHECK_THAT(errors_of("var a0;" + repeated("inline a{1} = a{0} + a{0};", 60) + "a0 = a60;"),
               ContainsSubstring("grows past 4000000 operations"));
}

TEST_CASE("a classic script may define an inline anew under a long chain, but not without end") {
    const auto errors_after = [](int rounds) {
        const std::string script = "inline a0 = 0;" + repeated("inline a{1} = a{0} + 1;", 3'000) +
                                   repeated("inline a0 = {1}; x = a3000;", rounds);
        Diagnostics diagnostics;
        vm::compile(GameFiles(std::map<std::string, std::string>{{"game.source", script}}),
                    "game.source", {}, diagnostics);
        return describe(diagnostics);
    };
    CHECK(errors_after(3).empty());
    CHECK_THAT(errors_after(500), ContainsSubstring("grows past 4000000 operations"));
}

TEST_CASE("any number of locals may turn out to hold items") {
    CHECK(errors_of(
              "pool p[1] { x }" +
              repeated("fn f{0}() {{ let a; for (b in p) if (!a || a.x) a = b; }} f{0}();", 500))
              .empty());
}

TEST_CASE("long chains of calls, constants and else-ifs compile") {
    CHECK(run_program(program_of(repeated("fn f{0}(x) {{ return f{1}(x + 1); }}", 3'000) +
                                 "fn f3000(x) { return x; } print(f0(0));"))
              .output == "3000\n");
    CHECK(run_program(program_of("inline a0 = 0;" + repeated("inline a{1} = a{0} + 1;", 3'000) +
                                 "print(a3000);"))
              .output == "3000\n");
    CHECK(run_program(program_of("var x = 2999;" +
                                 repeated("if (x == {0}) print({1}); else ", 3'000) + ";"))
              .output == "3000\n");
}

} // namespace afterglow::test
