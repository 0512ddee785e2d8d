// What a user is told about a shader that is wrong, or past a limit.
#include "afterglow/render/shader_compiler.hpp"
#include "studio.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

render::ScriptNames rocks_script() {
    Layout layout{
        .arrays = {{"score"}, {"heat", 1, 4}, {.name = "target", .refers_to = 0}},
        .pools = {pool_of("rocks", 4, {"x", "y", "health"}), pool_of("notes", 4, {"pitch"})},
        .scenes = {"title"}};
    layout.place();
    return {std::make_shared<const Layout>(layout)};
}

/// The statements stand on line 3.
std::string messages_for_body(std::string_view statements) {
    return messages_for(
        {{"scene.glsl", fmt::format("#include <afterglow.glsl>\n"
                                    "void mainImage(out vec4 c, in vec2 p) {{\n{}\n}}",
                                    statements)}},
        rocks_script());
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0)
        all += text;
    return all;
}

TEST_CASE("an error has the user's file, line, column, source line and a hint") {
    CHECK(messages_for_body("c.r = game.scoer;") ==
          "scene.glsl:3:12: error: the script has no variable, array or constant `scoer`\n"
          " 3 | c.r = game.scoer;\n"
          "   |            ^^^^^\n"
          "   = hint: did you mean `score`?\n");
    CHECK_THAT(messages_for({{"scene.glsl", "#include \"parts/ship.glsl\"\n" + checking("true")},
                             {"parts/ship.glsl", "#include \"wing.glsl\""},
                             {"parts/wing.glsl", "/* é */ \\\nfloat wing = span;"}}),
               ContainsSubstring("parts/wing.glsl:2:14: error: `span` is not declared"));
}

TEST_CASE("each kind of mistake is named") {
    using Case = std::pair<const char*, const char*>;
    const auto [statements, expected] = GENERATE(values<Case>({
        {"float speed; c.r = sped;", "3:20: error: `sped` is not declared"},
        {"c.r = sd_circel(p, 1.);", "did you mean `sd_circle`?"},
        {"c.r = fill(p);", "3:7: error: no function `fill` takes these arguments"},
        {"c = p;", "cannot convert from"},
        {"c.r = 1. c.g = 1.;", "3:10: error: syntax error at `c`"},
        {"c = vec4(1;", "3:9: error: this `(` is never closed"},
        {"c.r = “1”;", "3:7: error: `“` cannot stand here"},
        {"game.score = 1.;", "cannot change the script's values"},
        {"c.r = game.heat;", "`heat` is an array"},
        {"c.r = game.heat[1, 2];", "takes one index"},
        {"c.r = game.target.x;", "copy `target.x` to a `var`"},
        {"c.r = float(game.heat[0] == '#');", "inline WALL = '#';"},
        {"c.r = game.rocks;", "`rocks` is a pool"},
        {"c.r = game.scene.titel;", "did you mean `title`?"},
        {"each(rock, r, p) {}", "did you mean `rocks`?"},
        {"each(rocks, r, p) c += r.helth;", "3:26: error: the pool `rocks` has no field `helth`"},
        {"each(rocks, r) {}", "wrong arguments"},
        {"each(rocks, r, 1.) {}", "must be a vec2"},
        {"each(notes, n, p) {}", "needs the fields x and y"},
        {"#include \"../secret.glsl\"", "3:10: error: `../secret.glsl` is outside"},
        {"#include \"absent.glsl\"", "3:10: error: there is no file"},
        {"#iChannel1 \"absent.glsl\"", "3:12: error: there is no file"},
        {"#defin X", "did you mean `define`?"},
        {"#if 1", "3:2: error: this condition has no `#endif`"},
        {"#error too slow", "#error too slow"},
    }));
    CHECK_THAT(messages_for_body(statements), ContainsSubstring(expected));
}

TEST_CASE("several errors are reported at once") {
    const std::string messages = messages_for_body("c.r = first;\nc.g = second;");
    CHECK_THAT(messages,
               ContainsSubstring("scene.glsl:3:7") && ContainsSubstring("scene.glsl:4:7"));
}

TEST_CASE("a function that calls itself or has no body is named") {
    const auto messages = [](const std::string& function) {
        return messages_for({{"scene.glsl", function + checking("f(1.) > 0.")}});
    };
    CHECK_THAT(messages("float f(float x) { return f(x); }"),
               ContainsSubstring("scene.glsl:1:7: error: `f` leads to a call of itself"));
    CHECK_THAT(messages("float f(float x);"), ContainsSubstring("1:7: error: `f` is called, but"));
}

TEST_CASE("the engine's names exist only with the include") {
    CHECK_THAT(messages_for({{"scene.glsl", checking("fill(0.) > 0.")}}),
               ContainsSubstring("it comes with #include <afterglow.glsl>"));
    CHECK_THAT(messages_for({{"scene.glsl", checking("game.score > 0.")}}, rocks_script()),
               ContainsSubstring("`game` is not declared"));
    CHECK_THAT(messages_for({{"scene.glsl", ""}}), ContainsSubstring("no function mainImage"));
}

TEST_CASE("a shader at a limit compiles, and one over it is refused") {
    const auto nested = [](std::size_t depth) {
        return "c.r = " + repeated("(", depth) + "p.x" + repeated(")", depth) + ";";
    };
    CHECK(messages_for_body(nested(190)).empty());
    CHECK_THAT(messages_for_body(nested(200)), ContainsSubstring("nested over 200 deep"));

    CHECK(messages_for_body("c = c" + repeated(" + c", 3990) + ";").empty());
    CHECK_THAT(messages_for_body("c = c" + repeated(" + c", 4001) + ";"),
               ContainsSubstring("more than 4000 operators"));

    CHECK(messages_for_body("float a[130000]; c.r = a[iFrame];").empty());
    CHECK_THAT(messages_for_body("float a[132000]; c.r = a[iFrame];"),
               ContainsSubstring("more than 131072 numbers"));

    std::string macros = "#define M0 x\n";
    std::string calls = "float f0(float x) { return x; }\n";
    for (int level = 1; level < 40; ++level) {
        macros += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
        calls += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}\n", level, level - 1);
    }
    CHECK_THAT(messages_for_body(macros + "M39"), ContainsSubstring("more than 2000000 tokens"));
    CHECK_THAT(messages_for({{"scene.glsl", calls + checking("f39(iTime) > 0.")}}),
               ContainsSubstring("over 2000000 tokens"));
    CHECK(!messages_for({{"scene.glsl", std::string(render::max_shader_file_bytes + 1, ' ')}})
               .empty());
}

} // namespace
} // namespace afterglow::test
