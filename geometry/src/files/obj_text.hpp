// What the engine reads of an OBJ file's text for itself. The format has no end mark, so a cut
// shows only in the last line, or in vertices that are left over.
#pragma once

#include <string>
#include <string_view>

namespace afterglow::geometry {

/// Overwrites the comments that follow numbers, which Assimp would take for more numbers.
void blank_obj_comments(std::string& text);

/// False for a vertex or a face that lacks some of its numbers.
bool is_whole_obj_line(std::string_view line);

/// How many vertices no face, line or point uses. The comments must have been blanked.
std::size_t loose_obj_vertices(std::string_view text);

} // namespace afterglow::geometry
