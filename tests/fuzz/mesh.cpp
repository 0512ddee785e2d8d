// Any bytes are either a mesh or get an error, in each format. The first byte chooses one.
#include "afterglow/geometry/mesh_files.hpp"
#include "fuzz/target.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    return {"0solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1e1 0 0\n"
            "vertex 0 1.5 0\nendloop\nendfacet\nendsolid a\n",
            "0COLOR=abcd" + std::string(70, ' ') + '\1' + std::string(53, '\0'),
            "1mtllib a.obj\nnewmtl a\nKd 1 0 0\nmap_Kd -s 2 2 a.ppm\nv 0 0 0 1 1 0\nv 1 0 0\n"
            "v 1 1 0\nv 0 1 0\nvt 0 1\nusemtl a\nf 1/1 2/1 3/1 -1/-1\n",
            R"(2{"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {}],
            "skins": [{"joints": [1]}],
            "meshes": [{"weights": [1], "primitives": [{"mode": 5, "material": 0, "indices": 1,
                "attributes": {"POSITION": 0, "TEXCOORD_0": 0, "JOINTS_0": 1, "WEIGHTS_0": 0},
                "targets": [{"POSITION": 0}]}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "a.ppm"}],
            "accessors": [{"bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3"},
                {"componentType": 5121, "count": 4, "type": "SCALAR", "sparse": {"count": 1,
                 "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}}],
            "bufferViews": [{"buffer": 0, "byteLength": 12}],
            "buffers": [{"uri": "data:;base64,AAAAAQAAAAEAAQEA"}]})"};
}

bool consume(std::string_view bytes) {
    if (bytes.empty())
        return false;
    const std::string name =
        std::array{"a.stl", "a.obj", "a.gltf"}[static_cast<unsigned char>(bytes[0]) % 3];
    const GameFiles files(std::map<std::string, std::string>{{name, std::string(bytes.substr(1))},
                                                             {"a.ppm", "P6 2 1 255\nabcdef"}});
    try {
        const auto mesh = geometry::MeshFiles(std::chrono::seconds(5)).read(files, name);
        require(!mesh->faces().empty(), "a mesh has no faces");
        return true;
    } catch (const Error& error) {
        require(!describe(error.diagnostic()).empty(), "an error says nothing");
        return false;
    }
}

} // namespace afterglow::fuzz
