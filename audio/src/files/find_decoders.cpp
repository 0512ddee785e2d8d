#include "files/find_decoders.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/platform/modules.hpp"

#include <fmt/core.h>

#include <atomic>

namespace afterglow::audio {
namespace {

std::atomic<const DecoderTable*> linked_decoders = nullptr;

const DecoderTable& load_decoder_module() {
    const std::string name = fmt::format("{}{}", decoder_module_name, platform::module_extension());
    for (const std::filesystem::path& folder : platform::module_folders()) {
        if (!exists(folder / name))
            continue;
        try {
            void* entry = platform::load_symbol(folder / name, decoder_entry_name);
            return *reinterpret_cast<decltype(&afterglow_decoders)>(entry)();
        } catch (const Error& error) {
            throw Error(
                fmt::format("cannot use `{}`, which decodes sound files: {}", name, error.what()));
        }
    }
    throw Error(fmt::format("cannot find `{}`, which decodes sound files", name),
                "it belongs beside the program, or where the renderers are installed");
}

const DecoderTable& module_decoders() {
    static const DecoderTable& table = load_decoder_module();
    return table;
}

} // namespace

void use_decoders(const DecoderTable* table) {
    linked_decoders = table;
}

const DecoderTable& find_decoders() {
    const DecoderTable* linked = linked_decoders;
    const DecoderTable& table = linked != nullptr ? *linked : module_decoders();
    if (table.version != decoder_table_version)
        throw Error("the decoders of sound files are from another release of Afterglow");
    return table;
}

} // namespace afterglow::audio
