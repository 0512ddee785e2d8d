#include "files/completeness.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/geometry/mesh.hpp"
#include "files/obj_text.hpp"

#include <fmt/core.h>

#include <cstring>

namespace afterglow::geometry {
namespace {

constexpr std::string_view blanks = " \t\r\n";

Error cut_short(const std::string& sign) {
    return Error("it is truncated: " + sign, "export it again, or wait until it is fully written");
}

std::uint32_t whole_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

std::string_view last_line(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(text.rfind('\n') + 1);
}

/// A binary STL file may begin with "solid" too, so its size and its zero bytes decide.
std::string complete_stl(std::string bytes, const std::string& name) {
    constexpr std::size_t header_size = 84;
    constexpr std::size_t triangle_size = 50;
    const std::size_t declared = bytes.size() >= header_size ? whole_at(bytes, header_size - 4) : 0;
    const std::size_t binary_size = header_size + declared * triangle_size;
    const bool utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    if (bytes.size() == binary_size || (!utf16 && bytes.find('\0') < header_size + triangle_size)) {
        if (bytes.size() < header_size)
            throw cut_short("it ends inside its header");
        if (bytes.size() < binary_size) {
            throw cut_short(fmt::format("it declares {} triangles and holds {}", declared,
                                        (bytes.size() - header_size) / triangle_size));
        }
        if (declared == 0 || declared > max_mesh_triangles) {
            throw Error(fmt::format("it has {} triangles, and a mesh has from 1 to {}", declared,
                                    max_mesh_triangles));
        }
        bytes.resize(binary_size);
        return bytes;
    }

    std::string text = clean_text(std::move(bytes), name);
    for (char& letter : text) {
        // Assimp knows only lower case, and takes a name with an accent for binary data.
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
        else if (static_cast<unsigned char>(letter) > 127)
            letter = '_';
    }
    text.erase(0, text.find_first_not_of(blanks));
    if (!text.starts_with("solid"))
        throw Error("it is neither a text nor a binary STL file, or it is truncated");
    if (last_line(text).find("endsolid") == std::string_view::npos)
        throw cut_short("it does not end with `endsolid`");
    return text;
}

std::string complete_obj(std::string bytes, const std::string& name) {
    std::string text = clean_text(std::move(bytes), name);
    if (text.ends_with('\0'))
        throw cut_short("it ends in zero bytes");
    blank_obj_comments(text);
    if (!is_whole_obj_line(last_line(text)))
        throw cut_short(fmt::format("its last line, `{:.60}`, is incomplete", last_line(text)));
    return text + '\n';
}

void check_glb(std::string_view bytes) {
    constexpr std::size_t header_size = 12;
    if (bytes.size() < header_size)
        throw cut_short("it ends inside its header");
    const std::size_t declared = whole_at(bytes, header_size - 4);
    if (bytes.starts_with("glTF") && bytes.size() < declared)
        throw cut_short(fmt::format("it declares {} bytes and holds {}", declared, bytes.size()));
}

std::string complete_gltf(std::string bytes, const std::string& name) {
    std::string text = clean_text(std::move(bytes), name);
    if (!last_line(text).ends_with('}'))
        throw cut_short("it does not end with `}`");
    return text;
}

} // namespace

std::string complete_file(std::string bytes, const std::string& name) {
    const std::string extension = lower_extension(name);
    if (extension == ".mtl")
        return clean_text(std::move(bytes), name) + '\n';
    if (bytes.empty())
        throw cut_short(fmt::format("`{}` is empty", name));
    if (extension == ".stl")
        return complete_stl(std::move(bytes), name);
    if (extension == ".obj")
        return complete_obj(std::move(bytes), name);
    if (extension == ".glb")
        check_glb(bytes);
    if (extension == ".gltf")
        return complete_gltf(std::move(bytes), name);
    return bytes;
}

} // namespace afterglow::geometry
