// Meshes from files, whole and broken.
#include "afterglow/geometry/mesh_files.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "playground.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

using Files = std::map<std::string, std::string>;

template <typename Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string corner_bytes() {
    return bytes_of(std::array<float, 9>{0, 0, 0, 2, 0, 0, 0, 3, 0});
}

constexpr const char* one_triangle = "1 triangles, bounds (0, 0, 0) to (2, 3, 0)";

/// With zero normals, and a header that says "solid".
std::string binary_stl(std::uint32_t declared = 1) {
    std::string header = "solid but binary";
    header.resize(80, ' ');
    return header + bytes_of(declared) + std::string(12, '\0') + corner_bytes() +
           std::string(2, '\0');
}

constexpr std::string_view text_stl =
    "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n"
    "vertex 0 3 0\nendloop\nendfacet\nendsolid";

std::string gltf(std::string_view buffer) {
    return fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],
"nodes":[{{"mesh":0,"children":[1]}},{{"mesh":0,"translation":[0,0,5],"scale":[-1,1,1]}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"material":0}}]}}],
"materials":[{{"pbrMetallicRoughness":{{"baseColorFactor":[1,0.216,0,1]}},"doubleSided":true}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
"bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{{}"byteLength":36}}]}})",
                       buffer);
}

std::string glb() {
    std::string json = gltf("");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto whole = [](std::size_t value) {
        return bytes_of(static_cast<std::uint32_t>(value));
    };
    return "glTF" + whole(2) + whole(json.size() + 64) + whole(json.size()) + "JSON" + json +
           whole(36) + std::string("BIN\0", 4) + corner_bytes();
}

std::shared_ptr<const geometry::Mesh> read_mesh(const std::string& name, std::string_view bytes,
                                                Files others = {}) {
    others[name] = bytes;
    return geometry::MeshFiles().read(GameFiles(std::move(others)), name);
}

} // namespace

TEST_CASE("STL is read as text and as binary, however it was saved") {
    std::string as_windows = "\xef\xbb\xbf  SOLID caf\xc3\xa9";
    for (const char letter : text_stl.substr(7))
        as_windows +=
            letter == '\n' ? "\r\n" : std::string(1, static_cast<char>(std::toupper(letter)));
    for (const std::string& bytes :
         {binary_stl(), binary_stl() + "\r\n", std::string(text_stl), as_windows}) {
        const auto mesh = read_mesh("m\xc3\xb6 del/A B.STL", bytes);
        CHECK(describe(*mesh) == one_triangle);
        CHECK(mesh->faces()[0].normal == glm::vec3(0, 0, 1));
        CHECK_FALSE(mesh->faces()[0].paint.colored);
    }
}

TEST_CASE("OBJ has the colours of its materials") {
    const std::string obj =
        "\xef\xbb\xbfmtllib my paint.mtl\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\n"
        "usemtl red\r\nf 1 2 3 4\r\nusemtl blue\r\nf -1 -2 -3";
    const auto mesh = read_mesh(
        "art/a.obj", obj,
        {{"art/my paint.mtl", "\xef\xbb\xbfnewmtl red\r\nKd 1 0 0\r\nnewmtl blue\r\nKd 0 0 1"}});
    REQUIRE(mesh->faces().size() == 3);
    CHECK(mesh->faces()[1].paint.color == 0xff0000);
    CHECK(mesh->faces()[2].paint.color == 0x0000ff);

    geometry::MeshFiles files;
    CHECK_FALSE(files.read(GameFiles(Files{{"a.obj", obj}}), "a.obj")->faces()[0].paint.colored);
    REQUIRE(files.warnings("a.obj").size() == 1);
    CHECK(files.warnings("a.obj")[0].hint == "copy `my paint.mtl` into the game");
}

TEST_CASE("glTF has its nodes' transforms and its colours") {
    for (const auto& mesh :
         {read_mesh("a.gltf", gltf(R"("uri":"a%20b.bin",)"), {{"a b.bin", corner_bytes()}}),
          read_mesh("a.glb", glb())}) {
        CHECK(describe(*mesh) == "2 triangles, bounds (-2, 0, 0) to (2, 3, 5)");
        CHECK(mesh->faces()[1].normal == glm::vec3(0, 0, 1));
        CHECK(mesh->faces()[1].paint.color == 0xff8000);
        CHECK(mesh->faces()[1].paint.two_sided);
    }
}

TEST_CASE("a truncated file is an error that names it") {
    const Files whole{{"a.stl", binary_stl()},
                      {"b.stl", std::string(text_stl)},
                      {"c.glb", glb()},
                      {"d.gltf", gltf(R"("uri":"a.bin",)")}};
    for (const auto& [name, bytes] : whole) {
        for (std::size_t size = 0; size < bytes.size(); size += 7) {
            CHECK_THROWS_WITH(read_mesh(name, bytes.substr(0, size)),
                              ContainsSubstring(name) && ContainsSubstring("truncated"));
        }
    }
    const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n";
    for (const char* cut : {"v 1 2", "f", "f 1 2", "f 1//1 2//1 3", "f 1//1 2//1 3//"})
        CHECK_THROWS_WITH(read_mesh("a.obj", points + cut), ContainsSubstring("truncated"));
    CHECK_THROWS_AS(read_mesh("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), Error);
    CHECK_THROWS_AS(read_mesh("a.obj", points + "f 1 2 9\n"), Error);
    CHECK_THROWS_AS(read_mesh("a.gltf", gltf(R"("uri":"a.bin",)"), {{"a.bin", "short"}}), Error);
    CHECK_THROWS_WITH(read_mesh("a.stl", binary_stl(0xffffffff)), ContainsSubstring("holds 1"));
}

TEST_CASE("an OBJ file cut between two lines gets a warning for the vertices that are left over") {
    const auto warnings_for = [](const std::string& obj) {
        geometry::MeshFiles files;
        files.read(GameFiles(Files{{"a.obj", obj}}), "a.obj");
        std::string text;
        for (const Diagnostic& warning : files.warnings("a.obj"))
            text += warning.message;
        return text;
    };
    const std::string half = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3 # not 4\n";
    CHECK(warnings_for(half) == "`a.obj` may be truncated: no face uses 1 of its vertices");
    for (const char* rest : {"f 2 4 3", "f -3 -1 -2", "l 1\t4", "f 2 3 \\\n4"})
        CHECK(warnings_for(half + rest).empty());
}

TEST_CASE("the files of one load share a limit on time") {
    // Assimp compares each object's name with all those before it, which takes minutes here.
    std::string slow = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int object = 0; object < 300'000; ++object)
        slow += fmt::format("o {}\nf 1 2 3\n", object);
    const GameFiles files(Files{{"quick.stl", binary_stl()}, {"slow.obj", slow}});
    geometry::MeshFiles meshes(std::chrono::seconds(1));
    CHECK_THROWS_WITH(meshes.read(files, "slow.obj"), ContainsSubstring("more than 1 s"));
    CHECK_THROWS_WITH(meshes.read(files, "quick.stl"), ContainsSubstring("more than 1 s"));
    meshes.end_load();
    CHECK_THROWS_WITH(meshes.read(files, "slow.obj"), ContainsSubstring("damaged, or takes"));
}

TEST_CASE("a damaged file gives a mesh or an error") {
    Dice dice(5);
    int refused = 0;
    for (int round = 0; round < 40; ++round) {
        std::string bytes = glb();
        std::size_t place = dice.below(bytes.size());
        while (std::isdigit(static_cast<unsigned char>(bytes[place])) == 0)
            place = dice.below(bytes.size());
        bytes[place] = static_cast<char>('0' + dice.below(10));
        try {
            const auto mesh = read_mesh("a.glb", bytes);
            CHECK_FALSE(mesh->faces().empty());
        } catch (const Error&) {
            ++refused;
        }
    }
    CHECK(refused > 5);
    CHECK_THROWS_WITH(read_mesh("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                      ContainsSubstring("nan"));
}

TEST_CASE("a mesh reads nothing outside its game") {
    const ScratchFolder folder;
    const std::filesystem::path secret = folder.write("secret.mtl", "newmtl a\nKd 1 0 0\n");
    folder.write("game/a.gltf", gltf(R"("uri":"../secret.mtl",)"));
    std::filesystem::create_symlink(secret, folder / "game/link.mtl");
    const GameFiles files(folder / "game");
    for (const std::string& name :
         {std::string("../secret.mtl"), secret.string(), std::string("link.mtl")}) {
        folder.write("game/a.obj",
                     "mtllib " + name + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
        CHECK_THROWS_WITH(geometry::MeshFiles().read(files, "a.obj"), ContainsSubstring("outside"));
    }
    CHECK_THROWS_WITH(geometry::MeshFiles().read(files, "a.gltf"), ContainsSubstring("outside"));
}

TEST_CASE("a file is parsed again only if it or its materials changed") {
    Files contents{{"a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"},
                   {"a.mtl", "newmtl a\nKd 1 0 0\n"}};
    geometry::MeshFiles files;
    const auto first = files.read(GameFiles(contents), "a.obj");
    files.end_load();
    const GameFiles same(contents);
    CHECK(files.read(same, "a.obj") == first);
    CHECK(same.requested().contains("a.mtl"));
    contents["a.mtl"] = "newmtl a\nKd 0 1 0\n";
    CHECK(files.read(GameFiles(contents), "a.obj")->faces()[0].paint.color == 0x00ff00);
}

TEST_CASE("a concave outline is filled exactly") {
    geometry::MeshParts parts;
    const std::vector<glm::vec3> arrow{{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 4, 0}};
    parts.add_polygon(arrow, {});
    const geometry::Mesh mesh(parts);
    REQUIRE(mesh.faces().size() == 2);
    for (const geometry::Face& face : mesh.faces())
        CHECK(face.normal == glm::vec3(0, 0, 1));
}

} // namespace afterglow::test
