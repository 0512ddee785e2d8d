// Runs a shader's directives as WebGL 2 does. It is ours, and not the GLSL compiler's, so that
// tokens keep their columns, expansion has a limit, and later steps see what macros wrote.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "glsl/tokens.hpp"

#include <array>

namespace afterglow::render::glsl {

inline constexpr std::string_view library_file = "afterglow.glsl";
inline constexpr std::size_t channel_count = 4;

/// Tokens, and the name in the game's files that their includes stand beside.
struct Part {
    Tokens tokens;
    std::string file;
};

inline bool is_built_in_channel(std::string_view name) {
    return name == "self" || name == "keyboard";
}

/// A line such as `#iChannel0 "buffer_a.glsl" nearest`.
struct ChannelLine {
    Token cause;
    std::string file; ///< In the game's files, or built in. Empty if there is no such line.
    Tokens options;
};

struct Unit {
    Tokens tokens;
    bool includes_library = false;
    std::array<ChannelLine, channel_count> channels;
};

Part read_part(Sources& sources, const GameFiles& files, std::string file);

/// The parts are read one after another, with one set of macros. Throws an Error.
Unit preprocess(Sources& sources, const GameFiles& files, std::vector<Part> parts);

} // namespace afterglow::render::glsl
