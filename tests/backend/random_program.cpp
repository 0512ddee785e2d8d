// The grammar is a table of patterns, in which `$` and a letter stand for a part to fill in.
#include "backend/random_program.hpp"

#include "afterglow/core/random.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace afterglow::test {
namespace {

struct Pattern {
    int weight;
    std::string_view text;
};
using Patterns = std::initializer_list<Pattern>;

// $e expression, $t test, $c cell, $i index, $k constant, $w whole number, $a array, $n counter,
// $l local, $m item, $s statements, $f call. $N, $L and $M declare a counter, a local and an item,
// which last to the end of the pattern, and $0 to $2 repeat the names declared last. $y is a turn
// that is independent of the others, $I a loop in it, and $P a statement in that. $v is an
// expression and $V a statement that cannot leave their loop or call out.
const Patterns whole_numbers = {{4, "0"}, {5, "1"}, {3, "2"},  {2, "3"},    {1, "5"},
                                {1, "7"}, {1, "8"}, {1, "12"}, {1, "(-1)"}, {1, "(-3)"}};
const Patterns constants = {{40, "$w"},     {6, "0.5"},  {4, "0.1"},      {3, "(-2.75)"},
                            {2, "(-0)"},    {2, "100"},  {1, "16777215"}, {1, "(-16777216)"},
                            {1, "8388607"}, {1, "1e30"}, {1, "2e-38"},    {1, "(1 / 0)"},
                            {1, "(0 / 0)"}};
const Patterns arrays = {{3, "a"}, {2, "b"}, {2, "c"}};
const Patterns indexes = {{30, "$n"},
                          {5, "$n + 1"},
                          {3, "$n + 9"},
                          {1, "$n - 1"},
                          {8, "abs($w)"},
                          {3, "($n + $w) % 40"},
                          {2, "$n + $n"},
                          {2, "$n + g0"},
                          {2, "clamp($n + $w, 0, 39)"},
                          {2, "floor($n / 3)"},
                          {2, "$n * 0.5"},
                          {1, "40 - $n"},
                          {2, "($n == 0 ? 20 : $n - 1)"},
                          {2, "abs($e) % 32"},
                          {1, "floor($e) % 40"},
                          {1, "$n % 5 * 8 + $w % 8"},
                          {2, "($n + $w) % 32"},
                          {1, "($n - 1) % 20"},
                          {2, "$n * 2 + abs($w)"},
                          {1, "($n + 3) % (g0 + 30)"},
                          {1, "max($n - 2, g0)"},
                          {1, "min($n + g0, g2)"},
                          {1, "($n > 9 ? $n - 10 : $n + 30)"},
                          {1, "$n * 8 % 32 + $n"},
                          {1, "$l"}};
const Patterns cells = {{6, "g1"},
                        {3, "g2"},
                        {20, "$a[$i]"},
                        {2, "grid[$n % 20, abs($w) % 4]"},
                        {2, "grid[$n, ($n + 1) % 4]"},
                        {3, "wide[$n, $n]"},
                        {1, "wide[$n, $n + 1]"},
                        {8, "$m.x"},
                        {6, "$m.y"},
                        {4, "$m.v"}};
const Patterns leaves = {{8, "$c"}, {5, "$k"}, {4, "$n"}, {4, "$l"}};
const Patterns expressions = {{90, "$x"},
                              {16, "($e + $e)"},
                              {10, "($e - $e)"},
                              {10, "($e * $e)"},
                              {4, "($e / $e)"},
                              {3, "($e % $e)"},
                              {4, "($n * $w + $w)"},
                              {3, "(($n - $w) % $w)"},
                              {2, "floor($n / $w)"},
                              {2, "(-$e)"},
                              {5, "($t ? $e : $e)"},
                              {4, "($t)"},
                              {3, "min($e, $e)"},
                              {3, "max($e, $e)"},
                              {2, "abs($e)"},
                              {3, "floor($e)"},
                              {1, "ceil($e)"},
                              {1, "round($e)"},
                              {1, "fract($e)"},
                              {1, "sign($e)"},
                              {1, "sqrt($e)"},
                              {1, "clamp($e, $k, $k)"},
                              {1, "mix($e, $e, 0.25)"},
                              {1, "smoothstep(0, $e, $e)"},
                              {1, "length($e, $e)"},
                              {1, "sin($e)"},
                              {1, "cos($e)"},
                              {1, "atan($e, $e)"},
                              {1, "pow($e, $e)"},
                              {1, "$u($e)"},
                              {1, "noise($e, $e)"},
                              {1, "noise($e, $e, $e)"},
                              {2, "random(-1, $k)"},
                              {1, "count(p)"},
                              {1, "level()"},
                              {1, "tick"},
                              {4, "$f"}};
const Patterns rare_functions = {{1, "tan"}, {1, "asin"}, {1, "acos"}, {1, "atan"},
                                 {1, "exp"}, {1, "exp2"}, {1, "log"},  {1, "log2"}};
const Patterns tests = {{6, "$e < $e"},  {4, "$e >= $k"}, {3, "$e > $e"},     {2, "$e <= $e"},
                        {3, "$e == $w"}, {2, "$e != $e"}, {3, "$n % 3 == 0"}, {3, "$n > $w"},
                        {2, "$n == 13"}, {1, "$n <= g0"}, {3, "($t && $t)"},  {2, "($t || $t)"},
                        {1, "!($t)"},    {1, "$e"},       {1, "alive($m)"},   {1, "$m != $m"},
                        {1, "$f"}};
const Patterns simple_statements = {{1, "{ let $N = $C; b[$0 + 1] = b[$0] * 0.5 + $e; }"},
                                    {1, "{ let $N = $C; a[$0 + 1] = a[$0]; }"},
                                    {1, "if ($t) b[39 + abs($w)] += 1;"},
                                    {20, "$c = $e;"},
                                    {10, "$c += $e;"},
                                    {3, "$c *= $e;"},
                                    {5, "$l = $e;"},
                                    {5, "$l += $e;"},
                                    {2, "$l -= $e;"},
                                    {5, "$l += 1;"},
                                    {3, "g1 += $w;"},
                                    {2, "$l = min($l, $e);"},
                                    {1, "g0 = $w;"},
                                    {3, "remove($m);"},
                                    {1, "note($e);"},
                                    {1, "$f;"},
                                    {1, "if ($t) spawn(p).y = $e;"},
                                    {1, "if ($t) { $c = scribble($a); }"},
                                    {1, "if ($t) $m.t = spawn(q);"},
                                    {1, "if (alive($m.t)) { $0.t.x += $e; }"},
                                    {1, "if ($t) { chosen = $m; }"},
                                    {3, "if ($t) $j"}};
const Patterns statements = {{40, "$z"},
                             {12, "if ($t) {\n$s}"},
                             {6, "if ($t) {\n$s} else {\n$s}"},
                             {2, "if ($t) {\n$s} else if ($t) {\n$s} else {\n$s}"},
                             {8, "{ let $L = $E;\n$s}"},
                             {7, "$o"}};
const Patterns loops = {
    {12, "for (let $N = 0; $0 < $b; $0 += 1) {\n$s}"},
    {3, "for (let $N = 1; $0 <= $b; $0++) {\n$s}"},
    {5, "for (let $N = $b; $0 >= 0; $0 -= 1) {\n$s}"},
    {2, "for (let $N = $E; $0 < $b; $0 += 1) {\n$s}"},
    {1, "for (let $N = 0; $0 < $b; $0 += 3) {\n$s}"},
    {1, "for (let $N = 0.5; $0 < $b; $0 += 1) {\n$s}"},
    {1, "for (let $N = 16777200; $0 < 16777215 + $w; $0 += 1) {\n$s}"},
    {2, "for (let $N = -1; $0 <= 1; $0 += 1) {\n$s}"},
    {1, "{ let $N = $E; for (let $N = $1 - 1; $0 <= $1 + 1; $0 += 1) {\n$s} }"},
    {2, "{ let $N = 0; let $N = $w; while ($1 < $b) {\n$s$1 += 1; $0 += 1; } }"},
    {1, "for (g3 = 0; g3 < $b; g3 += 1) { let $N = g3;\n$s}"},
    {2, "{ let $N = 0; let $N = 3; while ($1 < $0) { let $N = a[$2] * $w + 2;\n$sif ($t) $1 = "
        "min($1 + 1, 30); $2 += 1; } }"},
    {1, "{ let $N = $E; while ($0 > 1 && $0 < 40) {\n$s$0 = floor(($0 - 9) / 3) + 2; } }"},
    {1, "{ let $L = $E; for (let $N = 0; $0 < 12; $0 += 1) { $1 = $a[$1];\n$z } }"},
    {1, "{ let $L = $w; for (let $N = 0; $0 < 12 && $1 >= 0; $0 += 1) { $1 = b[$a[$1]];\n$z } }"},
    {2, "for (let $N = $b; $0 > 0; $0 -= 2) {\n$s}"},
    {2, "{ let $N = 40; for (let $N = 0; $0 < $b; $0 += 2) {\n$s$1 -= 2; } }"},
    {14, "for (let $N = 0; $0 < $b; $0 += 1) {\n$y}"},
    {3, "for (let $N = $b; $0 > 0; $0 -= 1) {\n$y}"},
    {8, "for ($M in p) {\n$y}"},
    {12, "for ($M in p) {\n$s}"},
    {1, "for ($M in every_other(p)) {\n$s}"}};
// Turns that are independent of one another, and mostly hold a loop. They end by storing their
// result.
const Patterns independent_turns = {
    {8, "{ let $N = $C; let $L = $E; for (let $N = 0; $0 < $b; $0 += 1) {\n$V$V} c[$2] = $1; }"},
    {3, "{ let $L = $C; if ($v < $v) for ($M in p) { $1 += $0.x;\n$V} c[$n] = $1; }"},
    {2, "{ let $L = 1; for (let $N = 0; $0 < $b; $0 += 1) { if ($v > $v) $m.v += $v;\n$V} }"},
    {7, "{ let $N = $C; let $L = 0; for (let $N = 19; $0 > 0; $0 -= 1) { if ($v < $v) wide[$2, $0] "
        "= wide[$2, $0 - 1] + $v;\n$V} }"},
    {2, "{ let $M = spawn(p); $0.x = sin($n); $0.y = $e;\n$z }"},
    {2, "g1 = (g1 * $k + $w) % $k; c[$n] = sin(g1) + cos($e);\n"},
    {1, "$l += 0.1; c[$n] = sin($l) + cos($l);\n$z"},
    {4, "{ let $L = $E;\n$Ic[$n] = $0; }"},
    {3, "{ let $L = $E; let $L = 0;\n$Ilet sum = $0 + $1; $m.v = sum; }"},
    {2, "{ let $L = 1; if ($t) {\n$I}\n$z }"},
    {2, "{ let $L = $E;\n$I$s}"},
    {3, "{ let $N = $C; let $L = 0; for (let $N = 0; $0 < $b; $0 += 1) { if ($t) wide[$2, $0] += "
        "$e;\n$P} }"},
    {1, "{ let $N = $C; let $L = 0; for (let $N = 1; $0 < 20; $0 += 1) { wide[$2, $0] = wide[$2, "
        "$0 - 1] + $e;\n$P} }"}};
const Patterns inner_loops = {
    {4, "for (let $N = 0; $0 < $b; $0 += 1) {\n$P$P}\n"},
    {3, "for ($M in p) {\n$P}\n"},
    {2, "for (let $N = 0; $0 < abs($e) % 12; $0 += 1) {\n$P}\n"},
    {2, "{ let $N = 0; while ($0 < 12 && $t) { $0 += 1;\n$P} }\n"},
    {1, "{ let $N = 0; while (1) { $0 += 1;\n$Pif ($0 > 11 || $t) break; } }\n"}};
const Patterns inner_statements = {{8, "$l += $e;\n"},
                                   {4, "$l = $e;\n"},
                                   {6, "if ($t) {\n$P$P}\n"},
                                   {2, "if ($t) {\n$P} else {\n$P}\n"},
                                   {2, "if ($t) { $l = $e; $j }\n"},
                                   {2, "if ($t) $j\n"},
                                   {2, "$m.y += $e;\n"},
                                   {1, "$z\n"},
                                   {2, "$I"}};
const Patterns plain_leaves = {{3, "$n"}, {3, "$l"}, {2, "$k"}, {2, "a[abs($n) % 32]"}, {1, "g2"}};
const Patterns plain_expressions = {
    {5, "$n"},       {3, "$l"},      {3, "($v + $v)"},          {2, "($v * $v)"},
    {1, "($v % 7)"}, {1, "sin($v)"}, {1, "($v < $v ? $v : $k)"}};
const Patterns plain_statements = {{5, "$l += $v;\n"},
                                   {2, "$l = $v;\n"},
                                   {3, "if ($v < $v) {\n$V$V}\n"},
                                   {1, "if ($n % 3 == 0) {\n$V} else {\n$V}\n"},
                                   {1, "if ($v > $v) continue;\n"}};
const Patterns bounds = {{5, "19"}, {4, "32"},      {2, "39"},   {1, "8"},
                         {1, "48"}, {2, "g0 + 20"}, {1, "20.5"}, {1, "g2"}};

constexpr std::string_view declarations = R"(var g0 = 3, g1 = 0.25, g2 = 17, g3;
array a[48]; array b[41]; array c[70]; array grid[20, 4]; array wide[48, 50];
pool q[6] { x }
pool p[45] { x, y, v = 1, t: q }
var chosen: p;
start {
    for (let i = 0; i < 41; i += 1) { a[i] = i % 7 - 2; b[i] = random(-3, 9); c[i] = $k; }
    for (let i = 0; i < 35; i += 1) { chosen = spawn(p); chosen.x = random(-4, 4); }
}
)";

class ProgramWriter {
public:
    explicit ProgramWriter(std::uint64_t seed) : generator_(seed) {}

    std::string write() {
        expand(declarations);
        for (const int count = below(3); functions_ < count; ++functions_) {
            const std::string name = "f" + std::to_string(functions_);
            names_ = {{'l', "u"}, {'l', "w"}};
            depth_ = 1;
            text_ += "fn " + name + "(u, w) {\n";
            expand(below(3) > 0 ? "" : "if (u > 0 && u < 4) { w += " + name + "(u - $w, $e); }\n");
            expand(below(2) > 0 ? "return $e;\n}\n" : "$sreturn $e;\n}\n");
        }
        names_ = {{'l', "r"}, {'l', "s"}};
        depth_ = 0;
        expand("{ let r = $k; let s = 0;\n$o\n$z\n$o\nnote(r); note(s); note(spent()); }\n");
        return std::move(text_);
    }

private:
    struct Name {
        char kind;
        std::string text;
    };

    int below(int limit) {
        return static_cast<int>(next_random(generator_) * static_cast<float>(limit));
    }

    void choose(Patterns patterns) {
        int total = 0;
        for (const Pattern& pattern : patterns)
            total += pattern.weight;
        const Pattern* chosen = patterns.begin();
        for (int left = below(total); left >= chosen->weight; ++chosen)
            left -= chosen->weight;
        const bool needs_item = chosen->text.find("$m") != std::string_view::npos;
        if (needs_item && std::ranges::count(names_, 'm', &Name::kind) == 0 && below(12) > 0)
            return choose(patterns);
        expand(chosen->text);
    }

    /// Prefers the names declared last.
    std::string name_of(char kind, const char* fallback) {
        std::string found = fallback;
        for (auto name = names_.rbegin(); name != names_.rend(); ++name) {
            if (name->kind == kind) {
                found = name->text;
                if (below(3) > 0)
                    break;
            }
        }
        return found;
    }

    void nested(int& level, int limit, Patterns patterns, Patterns at_limit) {
        ++level;
        choose(level > limit ? at_limit : patterns);
        --level;
    }

    void expand(std::string_view pattern) {
        const std::size_t outer_names = names_.size();
        std::vector<std::string> declared;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] != '$') {
                text_ += pattern[at];
                continue;
            }
            const char part = pattern[++at];
            if (part == 'N' || part == 'L' || part == 'M') {
                text_ += declared.emplace_back("v" + std::to_string(next_name_++));
                names_.push_back({static_cast<char>(part - 'A' + 'a'), declared.back()});
            } else if (part == 'm') {
                text_ += declared.emplace_back(name_of('m', "chosen"));
            } else if (part >= '0' && part <= '2') {
                text_ += declared[declared.size() - 1 - (part - '0')];
            } else {
                fill(part);
            }
        }
        names_.resize(outer_names);
    }

    void fill(char part) {
        switch (part) {
        case 'a':
            return choose(arrays);
        case 'b':
            return choose(bounds);
        case 'c':
            return choose(cells);
        case 'C':
        case 'E': {
            // For the first value of a name, which is not yet in scope.
            const Name hidden = names_.back();
            names_.pop_back();
            fill(part == 'C' ? 'n' : 'e');
            return names_.push_back(hidden);
        }
        case 'I':
            return loops_ < 3 ? nested(loops_, 3, inner_loops, inner_loops) : expand("$l += 1;\n");
        case 'P':
            return nested(depth_, 3, inner_statements, {{1, "$l += $e;\n"}});
        case 'y':
            return choose(independent_turns);
        case 'e':
            return nested(nesting_, 2, expressions, leaves);

        case 'f':
            return expand(functions_ == 0 ? "note($e)"
                                          : "f" + std::to_string(below(functions_)) + "($e, $x)");
        case 'i':
            return nested(nesting_, 4, indexes, {{1, "$n"}});
        case 'j':
            return expand(loops_ == 0 ? "note(0);" : below(3) == 0 ? "break;" : "continue;");
        case 'k':
            return choose(constants);
        case 'l':
            return expand(name_of('l', "g1"));
        case 'n':
            return expand(name_of('n', "g0"));
        case 'o':
            return loops_ < 2 ? nested(loops_, 2, loops, loops) : choose(simple_statements);
        case 's':
            for (int count = 1 + below(depth_ < 1 ? 4 : 2); count > 0; --count) {
                nested(depth_, 2, statements, simple_statements);
                text_ += '\n';
            }
            return;
        case 't':
            return nested(nesting_, 3, tests, {{1, "$x < $x"}});
        case 'u':
            return choose(rare_functions);
        case 'v':
            return nested(nesting_, 2, plain_expressions, plain_leaves);
        case 'V':
            return nested(depth_, 3, plain_statements, {{1, "$l += $v;\n"}});
        case 'w':
            return choose(whole_numbers);
        case 'x':
            return choose(leaves);
        default:
            return choose(simple_statements);
        }
    }

    std::uint64_t generator_;
    std::string text_;
    std::vector<Name> names_;
    int next_name_ = 0;
    int functions_ = 0;
    int nesting_ = 0; ///< Of expressions.
    int depth_ = 0;   ///< Of statements.
    int loops_ = 0;
};

} // namespace

std::string random_program(std::uint64_t seed) {
    return ProgramWriter(seed).write();
}

} // namespace afterglow::test
