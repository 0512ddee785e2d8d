// The ways in which glTF stores, places and colours a triangle.
#include "mesh_reading.hpp"
#include "support/catch.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <nlohmann/json.hpp>

namespace afterglow::test {
namespace {

using Json = nlohmann::json;

/// A file of one node, with a mesh of one primitive.
class GltfModel {
public:
    int add_view(const std::string& bytes) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", body_.size()}, {"byteLength", bytes.size()}});
        body_ += bytes + std::string(-bytes.size() % 4, '\0');
        return static_cast<int>(json["bufferViews"].size()) - 1;
    }

    template <typename Number>
    int add_accessor(const char* type, int count, std::vector<Number> values,
                     bool normalized = false) {
        const int code = std::is_same_v<Number, float>
                             ? 5126
                             : 5118 + 2 * int{sizeof(Number)} + std::is_unsigned_v<Number>;
        const int view = add_view(
            {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)});
        json["accessors"].push_back({{"bufferView", view},
                                     {"componentType", code},
                                     {"type", type},
                                     {"count", count},
                                     {"normalized", normalized}});
        return static_cast<int>(json["accessors"].size()) - 1;
    }

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }
    Json& attribute(const char* name) { return primitive()["attributes"][name]; }
    void add_triangle() {
        attribute("POSITION") = add_accessor<float>("VEC3", 3, {0, 0, 0, 2, 0, 0, 0, 3, 0});
    }
    /// A triangle whose middle is at (`u`, `v`) of `image`. Gives the material's use of it.
    Json& add_textured_triangle(const Json& image, float u, float v) {
        add_triangle();
        attribute("TEXCOORD_0") = add_accessor<float>("VEC2", 3, {u - 1, v, u + 1, v, u, v});
        primitive()["material"] = 0;
        json["images"][0] = image;
        json["textures"][0]["source"] = 0;
        return json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
    }

    ReadMesh read(Files others = {}) const {
        return read_mesh("art/a.glb", glb_of(json.dump(), body_), std::move(others));
    }

    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                                "nodes": [{"mesh": 0}], "buffers": [{}]})");

private:
    std::string body_;
};

} // namespace

TEST_CASE("quantized glTF has its true size and colours") {
    GltfModel model;
    model.json["nodes"][0]["scale"] = {2, 3, 1};
    SECTION("whole numbers, padded to four bytes") {
        model.attribute("POSITION") =
            model.add_accessor<std::uint16_t>("VEC3", 3, {0, 0, 0, 9, 40'000, 0, 0, 9, 0, 1, 0, 9});
        model.json["bufferViews"][0]["byteStride"] = 8;
        CHECK(describe(*model.read()) == "1 triangles, bounds (0, 0, 0) to (80000, 3, 0)");
    }
    SECTION("fractions, with a sign") {
        model.attribute("POSITION") =
            GENERATE(true, false)
                ? model.add_accessor<std::int8_t>("VEC3", 3, {-128, 0, 0, 127, 0, 0, 0, 127, 0},
                                                  true)
                : model.add_accessor<std::int16_t>("VEC3", 3,
                                                   {-32768, 0, 0, 32767, 0, 0, 0, 32767, 0}, true);
        model.attribute("COLOR_0") =
            model.add_accessor<std::uint8_t>("VEC3", 3, {255, 0, 0, 255, 165, 0, 255, 0, 0}, true);
        CHECK(describe(*model.read()) == "1 triangles, bounds (-2, 0, 0) to (2, 3, 0)");
        CHECK(model.read().color() == 0xff8000);
    }
}

TEST_CASE("skinned glTF stands where its joints put it, whatever its own node says") {
    GltfModel model;
    model.add_triangle();
    model.json["nodes"] = Json::parse(R"([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0], "scale": [-1, 1, 1]},
        {"name": "bone", "scale": [2, 2, 2], "children": [2]},
        {"name": "bone", "translation": [0, 1, 4]}])");
    model.json["scenes"][0]["nodes"] = {0, 1};
    model.json["skins"][0] = {
        {"joints", {1, 2}},
        {"inverseBindMatrices",
         model.add_accessor<float>("MAT4", 2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1})}};
    // The second corner follows both joints, one of them by a second set.
    model.attribute("JOINTS_0") =
        model.add_accessor<std::uint8_t>("VEC4", 3, {0, 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0});
    model.attribute("WEIGHTS_0") =
        model.add_accessor<float>("VEC4", 3, {1, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0});
    model.attribute("JOINTS_1") = model.add_accessor("VEC4", 3, std::vector<std::uint16_t>(12, 1));
    model.attribute("WEIGHTS_1") =
        model.add_accessor<float>("VEC4", 3, {0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0, 0});
    CHECK(model.read()->faces()[0].corners ==
          std::array{glm::vec3(0, 0, 0), glm::vec3(4, 0, 4), glm::vec3(0, 6, 8)});
    model.json["skins"][0]["joints"] = {1};
    CHECK_THROWS_WITH(model.read(), ContainsSubstring("no joint 1"));
}

TEST_CASE("glTF's morph targets count by their resting weights, and may be sparse") {
    GltfModel model;
    model.add_triangle();
    const Json sparse{{"count", 1},
                      {"indices", {{"bufferView", model.add_view("\2")}, {"componentType", 5121}}},
                      {"values", {{"bufferView", model.add_view(bytes_of(glm::vec3(0, 0, 8)))}}}};
    model.json["accessors"].push_back(
        {{"componentType", 5126}, {"type", "VEC3"}, {"count", 3}, {"sparse", sparse}});
    model.primitive()["targets"][0]["POSITION"] = 1;
    CHECK(model.read()->bounds().high.z == 0);
    model.json["meshes"][0]["weights"] = {0.5};
    CHECK(model.read()->faces()[0].corners[2] == glm::vec3(0, 3, 4));
    model.json["nodes"][0]["weights"] = {0.25};
    CHECK(model.read()->bounds().high.z == 2);
}

TEST_CASE("glTF's strips and fans face forwards") {
    GltfModel model;
    model.attribute("POSITION") =
        model.add_accessor<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    const bool is_fan = GENERATE(false, true);
    model.primitive()["mode"] = is_fan ? 6 : 5;
    if (is_fan)
        model.primitive()["indices"] = model.add_accessor<std::uint8_t>("SCALAR", 4, {0, 1, 3, 2});
    const ReadMesh square = model.read();
    REQUIRE(square->faces().size() == 2);
    for (const geometry::Face& face : square->faces())
        CHECK(face.normal == glm::vec3(0, 0, 1));
}

TEST_CASE("glTF takes colours from a palette, wherever the image is") {
    GltfModel model;
    const auto [image, color] = GENERATE(table<std::string, int>({
        {R"({"uri": "my%20palette.png"})", palette[2]},
        {R"({"bufferView": 0, "mimeType": "image/png"})", palette[2]},
        // One texel of 200, 30, 30.
        {R"({"uri": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQ)"
         R"(d1PeAAAADElEQVR4nGM4IScHAAK2AQU0pnWqAAAAAElFTkSuQmCC"})",
         0xc81e1e},
    }));
    model.add_view(palette_png());
    model.add_textured_triangle(Json::parse(image), 0.25, 0.75);
    const ReadMesh read = model.read({{"art/my palette.png", palette_png()}});
    CHECK(read.color() == color);
    CHECK(read.warnings.empty());
}

TEST_CASE("a glTF texture is tiled, transformed and tinted") {
    const Files files{{"art/a.png", palette_png()}};
    GltfModel model;
    Json& use = model.add_textured_triangle({{"uri", "a.png"}}, 1.25, -0.25);
    CHECK(model.read(files).color() == palette[2]);
    model.json["textures"][0]["sampler"] = 0;
    model.json["samplers"][0] = {{"wrapS", 33071}, {"wrapT", 33648}};
    CHECK(model.read(files).color() == palette[1]);

    // The extension's own example, which shows only the lower left quarter.
    model.attribute("TEXCOORD_1") =
        model.add_accessor("VEC2", 3, std::vector<std::uint8_t>(6, 99), true);
    use["extensions"]["KHR_texture_transform"] = {
        {"offset", {0, 1}}, {"rotation", 1.5707963}, {"scale", {0.5, 0.5}}, {"texCoord", 1}};
    CHECK(model.read(files).color() == palette[2]);
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {1, 1, 0.216, 1};
    CHECK(model.read(files).color() == 0x000080);
}

TEST_CASE("a mesh whose texture cannot be had is drawn without it, and says so") {
    const auto [uri, why] = GENERATE(table<std::string, std::string>(
        {{"gone.png", "no file"}, {"../../up.png", "outside"}, {"half.png", "damaged"}}));
    GltfModel model;
    model.add_textured_triangle({{"uri", uri}}, 0, 0);
    const ReadMesh read = model.read({{"art/half.png", palette_png().substr(0, 45)}});
    CHECK(read.color() == -1);
    CHECK_THAT(read.warnings, ContainsSubstring("without the colours") && ContainsSubstring(why));
}

TEST_CASE("glTF may be compressed by Draco, and says so if it is by meshopt") {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int places =
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<float, 9> corners{0, 0, 0, 5, 0, 0, 0, 7, 0};
    builder.SetAttributeValuesForFace(places, draco::FaceIndex(0), corners.data(), &corners[3],
                                      &corners[6]);
    const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
    if (GENERATE(false, true))
        mesh->AddMetadata(std::make_unique<draco::GeometryMetadata>());
    draco::Encoder encoder;
    encoder.SetEncodingMethod(
        GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING));
    draco::EncoderBuffer packed;
    REQUIRE(encoder.EncodeMeshToBuffer(*mesh, &packed).ok());

    GltfModel model;
    model.add_triangle();
    model.json["accessors"][0].erase("bufferView");
    model.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", model.add_view({packed.data(), packed.size()})},
        {"attributes", {{"POSITION", 0}}}};
    CHECK(describe(*model.read()) == "1 triangles, bounds (0, 0, 0) to (5, 7, 0)");
    model.json["bufferViews"][1]["byteLength"] = 12;
    CHECK_THROWS_WITH(model.read(), ContainsSubstring("Draco data is damaged"));
    model.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"] = Json::object();
    CHECK_THROWS_WITH(model.read(), ContainsSubstring("compressed with EXT_meshopt"));
}

TEST_CASE("Draco data that states too many triangles is refused before it is unpacked") {
    using namespace std::string_literals;
    const std::string many = "\x80\xa3\xc3\x47"; // 150 million.
    const std::string counts = GENERATE_COPY("\0\0\0"s + many + "\3", "\0\0\0\1"s + many,
                                             "\1\0\0\0\3"s + many, "\1\0\0\0"s + many + "\1");
    GltfModel model;
    model.add_triangle();
    model.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", model.add_view("DRACO\2\2\1" + counts + std::string(30, '\0'))},
        {"attributes", {{"POSITION", 0}}}};
    CHECK_THROWS_WITH(model.read(), ContainsSubstring("it has more than"));
}

TEST_CASE("glTF 1 is read too") {
    const ReadMesh read =
        read_mesh("a.gltf", R"({
        "scene": "s", "scenes": {"s": {"nodes": ["n"]}}, "nodes": {"n": {"meshes": ["m"]}},
        "meshes": {"m": {"primitives": [{"attributes": {"POSITION": "a"}, "material": "red"}]}},
        "materials": {"red": {"values": {"diffuse": [1, 0, 0, 1]}}},
        "accessors": {"a": {"bufferView": "v", "componentType": 5126, "count": 3, "type": "VEC3",
                            "byteStride": 16}},
        "bufferViews": {"v": {"buffer": "b"}}, "buffers": {"b": {"uri": "a.bin"}}})",
                  {{"a.bin", bytes_of(std::array<float, 12>{0, 0, 0, 9, 2, 0, 0, 9, 0, 3, 0, 9})}});
    CHECK(describe(*read) == "1 triangles, bounds (0, 0, 0) to (2, 3, 0)");
    CHECK(read.color() == 0xff0000);
}

TEST_CASE("glTF that contradicts itself says how") {
    const auto [place, value, why] = GENERATE(table<std::string, std::string, std::string>({
        {"/nodes/0/children", "[0]", "form a loop"},
        {"/nodes/0/mesh", "4", "`meshes` have no element 4"},
        {"/nodes/0/scale", "[1, 2]", "`scale` is not a list of 3"},
        {"/accessors/0/count", "4", "past the end"},
        {"/accessors/0/count", "-1", "`count`"},
        {"/accessors/0/componentType", "1", "`componentType`"},
        {"/bufferViews/0/byteOffset", "4294967295", "truncated"},
        {"/buffers/0/uri", "7", "not valid glTF"},
    }));
    GltfModel model;
    model.add_triangle();
    model.json[Json::json_pointer(place)] = Json::parse(value);
    CHECK_THROWS_WITH(model.read(), ContainsSubstring(why));
}

} // namespace afterglow::test
