#include "afterglow/app/shipping/engine.hpp"

#include "afterglow/audio/decoder_table.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "afterglow/platform/modules.hpp"
#include "afterglow/render/plugin.hpp"
#include "shipping/libraries.hpp"
#include "shipping/licenses.hpp"

#include <fmt/core.h>

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view player_name = "afterglow-player";

/// The folder, among the program's own, that holds the player and its modules.
fs::path engine_folder() {
    for (const fs::path& folder : platform::module_folders())
        if (fs::exists(folder / player_name))
            return folder;
    throw Error(
        fmt::format("cannot find `{}`, which is installed with the renderers", player_name));
}

fs::path module_file(const fs::path& folder, std::string_view name) {
    return folder / fmt::format("{}{}", name, platform::module_extension());
}

/// Loads a module, so that the libraries that it needs are among those of this process.
fs::path loaded_module(const fs::path& folder, std::string_view name, const char* entry) {
    fs::path file = module_file(folder, name);
    try {
        platform::load_symbol(file, entry);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot ship `{}`: {}", file.string(), error.what()));
    }
    return file;
}

} // namespace

ShippedEngine add_engine(Shipment& shipment, const fs::path& program, bool has_sound_files) {
    const fs::path folder = engine_folder();
    std::vector<fs::path> files = {
        loaded_module(folder, "afterglow-render-gl", render::plugin_entry_name),
        loaded_module(folder, "afterglow-render-vk", render::plugin_entry_name)};
    if (has_sound_files)
        files.push_back(
            loaded_module(folder, audio::decoder_module_name, audio::decoder_entry_name));
    ShippedEngine engine;
    for (const fs::path& file : files)
        engine.own_bytes += shipment.copy(file, file.filename());
    files.push_back(folder / player_name);
    engine.own_bytes += shipment.copy(files.back(), program);

    const Libraries libraries = find_libraries(std::move(files));
    const fs::path lib = fs::path(shipped_files_folder) / "lib";
    for (const fs::path& library : libraries.bundled)
        engine.library_bytes += shipment.copy(library, lib / library.filename());
    if (!libraries.sndio.empty())
        engine.library_bytes +=
            shipment.copy(module_file(folder, "afterglow-no-sndio"), lib / libraries.sndio);
    engine.license_bytes = add_licenses(shipment, libraries.bundled);
    engine.system_needs = describe_system_needs(libraries.from_system);
    return engine;
}

} // namespace afterglow::app
