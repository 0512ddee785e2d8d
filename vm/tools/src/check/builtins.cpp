#include "check/builtins.hpp"

#include "code_builder.hpp"

#include <algorithm>
#include <numbers>

namespace afterglow::vm::check {
namespace {

using std::numbers::pi;

constexpr std::string_view maths_topic = "Maths";
constexpr std::string_view time_topic = "Time";
constexpr std::string_view array_topic = "Arrays";
constexpr std::string_view string_topic = "Strings";
constexpr std::string_view pool_topic = "Pools";
constexpr std::string_view output_topic = "Output";

constexpr Builtin builtin_table[] = {
    {"PI", "", Rule::constant, Op::constant, pi, maths_topic,
     "Half a turn and a whole turn, in radians.", "print(cos(PI), TAU / 4);"},
    {"TAU", "", Rule::constant, Op::constant, 2 * pi},
    {"true", "", Rule::constant, Op::constant, 1, maths_topic,
     "1 and 0, which are what a test gives.", "var paused = false;\npaused = true;"},
    {"false", "", Rule::constant, Op::constant},
    {"sin", "angle", Rule::operation, Op::sin, 0, maths_topic,
     "The sine, cosine and tangent of an angle in radians.",
     "print(cos(time), sin(time), tan(0.5));"},
    {"cos", "angle", Rule::operation, Op::cos},
    {"tan", "angle", Rule::operation, Op::tan},
    {"asin", "x", Rule::operation, Op::asin, 0, maths_topic,
     "The angle that has this sine, cosine or tangent. `atan(y, x)` is the angle of a point, from "
     "`-PI` to `PI`.",
     "print(asin(1), acos(0), atan(1, -1));"},
    {"acos", "x", Rule::operation, Op::acos},
    {"atan", "x", Rule::operation, Op::atan},
    {"atan", "y, x", Rule::operation, Op::atan2},
    {"radians", "degrees", Rule::scale, Op::multiply, pi / 180, maths_topic,
     "An angle in the other unit.", "print(radians(90), degrees(PI));"},
    {"degrees", "radians", Rule::scale, Op::multiply, 180 / pi},
    {"sqrt", "x", Rule::operation, Op::sqrt, 0, maths_topic,
     "The square root, and powers of any number, of e and of 2.",
     "print(sqrt(2), pow(2, 10), exp(1), exp2(3));"},
    {"pow", "x, power", Rule::operation, Op::pow},
    {"exp", "x", Rule::operation, Op::exp},
    {"exp2", "x", Rule::operation, Op::exp2},
    {"log", "x", Rule::operation, Op::log, 0, maths_topic, "The logarithm to base e or 2.",
     "print(log(10), log2(8));"},
    {"log2", "x", Rule::operation, Op::log2},
    {"abs", "x", Rule::operation, Op::abs, 0, maths_topic,
     "The size of a number, and its sign: -1, 0 or 1.", "print(abs(-3), sign(-3));"},
    {"sign", "x", Rule::operation, Op::sign},
    {"floor", "x", Rule::operation, Op::floor, 0, maths_topic,
     "A whole number: down, up, the nearest (halves go away from 0), or towards 0.",
     "print(floor(-1.5), ceil(1.2), round(2.5), trunc(-1.5));"},
    {"ceil", "x", Rule::operation, Op::ceil},
    {"round", "x", Rule::operation, Op::round},
    {"trunc", "x", Rule::operation, Op::trunc},
    {"fract", "x", Rule::operation, Op::fract, 0, maths_topic, "`x - floor(x)`.",
     "print(fract(2.25));"},
    {"mod", "a, b", Rule::operation, Op::modulo, 0, maths_topic,
     "`a % b`, which has the sign of `b` and never reaches it.", "print(mod(-1, 4));"},
    {"min", "a, b, …", Rule::chain, Op::min, 0, maths_topic, "The least or the greatest.",
     "print(min(3, 1, 2), max(3, 1));"},
    {"max", "a, b, …", Rule::chain, Op::max},
    {"clamp", "x, low, high", Rule::operation, Op::clamp, 0, maths_topic,
     "`x`, held between two bounds.", "var x;\nx = clamp(x + dt, -1, 1);"},
    {"wrap", "x, low, high", Rule::operation, Op::wrap, 0, maths_topic,
     "`x`, brought from `low` up to but not including `high` by whole turns. An item that it wraps "
     "hits nothing on the way.",
     "pool rocks[9] { x, y }\nfor (r in rocks) r.x = wrap(r.x + dt, -2, 2);"},
    {"mix", "a, b, share", Rule::operation, Op::mix, 0, maths_topic,
     "`a` at a share of 0, `b` at 1, and in proportion between and beyond.",
     "print(mix(10, 20, 0.25));"},
    {"step", "edge, x", Rule::operation, Op::step, 0, maths_topic,
     "0 below an edge, and 1 from there on. `smoothstep` rises in an S between two edges.",
     "print(step(1, 2), smoothstep(0, 2, time));"},
    {"smoothstep", "low, high, x", Rule::operation, Op::smoothstep},
    {"length", "x, y", Rule::operation, Op::length2, 0, maths_topic, "The length of a vector.",
     "print(length(3, 4), length(1, 2, 2));"},
    {"length", "x, y, z", Rule::operation, Op::length3},
    {"length", "x", Rule::operation, Op::abs},
    {"distance", "x1, y1, x2, y2", Rule::distance, Op::length2, 0, maths_topic,
     "The distance between two points.", "print(distance(1, 1, 4, 5));"},
    {"distance", "x1, y1, z1, x2, y2, z2", Rule::distance, Op::length3},
    {"noise", "x", Rule::line_noise, Op::noise2, 0, maths_topic,
     "Smooth noise from 0 to 1, with features about 1 apart. It does not depend on the seed.",
     "print(noise(time * 3), noise(1.5, 2.5));"},
    {"noise", "x, y", Rule::operation, Op::noise2},
    {"noise", "x, y, z", Rule::operation, Op::noise3},
    {"random", "", Rule::operation, Op::random, 0, maths_topic,
     "The next random number, from 0 or `low` up to but not including 1 or `high`.",
     "let die = floor(random(1, 7));\nif (random() < 0.1) print(die);"},
    {"random", "high", Rule::from_zero, Op::random_range},
    {"random", "low, high", Rule::operation, Op::random_range},
    {"xor", "a, b", Rule::operation, Op::bit_xor, 0, maths_topic,
     "The bits in which two whole numbers differ. `&`, `|`, `<<` and `>>` are operators.",
     "print(xor(6, 3), 6 & 3, 1 << 4);"},
    {"dt", "", Rule::dt, Op::constant, 0, time_topic, "The seconds in one tick: 1 / rate.",
     "var x;\nx += 0.5 * dt;"},
    {"tick", "", Rule::value, Op::tick, 0, time_topic,
     "The number of this tick, from 0, and the same in seconds.", "print(tick, time);"},
    {"time", "", Rule::value, Op::time},
    {"scene_time", "", Rule::value, Op::scene_time, 0, time_topic,
     "The seconds since the scene began.",
     "scene title { if (scene_time > 2) goto play; }\nscene play { }"},
    {"scene", "", Rule::value, Op::scene, 0, time_topic,
     "The current scene, to compare with the name of one. The first is 0.",
     "if (scene == title) print(\"press fire\");\nscene title { }"},
    {"every", "seconds", Rule::every, Op::every, 0, time_topic,
     "For a constant, true on tick 0 and on the first tick at or after each multiple of it. Any "
     "other period has [a timer](scenes.md#every), which reads it once for each gap.",
     "if (every(0.5)) print(\"beat\");\nif (every(random(1, 3))) print(\"drip\");"},
    {"done", "sequence", Rule::done, Op::constant, 0, time_topic,
     "Whether a named sequence has reached its end.",
     "sequence intro { wait 1; }\nif (done(intro)) print(\"go\");"},
    {"done", "sequence, item", Rule::done, Op::constant},
    {"restart", "sequence", Rule::restart, Op::constant, 0, time_topic,
     "Makes a named sequence begin anew when it is next reached. Inside that sequence, it also "
     "leaves it.",
     "sequence blink { print(\"on\"); wait 0.5; print(\"off\"); }\nif (every(2)) restart(blink);"},
    {"restart", "sequence, item", Rule::restart, Op::constant},
    {"len", "array", Rule::length, Op::constant, 0, array_topic,
     "The cells in an array or the characters in a string, and the columns and rows of a grid.",
     "array map[] = \"#.#\" \"...\";\nprint(len(map), width(map), height(map));"},
    {"width", "array", Rule::width, Op::constant},
    {"height", "array", Rule::height, Op::constant},
    {"fill", "array, value", Rule::fill, Op::constant, 0, array_topic, "Sets every cell.",
     "array heat[64];\nfill(heat, 0.5);"},
    {"copy", "to, from", Rule::copy, Op::constant, 0, array_topic,
     "Copies as many cells as both have; between two grids, as many columns and rows.",
     "array level[] = \"#P.\" \"#.B\";\narray board[8, 8];\nstart { copy(board, level); }"},
    {"slice", "string, from, to", Rule::slice, Op::slice, 0, string_topic,
     "The characters from `from` up to but not including `to`, or to the end, as far as the string "
     "has them. `string[i]` is the code of one, and `len` counts them.",
     "let name = \"Afterglow\";\nprint(slice(name, 0, 5), slice(name, 5), name[0], len(name));"},
    {"slice", "string, from", Rule::slice, Op::slice},
    {"spawn", "pool", Rule::of_pool, Op::spawn, 0, pool_topic,
     "A new item with its declared values. A full pool warns once, and gives an item that goes "
     "nowhere.",
     "pool rocks[64] { x, y }\nstart { let rock = spawn(rocks); rock.x = 0.5; }"},
    {"remove", "item", Rule::remove, Op::remove, 0, pool_topic,
     "Removes an item. Its fields stay readable until the tick ends, and removing it again does "
     "nothing.",
     "pool shots[64] { y }\nfor (shot in shots) if (shot.y > 1) remove(shot);"},
    {"alive", "item", Rule::alive, Op::alive, 0, pool_topic,
     "False for 0, and for an item that has been removed.",
     "pool rocks[64] { x }\nvar target: rocks;\nif (alive(target)) print(target.x);"},
    {"count", "pool", Rule::of_pool, Op::count, 0, pool_topic,
     "The items that a pool has, the most that it may have, and how many more can be spawned in "
     "this tick. What is removed makes room only from the next.",
     "pool rocks[64] { x }\nif (room(rocks) > 0) spawn(rocks);"},
    {"capacity", "pool", Rule::capacity, Op::constant},
    {"room", "pool", Rule::of_pool, Op::room},
    {"clear", "pool", Rule::clear, Op::clear, 0, pool_topic,
     "Removes every item and frees the room at once. Inside a loop over that pool, it is a fault.",
     "pool shots[64] { x }\nif (every(5)) clear(shots);"},
    {"teleport", "item", Rule::teleport, Op::constant, 0, pool_topic,
     "Says that the item's moves so far in this tick hit nothing on the way.",
     "pool heroes[1] { x, y }\nfor (h in heroes) if (h.y < -1) { h.y += 2; teleport(h); }"},
    {"print", "…", Rule::print, Op::print, 0, output_topic,
     "Writes one line to standard output, with spaces between the values.",
     "print(\"tick\", tick, \"at {time:.2} s\");"},
    {"assert", "test", Rule::assertion, Op::fail, 0, output_topic, "A fault, if the test is false.",
     "var lives = 3;\nassert(lives >= 0, \"lives is {lives}\");"},
    {"assert", "test, message", Rule::assertion, Op::fail},
    {"quit", "", Rule::quit, Op::quit, 0, output_topic, "Ends the tick and the game.",
     "if (time >= 10) quit();"},
};

} // namespace

bool Builtin::takes(std::size_t arguments) const {
    const auto commas = static_cast<std::size_t>(std::ranges::count(parameters, ','));
    if (parameters.ends_with("…"))
        return arguments >= commas;
    return arguments == (parameters.empty() ? 0 : commas + 1);
}

std::span<const Builtin> builtins() {
    return builtin_table;
}

std::span<const Builtin> find_builtins(std::string_view name) {
    const auto* const first = std::ranges::find(builtin_table, name, &Builtin::name);
    return {first, std::find_if(first, std::end(builtin_table),
                                [name](const Builtin& each) { return each.name != name; })};
}

Expression formula(const Builtin& builtin, std::vector<Expression> arguments, Place place) {
    if (builtin.rule == Rule::chain) {
        Expression code = std::move(arguments[0]);
        for (Expression& next : std::span(arguments).subspan(1))
            code = emit::fold(emit::node(builtin.op, 0, place, std::move(code), std::move(next)));
        return code;
    }
    if (builtin.rule == Rule::line_noise || builtin.rule == Rule::scale) {
        arguments.push_back(emit::constant(builtin.value));
    } else if (builtin.rule == Rule::from_zero) {
        arguments.insert(arguments.begin(), emit::constant(0));
    } else if (builtin.rule == Rule::distance) {
        const std::size_t axes = arguments.size() / 2;
        for (std::size_t axis = 0; axis < axes; ++axis)
            arguments[axis] = std::move(arguments[axis]) - std::move(arguments[axes + axis]);
        arguments.resize(axes);
    }
    return emit::fold({.op = builtin.op, .place = place, .operands = std::move(arguments)});
}

} // namespace afterglow::vm::check
