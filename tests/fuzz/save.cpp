// The reader of save files. One with no checksum gets the right one, as a stranger would give it.
#include "afterglow/core/save_file.hpp"
#include "fuzz/target.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    const std::string save =
        write_save({{"best", {1, 1, {4200}}},
                    {"slot", {3, 1, {0, 0, 7}, {{0, {"", "Épée #1"}}, {1, {"scene", "cave"}}}}},
                    {"grid", {3, 2, {1, -0.5F, 1e30F, 0, 7}}}});
    return {save, save.substr(0, save.find("checksum"))};
}

bool consume(std::string_view bytes) {
    std::string sealed(bytes);
    if (sealed.find("checksum") == std::string::npos)
        sealed += fmt::format("checksum {:x}", XXH3_64bits(bytes.data(), bytes.size()));
    SavedValues saved;
    try {
        saved = read_save(sealed, "save.txt");
    } catch (const Error& error) {
        require(!describe(error.diagnostic()).empty(), "an error has a message");
        return false;
    }
    Layout layout{.arrays = {{"best", 0, 1, 1, Lifetime::save},
                             {"grid", 2, 2, 3, Lifetime::save},
                             {.name = "slot",
                              .rank = 1,
                              .width = 4,
                              .lifetime = Lifetime::save,
                              .meaning = {.only_strings = true}}},
                  .name_lists = {{"scene", {"home", "cave"}}},
                  .literals = {"", "Sword"}};
    layout.place();
    State state(std::make_shared<const Layout>(layout), 0);
    apply_saved(saved, state);
    SavedValues merged = saved;
    add_missing(merged, saved_values_of(state));
    apply_changes(merged, saved, saved_values_of(state));

    const std::string text = write_save(saved);
    require(write_save(read_save(text, "save.txt")) == text, "a save reads back as it was written");
    return true;
}

} // namespace afterglow::fuzz
