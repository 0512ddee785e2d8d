#include "support/expectations.hpp"

#include <algorithm>
#include <sstream>

namespace afterglow::test {

Expectations read_expectations(std::string_view script) {
    Expectations expected;
    ExpectedMessage* last = nullptr;
    std::istringstream lines{std::string(script)};
    std::uint32_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::size_t comment = line.find("// ");
        const std::size_t colon = line.find(':', std::min(comment, line.size()));
        if (colon == std::string::npos)
            continue;
        std::string word;
        std::uint32_t column = 0;
        std::istringstream(line.substr(comment + 3, colon - comment - 3)) >> word >> column;
        const std::string text = line.substr(std::min(colon + 2, line.size()));
        if (word == "ticks") {
            expected.ticks = std::stoi(text);
        } else if (word == "expect") {
            expected.output += text + '\n';
        } else if (word == "error" || word == "warning" || word == "fault") {
            auto& messages = word == "error"     ? expected.errors
                             : word == "warning" ? expected.warnings
                                                 : expected.faults;
            last = &messages.emplace_back(ExpectedMessage{number, column, text});
        } else if ((word == "hint" || word == "note") && last != nullptr) {
            last->details.push_back(text);
        }
    }
    return expected;
}

std::vector<std::filesystem::path> find_scripts(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> scripts;
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const std::filesystem::path& path = entry->path();
        if (path.filename() == "imports")
            entry.disable_recursion_pending();
        else if (path.extension() == ".glow" || path.extension() == ".source")
            scripts.push_back(path);
    }
    std::ranges::sort(scripts);
    return scripts;
}

} // namespace afterglow::test
