// Meshes from STL, OBJ and glTF files.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"
#include "afterglow/geometry/mesh.hpp"

#include <chrono>
#include <map>
#include <memory>

namespace afterglow::geometry {

/// For a mesh file, and for each material, buffer or image file that it names.
inline constexpr std::size_t max_mesh_file_bytes = std::size_t{256} << 20;
/// For all the files that one load of a game parses.
inline constexpr std::chrono::seconds max_mesh_parse_time{60};

/// Of each file that went into a mesh, by its name.
using FileHashes = std::map<std::string, std::size_t>;

/// Whether `name` has the extension of a mesh file.
bool is_mesh_file(std::string_view name);

/// Reads mesh files, and remembers them so that a reload parses only those that have changed.
class MeshFiles {
public:
    MeshFiles() = default;
    explicit MeshFiles(std::chrono::seconds time_limit) : time_limit_(time_limit) {}

    /// Throws an Error if the file, or one that it names, is missing, broken or too large.
    std::shared_ptr<const Mesh> read(const GameFiles& files, const std::string& name);
    /// What seems wrong with a mesh just read, which is drawn all the same. They have no place.
    const std::vector<Diagnostic>& warnings(const std::string& name) const;
    /// Forgets the meshes that this load of a game has not read, and the time that it took.
    void end_load();

private:
    struct Known {
        std::shared_ptr<const Mesh> mesh;
        FileHashes hashes;
        std::vector<Diagnostic> warnings;
        bool used = true;
    };

    std::map<std::string, Known> known_;
    std::chrono::seconds time_limit_ = max_mesh_parse_time;
    std::chrono::steady_clock::duration time_taken_{};
};

} // namespace afterglow::geometry
