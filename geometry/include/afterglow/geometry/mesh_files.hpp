// Meshes from STL, OBJ and glTF files.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/geometry/mesh.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

namespace afterglow::geometry {

/// For a mesh file, and for each material or buffer file that it names.
inline constexpr std::size_t max_mesh_file_bytes = std::size_t{256} << 20;

/// Whether `name` has the extension of a mesh file.
bool is_mesh_file(std::string_view name);

/// Reads mesh files, and remembers them so that a reload parses only those that have changed.
class MeshFiles {
public:
    /// Throws an Error if the file, or one that it names, is missing, broken or too large.
    std::shared_ptr<const Mesh> read(const GameFiles& files, const std::string& name);
    /// The material file that a mesh just read names and the game lacks. It is drawn without.
    std::optional<std::string> missing_materials(const std::string& name) const;
    /// Forgets the meshes that have not been read since the last call.
    void forget_unused();

private:
    struct Known {
        std::shared_ptr<const Mesh> mesh;
        std::map<std::string, std::size_t> hashes; ///< Of each file that went into it.
        bool used = true;
    };
    std::map<std::string, Known> known_;
};

/// The shared library that parses mesh files. It is opened on first use and not linked, so only a
/// game with mesh files needs it shipped. Throws an Error if it is not installed.
std::filesystem::path mesh_library();

} // namespace afterglow::geometry
