#include "bake/assets.hpp"

#include "afterglow/geometry/shapes.hpp"

#include <fmt/core.h>

#include <set>

namespace afterglow::app {
namespace {

using SharedMesh = std::shared_ptr<const geometry::Mesh>;

constexpr std::size_t max_game_triangles = 4'000'000; // In all of a game's meshes together.
constexpr std::size_t max_face_points = 256;
constexpr std::size_t max_part_depth = 32;

/// The numbers of a value, with those of lists inside it.
void gather_numbers(const vm::PropertyValue& value, std::vector<float>& numbers) {
    if (value.kind == vm::PropertyKind::number)
        numbers.push_back(value.number);
    else if (value.kind != vm::PropertyKind::list)
        throw Error(value.location, "expected a number");
    for (const vm::PropertyValue& inner : value.list)
        gather_numbers(inner, numbers);
}

std::vector<float> numbers_in(const vm::PropertyValue& value) {
    std::vector<float> numbers;
    gather_numbers(value, numbers);
    return numbers;
}

/// `count` is how many points there must be, or 0 for any.
std::vector<glm::vec3> points_in(const vm::Property& property, std::size_t count) {
    std::vector<float> numbers = numbers_in(property.value);
    if (property.name == "size" && numbers.size() == 1)
        numbers.assign(3, float{numbers[0]});
    if (count > 0 ? numbers.size() != count * 3 : numbers.size() % 3 != 0) {
        throw Error(property.value.location,
                    fmt::format("`{}` needs {} numbers, and has {}", property.name,
                                count > 0 ? std::to_string(count * 3) : "a multiple of 3",
                                numbers.size()),
                    "a point is x, y, z");
    }
    std::vector<glm::vec3> points;
    for (std::size_t first = 0; first < numbers.size(); first += 3)
        points.emplace_back(numbers[first], numbers[first + 1], numbers[first + 2]);
    return points;
}

std::vector<glm::vec3> outline_of(const vm::PropertyValue& face,
                                  const std::vector<glm::vec3>& points) {
    std::vector<glm::vec3> outline;
    for (const float index : numbers_in(face)) {
        if (!(index >= 0 && index < static_cast<float>(points.size())) ||
            index != std::floor(index)) {
            throw Error(
                face.location, fmt::format("there is no point {}", index),
                fmt::format("{} points stand before this face, numbered from 0", points.size()));
        }
        outline.push_back(points[static_cast<std::size_t>(index)]);
    }
    if (outline.size() < 3 || outline.size() > max_face_points)
        throw Error(face.location, fmt::format("a face has from 3 to {} points", max_face_points));
    return outline;
}

void change_paint(const vm::Property& property, geometry::Paint& paint) {
    if (property.name == "color") {
        paint.color = geometry::to_color(property.value.number);
        paint.colored = true;
    } else if (property.name == "glow") {
        paint.glows = property.value.number != 0;
    } else if (property.name == "two_sided") {
        paint.two_sided = property.value.number != 0;
    }
}

/// Adds the faces of `mesh` with `paint` applied. Its colour goes only to the faces that an item's
/// colour would tint.
void add_painted(geometry::MeshParts& parts, const geometry::Mesh& mesh,
                 const geometry::Paint& paint) {
    for (geometry::Face face : mesh.faces()) {
        if (paint.colored && mesh.takes_tint(face.paint)) {
            face.paint.color = paint.color;
            face.paint.colored = true;
        }
        face.paint.glows = face.paint.glows || paint.glows;
        face.paint.two_sided = face.paint.two_sided || paint.two_sided;
        parts.faces.push_back(face);
    }
}

geometry::MeshParts built_in_shape(const vm::Asset& asset) {
    const float sides = asset.number_or("sides", 8);
    if (!(sides >= geometry::min_shape_sides && sides <= geometry::max_shape_sides)) {
        throw Error(fmt::format("`sides` runs from {} to {}", geometry::min_shape_sides,
                                geometry::max_shape_sides));
    }
    if (asset.form == "sphere")
        return geometry::sphere(static_cast<int>(sides));
    if (asset.form == "cone")
        return geometry::cone(static_cast<int>(sides));
    if (asset.form == "cylinder")
        return geometry::cylinder(static_cast<int>(sides));
    if (asset.form == "pyramid")
        return geometry::pyramid();
    return asset.form == "plane" ? geometry::plane() : geometry::cube();
}

/// Applies `size`, `at` and the crash boxes.
void place_and_box(const vm::Asset& asset, geometry::MeshParts& parts) {
    glm::vec3 size(1);
    glm::vec3 offset(0);
    for (const vm::Property& property : asset.properties) {
        if (property.name == "size")
            size = points_in(property, 1)[0];
        if (property.name == "at")
            offset = points_in(property, 1)[0];
        if (property.name == "box" || property.name == "fixed_box") {
            const std::vector<glm::vec3> corners = points_in(property, 2);
            parts.boxes.push_back(
                {{glm::min(corners[0], corners[1]), glm::max(corners[0], corners[1])},
                 property.name == "box"});
        }
    }
    parts.transform(size, offset);
}

class MeshBuilder {
public:
    MeshBuilder(const vm::Program& program, const GameFiles& files, Diagnostics& diagnostics,
                geometry::MeshFiles& parsed)
        : files_(files), diagnostics_(diagnostics), parsed_(parsed) {
        for (const vm::Asset& asset : program.assets)
            if (asset.keyword == "mesh")
                declared_[asset.number] = &asset;
    }

    std::vector<SharedMesh> build_all() {
        std::vector<SharedMesh> meshes;
        for (const auto& [number, asset] : declared_) {
            if (triangles_ > max_game_triangles)
                break;
            if (SharedMesh mesh = built(*asset)) {
                meshes.resize(number + 1);
                meshes[number] = std::move(mesh);
            }
        }
        return meshes;
    }

private:
    /// Null after an error, which is reported once.
    SharedMesh built(const vm::Asset& asset) {
        if (const auto known = done_.find(&asset); known != done_.end())
            return known->second;
        SharedMesh mesh;
        begun_.insert(&asset);
        try {
            mesh = build(asset);
        } catch (const Error& error) {
            diagnostics_.add(error.at(asset.location));
        }
        begun_.erase(&asset);
        return done_[&asset] = mesh;
    }

    void count_triangles(std::size_t more) {
        triangles_ += more;
        if (triangles_ > max_game_triangles)
            throw Error(fmt::format("the meshes have more than {} triangles", max_game_triangles));
    }

    SharedMesh build(const vm::Asset& asset) {
        geometry::MeshParts parts;
        if (asset.form == "shape") {
            if (!add_written(asset, parts))
                return nullptr;
        } else {
            for (const vm::Property& property : asset.properties)
                change_paint(property, parts.dot_paint);
            if (asset.form == "dot") {
                parts.dot_size = 1;
            } else {
                SharedMesh plain = asset.form.empty()
                                       ? read_file(asset)
                                       : std::make_shared<geometry::Mesh>(built_in_shape(asset));
                if (!plain)
                    return nullptr;
                count_triangles(plain->faces().size());
                if (asset.properties.empty())
                    return plain;
                add_painted(parts, *plain, parts.dot_paint);
            }
        }
        place_and_box(asset, parts);
        return std::make_shared<geometry::Mesh>(std::move(parts));
    }

    /// Null if the file has had an error already. `parsed_` is asked only once for each file, since
    /// it reads a file to learn whether it has changed.
    SharedMesh read_file(const vm::Asset& asset) {
        const std::string name = name_beside("", asset.file);
        const auto [entry, is_new] = read_.try_emplace(name);
        if (!is_new)
            return entry->second;
        entry->second = parsed_.read(files_, name);
        for (Diagnostic warning : parsed_.warnings(name)) {
            warning.location = asset.location;
            diagnostics_.add(std::move(warning));
        }
        return entry->second;
    }

    /// False if one of its parts has an error.
    bool add_written(const vm::Asset& asset, geometry::MeshParts& parts) {
        std::vector<glm::vec3> points;
        geometry::Paint paint;
        for (const vm::Property& property : asset.properties) {
            change_paint(property, paint);
            if (property.name == "points") {
                const std::vector<glm::vec3> more = points_in(property, 0);
                points.insert(points.end(), more.begin(), more.end());
            } else if (property.name == "face") {
                const std::vector<glm::vec3> outline = outline_of(property.value, points);
                count_triangles(outline.size() - 2);
                parts.add_polygon(outline, paint);
            } else if (property.name == "part") {
                const SharedMesh part = built(part_named_by(property.value));
                if (!part)
                    return false;
                count_triangles(part->faces().size());
                add_painted(parts, *part, paint);
            }
        }
        if (asset.number_or("mirror", 0) != 0) {
            count_triangles(parts.faces.size());
            geometry::MeshParts image = parts;
            image.transform({-1, 1, 1}, glm::vec3(0));
            parts.faces.insert(parts.faces.end(), image.faces.begin(), image.faces.end());
        }
        return true;
    }

    const vm::Asset& part_named_by(const vm::PropertyValue& value) const {
        const auto found = declared_.find(static_cast<std::uint32_t>(value.number));
        if (value.text != "mesh" || found == declared_.end())
            throw Error(value.location, "a part must be a mesh");
        if (begun_.contains(found->second))
            throw Error(value.location,
                        fmt::format("`{}` is a part of itself", found->second->name));
        if (begun_.size() >= max_part_depth)
            throw Error(value.location,
                        fmt::format("parts nest more than {} deep", max_part_depth));
        return *found->second;
    }

    const GameFiles& files_;
    Diagnostics& diagnostics_;
    geometry::MeshFiles& parsed_;
    std::map<std::uint32_t, const vm::Asset*> declared_;
    std::map<const vm::Asset*, SharedMesh> done_;
    std::set<const vm::Asset*> begun_;
    std::map<std::string, SharedMesh> read_; ///< By the name of the file.
    std::size_t triangles_ = 0;
};

} // namespace

std::vector<SharedMesh> bake_meshes(const vm::Program& program, const GameFiles& files,
                                    Diagnostics& diagnostics, geometry::MeshFiles& parsed) {
    std::vector<SharedMesh> meshes = MeshBuilder(program, files, diagnostics, parsed).build_all();
    parsed.end_load();
    return meshes;
}

} // namespace afterglow::app
