#include "files/assimp.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/geometry/mesh_files.hpp"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <dlfcn.h>

#include <algorithm>
#include <bit>

namespace afterglow::geometry {
namespace {

/// By name first, which finds the copy that a shipped game brings. It is never closed.
void* open_library() {
    for (const char* name : {AFTERGLOW_ASSIMP_NAME, AFTERGLOW_ASSIMP_PATH}) {
        if (void* handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL))
            return handle;
    }
    throw Error(fmt::format("mesh files need the Assimp library: {}", dlerror()),
                "install the package that has " AFTERGLOW_ASSIMP_NAME);
}

struct AssimpLibrary {
    decltype(&aiImportFileEx) import_file;
    decltype(&aiReleaseImport) release;
    decltype(&aiGetErrorString) last_error;
    decltype(&aiGetMaterialColor) color;
    decltype(&aiGetMaterialIntegerArray) integers;

    explicit AssimpLibrary(void* handle) {
        const auto find = [handle]<typename Function>(Function& function, const char* name) {
            function = reinterpret_cast<Function>(dlsym(handle, name));
            if (function == nullptr)
                throw Error(fmt::format("the Assimp library has no `{}`", name));
        };
        find(import_file, "aiImportFileEx");
        find(release, "aiReleaseImport");
        find(last_error, "aiGetErrorString");
        find(color, "aiGetMaterialColor");
        find(integers, "aiGetMaterialIntegerArray");
    }
};

const AssimpLibrary& assimp() {
    static const AssimpLibrary library(open_library());
    return library;
}

/// Bytes in memory, as a file of Assimp's C interface.
struct MemoryFile : aiFile {
    std::string_view bytes;
    std::size_t position = 0;

    static MemoryFile& of(aiFile* file) { return *static_cast<MemoryFile*>(file); }

    explicit MemoryFile(std::string_view contents) : aiFile{}, bytes(contents) {
        TellProc = [](aiFile* file) { return of(file).position; };
        FileSizeProc = [](aiFile* file) { return of(file).bytes.size(); };
        ReadProc = [](aiFile* file, char* target, std::size_t size, std::size_t count) {
            MemoryFile& self = of(file);
            count = size == 0 ? 0 : std::min(count, (self.bytes.size() - self.position) / size);
            self.position += self.bytes.copy(target, size * count, self.position);
            return count;
        };
        SeekProc = [](aiFile* file, std::size_t offset, aiOrigin origin) {
            MemoryFile& self = of(file);
            const std::size_t target = origin == aiOrigin_END   ? self.bytes.size() - offset
                                       : origin == aiOrigin_CUR ? self.position + offset
                                                                : offset;
            if (target > self.bytes.size())
                return aiReturn_FAILURE;
            self.position = target;
            return aiReturn_SUCCESS;
        };
    }
};

struct MemoryFiles : aiFileIO {
    const ReadFile& read;

    explicit MemoryFiles(const ReadFile& reader) : aiFileIO{}, read(reader) {
        OpenProc = [](aiFileIO* files, const char* name, const char*) -> aiFile* {
            const std::string_view bytes = static_cast<MemoryFiles*>(files)->read(name);
            return bytes.empty() ? nullptr : new MemoryFile(bytes);
        };
        CloseProc = [](aiFileIO*, aiFile* file) { delete static_cast<MemoryFile*>(file); };
    }
};

/// Walks a scene's nodes and gathers their triangles, in the scene's own coordinates.
class FaceGatherer {
public:
    FaceGatherer(const aiScene& scene, std::string_view name)
        : scene_(scene), stl_(name.ends_with(".stl")), gltf_(!stl_ && !name.ends_with(".obj")) {}

    void add_node(const aiNode& node, const aiMatrix4x4& parent) {
        const aiMatrix4x4 transform = parent * node.mTransformation;
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            add_mesh(*scene_.mMeshes[mesh], transform);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            add_node(*child, transform);
    }

    std::vector<Face> faces;

private:
    /// glTF's colours are linear, and the screen shows colours as they are.
    Color to_screen(const aiColor4D& color) const {
        glm::vec3 values(color.r, color.g, color.b);
        for (int channel = 0; gltf_ && channel < 3; ++channel) {
            float& value = values[channel];
            value =
                value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
        }
        return from_channels(values * 255.0F);
    }

    /// Nothing for the material that Assimp makes up where a file has none.
    std::optional<aiColor4D> own_color(const aiMaterial& material) const {
        aiColor4D color;
        const aiColor4D usual = gltf_ ? aiColor4D(1) : aiColor4D(0.6F, 0.6F, 0.6F, 1);
        if (stl_ || assimp().color(&material, AI_MATKEY_COLOR_DIFFUSE, &color) != AI_SUCCESS ||
            color == usual)
            return std::nullopt;
        return color;
    }

    void add_mesh(const aiMesh& mesh, const aiMatrix4x4& transform) {
        if (faces.size() + mesh.mNumFaces > max_mesh_triangles)
            throw Error(fmt::format("it has more than {} triangles", max_mesh_triangles));
        const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
        const std::optional<aiColor4D> base = own_color(material);
        int two_sided = 0;
        assimp().integers(&material, AI_MATKEY_TWOSIDED, &two_sided, nullptr);
        const aiColor4D* corner_colors = mesh.mColors[0];
        const Paint paint{.color = to_screen(base.value_or(aiColor4D(1))),
                          .colored = base || corner_colors != nullptr,
                          .two_sided = two_sided != 0};
        const bool mirrored = transform.Determinant() < 0;

        faces.reserve(std::bit_ceil(faces.size() + mesh.mNumFaces));
        for (const aiFace& source : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (source.mNumIndices != 3)
                continue;
            Face& face = faces.emplace_back(Face{.paint = paint});
            aiColor4D sum(0);
            for (int corner = 0; corner < 3; ++corner) {
                const unsigned vertex = source.mIndices[mirrored ? 2 - corner : corner];
                const aiVector3D point = transform * mesh.mVertices[vertex];
                face.corners[corner] = {point.x, point.y, point.z};
                if (corner_colors != nullptr)
                    sum += corner_colors[vertex];
            }
            if (corner_colors != nullptr)
                face.paint.color = to_screen(sum / 3.0F * base.value_or(aiColor4D(1)));
        }
    }

    const aiScene& scene_;
    bool stl_;
    bool gltf_;
};

} // namespace

void open_assimp() {
    assimp();
}

std::filesystem::path mesh_library() {
    Dl_info where{};
    dladdr(reinterpret_cast<void*>(assimp().import_file), &where);
    return where.dli_fname;
}

std::vector<Face> import_faces(const std::string& name, const ReadFile& read) {
    MemoryFiles files(read);
    const std::unique_ptr<const aiScene, decltype(&aiReleaseImport)> scene(
        assimp().import_file(name.c_str(), aiProcess_Triangulate | aiProcess_ValidateDataStructure,
                             &files),
        assimp().release);
    if (!scene) {
        // That is all that Assimp says of a glTF file whose JSON does not parse.
        const std::string why = assimp().last_error();
        throw Error(why.starts_with("No suitable reader")
                        ? "it is truncated, or is not what its name says"
                        : why);
    }
    FaceGatherer gatherer(*scene, name);
    if (scene->mRootNode != nullptr)
        gatherer.add_node(*scene->mRootNode, {});
    return std::move(gatherer.faces);
}

} // namespace afterglow::geometry
