// Any text either compiles to a sound program or gets errors, and never fails in the verifier.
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
        require((program == nullptr) == diagnostics.has_errors(), "it failed with no error");
        for (const Diagnostic& error : diagnostics.all())
            require(!error.message.starts_with("the bytecode is"), describe(error));
        if (program) {
            exercise(program);
            accepted = true;
        }
    }
    return accepted;
}

} // namespace afterglow::fuzz
