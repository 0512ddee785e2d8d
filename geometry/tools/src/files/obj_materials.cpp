#include "files/obj_materials.hpp"

#include "afterglow/core/whole_file.hpp"
#include "files/scanning.hpp"

#include <fmt/core.h>

namespace afterglow::geometry {
namespace {

constexpr std::size_t max_obj_materials = 1'000'000;

std::string_view unquoted(std::string_view name) {
    name = trimmed(name);
    return name.size() >= 2 && name.starts_with('"') && name.ends_with('"')
               ? name.substr(1, name.size() - 2)
               : name;
}

/// The first two of an option's one to three numbers. The image's name may begin with a digit, but
/// it is the last word if all else are numbers.
glm::vec2 take_option_numbers(std::string_view& line, float usual) {
    std::array values{usual, usual, usual};
    for (float& value : values) {
        std::string_view rest = line;
        if (const auto number = take_number(rest); number && !trimmed(rest).empty()) {
            value = *number;
            line = rest;
        }
    }
    return {values[0], values[1]};
}

/// Options, and then the name of the image, which may have spaces in it.
void read_color_map(std::string_view line, const std::string& file, ObjMaterial& material) {
    while (trimmed(line).starts_with('-')) {
        const std::string_view option = take_word(line);
        if (option == "-s") {
            material.image_scale = take_option_numbers(line, 1);
        } else if (option == "-o") {
            material.image_offset = take_option_numbers(line, 0);
        } else if (option == "-t") {
            take_option_numbers(line, 0);
        } else if (option == "-mm") {
            take_number(line);
            take_number(line);
        } else if (take_word(line) == "on" && option == "-clamp") {
            material.tiling = Tiling::clamp;
        }
    }
    // Blender writes `.` for an image that has no file.
    if (!lower_extension(unquoted(line)).empty())
        material.image = name_beside(file, unquoted(line));
}

/// False if there is no such file.
bool read_material_file(const std::string& file, Import& import, ObjMaterials& materials) {
    if (!import.exists(file))
        return false;
    const std::string text = clean_text(import.read(file), file);
    ObjMaterial* material = nullptr;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string_view kind = take_word(line);
        if (kind == "newmtl") {
            material = &materials[std::string(trimmed(line))];
            if (materials.size() > max_obj_materials)
                throw Error(fmt::format("it has more than {} materials", max_obj_materials));
        } else if (material != nullptr && (kind == "Kd" || kind == "kd")) {
            // One number is a grey.
            if (const std::optional<float> red = take_number(line))
                material->color = {*red, take_number(line).value_or(*red),
                                   take_number(line).value_or(*red)};
        } else if (material != nullptr && (kind == "map_Kd" || kind == "map_kd")) {
            read_color_map(line, file, *material);
        }
    }
    return true;
}

} // namespace

// The format parts names with spaces, but exporters write one name with its spaces in it. A mesh is
// often renamed together with its material file, which leaves the old name in this line.
void read_obj_materials(std::string_view names, Import& import, ObjMaterials& materials) {
    const std::string whole = name_beside(import.name(), unquoted(names));
    if (unquoted(names).empty() || read_material_file(whole, import, materials))
        return;
    bool found = false;
    for (std::string_view word = take_word(names); !word.empty(); word = take_word(names))
        if (lower_extension(word) == ".mtl")
            found |= read_material_file(name_beside(import.name(), word), import, materials);
    const std::filesystem::path twin =
        std::filesystem::path(import.name()).replace_extension(".mtl");
    if (!found && !read_material_file(twin.generic_string(), import, materials))
        import.warn(fmt::format("`{}` is drawn without its colours", import.name()),
                    fmt::format("copy `{}` into the game", whole));
}

} // namespace afterglow::geometry
