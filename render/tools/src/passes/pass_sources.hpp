// The passes of a shader as the user wrote them, and what each one's channels are.
#pragma once

#include "afterglow/render/image_files.hpp"
#include "compiler/compilation.hpp"
#include "glsl/preprocessor.hpp"
#include "glsl/vocabulary.hpp"

namespace afterglow::render {

inline constexpr std::uint32_t picture_target = 0;
inline constexpr std::array<std::string_view, glsl::channel_count> channel_names = {
    "iChannel0", "iChannel1", "iChannel2", "iChannel3"};

struct PassSource {
    std::string file; ///< In the game's files. Empty if it has none of its own.
    glsl::Unit unit;
    std::uint32_t target = picture_target;
    std::array<Input, glsl::channel_count> channels;
    glsl::Names own_samplers; ///< Those that it declared itself, once it is rewritten.

    // These judge by the names in the rewritten tokens, since they are asked before compiling.
    bool mentions(std::string_view name) const;
    bool reads_itself() const;
    bool uses_mipmaps() const;
    bool takes_derivatives() const;
    bool samples_target(std::uint32_t wanted) const;
};

/// The buffers that `picture` leads to by its channel lines, in the order of their file names,
/// and then `picture` itself.
std::vector<PassSource> read_glsl_passes(glsl::Part picture, Compilation& compilation);

inline bool is_export(std::string_view file) {
    return lower_extension(file) == ".json";
}

/// The passes of Shadertoy's JSON export: its buffers in order, and then its Image tab.
std::vector<PassSource> read_exported_passes(const std::string& file, Compilation& compilation);

/// Loads a PNG file for a channel. Throws an Error.
Input image_input(const std::string& file, Compilation& compilation,
                  RowOrder order = RowOrder::bottom_first);

} // namespace afterglow::render
