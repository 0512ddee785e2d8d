#include "syntax/parse.hpp"

#include "syntax/grammar.hpp"

#include <fmt/core.h>

namespace afterglow::vm::syntax {

void read_script(Reading& reading, const std::string& script) {
    if (!reading.scripts.insert(script).second)
        return;
    std::string text = reading.files.read_text(script, max_source_bytes);
    if (reading.sources.size() + text.size() > max_source_bytes + reading.scripts.size())
        throw Error(fmt::format("a script and its imports may have {} bytes", max_source_bytes));
    const SourceMap::File& file =
        reading.sources.add(reading.files.display_name(script), std::move(text));
    TokenReader in(reading, script, file.text, file.first);
    parse_file(in);
}

Tree parse(const GameFiles& files, std::string_view script, const Host& host, SourceMap& sources,
           Reporter& reporter) {
    Reading reading{files, host, sources, reporter};
    reading.tree.classic = lower_extension(script) == ".source";
    read_script(reading, std::string(script));
    return std::move(reading.tree);
}

} // namespace afterglow::vm::syntax
