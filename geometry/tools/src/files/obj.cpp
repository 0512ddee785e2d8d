// Wavefront OBJ. The format has no end mark, so a cut shows only in the last line, or in vertices
// that are left over.
#include "afterglow/core/whole_file.hpp"
#include "files/obj_materials.hpp"
#include "files/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace afterglow::geometry {
namespace {

constexpr std::size_t max_obj_face_corners = 32'768;

/// For lines of numbers only. Elsewhere a `#` may be part of a name, as in `usemtl Material #25`.
std::string_view before_comment(std::string_view line) {
    return line.substr(0, line.find('#'));
}

/// False for a vertex or a face that lacks some of its numbers.
bool is_whole_obj_line(std::string_view line) {
    const std::string_view kind = take_word(line);
    if (kind != "f" && kind != "v" && kind != "vn")
        return true;
    line = before_comment(line);
    const std::string_view first = take_word(line);
    take_word(line);
    line = trimmed(line);
    const std::string_view last = line.substr(line.find_last_of(" \t") + 1);
    const auto shape = [](std::string_view corner) {
        return std::pair(std::ranges::count(corner, '/'), corner.ends_with('/'));
    };
    return !last.empty() && shape(last) == shape(first);
}

/// Exporters write `nan` or `inf` for some vertices, which does no harm unless a face uses them.
float take_coordinate(std::string_view& line) {
    if (const std::optional<float> number = take_number(line))
        return *number;
    std::string_view rest = line;
    std::string_view word = take_word(rest);
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    float value = 0;
    const char* const end = word.data() + word.size();
    if (word.empty() || std::from_chars(word.data(), end, value).ptr != end)
        return require_number(line);
    line = rest;
    return value;
}

/// A list counts from 1, or back from the latest of the `so_far` that stand before this line.
std::optional<std::size_t> place_in_list(std::string_view word, std::size_t so_far,
                                         std::size_t size) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    std::int64_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number);
    const std::size_t place = number < 0 ? so_far + number : number - 1;
    return place < size ? std::optional(place) : std::nullopt;
}

class ObjReader {
public:
    explicit ObjReader(Import& import) : import_(import) {}

    /// Twice over, since a face may stand before the vertices and materials that it names.
    void read(std::string_view text) {
        for (const auto read_line : {&ObjReader::read_definition, &ObjReader::read_use}) {
            for (std::string_view rest = text; !rest.empty();) {
                std::string_view line = take_line(rest);
                const std::string_view kind = take_word(line);
                try {
                    (this->*read_line)(kind, line);
                } catch (const Error& error) {
                    throw at_line(text, line, error);
                }
            }
        }
        if (const auto loose = std::ranges::count(vertices_, false, &Vertex::used); loose > 0)
            import_.warn(fmt::format("`{}` may be truncated: no face uses {} of its vertices",
                                     import_.name(), loose),
                         "export it again, with no loose vertices");
    }

private:
    struct Vertex {
        glm::vec3 place;
        glm::vec3 color{1};
        bool colored = false;
        bool used = false;
    };
    struct Corner {
        const Vertex* vertex;
        std::optional<std::size_t> image_place;
    };

    void read_definition(std::string_view kind, std::string_view line) {
        if (kind == "v")
            read_vertex(before_comment(line));
        else if (kind == "vt")
            image_places_.push_back({take_number(line).value_or(0), take_number(line).value_or(0)});
        else if (kind == "mtllib")
            read_obj_materials(line, import_, materials_);
    }

    /// After x, y and z may come a weight, or a colour.
    void read_vertex(std::string_view line) {
        Vertex vertex{{take_coordinate(line), take_coordinate(line), take_coordinate(line)}};
        const std::array more{take_number(line), take_number(line), take_number(line)};
        if (more[0] && more[1] && more[2])
            vertex = {vertex.place, {*more[0], *more[1], *more[2]}, true};
        else if (more[0] && !more[1])
            vertex.place /= *more[0];
        vertices_.push_back(vertex);
    }

    void read_use(std::string_view kind, std::string_view line) {
        if (kind == "v") {
            ++vertices_so_far_;
        } else if (kind == "vt") {
            ++image_places_so_far_;
        } else if (kind == "usemtl") {
            use_material(trimmed(line));
        } else if (kind == "f" || kind == "l" || kind == "p") {
            read_corners(before_comment(line));
            if (kind == "f")
                cut_into_triangles(outline_, [this](const Triangle& triangle) { add(triangle); });
        }
    }

    void use_material(std::string_view name) {
        const auto found = materials_.find(name);
        material_ = found != materials_.end() ? &found->second : &no_material_;
        const std::string& image = material_->image;
        import_.spend(image.size());
        texture_ =
            image.empty() ? nullptr : import_.texture(image, [&] { return import_.read(image); });
    }

    /// Each is `vertex`, `vertex/image`, `vertex/image/normal` or `vertex//normal`.
    void read_corners(std::string_view line) {
        corners_.clear();
        outline_.clear();
        for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
            const auto vertex = place_in_list(word, vertices_so_far_, vertices_.size());
            if (!vertex)
                throw Error(fmt::format("there is no vertex `{:.40}`", word));
            if (corners_.size() == max_obj_face_corners)
                throw Error(fmt::format("a face has more than {} corners", max_obj_face_corners));
            if (const glm::vec3& at = vertices_[*vertex].place; !std::isfinite(at.x + at.y + at.z))
                throw Error(fmt::format("vertex `{:.40}` has no place", word));
            vertices_[*vertex].used = true;
            outline_.push_back(vertices_[*vertex].place);
            corners_.push_back({&vertices_[*vertex]});
            if (const std::size_t slash = word.find('/'); slash != std::string_view::npos)
                corners_.back().image_place = place_in_list(
                    word.substr(slash + 1), image_places_so_far_, image_places_.size());
        }
    }

    void add(const Triangle& triangle) {
        import_.spend(outline_.size());
        glm::vec3 tint(0);
        glm::vec2 middle(0);
        bool tinted = false;
        bool mapped = texture_ != nullptr;
        for (const std::size_t index : triangle) {
            const auto& [vertex, image_place] = corners_[index];
            tint += vertex->color;
            tinted = tinted || vertex->colored;
            mapped = mapped && image_place;
            middle += image_place ? image_places_[*image_place] : glm::vec2(0);
        }
        glm::vec3 color = material_->color.value_or(glm::vec3(1));
        if (mapped) {
            // The image multiplies `Kd`, but some exporters write 0 there when there is an image.
            color = (color == glm::vec3(0) ? glm::vec3(1) : color) *
                    texture_->at(middle / 3.0F * material_->image_scale + material_->image_offset,
                                 {material_->tiling, material_->tiling}, true);
        }
        import_.add(
            {{outline_[triangle[0]], outline_[triangle[1]], outline_[triangle[2]]},
             {from_channels(tint / 3.0F * color * 255.0F), material_->color || tinted || mapped}});
    }

    Import& import_;
    std::vector<Vertex> vertices_;
    std::vector<glm::vec2> image_places_;
    ObjMaterials materials_;
    const ObjMaterial no_material_;

    // As of the line that is being read.
    std::size_t vertices_so_far_ = 0;
    std::size_t image_places_so_far_ = 0;
    const ObjMaterial* material_ = &no_material_;
    std::shared_ptr<const Texture> texture_;
    std::vector<Corner> corners_;
    std::vector<glm::vec3> outline_;
};

} // namespace

void read_obj(std::string bytes, Import& import) {
    std::string text = clean_text(std::move(bytes), import.name());
    if (text.ends_with('\0'))
        throw cut_short("it ends in zero bytes");
    // A backslash at the end of a line joins the next to it.
    for (std::size_t place = 0; (place = text.find("\\\n", place)) != std::string::npos;)
        text[place] = text[place + 1] = ' ';
    if (!is_whole_obj_line(last_line(text)))
        throw cut_short(fmt::format("its last line, `{:.60}`, is incomplete", last_line(text)));
    ObjReader(import).read(text);
}

} // namespace afterglow::geometry
