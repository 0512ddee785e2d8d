// Any text either compiles to a sound program or gets errors that say where.
#include "fuzz/programs.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    std::vector<std::string> scripts;
    for (const std::filesystem::path& script : seed_scripts()) {
        scripts.push_back(
            GameFiles(script.parent_path()).read(script.filename().string(), 1 << 20));
    }
    return scripts;
}

bool consume(std::string_view bytes) {
    bool accepted = false;
    for (const std::string name : {"game.glow", "game.source"}) {
        const GameFiles files(std::map<std::string, std::string>{{name, std::string(bytes)}});
        Diagnostics diagnostics;
        const auto program = vm::compile(files, name, host(), diagnostics);
        const std::string errors = describe(diagnostics);
        require((program == nullptr) == diagnostics.has_errors(), "it failed with no error");
        require(errors.find("error: the bytecode is") == std::string::npos, errors);
        if (program) {
            exercise(program);
            accepted = true;
        }
    }
    return accepted;
}

} // namespace afterglow::fuzz
