#include "afterglow/geometry/mesh_files.hpp"

#include "files/assimp.hpp"
#include "files/completeness.hpp"
#include "files/isolation.hpp"
#include "files/obj_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace afterglow::geometry {
namespace {

using Clock = std::chrono::steady_clock;
using Hashes = std::map<std::string, std::size_t>;
constexpr std::size_t missing_file = 0;

std::size_t hash_of(std::string_view bytes) {
    return std::hash<std::string_view>()(bytes) | 1;
}

bool unchanged(const GameFiles& files, const Hashes& hashes) {
    return std::ranges::all_of(hashes, [&](const auto& entry) {
        const auto& [name, hash] = entry;
        return hash ==
               (files.exists(name) ? hash_of(files.read(name, max_mesh_file_bytes)) : missing_file);
    });
}

/// glTF names files by URI, and not every release of Assimp decodes them.
std::string without_escapes(std::string_view uri) {
    std::string name;
    while (!uri.empty()) {
        unsigned char byte = 0;
        const bool escape = uri.size() >= 3 && uri[0] == '%' &&
                            std::from_chars(&uri[1], &uri[1] + 2, byte, 16).ptr == &uri[1] + 2;
        name += escape ? static_cast<char>(byte) : uri[0];
        uri.remove_prefix(escape ? 3 : 1);
    }
    return name;
}

/// Runs in the isolated process, which has no files but those that it asks for.
std::string import_as_bytes(const std::string& name, std::string_view contents, const Ask& ask) {
    std::map<std::string, std::string> others;
    const std::vector<Face> faces = import_faces(name, [&](const std::string& wanted) {
        if (wanted == name)
            return contents;
        const auto [entry, added] = others.try_emplace(wanted);
        if (added)
            entry->second = ask(wanted);
        return std::string_view(entry->second);
    });
    return {reinterpret_cast<const char*>(faces.data()), faces.size() * sizeof(Face)};
}

/// The material file that a mesh names and the game lacks.
std::optional<std::string> missing_materials(const std::string& name, const Hashes& hashes) {
    // Assimp tries several spellings of a name, so it has what it wants if it found any.
    std::optional<std::string> missing;
    for (const auto& [other, hash] : hashes) {
        if (lower_extension(other) != ".mtl")
            continue;
        if (hash != missing_file)
            return std::nullopt;
        if (!missing || *missing == std::filesystem::path(name).replace_extension(".mtl"))
            missing = other;
    }
    return missing;
}

Diagnostic mesh_warning(std::string message, std::string hint) {
    return {.message = std::move(message), .hint = std::move(hint), .severity = Severity::warning};
}

/// Adds the time for which it lives to a total.
class Timed {
public:
    explicit Timed(Clock::duration& total) : total_(total) {}
    ~Timed() { total_ += Clock::now() - start_; }
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;

private:
    Clock::duration& total_;
    Clock::time_point start_ = Clock::now();
};

} // namespace

bool is_mesh_file(std::string_view name) {
    const std::string extension = lower_extension(name);
    return extension == ".stl" || extension == ".obj" || extension == ".gltf" ||
           extension == ".glb";
}

std::shared_ptr<const Mesh> MeshFiles::read(const GameFiles& files, const std::string& name) {
    if (!is_mesh_file(name)) {
        throw Error(fmt::format("`{}` is not a mesh file", name),
                    "the name of one ends in .stl, .obj, .gltf or .glb");
    }
    if (const auto known = known_.find(name);
        known != known_.end() && unchanged(files, known->second.hashes)) {
        known->second.used = true;
        return known->second.mesh;
    }
    std::string bytes = files.read(name, max_mesh_file_bytes);
    try {
        return (known_[name] = parse(files, name, std::move(bytes))).mesh;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot use the mesh `{}`: {}", name, error.diagnostic().message),
                    error.diagnostic().hint);
    }
}

MeshFiles::Known MeshFiles::parse(const GameFiles& files, const std::string& name,
                                  std::string bytes) {
    const auto time_left = std::chrono::ceil<std::chrono::seconds>(time_limit_ - time_taken_);
    if (time_left.count() <= 0)
        throw Error(fmt::format("the mesh files take more than {} s to read", time_limit_.count()));
    const Timed timed(time_taken_);

    Known known{.hashes = {{name, hash_of(bytes)}}};
    const std::string contents = complete_file(std::move(bytes), name);
    const std::string plain_name =
        std::filesystem::path(name).filename().replace_extension(lower_extension(name));
    const bool is_obj = plain_name.ends_with(".obj");
    const auto read_beside = [&](std::string_view wanted) {
        const std::string other = name_beside(name, is_obj ? wanted : without_escapes(wanted));
        known.hashes[other] = missing_file;
        if (!files.exists(other))
            return std::string();
        std::string found = files.read(other, max_mesh_file_bytes);
        known.hashes[other] = hash_of(found);
        return complete_file(std::move(found), other);
    };

    open_assimp();
    const std::optional<std::string> result =
        run_isolated([&](const Ask& ask) { return import_as_bytes(plain_name, contents, ask); },
                     read_beside, time_left);
    if (!result) {
        throw Error(fmt::format("it is damaged, or takes more than {} s or {} MB to read",
                                time_left.count(), max_job_bytes >> 20));
    }
    MeshParts parts;
    parts.faces.resize(result->size() / sizeof(Face));
    result->copy(reinterpret_cast<char*>(parts.faces.data()), parts.faces.size() * sizeof(Face));
    known.mesh = std::make_shared<Mesh>(std::move(parts));

    if (const auto missing = missing_materials(name, known.hashes)) {
        known.warnings.push_back(
            mesh_warning(fmt::format("`{}` is drawn without its colours", name),
                         fmt::format("copy `{}` into the game", *missing)));
    }
    if (const std::size_t loose = is_obj ? loose_obj_vertices(contents) : 0; loose > 0) {
        known.warnings.push_back(mesh_warning(
            fmt::format("`{}` may be truncated: no face uses {} of its vertices", name, loose),
            "export it again, with no loose vertices"));
    }
    return known;
}

const std::vector<Diagnostic>& MeshFiles::warnings(const std::string& name) const {
    return known_.at(name).warnings;
}

void MeshFiles::end_load() {
    std::erase_if(known_, [](const auto& entry) { return !entry.second.used; });
    for (auto& entry : known_)
        entry.second.used = false;
    time_taken_ = {};
}

} // namespace afterglow::geometry
