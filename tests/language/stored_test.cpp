#include "running.hpp"

#include "support/catch.hpp"
#include "support/folders.hpp"

#include <fmt/core.h>

#include <bit>
#include <random>

namespace afterglow::test {
namespace {

std::size_t stored_size(const vm::Program& program) {
    return vm::encode(program, test_host(), {std::set<std::string>{}}).size();
}

} // namespace

TEST_CASE("a constant takes one, two or four bytes after its code, and loses nothing") {
    const auto extra_bytes = [](std::string_view number) {
        return stored_size(*program_of(fmt::format("var x; x = {};", number))) -
               stored_size(*program_of("var x; x = 0;"));
    };
    CHECK(extra_bytes("255") == 1);
    CHECK(extra_bytes("0.04") == 1);
    CHECK(extra_bytes("-1.234") == 2);
    CHECK(extra_bytes("4000") == 2);
    CHECK(extra_bytes("0.123456") == 4);

    std::mt19937 random(1);
    std::vector<float> values = {-0.0F, 3.4e38F};
    std::string list = "-0, 3.4e38";
    for (int index = 0; index < 3000; ++index) {
        const float digits = static_cast<float>(random() % 10'000) - 5'000;
        values.push_back(digits / std::array{1.0F, 10.0F, 100.0F, 1e4F, 7.0F}[index % 5]);
        list += fmt::format(", {}", values.back());
    }
    const auto program = program_of("array a[] = {" + list + ", 1};");
    const std::vector<float> read = vm::decode(vm::encode(*program, test_host()), test_host())
                                        ->layout->find_array("a")
                                        ->initial;
    CHECK(std::ranges::equal(values, std::span(read).first(values.size()), [](float a, float b) {
        return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
    }));
}

TEST_CASE("a classic script of about 110 statements takes at most 860 bytes") {
    const Compiled compiled =
        compile_file(source_folder() / "tests/scripts/classic/shooter.source");
    REQUIRE(compiled.program != nullptr);
    const std::string listing = vm::list_bytecode(*compiled.program, test_host());
    CHECK(std::ranges::count(listing, '\n') >= 110);
    CHECK(stored_size(*compiled.program) <= 860);
    CHECK(listing.ends_with(fmt::format("\nbytecode: {} bytes\n", stored_size(*compiled.program))));
}

TEST_CASE("only the names that are asked for are stored, and those of saved and watched cells") {
    const auto program =
        program_of(R"(inline SHOWN = 1; inline INNER = 2; var seen, secret; save var best;
        pool rocks[2] { radius, private } sound zap = synth { }; scene title { print(best); })");
    const std::string bytes = vm::encode(*program, test_host(), {{{"SHOWN", "seen", "rocks"}}});
    for (const std::string name : {"SHOWN", "seen", "rocks", "best", "radius"})
        CHECK_THAT(bytes, ContainsSubstring(name));
    for (const std::string name : {"INNER", "secret", "private", "zap", "title"})
        CHECK_THAT(bytes, !ContainsSubstring(name));
    CHECK(run_program(vm::decode(bytes, test_host())).hash == run_program(program).hash);
}

TEST_CASE("stored code runs the same when the host's table has grown") {
    const auto program =
        program_of(R"(array a[] = { 1, 2 }; pool p[2] { x } spawn(p); spawn(p).x = 0.5;
        for (i, j, hit in pairs(p, p)) { let n = scaled(total(a)); print(n, hit.gap); })");
    vm::Host later = test_host();
    later.cells.push_back({"host.new"});
    later.functions[1].parameters.push_back({"new", vm::ParameterKind::number, 0.0F});
    std::ranges::reverse(later.functions);
    later.iterators[0].details.emplace_back("new");
    later.iterators[0].run = [](const vm::Call& call) {
        test_host().iterators[0].run(call);
        call.rows.push_back(0);
    };
    const Run run = run_program(vm::decode(vm::encode(*program, test_host()), later), 1, {}, later);
    CHECK(run.output == "6 0.5\n");
    CHECK(run.hash == run_program(program).hash);
}

TEST_CASE("bytecode that is cut short, or of another version, is refused") {
    const auto program =
        compile_file(source_folder() / "tests/scripts/scenes/fresh_state.glow").program;
    REQUIRE(program != nullptr);
    std::string bytes = vm::encode(*program, test_host());
    for (std::size_t length = 0; length < bytes.size(); ++length)
        CHECK_THROWS_AS(vm::decode(bytes.substr(0, length), test_host()), Error);
    bytes[0] = 3;
    CHECK_THROWS_WITH(vm::decode(bytes, test_host()), ContainsSubstring("version 3"));
}

} // namespace afterglow::test
