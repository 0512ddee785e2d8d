#include "afterglow/desktop/save_folder.hpp"
#include "core/layouts.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

using namespace afterglow;
using namespace afterglow::desktop;
using namespace afterglow::test;

namespace {

Array saved_array(const std::string& name, std::uint32_t width, std::uint32_t height = 1) {
    return {name, 2, width, height, Lifetime::save, {-1, -1}};
}

/// One run of a game: it reads the save, calls `change`, and saves. Returns what it read.
std::vector<float> visit(const ScratchFolder& folder, const Array& array, std::string& warnings,
                         const std::function<void(std::span<float>)>& change = {}) {
    State state(placed({.arrays = {array}}), 0);
    player::Saves store(std::make_unique<desktop::SaveFolder>(
        folder.path(), [&](const Error& error) { warnings += describe(error.diagnostic()); }));
    apply_saved(store.values(), state);
    store.start_from(state);
    const std::span<float> cells = state.values(state.layout().arrays[0]);
    std::vector<float> found(cells.begin(), cells.end());
    if (change)
        change(cells);
    store.update(state);
    return found;
}

auto fill_with(float value) {
    return [value](std::span<float> cells) { std::ranges::fill(cells, value); };
}

} // namespace

TEST_CASE("an update that adds, drops or resizes a saved name keeps the rest") {
    const ScratchFolder folder;
    std::string warnings;
    visit(folder, saved_array("grid", 2, 2), warnings, [](std::span<float> cells) {
        std::ranges::copy(std::array{0.0F, 2.0F, 3.0F, 0.0F}, cells.begin());
    });
    CHECK(visit(folder, saved_array("other", 2), warnings) == std::vector<float>{-1, -1});
    CHECK(visit(folder, saved_array("grid", 3, 2), warnings) ==
          std::vector<float>{0, 2, 0, 3, 0, 0});
    CHECK(visit(folder, saved_array("grid", 1, 2), warnings) == std::vector<float>{0, 3});
    visit(folder, saved_array("grid", 1, 1), warnings, fill_with(9));
    CHECK(visit(folder, saved_array("grid", 3, 2), warnings) ==
          std::vector<float>{9, 2, 0, 3, 0, 0});
    CHECK(warnings.empty());
}

TEST_CASE("a damaged save gives way to its copy, and is kept") {
    const ScratchFolder folder;
    const Array best = saved_array("best", 2);
    std::string warnings;
    visit(folder, best, warnings, fill_with(7));
    const std::string damage =
        GENERATE(as<std::string>(), "", "\xff\xfe", "afterglow save 1\nsaved best 2 1 9");
    folder.write("save.txt", damage);
    CHECK(visit(folder, best, warnings) == std::vector<float>{7, 7});
    CHECK_THAT(warnings, ContainsSubstring("save.txt.damaged"));
    CHECK(contents_of(folder / "save.txt.damaged") == damage);
    CHECK(contents_of(folder / "save.txt") == contents_of(folder / "save.backup.txt"));
}

TEST_CASE("a save from a later release is left alone") {
    const ScratchFolder folder;
    folder.write("save.txt", "afterglow save 3\n");
    std::string warnings;
    visit(folder, saved_array("best", 2), warnings, fill_with(7));
    CHECK_THAT(warnings, ContainsSubstring("version 3"));
    CHECK(contents_of(folder / "save.txt") == "afterglow save 3\n");
}

TEST_CASE("a full disk or a kill leaves a whole save") {
    const ScratchFolder folder;
    const Array big = saved_array("big", 20'000);
    std::string warnings;
    visit(folder, big, warnings, fill_with(1));

    const int delay = GENERATE(0, 1, 3, 7, 15, 30);
    const pid_t child = fork();
    if (child == 0) {
        if (delay == 0) {
            std::signal(SIGXFSZ, SIG_IGN);
            const rlimit full{1000, 1000};
            setrlimit(RLIMIT_FSIZE, &full);
            visit(folder, big, warnings, fill_with(2));
            _exit(warnings.find("cannot write") == std::string::npos ? 1 : 0);
        }
        for (int value = 2;; ++value)
            visit(folder, big, warnings, fill_with(static_cast<float>(value)));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(delay));
    if (delay > 0)
        kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);

    const std::vector<float> found = visit(folder, big, warnings);
    CHECK(warnings.empty());
    CHECK(found[0] >= 1);
    CHECK(std::ranges::count(found, found[0]) == 20'000);
    if (delay == 0) {
        CHECK(status == 0);
        CHECK(found[0] == 1);
    }
}

TEST_CASE("two copies of a game keep each other's changes") {
    const ScratchFolder folder;
    const Array settings = saved_array("settings", 3);
    std::string warnings;
    if (GENERATE(false, true))
        visit(folder, settings, warnings);
    // The inner run begins and ends while the outer one is open.
    visit(folder, settings, warnings, [&](std::span<float> outer) {
        visit(folder, settings, warnings, [](std::span<float> inner) { inner[0] = 9000; });
        outer[1] = 0.5F;
    });
    CHECK(visit(folder, settings, warnings) == std::vector<float>{9000, 0.5F, 0});
    CHECK(warnings.empty());
}

TEST_CASE("runs that write at the same time lose nothing") {
    const ScratchFolder folder;
    const Array counts = saved_array("counts", 4);
    std::array<std::string, 4> warnings;
    {
        std::vector<std::jthread> runs;
        for (std::size_t run = 0; run < warnings.size(); ++run) {
            runs.emplace_back([&, run] {
                for (int time = 0; time < 5; ++time)
                    visit(
                        folder, counts, warnings[run], [&](auto cells) { cells[run] += 1; });
            });
        }
    }
    CHECK(visit(folder, counts, warnings[0]) == std::vector<float>{4, 4, 5, 5});
    CHECK(warnings == std::array<std::string, 4>{});
}

TEST_CASE("the save is kept as each of the last runs that changed it found it") {
    const ScratchFolder folder;
    const Array best = saved_array("best", 2);
    std::string warnings;
    for (const float value : {1.0F, 2.0F, 3.0F, 3.0F, 3.0F, 4.0F})
        visit(folder, best, warnings, fill_with(value));
    CHECK_THAT(contents_of(folder / "save.previous.txt"), ContainsSubstring("best 2 1 3 3"));
    CHECK_THAT(contents_of(folder / "save.previous-3.txt"), ContainsSubstring("best 2 1 1 1"));
    folder.write("save.txt", contents_of(folder / "save.previous-2.txt"));
    CHECK(visit(folder, best, warnings) == std::vector<float>{2, 2});
    CHECK(warnings.empty());
}

TEST_CASE("any id names a plain folder of its own") {
    std::set<std::string> names;
    for (const std::string& title :
         {std::string("Nova"), std::string(".."), std::string("../x"), std::string("/x"),
          std::string("_x"), std::string(), std::string("Ящик"), std::string("Шар!"),
          std::string(999, 'a')}) {
        const std::string name = data_folder_name(title);
        CHECK(name.find('/') == std::string::npos);
        CHECK((!name.empty() && name[0] != '.' && name.size() < 100));
        CHECK(names.insert(name).second);
    }
    CHECK(names.contains("Nova"));
}
