// Meshes from files, whole and broken.
#include "mesh_reading.hpp"
#include "playground.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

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
    return glb_of(gltf(""), corner_bytes());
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

TEST_CASE("an STL may have empty solids beside its others") {
    const std::string empty = "solid spare\nendsolid spare\n";
    const std::string full = std::string(text_stl) + '\n';
    CHECK(describe(*read_mesh("a.stl", full + empty)) == one_triangle);
    CHECK(read_mesh("a.stl", empty + full + empty + full)->faces().size() == 2);
    CHECK_THROWS_WITH(read_mesh("a.stl", empty), ContainsSubstring("no triangles"));
    CHECK(describe(*read_mesh("a.stl", "solid facet vertex test\nendsolid\n" + full)) ==
          one_triangle);
}

TEST_CASE("a binary STL has the colours of its facets") {
    const auto color_of = [](std::string_view title, std::uint16_t bits) {
        std::string bytes = binary_stl().replace(0, title.size(), title);
        return read_mesh("a.stl", bytes.replace(bytes.size() - 2, 2, bytes_of(bits))).color();
    };
    CHECK(color_of("", 0x801f) == 0x0000ff);
    CHECK(color_of("", 0x001f) == -1);
    CHECK(color_of("COLOR=\1\2\3\xff", 0x001f) == 0xff0000);
    CHECK(color_of("COLOR=\1\2\3\xff", 0x8000) == 0x010203);
}

TEST_CASE("numbers are read as exporters write them") {
    CHECK(describe(*read_mesh("a.obj", "v -.5 +0 0.\nv 2,5 0 -1E+1\nv 0 60e-1 0 2\nf 1 2 3")) ==
          "1 triangles, bounds (-0.5, 0, -10) to (2.5, 3, 0)");
}

TEST_CASE("an OBJ vertex may have no place, unless a face uses it") {
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv nan -nan INF\n";
    CHECK(read_mesh("a.obj", vertices + "f 1 2 3")->faces().size() == 1);
    CHECK_THROWS_WITH(read_mesh("a.obj", vertices + "f 1 2 4"),
                      ContainsSubstring("line 5: vertex `4` has no place"));
}

TEST_CASE("an OBJ material has a colour exactly if it states one") {
    const auto with_material = [](const std::string& lines) {
        return read_mesh("art/a.obj",
                         "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.75\nusemtl Material #1\n"
                         "f 1/1 2/1 3/-1\nmtllib none.mtl paint/a.mtl\n",
                         {{"art/paint/a.mtl", "newmtl Material #1\n" + lines},
                          {"art/paint/2 by 2.png", palette_png()}});
    };
    const auto [lines, color] = GENERATE(table<std::string, int>({
        {"Kd 0.6 0.6 0.6", 0x999999},
        {"Kd 1 1 1", 0xffffff},
        {"Kd 0.2", 0x333333},
        {"Ns 10\nnewmtl other\nKd 1 0 0", -1},
        {"Kd 1 0 0\nmap_Kd .", 0xff0000},
        {"map_Kd 2 by 2.png", palette[0]},
        {"Kd 0 0 0\nmap_Kd .\\2 by 2.png", palette[0]},
        {"Kd 0.5 1 0\nmap_Kd 2 by 2.png", 0x641e00},
        {"map_Kd -bm 1 -s 3 0.5 1 2 by 2.png", palette[3]},
        {"map_Kd -o 1 0 0 -clamp on 2 by 2.png", palette[1]},
    }));
    INFO(lines);
    CHECK(with_material(lines).color() == color);
    CHECK(with_material(lines).warnings.empty());

    const ReadMesh elsewhere = with_material("Kd 1 0 0\nmap_Kd /home/me/a.png");
    CHECK(elsewhere.color() == 0xff0000);
    CHECK_THAT(elsewhere.warnings, ContainsSubstring("outside the game"));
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

    CHECK(read_mesh("a.obj", obj).color() == -1);
    CHECK_THAT(read_mesh("a.obj", obj).warnings, ContainsSubstring("copy `my paint.mtl`"));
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
    const std::string half = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3 # not 4\n";
    CHECK_THAT(read_mesh("a.obj", half).warnings,
               ContainsSubstring("`a.obj` may be truncated: no face uses 1 of its vertices"));
    for (const char* rest : {"f 2 4 3", "f -3 -1 -2", "l 1\t4", "f 2 3 \\\n4"})
        CHECK(read_mesh("a.obj", half + rest).warnings.empty());
}

TEST_CASE("the files of one load share a limit on time") {
    // Each node names the next twice, which makes 2^60 visits.
    std::string slow = R"({"scenes": [{"nodes": [0]}], "nodes": [)";
    for (int node = 1; node <= 60; ++node)
        slow += fmt::format(R"({{"children": [{0}, {0}]}},)", node);
    const GameFiles files(Files{{"quick.stl", binary_stl()}, {"slow.gltf", slow + "{}]}"}});
    geometry::MeshFiles meshes(std::chrono::seconds(1));
    CHECK_THROWS_WITH(meshes.read(files, "slow.gltf"), ContainsSubstring("more than 1 s"));
    CHECK_THROWS_WITH(meshes.read(files, "quick.stl"), ContainsSubstring("more than 1 s"));
    meshes.end_load();
    CHECK(describe(*meshes.read(files, "quick.stl")) == one_triangle);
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
    CHECK_THROWS_WITH(read_mesh("a.obj", "v none 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
                      ContainsSubstring("line 1: `none` is no number"));
    CHECK_THROWS_WITH(read_mesh("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n"),
                      ContainsSubstring("line 3: there is no vertex `3`"));
    CHECK_THROWS_WITH(read_mesh("a.stl", "solid\nfacet\nvertex 0 0 0\nendfacet\nendsolid"),
                      ContainsSubstring("line 4: a facet has fewer"));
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

TEST_CASE("a file is parsed again only if it, its materials or their images changed") {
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
    contents["a.obj"] = "mtllib a.mtl\nv 0 0 0\nvt 0 0\nusemtl a\nf 1/1 1/1 1/1\n";
    contents["a.mtl"] = "newmtl a\nmap_Kd a.png\n";
    CHECK_FALSE(files.read(GameFiles(contents), "a.obj")->faces()[0].paint.colored);
    contents["a.png"] = palette_png();
    CHECK(files.read(GameFiles(contents), "a.obj")->faces()[0].paint.color == palette[2]);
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
