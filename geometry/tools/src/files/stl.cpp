// STL, binary or text.
#include "afterglow/core/letter_case.hpp"
#include "afterglow/core/whole_file.hpp"
#include "files/import.hpp"
#include "files/scanning.hpp"

#include <fmt/core.h>
#include <glm/ext/vector_uint3_sized.hpp>

#include <algorithm>

namespace afterglow::geometry {
namespace {

constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = stl_title_bytes + 4;
constexpr std::size_t facet_bytes = 50; // A normal, three corners and a colour.

std::size_t declared_facets(std::string_view bytes) {
    return bytes.size() >= stl_header_bytes ? stored_at<std::uint32_t>(bytes, stl_title_bytes) : 0;
}

/// A binary file may begin with "solid" too, so its size and its zero bytes decide.
bool is_binary_stl(std::string_view bytes) {
    const bool utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    return bytes.size() == stl_header_bytes + declared_facets(bytes) * facet_bytes ||
           (!utf16 && bytes.find('\0') < stl_header_bytes + facet_bytes);
}

/// Five bits each of red, green and blue count if the top bit is set. Materialise's files, which
/// state a colour for the whole in their title, have the order and that bit the other way round.
Paint facet_paint(std::uint16_t bits, std::optional<Color> of_whole) {
    const bool top_bit = bits >> 15 != 0;
    const glm::vec3 values = glm::vec3(bits >> 10 & 31, bits >> 5 & 31, bits & 31) / 31.0F * 255.0F;
    if (bits == 0 || (!top_bit && !of_whole))
        return {};
    if (!of_whole)
        return {from_channels(values), true};
    return {top_bit ? *of_whole : from_channels({values.b, values.g, values.r}), true};
}

void read_binary_stl(std::string_view bytes, Import& import) {
    if (bytes.size() < stl_header_bytes)
        throw cut_short("it ends inside its header");
    const std::size_t declared = declared_facets(bytes);
    const std::size_t held = (bytes.size() - stl_header_bytes) / facet_bytes;
    if (held < declared)
        throw cut_short(fmt::format("it declares {} triangles and holds {}", declared, held));
    if (declared == 0 || declared > max_mesh_triangles) {
        throw Error(fmt::format("it has {} triangles, and a mesh has from 1 to {}", declared,
                                max_mesh_triangles));
    }
    constexpr std::string_view color_mark = "COLOR=";
    std::optional<Color> color;
    if (const std::size_t mark = bytes.substr(0, stl_title_bytes).find(color_mark);
        mark != std::string_view::npos)
        color = from_channels(stored_at<glm::u8vec3>(bytes, mark + color_mark.size()));
    import.faces.reserve(declared);
    for (std::size_t index = 0; index < declared; ++index) {
        const std::string_view facet = bytes.substr(stl_header_bytes + index * facet_bytes);
        import.add({stored_at<std::array<glm::vec3, 3>>(facet, sizeof(glm::vec3)),
                    facet_paint(stored_at<std::uint16_t>(facet, facet_bytes - 2), color)});
    }
}

/// Reads up to the end of the facet. Its normal is left out, as the order of the corners says it.
void read_facet(std::string_view& text, Import& import) {
    Face face{};
    std::size_t count = 0;
    for (std::string_view word = take_word(text);
         !word.empty() && word != "endloop" && word != "endfacet"; word = take_word(text)) {
        if (word != "vertex")
            continue;
        // Further corners make a fan.
        if (count >= 3)
            face.corners[1] = face.corners[2];
        face.corners[std::min<std::size_t>(count, 2)] = {require_number(text), require_number(text),
                                                         require_number(text)};
        if (++count >= 3)
            import.add(face);
    }
    if (count == 1 || count == 2)
        throw Error("a facet has fewer than three corners");
}

/// `text` is in lower case.
void read_text_stl(std::string_view text, Import& import) {
    if (!trimmed(text).starts_with("solid"))
        throw Error("it is neither a text nor a binary STL file, or it is truncated");
    if (last_line(text).find("endsolid") == std::string_view::npos)
        throw cut_short("it does not end with `endsolid`");
    std::string_view rest = text;
    try {
        // A solid's name may hold any word. It ends with its line, but some files are all one line.
        for (bool in_name = false; !rest.empty();) {
            const char* const gap = rest.data();
            const std::string_view word = take_word(rest);
            in_name = word.ends_with("solid") ||
                      (in_name && std::find(gap, word.data(), '\n') == word.data());
            std::string_view later = rest;
            if (word == "facet" && (!in_name || take_word(later) == "normal"))
                read_facet(rest, import);
        }
    } catch (const Error& error) {
        throw at_line(text, rest, error);
    }
}

} // namespace

void read_stl(std::string bytes, Import& import) {
    if (is_binary_stl(bytes))
        read_binary_stl(bytes, import);
    else
        read_text_stl(lower_case(clean_text(std::move(bytes), import.name())), import);
}

} // namespace afterglow::geometry
