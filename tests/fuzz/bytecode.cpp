// Any bytes are either refused or safe to run.
#include "fuzz/programs.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    std::vector<std::string> programs;
    for (const std::filesystem::path& script : seed_scripts()) {
        Diagnostics diagnostics;
        const GameFiles files(script.parent_path());
        if (const auto program =
                vm::compile(files, script.filename().string(), host(), diagnostics))
            programs.push_back(vm::encode(*program, host(), {{{"x"}}}));
    }
    return programs;
}

bool consume(std::string_view bytes) {
    std::shared_ptr<const vm::Program> program;
    try {
        program = vm::decode(bytes, host());
    } catch (const Error&) {
        return false;
    }
    exercise(program);
    return true;
}

} // namespace afterglow::fuzz
