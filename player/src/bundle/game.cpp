#include "afterglow/player/game.hpp"

namespace afterglow::player {

render::ScriptNames script_names(const vm::Program& program,
                                 std::vector<render::NamedImage> images) {
    render::ScriptNames names{
        .layout = program.layout, .images = std::move(images), .engine_values = {"beat"}};
    for (const vm::NamedConstant& constant : program.constants)
        names.constants.push_back({constant.name, constant.value});
    return names;
}

} // namespace afterglow::player
