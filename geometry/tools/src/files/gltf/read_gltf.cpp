// glTF, as .gltf or .glb: the triangles of its scene.
#include "files/gltf/pose.hpp"
#include "files/gltf/surface.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::geometry {
namespace gltf {
namespace {

void add_instance(Document& document, Skins& skins, const Instance& instance) {
    Import& import = document.import();
    import.spend(1);
    const Vertices vertices(document, instance.primitive);
    if (vertices.triangle_count() == 0)
        return;
    import.expect_triangles(vertices.triangle_count());
    const Pose pose(document, skins, instance, vertices);
    const Surface surface(document, instance.primitive, vertices);
    for (std::size_t index = 0; index < vertices.triangle_count(); ++index) {
        import.spend(1);
        const Triangle triangle = vertices.triangle(index);
        if (std::ranges::max(triangle) < pose.vertex_count())
            import.add({pose.corners(triangle), surface.paint(triangle)});
        else
            import.warn(fmt::format("`{}` is drawn without the triangles whose vertices it lacks",
                                    import.name()),
                        "export it again");
    }
}

void add_scene(Document& document) {
    Skins skins(document);
    visit_scene(document, [&](const Json& node, const glm::mat4& transform) {
        // glTF 1 has a list of meshes. Looping over a number gives that number.
        for (const Json& reference : member(node, node.contains("mesh") ? "mesh" : "meshes")) {
            document.import().spend(1);
            const Json& mesh = document.find("meshes", reference);
            for (const Json& primitive : member(mesh, "primitives"))
                add_instance(document, skins, {node, mesh, primitive, transform});
        }
    });
}

} // namespace
} // namespace gltf

void read_gltf(std::string bytes, Import& import) {
    // The library's messages begin with a code in brackets.
    const auto reason = [](std::string_view what) { return what.substr(what.find("] ") + 2, 200); };
    try {
        gltf::Document document(std::move(bytes), import);
        gltf::add_scene(document);
    } catch (const gltf::Json::parse_error& error) {
        throw Error(fmt::format("it is damaged or truncated: {}", reason(error.what())));
    } catch (const gltf::Json::exception& error) {
        throw Error(fmt::format("it is not valid glTF: {}", reason(error.what())));
    } catch (const std::bad_alloc&) {
        throw Error("it is damaged, or too large to unpack"); // Draco believes the sizes it reads.
    }
}

} // namespace afterglow::geometry
