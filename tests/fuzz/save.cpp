// The reader of save files.
#include "afterglow/core/saved_values.hpp"
#include "fuzz/target.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    return {write_save({{"best", {1, 1, {4200}}}, {"grid", {3, 2, {1, -0.5F, 1e30F, 0, 7}}}})};
}

bool consume(std::string_view bytes) {
    SavedValues saved;
    try {
        saved = read_save(std::string(bytes), "save.txt");
    } catch (const Error& error) {
        require(!describe(error.diagnostic()).empty(), "an error has a message");
        return false;
    }
    const std::string text = write_save(saved);
    require(write_save(read_save(text, "save.txt")) == text, "a save reads back as it was written");
    return true;
}

} // namespace afterglow::fuzz
