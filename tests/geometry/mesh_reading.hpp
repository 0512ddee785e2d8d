// Makes small mesh files in memory, and reads them.
#pragma once

#include "afterglow/geometry/mesh_files.hpp"
#include "afterglow/render/image.hpp"

namespace afterglow::test {

using Files = std::map<std::string, std::string>;

template <typename Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string glb_of(std::string json, const std::string& body) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto whole = [](std::size_t value) {
        return bytes_of(static_cast<std::uint32_t>(value));
    };
    return "glTF" + whole(2) + whole(28 + json.size() + body.size()) + whole(json.size()) + "JSON" +
           json + whole(body.size()) + std::string("BIN\0", 4) + body;
}

/// Red and green above, blue and grey below.
inline constexpr std::array<geometry::Color, 4> palette{0xc81e1e, 0x00ff00, 0x0000ff, 0x808080};

inline std::string palette_png() {
    std::vector<std::uint8_t> pixels;
    for (const geometry::Color color : palette)
        for (const int shift : {16, 8, 0, 0})
            pixels.push_back(color >> shift & 255);
    return render::encode_png({2, 2}, pixels);
}

struct ReadMesh {
    std::shared_ptr<const geometry::Mesh> mesh;
    std::string warnings; ///< Their messages and hints.

    const geometry::Mesh& operator*() const { return *mesh; }
    const geometry::Mesh* operator->() const { return mesh.get(); }
    /// Of the first face, or -1 if it has none of its own.
    int color() const {
        const geometry::Paint& paint = mesh->faces()[0].paint;
        return paint.colored ? static_cast<int>(paint.color) : -1;
    }
};

inline ReadMesh read_mesh(const std::string& name, std::string_view bytes, Files others = {}) {
    others[name] = bytes;
    geometry::MeshFiles files;
    ReadMesh read{files.read(GameFiles(std::move(others)), name)};
    for (const Diagnostic& warning : files.warnings(name))
        read.warnings += warning.message + "; " + warning.hint;
    return read;
}

} // namespace afterglow::test
